"""Where a script's fit begins, and which library routines can be trusted from there."""

import numpy as np

from lsq_core.common import Array, lazy
from lsq_core.minimum import Minimum

_MOST_INFLATION = 1e5  # of a standard error by the other columns; lm drops a column near 1e7
_LEAST_SCATTER = 1e-10  # SSQ over Σy², below which nls cannot tell that it has converged
_LEAST_SHARE, _MOST_SHARE = 1e-3, 1e2  # a parameter over its size, for finite differences to work
_WIDEST_RATIO = 1e7  # of two parameters' sizes; SciPy and nls's port neglect one that is far smaller
_SAME_BASIN = 1.05  # times the minimum
_ROUNDING = 1e-12  # of y's own height, which is all the room that a perfect fit leaves


def rounded(values: Array, digits: int) -> Array:
    return np.array([float(f"{value:.{digits}g}") for value in values])


class ScriptStart:
    def __init__(self, fit: Minimum) -> None:
        self.fit, self.problem = fit, fit.problem

    @lazy
    def _influence(self) -> Array:
        """How far each parameter moves the weighted fitted values, the others held."""
        with np.errstate(all="ignore"):
            return np.linalg.norm(self.problem.solver.slopes(self.fit.values), axis=1)

    @lazy
    def sizes(self) -> Array:
        """For each parameter, a change that moves the curve about as much as y varies."""
        plain = self.problem.as_squares_at(self.fit.values)
        spread = (plain.total_ssq or plain.y_squares or 1) ** 0.5
        has_influence = np.isfinite(self._influence) & (self._influence > 0)  # one on a bound may have none
        return rounded(spread / np.where(has_influence, self._influence, spread), 1)

    @lazy
    def inflation(self) -> float:
        """The most by which the other parameters widen one's standard error."""
        return float(np.nanmax(self._influence * self.fit.unit_errors))

    @property
    def is_collinear(self) -> bool:
        return self.inflation > _MOST_INFLATION

    @property
    def has_scatter(self) -> bool:
        return self.fit.ssq > _LEAST_SCATTER * self.problem.y_squares

    @property
    def has_plain_sizes(self) -> bool:
        """Whether each parameter can be stepped by a share of its own value, and needs no scaling."""
        shares = np.abs(self.fit.values) / self.sizes
        are_alike = self.sizes.max() < _WIDEST_RATIO * self.sizes.min()
        return bool(are_alike and ((shares > _LEAST_SHARE) & (shares < _MOST_SHARE)).all())

    @property
    def suits_library(self) -> bool:
        """Whether nls and SciPy will do as they are, with their own derivatives."""
        is_sound = self.problem.loss.sums_squares and not self.is_collinear
        return is_sound and self.has_scatter and self.has_plain_sizes

    @lazy
    def start(self) -> Array:
        """The page's fit in as few digits as keep it in the same basin, and on the same bounds."""
        fit, bounds = self.fit, self.problem.parameters.bounds
        height_of_y = float(self.problem.loss.total(self.problem.weigh(self.problem.y)))
        ceiling = _SAME_BASIN * fit.ssq + _ROUNDING * height_of_y
        for digits in range(3, 17):
            values = np.where(
                bounds.reached(fit.values), fit.values, bounds.clip(rounded(fit.values, digits))
            )
            if self.problem.ssq(values) <= ceiling:
                return values
        return fit.values
