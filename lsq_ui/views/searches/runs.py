"""A scene's optimizers: which are chosen, where they start, and their runs."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import lsq_core as lsq
from lsq_core.search import windows
from lsq_core.search.optimizers import METHODS, safe_step_size
from lsq_ui.views.context import Context
from lsq_ui.views.searches.first_try import SHARES_OF_THE_WAY, is_in_sight

_FEWEST_ITERATIONS = 20  # in a drag
_START_IN_WINDOW = 0.2  # of the way along each range


def start(context: Context) -> tuple[float, ...]:
    """As set; else zeros, as in the lessons; or for a curve a point some way up the slope."""
    fit, given = context.study.fit, context.scene.start
    if len(given) == fit.problem.p:
        return given
    if fit.problem.solver.has_one_basin:
        return (0.0,) * fit.problem.p
    return context.study.results.get(("start", *context.pair), partial(_up_the_slope, context))


def _up_the_slope(context: Context) -> tuple[float, ...]:
    fit = context.study.fit
    far = fit.values.copy()
    for k, (low, high) in zip(context.pair, windows.guessing_window(fit, context.pair), strict=True):
        far[k] = low + _START_IN_WINDOW * (high - low)
    for share in SHARES_OF_THE_WAY:
        values = tuple(float(f"{value:.4g}") for value in fit.values + share * (far - fit.values))
        if is_in_sight(context.study, np.array(values)):
            return values
    return tuple(fit.values.tolist())


def step_size(context: Context) -> float:
    """Gradient descent's: as set, or one that is safe from the start."""
    return context.scene.step_size or safe_step_size(context.study.problem, np.array(start(context)))


def chosen_methods(context: Context) -> list[str]:
    """The ticked optimizers that suit the problem, and BFGS if none does."""
    chosen = [
        name
        for name in METHODS
        if name in context.scene.methods and METHODS[name].suits(context.study.problem)
    ]
    return chosen or ["bfgs"]


def _run(context: Context, method: str, leaving: tuple[float, ...]) -> lsq.Run:
    """In a drag, a long run is shown as far as it has come."""
    scene, study = context.scene, context.study
    options: dict[str, Any] = {}
    if METHODS[method].takes_interval:
        options["interval"] = scene.interval
    if method == "gradient-descent":
        options["step_size"] = step_size(context)
    run = partial(lsq.optimize, study.problem, method, leaving, best=study.fit, **options)
    key = "run", method, leaving, scene.iterations, *options.values()
    plain_steps, other_steps = study.presentation.frame_iterations
    affordable = max(
        (plain_steps if method == "gradient-descent" else other_steps) // study.problem.p, _FEWEST_ITERATIONS
    )
    if context.moving and affordable < scene.iterations and key not in study.results:
        begun = run(max_iterations=affordable)
        return replace(begun, status="unfinished") if begun.status == "limit" else begun
    return study.results.get(key, partial(run, max_iterations=scene.iterations))


def runs(context: Context) -> tuple[list[lsq.Run], dict[str, str]]:
    """The runs, and by label why any other chosen optimizer could not run."""
    leaving, found, refusals = start(context), [], {}
    for method in chosen_methods(context):
        try:
            found.append(_run(context, method, leaving))
        except lsq.InputError as refusal:
            refusals[METHODS[method].label] = str(refusal)
    return found, refusals
