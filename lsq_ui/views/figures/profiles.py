"""SSQ profiles: the cloud of all grid cells seen along one parameter, and its underside."""

import math

import numpy as np

import lsq_core as lsq
from lsq_core.common import Array, Range
from lsq_core.inference.profiles import profile
from lsq_ui.text.numbers import number
from lsq_ui.views.context import Context
from lsq_ui.views.figures.description import Axis, Figure, Trace, line, markers, raster, spot
from lsq_ui.views.figures.surface import MOST_SHOWN

MOST_PROFILES = 11
_CLOUD_ROWS = 72
_MOST_MARKERS = 600
_SMALL_DEPTH = 1e-5  # of the lowest height


def profile_figure(problem: lsq.Problem, k: int, x: Range, y: Range, traces: list[Trace], alt: str) -> Figure:
    name, height = problem.names[k], problem.height_name
    axes = Axis(name, x), Axis(height, y)
    return Figure(f"profile-{k}", f"Profile of {name}", f"{height} against {name}. {alt}", *axes, traces)


def refitted_profile(context: Context, k: int, span: Range, top: float) -> Trace:
    """The SSQ along one parameter with all the others re-fitted."""
    fit = context.study.fit
    values = np.linspace(*span, context.study.presentation.profile_points)
    heights = context.study.results.get(("profile", k, span), lambda: profile(fit, k, values))
    return line(values, np.minimum(heights, top + 5 * (top - fit.ssq)), "underside", width=2.5, hover=True)


def cloud_profiles(context: Context, grid: lsq.Grid, scale: float | None) -> list[Figure]:
    """One for each axis of the grid, up to `scale` times the lowest SSQ. None shows every cell."""
    lowest, highest = float(grid.rise.flat[grid.best]), float(np.fmax.reduce(grid.rise, axis=None))
    top = highest if scale is None else min(highest, lowest + (scale - 1) * grid.ssq)
    depth = top - lowest if top > lowest else grid.ssq * 0.1 or 1.0
    # Past this the SSQ's own digits cannot label an axis, so the rise is shown instead.
    base = grid.floor if depth > _SMALL_DEPTH * grid.ssq else -lowest
    y_range = (base + lowest - 0.07 * depth, base + lowest + depth * (1.03 if top == highest else 1))
    visible = np.flatnonzero(grid.rise <= top)
    rises = grid.rise.ravel()[visible]
    figures = []
    for axis, (k, values) in enumerate(zip(grid.over, grid.axes, strict=True)):
        places = visible // math.prod(grid.rise.shape[axis + 1 :]) % len(values)
        if len(visible) <= _MOST_MARKERS:
            cloud = markers(values[places], base + rises, "cloud", "Grid cells", size=5)
        else:
            cloud = _cloud_raster(
                values, places, (rises - lowest) / depth, (base + lowest, base + lowest + depth)
            )
        underside = base + np.minimum(grid.underside(axis), lowest + 5 * depth)
        traces = [
            cloud | {"cloud": True},
            line(values, underside, "underside", "Underside", width=2.5),
            spot(grid.values[k], base + lowest, "cell", size=10),
        ]
        margin = (values[-1] - values[0]) * 0.02
        alt = f"A cloud of {len(visible):,} grid cells, lowest at {number(grid.values[k])}."
        figure = profile_figure(
            grid.problem, k, (values[0] - margin, values[-1] + margin), y_range, traces, alt
        )
        figure.y.title += "" if base == grid.floor else " − min"
        figure.gesture, figure.extras = "cloud", {"axis": axis, "base": base}
        figures.append(figure)
    return figures


def _cloud_raster(values: Array, places: np.ndarray, shares: Array, heights: Range) -> Trace:
    """Thousands of markers would be slow to send and to draw; the pixels that they cover are neither."""
    stride = math.ceil(len(values) / MOST_SHOWN)
    columns = math.ceil(len(values) / stride)
    covered = np.zeros(_CLOUD_ROWS * columns, dtype=np.uint8)
    rows = np.minimum((shares * _CLOUD_ROWS).astype(np.intp), _CLOUD_ROWS - 1)
    covered[rows * columns + places // stride] = 1
    half_row, step = (heights[1] - heights[0]) / _CLOUD_ROWS / 2, values[1] - values[0]
    first = float(values[0] + step * (stride - 1) / 2)
    across = (first, float(first + step * stride * (columns - 1)))
    up = (heights[0] + half_row, heights[1] - half_row)
    return raster(covered.reshape(_CLOUD_ROWS, columns), across, up, "cloud", "Grid cells")
