"""Residual diagnostics, as R's `plot(lm)` computes them. A curve is treated by its tangent model."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from lsq_core.common import Array, lazy
from lsq_core.inference.statistics import Statistics
from lsq_core.minimum import Minimum

SHOWN_ROWS = 2_000
_FULL_LEVERAGE = 1 - 1e-10


@dataclass(frozen=True)
class Diagnostics:
    """One entry a row. The last three are NaN in a perfect fit, or where a row fixes a parameter."""

    fitted: Array
    residuals: Array
    leverage: Array
    standardized: Array
    cooks_distance: Array
    normal_scores: Array  # where each standardized residual would fall in a normal sample

    @lazy
    def is_lever(self) -> np.ndarray:
        """Rows of leverage 1. Each alone fixes a parameter, so the fit passes through it whatever its y."""
        return self.leverage >= _FULL_LEVERAGE

    @lazy
    def most_influential(self) -> int:
        """The place of the largest Cook's distance, or of a lever, without which there is no fit at all."""
        return int(np.where(self.is_lever, np.inf, np.nan_to_num(self.cooks_distance)).argmax())


def diagnose(fit: Minimum) -> Diagnostics:
    """Residuals, leverage and influence, one entry a row.

    Args:
        fit: A least-squares fit.

    Example:
        >>> import lsq_core as lsq
        >>> round(float(lsq.diagnose(lsq.fit(lsq.Problem(lsq.simulate()))).leverage.sum()), 9)
        2.0
    """
    problem, statistics = fit.problem, Statistics(fit)
    plain = problem.as_squares_at(fit.values)
    leverage = statistics.unit_variances(plain.inputs()) * (1 if plain.weights is None else plain.weights)
    free = np.where((leverage < _FULL_LEVERAGE) & (not fit.is_perfect), 1 - leverage, np.nan)
    # For counts, as in R: deviance residuals are standardized, and Pearson's measure influence.
    own = problem.weigh(fit.residuals) if problem.is_of_differences else problem.residuals(fit.values)
    standardized = own / (statistics.noise * np.sqrt(free))
    influence = own if problem.is_of_differences else plain.residuals(fit.values)
    cooks = (influence / (statistics.noise * free)) ** 2 * leverage / max(fit.n - fit.df, 1)

    count = int(np.isfinite(standardized).sum())
    offset = 3 / 8 if count <= 10 else 1 / 2  # R's ppoints
    scores = np.full(problem.n, np.nan)
    scores[np.argsort(standardized)[:count]] = ndtri(
        (np.arange(1, count + 1) - offset) / (count + 1 - 2 * offset)
    )
    return Diagnostics(problem.y - fit.residuals, fit.residuals, leverage, standardized, cooks, scores)


def cook_contour(distance: float, leverage: Array, parameters: int) -> Array:
    """The standardized residual at which a row of this leverage has this Cook's distance."""
    return np.sqrt(distance * parameters * (1 - leverage) / leverage)


def quartile_line(standardized: Array) -> tuple[float, float]:
    """Intercept and slope of R's `qqline`."""
    low, high = np.quantile(standardized[np.isfinite(standardized)], [0.25, 0.75])
    return float(low + high) / 2, float((high - low) / (2 * ndtri(0.75)))


def rows_to_show(*columns: Array) -> np.ndarray:
    """All rows, or a fixed random sample that keeps each column's extremes."""
    n = len(columns[0])
    if n <= SHOWN_ROWS:
        return np.arange(n)
    sample = np.random.default_rng(0).choice(n, SHOWN_ROWS, replace=False)
    extremes = np.unique([_extreme_rows(column, sample) for column in columns])
    return np.sort(np.r_[extremes, sample[~np.isin(sample, extremes)]][:SHOWN_ROWS])


def _extreme_rows(column: Array, sample: np.ndarray, each_end: int = 20) -> np.ndarray:
    if np.isnan(column.min()):
        column = np.nan_to_num(column)
    # The column's extremes lie beyond the sample's, which leaves few rows to sort.
    low, high = np.sort(column[sample])[[each_end, -each_end]]
    rows = np.flatnonzero((column <= low) | (column >= high))
    order = rows[np.argsort(column[rows])]
    return np.r_[order[:each_end], order[-each_end:]]
