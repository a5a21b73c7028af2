"""What a residual costs. A fit minimizes the sum of these costs."""

import math
from dataclasses import dataclass

import numpy as np

from lsq_core.common import Array
from lsq_core.errors import InputError


@dataclass(frozen=True)
class Squares:
    def total(self, residuals: Array) -> Array:
        """The summed cost along the last axis."""
        return np.vecdot(residuals, residuals)

    def pull(self, residuals: Array) -> Array:
        """The cost's derivative."""
        return 2 * residuals


@dataclass(frozen=True)
class Absolute:
    def total(self, residuals: Array) -> Array:
        return np.abs(residuals).sum(axis=-1)

    def pull(self, residuals: Array) -> Array:
        return np.sign(residuals)


@dataclass(frozen=True)
class Huber:
    """The square up to `threshold`, then its tangent (Huber, Ann. Math. Statist. 35, 1964)."""

    threshold: float

    def __post_init__(self) -> None:
        if not 0 < self.threshold < math.inf:
            raise InputError("Huber's threshold must be above zero.")

    @classmethod
    def suited_to(cls, residuals: Array) -> "Huber":
        """1.345 robust standard deviations, which keeps 95% efficiency under normal errors."""
        sizes = np.abs(residuals)
        typical = float(np.median(sizes))
        if typical <= 1e-9 * sizes.mean():  # most points lie on the curve
            typical = float(sizes.mean()) or 1.0
        return cls(1.345 * typical / 0.6745)

    def total(self, residuals: Array) -> Array:
        clipped = np.clip(residuals, -self.threshold, self.threshold)
        return np.vecdot(clipped, 2 * residuals - clipped)

    def pull(self, residuals: Array) -> Array:
        return 2 * np.clip(residuals, -self.threshold, self.threshold)


Loss = Squares | Absolute | Huber
