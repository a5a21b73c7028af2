"""What a residual costs. A fit minimizes the sum of these costs."""

import math
from dataclasses import dataclass

import numpy as np

from lsq_core.common import Array
from lsq_core.errors import InputError

_SMALLEST_RESIDUAL = 0.02  # of a typical one; a smaller would get all the weight


class Loss:
    def costs(self, residuals: Array) -> Array:
        raise NotImplementedError

    def pull(self, residuals: Array) -> Array:
        """The cost's derivative."""
        raise NotImplementedError

    def total(self, residuals: Array) -> Array:
        """The summed cost along the last axis."""
        return self.costs(residuals).sum(axis=-1)

    def root_weights(self, residuals: Array) -> Array:
        """√weight by row, for the weighted squares that pull as this loss does at these residuals."""
        sizes = np.abs(residuals)
        place = 2 * sizes.shape[-1] // 3  # past the rows that a fit passes through
        typical = np.partition(sizes, place)[..., place, None] + 1e-10 * sizes.max(axis=-1, keepdims=True)
        sizes = np.maximum(sizes, _SMALLEST_RESIDUAL * typical + 1e-300)
        return np.sqrt(self.pull(sizes) / (2 * sizes))


@dataclass(frozen=True)
class Squares(Loss):
    def costs(self, residuals: Array) -> Array:
        return residuals * residuals

    def total(self, residuals: Array) -> Array:
        return np.vecdot(residuals, residuals)

    def pull(self, residuals: Array) -> Array:
        return 2 * residuals

    def root_weights(self, residuals: Array) -> Array:
        return np.ones(1)


@dataclass(frozen=True)
class Absolute(Loss):
    def costs(self, residuals: Array) -> Array:
        return np.abs(residuals)

    def pull(self, residuals: Array) -> Array:
        return np.sign(residuals)


@dataclass(frozen=True)
class Huber(Loss):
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

    def costs(self, residuals: Array) -> Array:
        clipped = np.clip(residuals, -self.threshold, self.threshold)
        return clipped * (2 * residuals - clipped)

    def pull(self, residuals: Array) -> Array:
        return 2 * np.clip(residuals, -self.threshold, self.threshold)


@dataclass(frozen=True, eq=False)
class Counted(Loss):
    """A loss over a sample whose rows each stand for several."""

    loss: Loss
    counts: Array

    def costs(self, residuals: Array) -> Array:
        return self.loss.costs(residuals) * self.counts

    def pull(self, residuals: Array) -> Array:
        return self.loss.pull(residuals) * self.counts

    def root_weights(self, residuals: Array) -> Array:
        return self.loss.root_weights(residuals) * np.sqrt(self.counts)
