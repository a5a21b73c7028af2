"""Grids that are computed in time: a coarse one stands in until long work is allowed."""

import math
from collections.abc import Sequence

import lsq_core as lsq
from lsq_core.common import Range
from lsq_ui.views.context import Context

# Model evaluations that a surface may take before a coarser one is shown first.
_WHILE_MOVING = 600_000
_AT_REST = 20_000_000
_BACKDROP_EVALUATIONS = 1e8
# Points a side.
_FEWEST_POINTS = 4
_CURVE_POINTS = 400
_LABORIOUS_POINTS = 40


def cost(context: Context, points: int, over: Sequence[int], others: str) -> int:
    """The model evaluations in a grid of `points` a side over these parameters."""
    problem = context.study.problem
    return problem.solver.evaluations(points ** len(over), others == "refit" and len(over) < problem.p)


def usual_points(context: Context, points: int) -> int:
    """Fewer where each cell is a search of its own: over every group's curve, or for each row's nearest x."""
    problem = context.study.problem
    seeks_nearest = problem.uncertainty.x_errors is not None and not problem.bound.is_straight
    is_laborious = seeks_nearest or (problem.groups and not problem.solver.is_exact)
    return min(points, _LABORIOUS_POINTS) if is_laborious and problem.p > 1 else points


def affordable(context: Context, points: int, over: Sequence[int], others: str, budget: float) -> int:
    """`points` a side, or as many as `budget` evaluations allow."""
    needed = cost(context, points, over, others)
    if needed <= budget:
        return points
    fewer = math.floor(points * (budget / needed) ** (1 / len(over)))
    return min(max(fewer, _FEWEST_POINTS), points)


def timely_grid(
    context: Context, window: Sequence[Range], points: int, over: Sequence[int], others: str
) -> lsq.Grid:
    """The grid asked for, or for now a coarser one, which sets `context.is_coarse`."""
    study = context.study

    def key(side: int) -> tuple:
        return "grid", tuple(window), side, tuple(over), others

    if not context.patient and key(points) not in study.results:
        quick = affordable(context, points, over, others, _WHILE_MOVING if context.moving else _AT_REST)
        context.is_coarse |= quick < points
        points = quick
    return study.results.get(
        key(points), lambda: lsq.grid_search(study.problem, window, points, over, others, study.fit)
    )


def backdrop(context: Context, window: Sequence[Range], others: str | None = None) -> lsq.Grid:
    """A surface to draw other things on, where the resolution is no one's choice."""
    others = others or context.scene.others
    wanted = _CURVE_POINTS if len(context.pair) == 1 else context.study.presentation.backdrop_points
    points = affordable(context, usual_points(context, wanted), context.pair, others, _BACKDROP_EVALUATIONS)
    return timely_grid(context, window, points, context.pair, others)
