"""The controls of the Bayes lens, and what they and the prior's handles do to the scene."""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

import lsq_core as lsq
from lsq_ui.scene.changes import changed
from lsq_ui.scene.kinds import Number, number_text
from lsq_ui.scene.settings import Scene
from lsq_ui.scene.settings.bayes import SPREAD
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control, boxes, button, flag, folded, segments
from lsq_ui.views.searches.belief import NormalPriors, data_widths, known_sigma, normal_priors
from lsq_ui.views.shared_controls import surface_controls
from lsq_ui.views.step import Action

_FLAT = "flat"
_LEVELS = (50, 60, 68, 70, 80, 90, 95, 99, 99.9)
_STRIDES = tuple(float(f"{10 ** (tenth / 10):.2g}") for tenth in range(-20, 21))
# In widths of the likelihood.
_FIRST_OFFSET = -2.0  # a first prior stands aside, so that its pull can be seen
_FIRST_SD = 1.2
_RIDGE_SD = 4.0


def _round(value: float, like: float) -> float:
    """To the second digit of `like`."""
    return round(float(value), 1 - math.floor(math.log10(like)))


def first_priors(context: Context) -> NormalPriors:
    """For the pair on the surface: a place to start dragging from."""
    fit, widths = context.study.fit, data_widths(context)
    return {
        fit.problem.names[k]: (
            _round(fit.values[k] + _FIRST_OFFSET * widths[k], widths[k]),
            _round(_FIRST_SD * widths[k], widths[k]),
        )
        for k in context.pair
    }


def _ridge_priors(context: Context) -> NormalPriors:
    """One prior about zero for all but the intercepts. Only a linear model under squares has this."""
    problem = context.study.problem
    shrunk = [k for k, name in enumerate(problem.names) if name.partition("[")[0] != "intercept"]
    if not (problem.solver.is_exact and shrunk):
        return {}
    sd = _RIDGE_SD * float(np.median(data_widths(context)[shrunk]))
    return {problem.names[k]: (0.0, _round(sd, sd)) for k in shrunk}


def is_ridge(context: Context) -> bool:
    """Whether the peak is ridge regression: a linear model, and normal priors about zero."""
    means = {mean for mean, _ in normal_priors(context).values()}
    return context.study.problem.solver.is_exact and means == {0}


def _prior_controls(context: Context) -> list[Control]:
    problem, priors, has_ridge = context.study.problem, normal_priors(context), is_ridge(context)
    kinds = [
        button("Flat", on=not priors, prior_kind="flat"),
        button("Normal", on=bool(priors) and not has_ridge, prior_kind="normal"),
    ]
    with suppress(lsq.InputError):
        if _ridge_priors(context):
            kinds.append(button("Ridge", on=has_ridge, prior_kind="ridge"))
    labels: list[str] = []
    texts: list[str] = []
    for name in (problem.names[k] for k in context.pair):
        labels += f"Mean of {name}", f"sd of {name}"
        texts += map(number_text, priors[name]) if name in priors else ["0", _FLAT]
    return [
        Control("prior_kind", "segments", ("Prior",), buttons=tuple(kinds), main=True),
        *folded(Control("prior", "boxes", tuple(labels), tuple(texts)), opens=False),
    ]


def _sigma_controls(context: Context) -> list[Control]:
    if context.study.problem.errors_known:
        return []
    sigma = known_sigma(context)
    kinds = (
        button("Unknown", on=sigma is None, known_sigma="auto"),
        button("Known", on=sigma is not None, know_sigma=""),
    )
    choice = Control("sigma_kind", "segments", ("σ is",), buttons=kinds)
    return [choice] if sigma is None else [choice, boxes("known_sigma", [sigma])]


def controls(context: Context) -> list[Control]:
    scene = context.scene
    lsq.Likelihood(context.study.problem)  # without one, none of these would do anything
    made = [*_prior_controls(context), *_sigma_controls(context)]
    if scene.tab == "walker":
        made.append(boxes("stride", [scene.stride], stops=_STRIDES, main=True))
        if context.study.problem.p > 1:
            made += folded(flag(scene, "tilted"))
    elif scene.tab == "intervals":
        made.append(boxes("level", [scene.level], stops=_LEVELS, main=True))
    if context.study.can_centre:
        made += folded(segments(scene, "centre"))
    return [*made, *folded(*surface_controls(context, with_others=False), opens=False)]


def _with_priors(scene: Scene, priors: NormalPriors) -> Scene:
    return changed(
        scene,
        prior_mean=tuple((name, mean) for name, (mean, _) in priors.items() if mean),
        prior_sd=tuple((name, sd) for name, (_, sd) in priors.items()),
    )


def _choose_kind(context: Context, texts: list[str]) -> Scene:
    if texts == ["flat"]:
        return _with_priors(context.scene, {})
    if texts == ["ridge"]:
        return context.scene if is_ridge(context) else _with_priors(context.scene, _ridge_priors(context))
    if texts != ["normal"]:
        raise lsq.InputError("Choose from flat, normal, ridge.")
    kept = {} if is_ridge(context) else normal_priors(context)
    return _with_priors(context.scene, first_priors(context) | kept)


def _read_prior(mean: str, sd: str) -> Sequence[float | None]:
    if sd.strip().lower() in (_FLAT, ""):
        return ()
    try:
        spread = SPREAD.parse([sd])
    except lsq.InputError:
        raise lsq.InputError(f"An sd is a number above zero, or “{_FLAT}”.") from None
    return Number().parse([mean]), spread


def _set_prior(context: Context, texts: list[str]) -> Scene:
    """From a mean and an sd for each parameter on the surface."""
    if len(texts) != 2 * len(context.pair):
        raise lsq.InputError("Give a mean and an sd for each parameter on the surface.")
    priors = normal_priors(context)
    for k, mean, sd in zip(context.pair, texts[::2], texts[1::2], strict=True):
        name = context.study.problem.names[k]
        match _read_prior(mean, sd):
            case (float(centre), float(spread)):
                priors[name] = centre, spread
            case _:
                priors.pop(name, None)
    return _with_priors(context.scene, priors)


def _know_sigma(context: Context, texts: list[str]) -> Scene:
    """It starts at the scatter about the fit."""
    if context.scene.known_sigma:
        return context.scene
    fit = context.study.fit
    likeliest = float(lsq.Likelihood(fit.problem).likeliest_sigma(fit.ssq))
    scatter = likeliest * math.sqrt(fit.n / (fit.n - fit.problem.p))
    return changed(context.scene, known_sigma=1.0 if fit.is_perfect else float(f"{scatter:.3g}"))


ACTIONS: dict[str, Action] = {"prior": _set_prior, "prior_kind": _choose_kind, "know_sigma": _know_sigma}
