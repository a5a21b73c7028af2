"""Standard errors, Wald intervals, tests and bands, from the bowl that touches the surface at its minimum."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from lsq_core.common import Array, blocks, lazy
from lsq_core.errors import InputError
from lsq_core.inference.likelihood import check_level
from lsq_core.minimum import Minimum

_BLOCK_ROWS = 16_384


class Statistics:
    """Those that are undefined, such as t in a perfect fit, are NaN."""

    def __init__(self, minimum: Minimum) -> None:
        if not minimum.problem.loss.supports_inference:
            raise InputError(
                "Standard errors, tests and intervals hold only for the squared loss. Switch to it."
            )
        self.minimum, self.problem, self.df = minimum, minimum.problem, minimum.df
        self.sigma = math.sqrt(minimum.ssq / self.df)  # with known errors, its square is χ² per df
        self.noise = 1.0 if self.problem.errors_known else self.sigma  # of a weighted residual
        self._unit_errors = np.where(
            self.problem.parameters.bounds.reached(minimum.values), np.nan, minimum.unit_errors
        )
        self.std_errors = self.noise * self._unit_errors

    @property
    def r_squared(self) -> float:
        """NaN for counts or errors in x, where the height is no share of y's own sum of squares."""
        total = self.problem.total_ssq if self.problem.is_of_differences else 0.0
        return 1 - self.minimum.ssq / total if total else math.nan

    @property
    def adj_r_squared(self) -> float:
        total_df = self.problem.n if self.problem.bound.is_through_zero else self.problem.n - 1
        return 1 - (1 - self.r_squared) * total_df / self.df

    @property
    def chi_square_p(self) -> float:
        """With known errors: the chance of a χ² this large if model and error bars are right."""
        return float(special.chdtrc(self.df, self.minimum.ssq))

    def critical_rise(self, level: float, dimensions: int = 1) -> float:
        """q·F(q, n − p) at this level, in units of noise²; χ²(q) when the errors are known."""
        check_level(level)
        if self.problem.errors_known:
            return float(special.chdtri(dimensions, 1 - level))
        return dimensions * float(special.fdtri(dimensions, self.df, level))

    def region_ssq(self, level: float = 0.95, dimensions: int | None = None) -> float:
        """The contour that bounds the joint region of this many parameters; 1 cuts a profile."""
        free = max(self.problem.n - self.df, 1)
        return self.minimum.ssq + self.noise**2 * self.critical_rise(level, dimensions or free)

    def wald(self, level: float) -> Array:
        """Estimate ± t·standard error, of shape (p, 2)."""
        half_widths = math.sqrt(self.critical_rise(level)) * self.std_errors
        return self.minimum.values[:, None] + half_widths[:, None] * [-1, 1]

    def f_and_p(self, sum_sq: float, df: int) -> tuple[float, float]:
        """F and its p-value for a sum of squares that the model explains."""
        if self.minimum.is_perfect and not self.problem.errors_known:
            return math.nan, math.nan
        f = sum_sq / df / self.noise**2
        p = special.chdtrc(df, f * df) if self.problem.errors_known else special.fdtrc(df, self.df, f)
        return f, float(p)

    @lazy
    def t_tests(self) -> Array:
        """t and its two-sided p-value, of shape (p, 2)."""
        values = self.minimum.values
        tests = np.array([self.f_and_p(ratio**2, 1) for ratio in values / self._unit_errors])
        tests[:, 0] = np.copysign(np.sqrt(tests[:, 0]), values)
        return tests

    def unit_variances(self, x: Sequence[Array]) -> Array:
        """The variance of the fitted value at `x`, as `problem.inputs` gives it, in units of noise²."""
        if self.problem.groups and len(x) != len(self.problem.inputs()):
            raise InputError("Each group has its own curve, so x needs a group. `problem.inputs` adds it.")
        solver, solution, variances = self.problem.solver, self.minimum.solution, np.empty(len(x[0]))
        for rows in blocks(len(variances), _BLOCK_ROWS):
            variances[rows] = solver.unit_variances(solution, [column[rows] for column in x])
        return variances

    def bands(self, x: Sequence[Array], level: float, weights: Array | float) -> tuple[Array, Array]:
        """`x` is as `problem.inputs` gives it. A new count's variance is its expected value."""
        variances, loss = self.unit_variances(x), self.problem.loss
        own = (
            loss.variances(self.problem.predict(self.minimum.values, x)) if loss.knows_noise else 1 / weights
        )
        size = self.noise * math.sqrt(self.critical_rise(level))
        return size * np.sqrt(variances), size * np.sqrt(variances + own)

    def table(self, by_parameter: Array, columns: list[str]) -> pd.DataFrame:
        return pd.DataFrame(by_parameter, index=list(self.problem.names), columns=columns)
