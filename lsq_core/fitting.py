"""The best fit, and what R's `summary` and `anova` say about it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from lsq_core.common import EPSILON, Array, blocks, lazy
from lsq_core.errors import InputError
from lsq_core.problem import Problem, Start
from lsq_core.solvers.lowest import solve_globally
from lsq_core.solvers.nonlinear import solve_nonlinear
from lsq_core.solvers.robust import descend_robustly, solve_robust
from lsq_core.solvers.rounding import without_rounding


@dataclass(frozen=True)
class AnovaRow:
    term: str
    df: int
    sum_sq: float
    mean_sq: float
    f: float = math.nan
    p: float = math.nan


@dataclass(frozen=True, eq=False)
class Fit:
    """Statistics that are undefined, such as t in a perfect fit, are NaN."""

    problem: Problem
    values: Array
    ssq: float  # the surface's height: the summed loss, which is a sum of squares only under `Squares`
    root: Array  # root·rootᵀ = (JᵀWJ)⁻¹

    @property
    def params(self) -> pd.Series:
        return self.problem.series(self.values)

    @property
    def n(self) -> int:
        return self.problem.n

    @property
    def df(self) -> int:
        return self.problem.n - self.problem.p

    @lazy
    def reach(self) -> Array:
        """How far each parameter can go, the others following, for the SSQ to rise by 1."""
        return np.hypot.reduce(np.abs(self.root), axis=1)

    @property
    def sigma(self) -> float:
        """The residual standard error. With known errors its square is χ² per degree of freedom."""
        if not self.problem.is_squares:
            raise InputError(
                "Standard errors, tests and intervals hold only for the squared loss. Switch to it."
            )
        return math.sqrt(self.ssq / self.df)

    @property
    def noise(self) -> float:
        """The standard deviation of a weighted residual, as inference takes it."""
        sigma = self.sigma
        return 1.0 if self.problem.errors_known else sigma

    @property
    def errors(self) -> Array:
        return self.noise * self.reach

    @property
    def std_errors(self) -> pd.Series:
        return self.problem.series(self.errors)

    @property
    def is_perfect(self) -> bool:
        return self.ssq <= (4 * EPSILON) ** 2 * self.y_squares

    @lazy
    def term_size(self) -> float:
        """The length of a linear model's largest term. Far above y's spread, the terms cancel."""
        if self.problem.design is None:
            return 0.0
        return float((np.abs(self.values) * np.linalg.norm(self.problem.linear.factor, axis=0)).max())

    @property
    def is_fragile(self) -> bool:
        """Whether rounding the coefficients to doubles moves the curve visibly. The fit's own is exact."""
        return EPSILON * self.term_size > 1e-3 * math.sqrt(self.total_ssq) > 0

    @lazy
    def y_squares(self) -> float:
        weighted = self.problem.weigh(self.problem.y)
        return float(weighted @ weighted)

    @lazy
    def total_ssq(self) -> float:
        """About the mean of y, or about zero for a linear model without an intercept, as in R."""
        problem = self.problem
        if problem.design and not problem.design.intercept:
            return self.y_squares
        centred = problem.weigh(problem.y - np.average(problem.y, weights=problem.weights))
        total = float(centred @ centred)
        return total if total > (4 * EPSILON) ** 2 * self.y_squares else 0.0

    @property
    def r_squared(self) -> float:
        return 1 - self.sigma**2 * self.df / self.total_ssq if self.total_ssq else math.nan

    @property
    def adj_r_squared(self) -> float:
        through_zero = self.problem.design is not None and not self.problem.design.intercept
        return 1 - (1 - self.r_squared) * (self.n - 1 + through_zero) / self.df

    @property
    def chi_square_p(self) -> float:
        """With known errors: the chance of a χ² this large if model and error bars are right."""
        return float(special.chdtrc(self.df, self.ssq))

    def critical_rise(self, level: float, dimensions: int = 1) -> float:
        """q·F(q, n − p) at this level, in units of noise²; χ²(q) when the errors are known."""
        if not 0 < level < 1:
            raise InputError("The confidence level must lie between 0 and 1, such as 0.95.")
        if self.problem.errors_known:
            return float(special.chdtri(dimensions, 1 - level))
        return dimensions * float(special.fdtri(dimensions, self.df, level))

    def region_ssq(self, level: float = 0.95, dimensions: int | None = None) -> float:
        """The contour that bounds the joint region of this many parameters; 1 cuts a profile."""
        return self.ssq + self.noise**2 * self.critical_rise(level, dimensions or self.problem.p)

    def wald(self, level: float) -> Array:
        """Estimate ± t·standard error, of shape (p, 2)."""
        return self.values[:, None] + math.sqrt(self.critical_rise(level)) * self.errors[:, None] * [-1, 1]

    def conf_int(self, level: float = 0.95) -> pd.DataFrame:
        return pd.DataFrame(self.wald(level), index=list(self.problem.names), columns=["low", "high"])

    def test(self, sum_sq: float, df: int) -> tuple[float, float]:
        """F and its p-value for a sum of squares that the model explains."""
        if self.is_perfect and not self.problem.errors_known:
            return math.nan, math.nan
        f = sum_sq / df / self.noise**2
        return f, float(
            special.chdtrc(df, f * df) if self.problem.errors_known else special.fdtrc(df, self.df, f)
        )

    @lazy
    def t_tests(self) -> Array:
        """t and its two-sided p-value, of shape (p, 2)."""
        tests = np.array([self.test(ratio**2, 1) for ratio in self.values / self.reach])
        tests[:, 0] = np.copysign(np.sqrt(tests[:, 0]), self.values)
        return tests

    @lazy
    def anova_rows(self) -> list[AnovaRow]:
        design = self.problem.design
        if design is None:
            raise InputError("An ANOVA table needs a model that is linear in its parameters.")
        groups: dict[tuple[int, str], list[float]] = {}
        for term, effect in zip(design.terms, self.problem.linear.effects, strict=True):
            if term.predictor is not None:
                groups.setdefault((term.predictor, term.group), []).append(
                    effect**2 if self.total_ssq else 0.0
                )
        rows = [
            AnovaRow(
                name, len(parts), sum(parts), sum(parts) / len(parts), *self.test(sum(parts), len(parts))
            )
            for (_, name), parts in groups.items()
        ]
        return [*rows, AnovaRow("Residuals", self.df, self.ssq, self.sigma**2)]

    @property
    def f_test(self) -> AnovaRow:
        """All the terms together, against the mean alone (or against zero, without an intercept)."""
        terms = self.anova_rows[:-1]
        df, sum_sq = sum(row.df for row in terms), sum(row.sum_sq for row in terms)
        return AnovaRow("Model", df, sum_sq, sum_sq / df, *self.test(sum_sq, df))

    def anova(self) -> pd.DataFrame:
        """Sequential sums of squares: df, sum_sq, mean_sq, f and p by term."""
        return pd.DataFrame(self.anova_rows).set_index("term")

    def summary(self) -> "Summary":
        coefficients = pd.DataFrame(
            np.column_stack([self.values, self.errors, self.t_tests]),
            index=list(self.problem.names),
            columns=["estimate", "std_error", "t", "p"],
        )
        f_test = self.f_test if self.problem.design else None
        return Summary(coefficients, self.sigma, self.df, self.r_squared, self.adj_r_squared, f_test)

    def predict(self, *x: Array) -> Array:
        """The fitted model at new values, one array a predictor; with none, at the data."""
        return self.problem.predict(self.values, [np.asarray(column, dtype=float) for column in x] or None)

    @lazy
    def residuals(self) -> Array:
        """Observed minus fitted, unweighted."""
        return self.problem.y - self.predict()

    def prediction_variance(self, x: Sequence[Array]) -> Array:
        """The variance of the fitted value at `x`, in units of noise²."""
        problem, variance = self.problem, np.empty(len(x[0]))
        for rows in blocks(len(variance), 16_384):
            block = [column[rows] for column in x]
            if problem.design:
                spread = problem.linear.working_root.T @ problem.design.working(block)
            else:
                spread = self.root.T @ problem.derivatives(self.values, block)
            variance[rows] = np.einsum("ij,ij->j", spread, spread)
        return variance

    def bands(self, *x: Array, level: float = 0.95, weights: Array | float = 1.0) -> tuple[Array, Array]:
        """Half-widths of the confidence band, and of the prediction band for new points of this weight."""
        variance = self.prediction_variance([np.asarray(column, dtype=float) for column in x])
        size = self.noise * math.sqrt(self.critical_rise(level))
        return size * np.sqrt(variance), size * np.sqrt(variance + 1 / weights)


@dataclass(frozen=True, repr=False)
class Summary:
    coefficients: pd.DataFrame
    sigma: float
    df: int
    r_squared: float
    adj_r_squared: float
    f_test: AnovaRow | None

    def __repr__(self) -> str:
        lines = [
            self.coefficients.to_string(float_format="{:.6g}".format),
            "",
            f"Residual standard error: {self.sigma:.4g} on {self.df} degrees of freedom",
            f"R-squared: {self.r_squared:.4g}, adjusted: {self.adj_r_squared:.4g}",
        ]
        if test := self.f_test:
            lines.append(f"F: {test.f:.4g} on {test.df} and {self.df} degrees of freedom, p: {test.p:.4g}")
        return "\n".join(lines)


def fit(problem: Problem, start: Start = None) -> Fit:
    """The bottom of the surface. A formula goes downhill from `start`, or else finds the lowest basin."""
    if problem.is_quadratic:
        return Fit(problem, problem.linear.values, problem.linear.ssq, problem.linear.root)
    if problem.design is None and start is None:
        minimum = solve_globally(problem, solve_nonlinear if problem.is_squares else descend_robustly)
    else:
        minimum = (solve_nonlinear if problem.is_squares else solve_robust)(problem, start)
    return Fit(problem, *without_rounding(problem, *minimum))
