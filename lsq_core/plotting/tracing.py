"""Follows a curve across a plot: evenly along the axis, closer where it bends, and broken where it jumps."""

from collections.abc import Callable

import numpy as np

from lsq_core.common import Array, Range

FIRST_POINTS = 257
_MOST_POINTS = 6_000
_HALVINGS = 16
_BEND = 1e-3  # of the plot's height, between the curve and its chord
_JUMP = 0.02  # of the plot's height, across a step that was halved every time


def near_view(heights: Array, view: Range) -> Array:
    """Far off the plot a height no longer matters, but would cost the others their precision."""
    low, high = view
    return np.clip(heights, low - (high - low), high + (high - low))


def trace(height_at: Callable[[Array], Array], span: Range, view: Range) -> tuple[Array, Array]:
    """Places along the curve. NaN breaks it at a pole or a step, and where it is undefined."""
    x = np.linspace(*span, FIRST_POINTS)
    y, tall = near_view(height_at(x), view), view[1] - view[0]
    rough = np.arange(len(x) - 1)  # steps, by their first point
    for _ in range(_HALVINGS):
        middle_x = (x[rough] + x[rough + 1]) / 2
        middle_y = near_view(height_at(middle_x), view)
        bends = np.abs(middle_y - (y[rough] + y[rough + 1]) / 2) > _BEND * tall
        split = bends | (np.isnan(y[rough]) != np.isnan(y[rough + 1]))
        if not split.any() or len(x) + split.sum() > _MOST_POINTS:
            return x, y
        after = rough[split] + 1
        x, y = np.insert(x, after, middle_x[split]), np.insert(y, after, middle_y[split])
        middles = after + np.arange(len(after))
        rough = np.column_stack([middles - 1, middles]).ravel()
    jumps = rough[np.abs(y[rough + 1] - y[rough]) > _JUMP * tall] + 1
    return np.insert(x, jumps, np.nan), np.insert(y, jumps, np.nan)


def outline(x: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """The polygons between two curves, one for each stretch on which both are defined."""
    is_defined = np.isfinite(x + low + high)
    edges = np.flatnonzero(np.diff(np.r_[False, is_defined, False]))
    runs = [slice(*ends) for ends in edges.reshape(-1, 2)]
    across = [np.r_[x[run], x[run][::-1], np.nan] for run in runs]
    up = [np.r_[low[run], high[run][::-1], np.nan] for run in runs]
    return np.concatenate([[], *across]), np.concatenate([[], *up])
