"""A problem's minimum: where it is, how low, and how wide its basin."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from lsq_core.common import EPSILON, Array, lazy
from lsq_core.models.parameters import Start
from lsq_core.problem import Problem
from lsq_core.solvers.solver import Solution
from lsq_core.solvers.surface import PERFECT

_VISIBLE = 1e-3  # of y's spread


@dataclass(frozen=True, eq=False)
class Minimum:
    problem: Problem
    values: Array
    ssq: float  # the surface's height: the summed loss, which is a sum of squares only under `Squares`
    covariance_factor: Array  # times its transpose, (JᵀWJ)⁻¹

    @classmethod
    def of(cls, problem: Problem, start: Start = None) -> Self:
        return cls(problem, *problem.solver.minimize(start))

    @property
    def solution(self) -> Solution:
        return Solution(self.values, self.ssq, self.covariance_factor)

    @property
    def params(self) -> pd.Series:
        return self.problem.parameters.series(self.values)

    @property
    def n(self) -> int:
        return self.problem.n

    @property
    def df(self) -> int:
        """A parameter on a bound counts as fixed."""
        return self.problem.n - self.problem.p + len(self.at_bounds)

    @lazy
    def at_bounds(self) -> dict[str, str]:
        """The parameters that ended on a bound, each with "lower" or "upper". They have no standard error."""
        bounds = self.problem.parameters.bounds
        return {
            self.problem.names[k]: "lower" if self.values[k] <= bounds.lower[k] else "upper"
            for k in np.flatnonzero(bounds.reached(self.values))
        }

    @lazy
    def unit_errors(self) -> Array:
        """The standard errors for noise of size 1: how far each parameter can go for the SSQ to rise by 1."""
        return np.hypot.reduce(np.abs(self.covariance_factor), axis=1)

    @property
    def is_perfect(self) -> bool:
        return self.ssq <= PERFECT * self.problem.y_squares

    @lazy
    def cancellation(self) -> float:
        """The model's largest term beside y's spread. Far above 1, its terms cancel."""
        problem = self.problem
        size = problem.bound.term_size(problem.parameters.for_model(self.values))
        return size / math.sqrt(problem.total_ssq) if problem.total_ssq else 0.0

    @property
    def is_fragile(self) -> bool:
        """Whether rounding the coefficients to doubles moves the curve visibly. The fit's own is exact."""
        return EPSILON * self.cancellation > _VISIBLE

    def predict(self, *x: Array, group: object = None) -> Array:
        """The fitted model at new values, one array a predictor; with none, at the data.

        New values need a `group`, if the problem has groups.
        """
        columns = [np.asarray(column, dtype=float) for column in x] or None
        return self.problem.predict(self.values, self.problem.inputs(columns, group))

    @lazy
    def residuals(self) -> Array:
        """Observed minus fitted, unweighted."""
        return self.problem.y - self.predict()
