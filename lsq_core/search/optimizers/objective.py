"""The surface as an optimizer meets it: heights and slopes, counted."""

import math
from dataclasses import dataclass, field

import numpy as np

from lsq_core.common import Array, Range
from lsq_core.problem import Problem

_DIFFERENCE = 1e-6  # of a parameter's size
_STEP_WITH_NO_SLOPE = 1e-3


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
        self.problem, self.solver, self.start = problem, problem.solver, start
        self.evaluations = 0

    def sizes(self, values: Array) -> Array:
        """A scale for each parameter, which holds even as the parameter closes in on zero."""
        sizes = np.maximum(np.abs(values), np.abs(self.start))
        return np.where(sizes, sizes, 1)

    def ssq(self, values: Array) -> float:
        self.evaluations += 1
        height = float(self.solver.heights(values))
        return math.inf if math.isnan(height) else height

    def gradient(self, values: Array) -> Array:
        self.evaluations += 1
        return self.solver.gradient(values)

    def hessian(self, values: Array) -> Array:
        """As the solver knows it, or else by central differences of the exact gradient."""
        if self.solver.curvature is not None:
            self.evaluations += 1
            return self.solver.curvature
        steps = _DIFFERENCE * self.sizes(values)
        changes = [self.gradient(values + move) - self.gradient(values - move) for move in np.diag(steps)]
        rows = np.array(changes) / (2 * steps[:, None])
        return (rows + rows.T) / 2

    def residuals(self, values: Array) -> Array:
        self.evaluations += 1
        return self.solver.residuals(values)

    def jacobian(self, values: Array) -> Array:
        self.evaluations += 1
        return -self.solver.slopes(values).T


def safe_step_size(problem: Problem, values: Array) -> float:
    """Half the step at which gradient descent starts to diverge near `values`."""
    with np.errstate(all="ignore"):
        slopes = problem.solver.slopes(values)
        steepest = np.linalg.norm(slopes, 2) ** 2 if np.isfinite(slopes).all() else 0
    return float(f"{problem.n / steepest:.2g}") if 0 < steepest < np.inf else _STEP_WITH_NO_SLOPE
