"""The Likelihood lens: how probable a line and a σ make the data, and the hill of all such lines."""

from contextlib import suppress

import lsq_core as lsq
from lsq_core.common import Array
from lsq_ui.study.study import Study
from lsq_ui.text.markup import render
from lsq_ui.text.numbers import digits_to_differ, number
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Button, Control, button, buttons, folded, segments, sliders, track_over
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.readings import short_equation
from lsq_ui.views.searches.trial import Trial, best_sigma
from lsq_ui.views.shared_controls import surface_controls
from lsq_ui.views.step import Area, Reading, Reported, Step, View, choose_tab
from lsq_ui.views.steps.uncertainty.estimates import level_control
from lsq_ui.views.steps.uncertainty.likelihood.bells import add_bells, density_name, with_handles
from lsq_ui.views.steps.uncertainty.likelihood.hill import Relief
from lsq_ui.views.steps.uncertainty.likelihood.moves import has_handles, move_handles, move_point
from lsq_ui.views.steps.uncertainty.likelihood.tabs import SIGMA_SPAN, TABS, counts_edits, interval_table

_LABELS = {name: label for name, (label, _) in TABS.items()}


def _readings(trial: Trial) -> list[Reading]:
    digits = digits_to_differ(trial.summit, trial.summit + 1, least=5)
    yours, summit = (f"log L {number(log, digits)}" for log in (trial.log, trial.summit))
    if trial.problem.p > len(trial.context.pair):  # two long equations would crowd out the plots
        place = ", ".join(f"{trial.problem.names[k]} = {number(trial.values[k])}" for k in trial.context.pair)
        return [Reading("guess", trial.name, yours, place), Reading("fit", "Summit", summit)]
    return [
        Reading("guess", trial.name, short_equation(trial.fit, trial.values), yours),
        Reading("fit", "Summit", short_equation(trial.fit, trial.fit.values), summit),
    ]


def _squares_values(study: Study) -> Array | None:
    """The fit under normal noise, to stand beside that under another."""
    if study.problem.loss.noise is study.squares_problem.loss.noise:
        return None
    with suppress(lsq.InputError):
        return study.results.get("squares fit", lambda: lsq.fit(study.squares_problem, study.initial)).values
    return None


def _advice(trial: Trial, tab: str) -> tuple[str, str]:
    """What to notice, and what to try."""
    drag = f"Drag the {trial.noun}" if has_handles(trial.study) else "Drag the point on the surface"
    if tab == "turn":
        return f"The least {trial.problem.height_name} is the greatest likelihood.", "Turn it over."
    if tab == "profiles":
        return "An interval holds the values whose profile stays above the cut.", "Change the level."
    if tab == "why":
        return "Choosing a loss is choosing a noise.", "Change the noise, and watch the fit."
    task = f"{drag}, and watch the product." if trial.problem.errors_known else f"{drag}, then σ."
    return f"The likelihood, L, is the product of every point’s {density_name(trial)}.", task


def show(context: Context) -> View:
    trial = Trial(context)
    scatter, relief, tab = (
        Scatter(context, with_truth=False),
        Relief(trial),
        choose_tab(context.scene, _LABELS),
    )
    squares_values = _squares_values(trial.study)
    if squares_values is not None:
        scatter.add_curve(squares_values, "other", "Least squares")
    # Even while it lies under the trial, or its legend entry would resize the plot as a drag begins.
    scatter.add_curve(trial.fit.values, "fit", "Summit")
    add_bells(trial, scatter)
    below = TABS[tab][1](trial, scatter)
    below.tabs, below.tab = _LABELS, tab
    is_undefined = len(context.scene.trial) == len(context.pair) and not trial.is_moved
    return View(
        with_handles(trial, scatter),
        Area([relief.figure(squares_values)]),
        below,
        _readings(trial),
        *_advice(trial, tab),
        "The model is undefined at the values given, so the summit is shown." if is_undefined else "",
        replay=lambda: relief.replay(scatter),
    )


def _are_counts(study: Study) -> bool:
    try:
        study.selected.check_counts(study.source.row_name)
    except lsq.InputError:
        return False
    return not (study.scene.weight or study.selected.x_errors)


def _noise_control(context: Context) -> Control:
    scene = context.scene
    noises = {"squares": "Normal", "absolute": "Laplace"}
    if scene.loss == "poisson" or _are_counts(context.study):
        noises["poisson"] = "Poisson"
    row = [button(label, on=scene.loss == loss, loss=loss) for loss, label in noises.items()]
    if "poisson" not in noises and (edits := counts_edits(scene)):
        row.append(Button("Try counts", edits))
    return Control("noise-kind", "segments", ("Noise",), buttons=tuple(row), main=True)


def _trial_controls(trial: Trial) -> list[Control]:
    """Presenter mode has room only for those that the open tab is about."""
    context, scene, made = trial.context, trial.context.scene, []
    tab = choose_tab(scene, _LABELS)
    if not trial.problem.errors_known:
        low, high = (share * best_sigma(trial.study) for share in SIGMA_SPAN)
        sigma = float(f"{trial.sigma:.4g}")
        made.append(sliders("trial_sigma", [sigma], [track_over((low, high))], main=tab == "turn"))
    is_at_top = not scene.trial and trial.held_sigma is None
    to_top = button("To the summit", disabled=is_at_top, trial="auto", trial_sigma="auto")
    made += [buttons("trial", to_top, main=tab != "profiles"), segments(scene, "relief")]
    if tab == "profiles":
        made.append(level_control(scene))
    more = surface_controls(context, with_others=False)
    if len(context.pair) == 2:
        solid = button("In 3-D", on=scene.solid, solid="no" if scene.solid else "yes")
        more.append(Control("solid", "checks", buttons=(solid,)))
    return [*made, *folded(*more, opens=False)]


def controls(context: Context) -> list[Control]:
    """The choice of noise stays when there is no likelihood, since another noise may have one."""
    made = [_noise_control(context)]
    with suppress(lsq.InputError):
        made += _trial_controls(Trial(context))
    return made


def report(context: Context) -> Reported:
    trial = Trial(context)
    account = render("likelihood.html", "account", trial, best_sigma(trial.study))
    return Reported(sections={"Likelihood": account + interval_table(trial, list(range(trial.problem.p)))})


LENS = Step(show, controls, {"trial_at": move_point, "trial_through": move_handles}, report)
