"""What is only rounding: a difference between two heights, or a searched fit's distance from 0."""

import numpy as np

from lsq_core.common import EPSILON, Array
from lsq_core.problem import Problem
from lsq_core.solvers.linear import zero_if_rounding

SAME_HEIGHT = 1e-9
VANISHED = 1e-12  # a residual, beside y
_ROUNDINGS = 16  # that a search leaves in each residual


def is_lower(height: float, other: float, problem: Problem) -> bool:
    """Whether a height on this problem's surface lies below the other by more than rounding."""
    rounding = float(problem.loss.total(VANISHED * problem.weigh(problem.y)))
    return other > height * (1 + SAME_HEIGHT) + rounding


def without_rounding(
    problem: Problem, values: Array, height: float, root: Array
) -> tuple[Array, float, Array]:
    """A minimum, with 0 for any parameter or height that is only rounding."""
    # The curve sets the scale, because under a robust loss y may hold a value of any size.
    curve = _ROUNDINGS * problem.weigh(problem.predict(values))
    lengths = np.linalg.norm(problem.weigh(problem.derivatives(values)), axis=1)
    zeroed = zero_if_rounding(values, root, lengths, float(np.linalg.norm(curve)))
    zeroed_height = float(problem.ssq(zeroed))
    if np.isfinite(zeroed_height) and not is_lower(height, zeroed_height, problem):
        values = zeroed
    return values, height if height > problem.loss.total(EPSILON * curve) else 0.0, root
