"""Huber's loss, and its exact minimum for linear models."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from lsq_core.checkpoints import checkpoint
from lsq_core.common import EPSILON, Array
from lsq_core.errors import InputError
from lsq_core.models.losses.loss import Loss, robust_spread
from lsq_core.models.losses.normal_equations import inverse_factor

_EFFICIENT = 1.345  # standard deviations; this keeps 95% efficiency under normal errors
_TRACE = 1e-12
_LEVEL = 1e-9  # of the slope at the start of a line search


@dataclass(frozen=True)
class Huber(Loss):
    """A residual costs its square up to `threshold`, and beyond that the square's tangent."""

    threshold: float

    label = "Huber"
    height = "Huber loss"
    has_exact_steps = True

    def __post_init__(self) -> None:
        if not 0 < self.threshold < math.inf:
            raise InputError("Huber's threshold must be above zero.")

    @classmethod
    def suited_to(cls, pilot: Callable[[], Array]) -> Self:
        return cls(_EFFICIENT * robust_spread(pilot()))

    @property
    def formula(self) -> str:
        threshold = float(self.threshold)
        clipped = f"(abs(r + {threshold}) - abs(r - {threshold}))/2"
        return f"{clipped}*(2*r - {clipped})"

    @property
    def remark(self) -> str:  # type: ignore[override]
        return f"This loss grows only in proportion beyond {self.threshold:.3g}."

    def costs(self, residuals: Array) -> Array:
        clipped = np.clip(residuals, -self.threshold, self.threshold)
        return clipped * (2 * residuals - clipped)

    def pull(self, residuals: Array) -> Array:
        return 2 * np.clip(residuals, -self.threshold, self.threshold)

    def step(self, slopes: Array, residuals: Array, damping: Array, lengths: Array) -> Array:
        """The damping enters as one more row for each parameter."""
        whiten = inverse_factor(slopes, damping, lengths)
        restraints = whiten * (np.sqrt(damping)[:, None] * lengths)[:, None, :]
        columns = np.concatenate([whiten @ slopes, restraints], axis=2)
        return np.vecmat(self.least(columns, np.hstack([residuals, np.zeros_like(lengths)])), whiten)

    def least(self, columns: Array, targets: Array) -> Array:
        return _least(columns, targets, self)


def _least(columns: Array, targets: Array, loss: Huber) -> Array:
    """Newton's method with a line search (Madsen and Nielsen, BIT 30, 1990).

    The loss is quadratic while no row crosses the threshold, so the last step is exact.
    """
    fits, k, _ = columns.shape
    steps, running, residuals = np.zeros((fits, k)), np.arange(fits), targets
    for _ in range(100 + 50 * k):
        checkpoint()
        # Rows beyond the threshold have no curvature. A trace of it keeps the direction defined.
        within = np.abs(residuals) <= loss.threshold
        curvature = (columns * within[:, None]) @ columns.mT + _TRACE * np.eye(k)
        downhill = np.matvec(columns, loss.pull(residuals) / 2)
        direction = np.linalg.solve(curvature, downhill[:, :, None])[:, :, 0]
        moves = np.vecmat(direction, columns)
        distance = _lowest_along(moves, residuals, loss)[:, None]
        steps[running] += distance * direction
        residuals = residuals - distance * moves
        going = distance[:, 0] * np.vecdot(direction, downhill) > EPSILON * loss.total(residuals)
        if k == 1 or not going.any():
            break
        running, columns, residuals = running[going], columns[going], residuals[going]
    return steps


def _lowest_along(moves: Array, residuals: Array, loss: Huber) -> Array:
    """The t that minimizes the loss of residuals − t·moves. Newton's own t = 1 is tried first."""
    fall = np.vecdot(moves, loss.pull(residuals))
    distance = np.where(fall > 0, 1.0, 0.0)
    search = (np.abs(np.vecdot(moves, loss.pull(residuals - moves))) > _LEVEL * fall) & (fall > 0)
    if not search.any():
        return distance
    moves, residuals = moves[search], residuals[search]
    # The slope is linear between the distances at which a row crosses the threshold: bisect those.
    crossings = np.hstack([(residuals - loss.threshold) / moves, (residuals + loss.threshold) / moves])
    crossings = np.sort(np.where(np.isfinite(crossings) & (crossings > 0), crossings, 0), axis=1)
    each = np.arange(len(moves))
    low, high = np.zeros_like(each), np.full_like(each, crossings.shape[1])
    crossings = np.hstack([np.zeros((len(moves), 1)), crossings])

    def fall_at(places: np.ndarray) -> Array:
        checkpoint()
        return np.vecdot(moves, loss.pull(residuals - crossings[each, places, None] * moves))

    while (high - low > 1).any():
        middle = (low + high) // 2
        falling = fall_at(middle) > 0
        low, high = np.where(falling, middle, low), np.where(falling, high, middle)
    before, after = fall_at(low), fall_at(high)
    share = np.where(before > after, before / (before - after), 0)
    distance[search] = crossings[each, low] + share * (crossings[each, high] - crossings[each, low])
    return distance
