"""The surface as an optimizer meets it: heights and slopes, counted."""

from dataclasses import dataclass, field

import numpy as np

from lsq_core.common import EPSILON, Array, Range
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
    gave_up: str = ""  # a key of `REASONS`, where only the method can know why it stopped


class Objective:
    def __init__(self, problem: Problem, start: Array) -> None:
        self.problem, self.start = problem, start
        self.evaluations = 0

    def sizes(self, values: Array) -> Array:
        """A scale for each parameter, which holds even as the parameter closes in on zero."""
        sizes = np.maximum(np.abs(values), np.abs(self.start))
        return np.where(sizes, sizes, 1)

    def blur(self, values: Array) -> float:
        """Changes of height below this may be rounding."""
        problem = self.problem
        pulls = problem.loss.pull(problem.residuals(values))
        return 4 * EPSILON * float(np.abs(pulls) @ np.abs(problem.weigh(problem.y)))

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
        steps = 1e-6 * self.sizes(values)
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

    def __init__(self, problem: Problem, start: Array) -> None:
        super().__init__(problem, start)
        self.bottom, self.factor, self.floor = (
            problem.linear.values,
            problem.linear.factor,
            problem.linear.ssq,
        )
        self.curvature = 2 * self.factor.T @ self.factor

    def blur(self, values: Array) -> float:
        return 4 * EPSILON * self.floor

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


def objective_of(problem: Problem, start: Array) -> Objective:
    return BowlObjective(problem, start) if problem.is_quadratic else Objective(problem, start)


def slopes_at(problem: Problem, values: Array) -> Array:
    """The weighted Jacobian, or for a linear model its R factor, which has the same lengths and angles."""
    return problem.linear.factor if problem.design else problem.weigh(problem.derivatives(values)).T


def safe_step_size(problem: Problem, values: Array) -> float:
    """Half the step at which gradient descent starts to diverge near `values`."""
    with np.errstate(all="ignore"):
        slopes = slopes_at(problem, values)
        steepest = np.linalg.norm(slopes, 2) ** 2 if np.isfinite(slopes).all() else 0
    return float(f"{problem.n / steepest:.2g}") if 0 < steepest < np.inf else 1e-3
