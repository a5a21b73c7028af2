"""What is only rounding: a difference between two heights, or a searched fit's distance from 0."""

import numpy as np

from lsq_core.common import EPSILON, Array
from lsq_core.models.linear.factorization import could_be_rounding, zero_if_rounding
from lsq_core.solvers.surface import Surface

SAME_HEIGHT = 1e-9
VANISHED = 1e-12  # a residual, beside y
_ROUNDINGS = 16  # that a search leaves in each residual


def is_lower(height: float, other: float, surface: Surface) -> bool:
    """Whether a height on this surface lies below the other by more than rounding."""
    rounding = float(surface.loss.total(VANISHED * surface.weigh(surface.y)))
    return other > height * (1 + SAME_HEIGHT) + rounding


@np.errstate(all="ignore")
def without_rounding(
    surface: Surface, values: Array, height: float, covariance_factor: Array
) -> tuple[Array, float]:
    """A minimum, with 0 for any parameter or height that is only rounding."""
    # The curve sets the scale, because under a robust loss y may hold a value of any size.
    curve = _ROUNDINGS * surface.weigh(surface.predict(values))
    size = float(np.linalg.norm(curve))
    if could_be_rounding(values, covariance_factor, size).any():
        lengths = np.sqrt(
            sum(np.square(part.weigh(part.derivatives(values))).sum(axis=1) for part in surface.in_blocks())
        )
        zeroed = zero_if_rounding(values, covariance_factor, lengths, size)
        zeroed_height = float(surface.loss.total(surface.residuals(zeroed)))
        if np.isfinite(zeroed_height) and not is_lower(height, zeroed_height, surface):
            values = zeroed
    return values, height if height > surface.loss.total(EPSILON * curve) else 0.0
