"""Optimize: several methods leave from one start, and their paths are laid on the surface."""

import math

import numpy as np

import lsq_core as lsq
from lsq_core.search import windows
from lsq_core.search.grid import at_points
from lsq_core.search.optimizers import METHODS, safe_step_size
from lsq_ui.scene.changes import changed
from lsq_ui.scene.kinds import Numbers, number_text
from lsq_ui.scene.settings import Scene
from lsq_ui.text.equations import equation_digits
from lsq_ui.text.markup import render
from lsq_ui.text.numbers import count
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control, boxes, button, buttons, flag, folded
from lsq_ui.views.figures.description import spot
from lsq_ui.views.figures.prepared import prepare
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.figures.surface import Surface
from lsq_ui.views.readings import compared_readings, fit_readings
from lsq_ui.views.searches.budget import backdrop
from lsq_ui.views.searches.runs import (
    chosen_methods,
    runs,
    start,
    step_size,
)
from lsq_ui.views.shared_controls import centring_controls, surface_controls
from lsq_ui.views.step import Action, Area, Reading, Reported, Step, View
from lsq_ui.views.steps.optimize.paths import (
    add_path,
    progress_figure,
    replay_of,
    surface_ranges,
)

_TABLE_DIGITS = 10  # past these, the count of correct digits tells the runs apart
_STEP_LEADS = (1, 1.1, 1.2, 1.4, 1.6, 1.8, 2, 2.3, 2.6, 3, 3.5, 4, 4.5, 5, 5.5, 6, 6.5, 7, 7.5, 8, 9)


def _notice(found: list[lsq.Run]) -> str:
    arrived = sorted((run for run in found if run.converged), key=lambda run: run.evaluations)
    failed = [METHODS[run.method].label for run in found if run.failed]
    parts = []
    if arrived:
        effort = count(arrived[0].evaluations, "evaluation")
        parts.append(f"{METHODS[arrived[0].method].label} reached the minimum in {effort}")
    if len(arrived) > 1:
        parts.append(f"{METHODS[arrived[-1].method].label} took {arrived[-1].evaluations:,}")
    if failed:
        names = " and ".join(filter(None, [", ".join(failed[:-1]), failed[-1]]))
        parts.append(f"{names} did not get there")
    if len(arrived) + len(failed) < len(found):
        parts.append("long runs finish when you let go" if parts else "Long runs finish when you let go")
    return "; ".join(parts) + "."


def _try_this(context: Context, found: list[lsq.Run]) -> str:
    study = context.study
    if [run.method for run in found] == ["brent"]:
        return "Change Brent’s interval, then play the search."
    # Only on a bowl must a long step diverge, and only a line's bowl does scaling make round.
    descends = any(run.method == "gradient-descent" and run.ssq_path[0] > study.fit.ssq for run in found)
    if not (descends and study.problem.solver.is_exact):
        return "Press on the surface to move the start, then play the race."
    if study.can_centre and study.problem.bound.is_line and context.scene.centre != "scale":
        return "Raise the step size until gradient descent diverges; then Centre and scale."
    return "Raise the step size until gradient descent diverges."


def _warning(context: Context, found: list[lsq.Run], refusals: dict[str, str]) -> str:
    fit, lowest = context.study.fit, min(found, key=lambda run: run.ssq)
    if windows.is_clearly_lower(lowest.ssq, fit):
        start_text = [*map(number_text, lowest.values)]
        return render("optimize.html", "lower_basin", METHODS[lowest.method].label, start_text)
    return " ".join(f"{label} could not run. {refusal}" for label, refusal in refusals.items())


def show(context: Context) -> View:
    scene, study = context.scene, context.study
    found, refusals = runs(context)
    if not found:
        raise lsq.InputError(next(iter(refusals.values())))
    scatter = Scatter(context).add_fit()
    surface = Surface(context, backdrop(context, surface_ranges(context, found)))
    for run in found:
        add_path(surface, run)
        if not run.converged and run.status != "diverged":
            scatter.add_curve(run.values, run.method, f"{METHODS[run.method].label}, not the fit")
    if any(run.method != "brent" for run in found):
        x, y = surface.place(np.array(start(context)))
        surface.traces.append(spot(float(x), float(y), "guess", "Start"))
    surface.mark_landmarks()
    figure = surface.figure("start")
    figure.extras["solid"] = scene.solid and len(context.pair) == 2

    winner = min(found, key=lambda run: (not run.converged, run.evaluations))
    label = METHODS[winner.method].label
    verdict = "none reached the minimum" if all(run.failed for run in found) else "not finished yet"
    readings = [Reading(winner.method, "Optimizers", verdict), *fit_readings(study)]
    if winner.converged:
        readings = compared_readings(study, winner.method, f"{label} stopped at", winner.values, winner.ssq)
    return View(
        scatter.figure(),
        Area([figure]),
        Area([progress_figure(context, found)], _runs_table(context, found)),
        readings,
        _notice(found),
        _try_this(context, found),
        _warning(context, found, refusals),
        replay=lambda: {
            "prepared": prepare(scatter, surface),
            "player": "runs",
            "runs": [replay_of(run, surface, study.fit) for run in found],
        },
    )


def controls(context: Context) -> list[Control]:
    scene, problem, chosen = context.scene, context.study.problem, chosen_methods(context)
    checks = [
        button(each.label, on=name in chosen, toggle_method=name)
        for name, each in METHODS.items()
        if each.suits(problem)
    ]
    made = [Control("toggle_method", "checks", ("Optimizers",), buttons=tuple(checks))]
    if "gradient-descent" in chosen:
        safe = math.floor(math.log10(safe_step_size(problem, np.array(start(context)))))
        powers = range(min(safe, 0) - 2, max(safe + 1, 0) + 1)
        stops = tuple(float(f"{lead}e{power}") for power in powers for lead in _STEP_LEADS)
        made.append(boxes("step_size", [step_size(context)], stops=stops, main=True))
    made += centring_controls(context)
    if problem.p > 1:
        made.append(flag(scene, "solid", main=True))
    if "gradient-descent" in chosen and scene.step_size:  # last, so that it moves no other control
        made.append(buttons("automatic-step", button("Automatic step size", step_size="auto"), main=True))
    if chosen != ["brent"]:
        made += folded(
            boxes("start", start(context), [f"Start {name}" for name in problem.names]), opens=False
        )
    if "brent" in chosen:
        made += folded(boxes("interval", scene.interval))
    return [*made, *folded(boxes("iterations", [scene.iterations]), *surface_controls(context))]


def _start_at(context: Context, texts: list[str]) -> Scene:
    size = len(context.pair)
    point = np.array([Numbers(size, size).parse(texts)])
    values = at_points(context.study.fit, context.pair, point, context.scene.others == "refit")[0][0]
    if not np.isfinite(context.study.problem.ssq(values)):
        raise lsq.InputError("The model is undefined there.")
    return changed(context.scene, start=tuple(float(f"{value:.10g}") for value in values))


def _toggle_method(context: Context, texts: list[str]) -> Scene:
    toggled = set(chosen_methods(context)) ^ set(texts)
    if not toggled & METHODS.keys():
        raise lsq.InputError("Keep at least one optimizer.")
    return changed(context.scene, methods=tuple(name for name in METHODS if name in toggled))


def _runs_table(context: Context, found: list[lsq.Run]) -> str:
    study = context.study
    rows = [(run, math.floor(windows.correct_digits(run.values, study.fit))) for run in found]
    digits = max(_TABLE_DIGITS, equation_digits(study.fit))
    return render("optimize.html", "runs", rows, METHODS, context.order, study.fit, study.fit_name, digits)


def _report(context: Context) -> Reported:
    found, _ = runs(context)
    return Reported(sections={"Optimizers": _runs_table(context, found)} if found else {})


_ACTIONS: dict[str, Action] = {"start_at": _start_at, "toggle_method": _toggle_method}
STEP = Step(show, controls, _ACTIONS, _report, cannot_show=("bounds",))
