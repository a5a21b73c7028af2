"""Profiles of the SSQ, and the intervals where they lie below a cut."""

import math

import numpy as np
import pandas as pd

from lsq_core.common import Array
from lsq_core.fitting import Fit, fit
from lsq_core.problem import Problem, Start
from lsq_core.solvers.refit import refit

_FARTHEST = 1e6  # Wald half-widths; a profile still below its cut there counts as open
_MAX_TRIALS = 600  # an end many powers of ten nearer zero than the estimate takes about 20 for each


def profile_intervals(problem: Problem, level: float = 0.95, start: Start = None) -> pd.DataFrame:
    """Low and high by parameter, as from R's `confint`. An end that does not close is infinite."""
    return pd.DataFrame(
        crossings(fit(problem, start), level), index=list(problem.names), columns=["low", "high"]
    )


def crossings(best: Fit, level: float = 0.95) -> Array:
    """Where each profile meets its cut, of shape (p, 2)."""
    wald = best.wald(level)
    rise = best.region_ssq(level, 1) - best.ssq
    if best.problem.is_quadratic or rise <= 1e-20 * best.y_squares:  # a bowl, or too small to tell from one
        return wald
    return np.array([[_crossing(best, k, rise, side) for side in (-1, 1)] for k in range(best.problem.p)])


def profile(best: Fit, k: int, values: Array) -> Array:
    """The height with parameter k at each of `values` and the others re-fitted; NaN where undefined."""
    problem, offsets = best.problem, np.asarray(values, dtype=float) - best.values[k]
    if problem.is_quadratic:
        return best.ssq + (offsets / best.reach[k]) ** 2
    # Along the valley's tangent is the better start nearby, and the fit itself far away.
    directions = [_valley(best, k)] if problem.design else [_valley(best, k), np.eye(problem.p)[k]]
    starts = np.concatenate([best.values + np.outer(offsets, direction) for direction in directions])
    heights = refit(problem, starts, _others(problem, k))[1]
    return np.fmin.reduce(heights.reshape(len(directions), -1))


def _valley(best: Fit, k: int) -> Array:
    """How all the parameters move when k moves by 1 and the others follow."""
    return best.root @ (best.root[k] / best.reach[k]) / best.reach[k]


def _others(problem: Problem, k: int) -> list[int]:
    return [other for other in range(problem.p) if other != k]


def _wall_between(
    problem: Problem, k: int, near: Array, far: Array, cut: float
) -> tuple[float, float] | None:
    """The first value of parameter k on the way whose profile is above the cut, and its height."""
    between = np.linspace(near, far, 18)[1:-1]
    suspects = between[~(problem.ssq(between) < cut)]
    heights = refit(problem, suspects, _others(problem, k))[1] if len(suspects) else np.empty(0)
    return next(
        ((point[k], height) for point, height in zip(suspects, heights, strict=True) if height > cut), None
    )


def _crossing(best: Fit, k: int, rise: float, side: int) -> float:
    """Walk out along the valley, each re-fit starting from the last point below the cut.

    Steps are secants on the square root of the SSQ's rise, which is nearly linear in the parameter.
    """
    problem, half_width = best.problem, math.sqrt(rise) * best.reach[k]
    inner, valley = best.values, _valley(best, k)
    outer = None  # the nearest value found to be above the cut
    # Models often have a pole near a parameter's zero, so the first stride stops short of it.
    first_stride = min(half_width, max(abs(inner[k]) / 2, half_width / 100))
    value, last_value, last_share = inner[k] + side * first_stride, inner[k], 0.0
    for _ in range(_MAX_TRIALS):
        stride = value - inner[k]
        starts = np.array([inner + stride * valley, inner])
        starts[:, k] = value
        nearer = np.argsort(problem.ssq(starts))[:1]
        (point,), (height,) = refit(problem, starts[nearer], _others(problem, k))
        share = math.sqrt(max(height - best.ssq, 0) / rise)  # 1 at the cut, NaN where undefined
        # Going downhill again, or changing sign, may mean that the stride cleared a wall.
        is_suspect = share < 1 and (value * inner[k] < 0 or (outer is None and share < last_share < 1))
        if is_suspect and (wall := _wall_between(problem, k, inner, point, best.ssq + rise)):
            value, share = wall[0], math.sqrt((wall[1] - best.ssq) / rise)
        secant = math.nan
        if share != last_share:
            secant = value + (1 - share) * (value - last_value) / (share - last_share)
        if abs(share - 1) < 1e-7:
            return value
        if share < 1:
            inner, valley = point, (point - inner) / stride
            outer = None if outer == value else outer
        elif outer == value:  # a cliff or the edge of the model's domain, now confirmed from close by
            return value if share > 1 else side * math.inf
        else:
            outer = value
        last_value, last_share = value, share

        if outer is None:
            if abs(value - best.values[k]) > _FARTHEST * half_width:
                break
            growth = (secant - value) / stride
            value += stride * (min(growth, 3) if growth > 0 else 3)
        elif abs(outer - inner[k]) < 1e-7 * min(half_width, abs(outer)) + 1e-15 * abs(outer):
            value = outer  # from afar its re-fit may have missed the valley
        elif 0 < (secant - inner[k]) / (outer - inner[k]) < 1:
            value = secant
        else:
            value = (inner[k] + outer) / 2
    return side * math.inf
