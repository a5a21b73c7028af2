"""Why a run ended. It is judged by its path and by the surface there, never by the optimizer's own flag."""

import math

import numpy as np

from lsq_core.common import HIGHEST, Array, Range
from lsq_core.errors import InputError
from lsq_core.minimum import Minimum
from lsq_core.models.parameters import Start
from lsq_core.problem import Problem
from lsq_core.search.optimizers.objective import Objective
from lsq_core.solvers.rounding import SAME_HEIGHT, VANISHED, is_lower

TOLERANCE = 1e-6  # of each parameter, for a run to have arrived
_SHARE_OF_SCATTER = 0.1
_LEAST_SCATTER = 1e-10  # beside y, both squared: below it the heights' rounding hides the minimum
_GROWING_STEPS = 3
_PROBES = np.geomspace(1e-5, 1e-1, 5)  # moves away from a point, as shares of the parameters' sizes

REASONS = {
    "converged": "Reached the minimum.",
    "local": "Trapped in a local minimum.",
    "saddle": "Stopped on a saddle, not a minimum.",
    "summit": "Stopped on a summit, not a minimum.",
    "flat": "Stranded where the surface is flat.",
    "singular": "No bowl to jump to: flat one way.",
    "diverged": "Diverged: steps kept growing.",
    "undefined": "Stepped to an undefined or infinite value.",
    "limit": "Ran out of iterations.",
    "unfinished": "Not finished yet.",  # for a caller that shows the start of a longer run
    "stalled": "Stalled short of the minimum.",
    "edge": "Stopped at the interval's end; the minimum is outside.",
}


def judge(
    objective: Objective,
    path: Array,
    heights: Array,
    gave_up: str,
    best: Minimum | None,
    interval: Range | None,
) -> str:
    """A key of `REASONS`. `interval` is given for a search that was confined to one."""
    problem = objective.problem
    last = np.flatnonzero(heights < HIGHEST)[-1]
    end, height = path[last], float(heights[last])
    best = best or _fit_or_none(problem, None)
    if best and _is_at(best, end, height, float(heights[0])):
        return "converged"
    with np.errstate(all="ignore"):
        if interval is None and not heights[-1] <= heights[0] and _steps_grow(path):
            return "diverged"
        if last < len(path) - 1:
            return "undefined"
        if interval and best and _is_held_back(interval, end[0], best.values[0]):
            return "edge"
        if problem.solver.has_one_basin:
            return gave_up or "stalled"
        # A loss without curvature has corners in place of level points.
        ground = _level_ground(objective, end, height) if problem.loss.has_curvature else ""
    if ground in ("saddle", "summit"):
        return ground
    nearest = _fit_or_none(problem, end)
    if nearest and _is_at(nearest, end, height, float(heights[0])):
        return "local" if best and is_lower(best.ssq, nearest.ssq, problem) else "converged"
    # Level ground as low as the nearest minimum is only that minimum's last digits.
    if gave_up != "limit" and ground and (nearest is None or is_lower(nearest.ssq, height, problem)):
        return "flat"
    return gave_up or "stalled"


def _fit_or_none(problem: Problem, start: Start) -> Minimum | None:
    try:
        return Minimum.of(problem, start)
    except InputError:
        return None


def _is_at(minimum: Minimum, values: Array, height: float, opening: float) -> bool:
    # Where y is all zeros, only the height at the start gives a scale.
    y_squares = minimum.problem.y_squares or opening
    is_as_low = height <= minimum.ssq * (1 + SAME_HEIGHT) + VANISHED * y_squares**0.5
    if is_as_low and not minimum.problem.loss.has_curvature:  # the minimum may be a whole flat patch
        return True
    # A parameter near zero has no digits of its own. It is held to the scatter, or failing that to y.
    scatter = _squared_scatter(minimum) or _SHARE_OF_SCATTER**2 * (minimum.problem.total_ssq or y_squares)
    least_size = _SHARE_OF_SCATTER * math.sqrt(scatter + _LEAST_SCATTER * y_squares) * minimum.unit_errors
    allowed = TOLERANCE * np.maximum(np.abs(minimum.values), least_size)
    values = minimum.problem.nearest_equivalent(values, minimum.values)
    return bool((np.abs(values - minimum.values) <= allowed).all())


def _squared_scatter(minimum: Minimum) -> float:
    if minimum.is_perfect:
        return 0.0
    return minimum.problem.loss.squared_scatter(minimum.ssq, minimum.n)


def _steps_grow(path: Array) -> bool:
    """Whether each of the last few steps was the longest yet."""
    lengths = np.abs(np.diff(path, axis=0)).max(axis=1)
    records = lengths[1:] > np.maximum.accumulate(lengths)[:-1]
    return len(records) > 0 and bool(records[-_GROWING_STEPS:].all())


def _is_held_back(interval: Range, end: float, minimum: float) -> bool:
    low, high = interval
    margin = TOLERANCE * max(high - low, abs(end))
    return min(end - low, high - end) <= margin and not low <= minimum <= high


def _level_ground(objective: Objective, point: Array, height: float) -> str:
    """Empty on a slope; else "saddle", "summit" or "level".

    The curvature suggests the directions, and heights measured along them decide.
    """
    sizes = objective.sizes(point)
    curvature = objective.hessian(point) * np.outer(sizes, sizes)
    if not np.isfinite(curvature).all():
        return ""
    directions = np.linalg.eigh(curvature).eigenvectors.T * sizes
    moves = _PROBES[:, None, None] * directions
    ahead, behind = (
        objective.problem.ssq((point + side * moves).reshape(-1, len(point))).reshape(len(_PROBES), -1)
        - height
        for side in (1, -1)
    )
    noise = SAME_HEIGHT * height
    slopes = np.abs(directions @ objective.gradient(point))
    bends = np.abs(np.linalg.eigvalsh(curvature))
    # Level: no direction promises a visible change, within its own bowl or within the probes' reach.
    if not ((slopes**2 <= noise * bends) | (slopes * _PROBES[-1] <= noise)).all():
        return ""
    # The nearest probe that feels anything counts, since a farther one may have left the basin.
    felt = (np.maximum(np.abs(ahead), np.abs(behind)) > noise).argmax(axis=0)
    falls = (np.maximum(ahead, behind) < -noise / 2)[felt, np.arange(len(point))]
    return "summit" if falls.all() else "saddle" if falls.any() else "level"
