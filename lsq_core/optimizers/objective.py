"""The surface as an optimizer meets it: heights and slopes, counted."""

from dataclasses import dataclass, field

import numpy as np

from lsq_core.common import Array, Range
from lsq_core.problem import Problem


@dataclass(frozen=True)
class Settings:
    start: Array
    interval: Range
    step_size: float
    max_iterations: int


@dataclass
class History:
    path: list[Array]
    shapes: list[Array] = field(default_factory=list)  # a simplex or bracket for each point of the path


class Objective:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.evaluations = 0

    def ssq(self, values: Array) -> float:
        self.evaluations += 1
        height = float(self.problem.ssq(values))
        return height if height == height else np.inf

    def gradient(self, values: Array) -> Array:
        self.evaluations += 1
        problem = self.problem
        return -problem.weigh(problem.derivatives(values)) @ problem.loss.pull(problem.residuals(values))

    def hessian(self, values: Array) -> Array:
        """Central differences of the exact gradient."""
        steps = 1e-6 * np.where(values, np.abs(values), 1)
        rows = [
            (self.gradient(values + d) - self.gradient(values - d)) / (2 * d.sum()) for d in np.diag(steps)
        ]
        return (np.array(rows) + np.array(rows).T) / 2

    def residuals(self, values: Array) -> Array:
        self.evaluations += 1
        return self.problem.residuals(values)

    def jacobian(self, values: Array) -> Array:
        self.evaluations += 1
        return -self.problem.weigh(self.problem.derivatives(values)).T


class BowlObjective(Objective):
    """A linear model's surface from its QR factor: the same numbers, at a cost that ignores n."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.bottom, self.factor, self.floor = (
            problem.linear.values,
            problem.linear.factor,
            problem.linear.ssq,
        )
        self.curvature = 2 * self.factor.T @ self.factor

    def ssq(self, values: Array) -> float:
        self.evaluations += 1
        offset = self.factor.dot(values - self.bottom)
        return self.floor + offset.dot(offset)

    def gradient(self, values: Array) -> Array:
        self.evaluations += 1
        return self.curvature.dot(values - self.bottom)

    def hessian(self, values: Array) -> Array:
        self.evaluations += 1
        return self.curvature

    def residuals(self, values: Array) -> Array:
        self.evaluations += 1
        return np.append(self.factor @ (values - self.bottom), self.floor**0.5)

    def jacobian(self, values: Array) -> Array:
        self.evaluations += 1
        return np.vstack([self.factor, np.zeros(len(values))])


def objective_of(problem: Problem) -> Objective:
    return BowlObjective(problem) if problem.is_quadratic else Objective(problem)


def slopes_at(problem: Problem, values: Array) -> Array:
    """The weighted Jacobian, or for a linear model its R factor, which has the same lengths and angles."""
    return problem.linear.factor if problem.design else problem.weigh(problem.derivatives(values)).T


def safe_step_size(problem: Problem, values: Array) -> float:
    """Half the step at which gradient descent starts to diverge near `values`."""
    with np.errstate(all="ignore"):
        slopes = slopes_at(problem, values)
        steepest = np.linalg.norm(slopes, 2) ** 2 if np.isfinite(slopes).all() else 0
    return float(f"{problem.n / steepest:.2g}") if 0 < steepest < np.inf else 1e-3
