"""Least absolute deviations."""

from dataclasses import dataclass

import numpy as np

from lsq_core.common import Array
from lsq_core.models.losses.loss import Loss
from lsq_core.models.losses.noise import LAPLACE
from lsq_core.models.losses.normal_equations import inverse_factor
from lsq_core.models.losses.simplex import least_absolute

_BOX = 1e-3  # at this damping a step may move the curve by the residuals' whole length


@dataclass(frozen=True)
class Absolute(Loss):
    """A residual costs its size, so a fit follows the median and passes through some of the rows."""

    label = "Absolute"
    height = "Σ|e|"
    formula = "abs(r)"
    noise = LAPLACE
    remark = "This loss grows only in proportion. Several fits can share the least Σ|e|; this is one of them."
    has_curvature = False
    has_exact_steps = True

    def costs(self, residuals: Array) -> Array:
        return np.abs(residuals)

    def pull(self, residuals: Array) -> Array:
        return np.sign(residuals)

    def squared_scatter(self, height: float, n: int) -> float:
        return height**2 / n

    def step(self, slopes: Array, residuals: Array, damping: Array, lengths: Array) -> Array:
        """Steep walls, one on each side of each coordinate, cancel inside a box and keep the step in it."""
        fits, k, n = slopes.shape
        whiten = inverse_factor(slopes, damping, lengths)
        radius = np.sqrt(np.vecdot(residuals, residuals) * _BOX / damping)
        steepness = n**0.5
        walls = np.broadcast_to(steepness * np.tile(np.eye(k), 2), (fits, k, 2 * k))
        wall_residuals = steepness * radius[:, None] * np.repeat([-1.0, 1.0], k)
        columns = np.concatenate([whiten @ slopes, walls], axis=2)
        return np.vecmat(self.least(columns, np.hstack([residuals, wall_residuals])), whiten)

    def least(self, columns: Array, targets: Array) -> Array:
        return least_absolute(columns, targets)
