"""Where a value stands along an axis. Everything is drawn in these places, so a renderer needs no logs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lsq_core.common import Array, Range

_NO_SPREAD = 1e-13  # of the values' size: they differ only by rounding
_SHELF_GAP = 0.16  # of the span of the positive values' logs, from the least of them down to the shelf


def finite(*values: ArrayLike) -> Array:
    flat = np.concatenate([np.ravel(part) for part in values])
    return flat[np.isfinite(flat)]


def extent(*values: ArrayLike) -> Range:
    flat = finite(*values)
    return (float(flat.min()), float(flat.max())) if len(flat) else (0.0, 0.0)


def padded(*values: ArrayLike, share: float = 0.06) -> Range:
    """A range that holds the finite ones of these values, with a margin."""
    low, high = extent(*values)
    has_spread = high - low > _NO_SPREAD * max(-low, high)
    margin = (high - low) * share if has_spread else (abs(high) * 0.1 or 1.0)
    return low - margin, high + margin


@dataclass(frozen=True)
class Shelf:
    """Where a log axis puts the points that have no logarithm, beyond a break."""

    place: float
    edge: float  # of the break; the log scale holds above it
    label: str


@dataclass(frozen=True)
class Scale:
    is_log: bool = False
    shelf: Shelf | None = None
    names: tuple[str, ...] = ()  # of categories, which stand at 0, 1, 2, …

    @classmethod
    def suited_to(cls, is_log: bool, points: Array, *bar_ends: Array) -> "Scale":
        unplaced = points[points <= 0]
        if not (is_log and len(unplaced)):
            return cls(is_log)
        low, high = extent(*(cls(is_log).place(values) for values in (points, *bar_ends)))
        gap = _SHELF_GAP * (high - low or 1.0)
        return cls(is_log, Shelf(low - gap, low - gap / 2, "≤ 0" if unplaced.any() else "0"))

    def place(self, values: ArrayLike) -> Array:
        """On a log axis, zero and less are infinitely far down."""
        values = np.asarray(values, dtype=float)
        with np.errstate(divide="ignore"):
            return np.log10(np.maximum(values, 0)) if self.is_log else values

    def place_points(self, values: ArrayLike) -> Array:
        places = self.place(values)
        return np.where(np.isneginf(places), self.shelf.place, places) if self.shelf else places

    def value(self, places: Array) -> Array:
        return 10.0**places if self.is_log else places


@dataclass(frozen=True)
class Axis:
    title: str
    scale: Scale
    range: Range  # in places

    @property
    def floor(self) -> float:
        """The lowest place at which the scale holds."""
        return self.scale.shelf.edge if self.scale.shelf else self.range[0]
