"""Profiles of the SSQ, and the intervals where they lie below a cut."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from lsq_core.common import EPSILON, Array
from lsq_core.errors import InputError
from lsq_core.inference.likelihood import Likelihood
from lsq_core.inference.statistics import Statistics
from lsq_core.minimum import Minimum
from lsq_core.models.parameters import Start
from lsq_core.problem import Problem

_FARTHEST = 1e6  # Wald half-widths; a profile still below its cut there counts as open
_MAX_TRIALS = 600  # an end many powers of ten nearer zero than the estimate takes about 20 for each
_NO_RISE = 1e-20  # beside y's sum of squares: too small to tell the basin from a bowl
_TOLERANCE = 1e-7  # of a half-width
_MOST_GROWTH = 3  # from one stride to the next
_WALL_PROBES = 16


def profile_intervals(
    problem: Problem, level: float = 0.95, start: Start = None, cut: str = "F"
) -> pd.DataFrame:
    """`low` and `high` by parameter, as from R's `confint`.

    An end that does not close is infinite, or at the parameter's bound.

    Args:
        problem: The data and model, under least squares or, with the likelihood cut, the absolute loss.
        level: The confidence level.
        start: Where a curve's fit begins, as for `fit`.
        cut: "F" cuts each profile where the F test would reject. "likelihood" cuts where the log-likelihood
            has fallen by χ²/2, which is the same with known errors or counts, and else a little narrower.

    Example:
        >>> import lsq_core as lsq
        >>> lsq.profile_intervals(lsq.Problem(lsq.simulate())).loc["slope"].round(2).tolist()
        [8.55, 10.47]
    """
    best = Minimum.of(problem, start)
    return pd.DataFrame(crossings(best, level, cut), index=list(problem.names), columns=["low", "high"])


def crossings(best: Minimum, level: float = 0.95, cut: str = "F", sigma: float | None = None) -> Array:
    """Where each profile meets its cut, of shape (p, 2). A parameter that rests on a bound has NaN.

    The likelihood cut can take σ as given.
    """
    problem = best.problem
    if cut not in ("F", "likelihood"):
        raise InputError('The cut must be "F" or "likelihood".')
    if cut == "likelihood":
        rise = Likelihood(problem, sigma).rise(best.ssq, level)
    else:
        statistics = Statistics(best)
        rise = statistics.noise**2 * statistics.critical_rise(level)
    squares_rise = _in_squares(best, rise)
    if problem.solver.is_exact or squares_rise <= _NO_RISE * problem.y_squares:
        ends = problem.parameters.bounds.clip(
            best.values + np.outer([-1, 1], math.sqrt(squares_rise) * best.unit_errors)
        )
        return np.where(best.unit_errors > 0, ends, np.nan).T
    return np.array(
        [
            [_Walk(best, k, rise, side).crossing() if error else math.nan for side in (-1, 1)]
            for k, error in enumerate(best.unit_errors)
        ]
    )


def profile(best: Minimum, k: int, values: Array) -> Array:
    """The height with parameter k at each of `values` and the others re-fitted; NaN where undefined."""
    problem, offsets = best.problem, np.asarray(values, dtype=float) - best.values[k]
    # Along the valley's tangent is the better start nearby, and the fit itself far away.
    directions = [_valley(best, k), np.eye(problem.p)[k]][: 1 if problem.solver.has_one_basin else 2]
    starts = np.concatenate([best.values + np.outer(offsets, direction) for direction in directions])
    heights = problem.solver.refit(starts, problem.parameters.other_than([k]))[1]
    return np.fmin.reduce(heights.reshape(len(directions), -1))


def _in_squares(best: Minimum, rise: float) -> float:
    """About the rise of a sum of squares that goes with this rise of the loss."""
    scatter = best.problem.loss.squared_scatter
    return rise * (scatter(best.ssq + rise, best.n) / (best.ssq + rise)) if rise else 0.0


def _valley(best: Minimum, k: int) -> Array:
    """How all the parameters move when k moves by 1 and the others follow."""
    factor, error = best.covariance_factor, best.unit_errors[k]
    return factor @ (factor[k] / error) / error if error else np.eye(len(factor))[k]


class _Trial(NamedTuple):
    value: float  # of the profiled parameter
    share: float  # the square root of the rise, over the cut's: 1 at the cut, and NaN where undefined


class _Walk:
    """Out along the valley to one end of an interval, each re-fit starting from the last point below the cut.

    Steps are secants on the square root of the SSQ's rise, which is nearly linear in the parameter.
    """

    def __init__(self, best: Minimum, k: int, rise: float, side: int) -> None:
        self.best, self.k, self.rise, self.side = best, k, rise, side
        self.problem, self.others = best.problem, best.problem.parameters.other_than([k])
        self.half_width = math.sqrt(_in_squares(best, rise)) * best.unit_errors[k]
        self.inner, self.valley = best.values, _valley(best, k)  # the farthest point found below the cut
        self.bounds = best.problem.parameters.bounds
        self.limit = float((self.bounds.lower if side < 0 else self.bounds.upper)[k])
        self.outer: float | None = None  # the nearest value found above it

    def crossing(self) -> float:
        estimate, open_end = self.inner[self.k], self.side * math.inf
        # Models often have a pole near a parameter's zero, so the first stride stops short of it.
        stride = self.side * min(self.half_width, max(abs(estimate) / 2, self.half_width / 100))
        value, last = estimate + stride, _Trial(estimate, 0.0)
        for _ in range(_MAX_TRIALS):
            value = max(value, self.limit) if self.side < 0 else min(value, self.limit)
            stride = value - self.inner[self.k]
            trial, point = self._try(value, last)
            if abs(trial.share - 1) < _TOLERANCE or (trial.value == self.limit and trial.share < 1):
                return trial.value
            if trial.share < 1:
                self.inner, self.valley = point, (point - self.inner) / stride
                self.outer = None if self.outer == trial.value else self.outer
            elif self.outer == trial.value:  # a cliff or the domain's edge, now confirmed from close by
                return trial.value if trial.share > 1 else open_end
            else:
                self.outer = trial.value
            if self.outer is None and abs(trial.value - estimate) > _FARTHEST * self.half_width:
                break
            value, last = self._next_value(trial, last, stride), trial
        return open_end

    def _try(self, value: float, last: _Trial) -> tuple[_Trial, Array]:
        k, inner = self.k, self.inner
        starts = self.bounds.clip(np.array([inner + (value - inner[k]) * self.valley, inner]))
        starts[:, k] = value
        lower = np.argsort(self.problem.ssq(starts))[:1]
        (point,), (height,) = self.problem.solver.refit(starts[lower], self.others)
        trial = self._trial(value, height)
        # Going downhill again, or changing sign, may mean that the stride cleared a wall.
        falls = self.outer is None and trial.share < last.share < 1
        if trial.share < 1 and (falls or value * inner[k] < 0):
            trial = self._wall_before(point) or trial
        return trial, point

    def _trial(self, value: float, height: float) -> _Trial:
        return _Trial(value, math.sqrt(max(height - self.best.ssq, 0) / self.rise))

    def _wall_before(self, far: Array) -> _Trial | None:
        """The first point on the way whose profile is above the cut."""
        between = np.linspace(self.inner, far, _WALL_PROBES + 2)[1:-1]
        suspects = between[~(self.problem.ssq(between) < self.best.ssq + self.rise)]
        trials = map(self._trial, suspects[:, self.k], self.problem.solver.refit(suspects, self.others)[1])
        return next((trial for trial in trials if trial.share > 1), None)

    def _next_value(self, trial: _Trial, last: _Trial, stride: float) -> float:
        inner, outer, secant = self.inner[self.k], self.outer, math.nan
        if trial.share != last.share:
            secant = trial.value + (1 - trial.share) * (trial.value - last.value) / (trial.share - last.share)
        if outer is None:
            growth = (secant - trial.value) / stride
            return trial.value + stride * (min(growth, _MOST_GROWTH) if growth > 0 else _MOST_GROWTH)
        if abs(outer - inner) < _TOLERANCE * min(self.half_width, abs(outer)) + 4 * EPSILON * abs(outer):
            return outer  # from afar its re-fit may have missed the valley
        return secant if 0 < (secant - inner) / (outer - inner) < 1 else (inner + outer) / 2
