"""Where a curve has a given height: within the data, and outward from them for as long as it is unbroken."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import elementwise

from lsq_core.common import Array

_LEAST_POINTS, _MOST_POINTS = 1_001, 40_001
_POINTS_A_ROW = 4  # a wave takes at least two rows a cycle
_OUTWARD = np.geomspace(1e-3, 1e6, 400)  # in spans of the data
_TOWARDS_ZERO = np.geomspace(1e-12, 1, 200)  # as shares of the largest x, for data spaced by ratios
_EXTREMES = np.geomspace(1e-100, 1e100, 201)  # a logarithm gets everywhere, but slowly
_NUDGE = 1e-5  # of x's scale, for a central difference
_LEAST_SCALE = 1e-3  # of the smallest x that is not zero


def search_points(x: Array) -> Array:
    """Close together among the data's `x`, and ever wider apart outside."""
    low, high = x.min(), x.max()
    inside = np.linspace(low, high, np.clip(_POINTS_A_ROW * len(x), _LEAST_POINTS, _MOST_POINTS))
    reach = ((high - low) or abs(high) or 1.0) * _OUTWARD
    return np.unique(np.concatenate([low - reach, inside, high + reach, high * _TOWARDS_ZERO, [0.0]]))


@np.errstate(all="ignore")
def crossings(gap: Callable[[Array], Array], x: Array) -> Array:
    """The zeros of `gap`, in rising order. One beyond a pole outside the data belongs to another branch."""
    low, high = x.min(), x.max()
    points = np.union1d(search_points(x), np.append(-_EXTREMES, _EXTREMES))
    gaps = gap(points)
    touches = points[(gaps == 0) & (low <= points) & (points <= high)]
    points, gaps = points[gaps != 0], gaps[gaps != 0]  # outside, a zero may be a tail that has underflowed
    before = np.flatnonzero(np.sign(gaps[:-1]) * np.sign(gaps[1:]) < 0)
    lefts, rights = points[before], points[before + 1]
    found = elementwise.find_root(gap, (lefts, rights))
    is_zero = np.abs(found.f_x) <= np.minimum(np.abs(gaps[before]), np.abs(gaps[before + 1]))
    breaks = np.concatenate([lefts[~is_zero], points[np.isnan(gaps)]])
    first, last = breaks[breaks < low].max(initial=-np.inf), breaks[breaks >= high].min(initial=np.inf)
    is_touched = np.searchsorted(touches, lefts) < np.searchsorted(touches, rights)
    zeros = found.x[is_zero & ~is_touched & (first < found.x) & (found.x < last)]
    return np.sort(np.concatenate([zeros, touches]))


@np.errstate(all="ignore")
def slope_at(curve: Callable[[Array], Array], at: float, x: Array) -> float:
    """By a central difference, or a one-sided one at the edge of the curve's domain."""
    distance = np.abs(x - at).max()
    scale = min(distance, max(abs(at), _LEAST_SCALE * np.abs(x[x != 0]).min(initial=distance)))
    points = at + _NUDGE * scale * np.array([-1.0, 0.0, 1.0])
    heights = curve(points)
    first, last = np.flatnonzero(np.isfinite(heights))[[0, -1]]
    return float((heights[last] - heights[first]) / (points[last] - points[first]))
