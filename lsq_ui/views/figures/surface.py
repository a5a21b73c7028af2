"""The surface: a heatmap with contours over two parameters, or a curve over one."""

import math
from collections.abc import Sequence
from dataclasses import replace

import contourpy
import numpy as np

import lsq_core as lsq
from lsq_core.common import Array
from lsq_ui.text.numbers import digits_to_differ, number
from lsq_ui.views.context import Context
from lsq_ui.views.figures.description import SHADES, Axis, Figure, Trace, line, markers, pieces, raster, spot

MOST_SHOWN = 200  # cells a side; a plot has about this many pixels to spare
_CONTOUR_PLACES = np.arange(1, 7) / 7  # on the colour scale
_LEGEND_PLACES = (0, 0.4, 0.6, 0.8, 1)
_MOST_ON_CURVE = 1_000  # cells shown of a grid over one parameter
_MOST_MARKED = 100  # of those
# Colour follows a root of the rise. The fourth spends most of the scale on a bowl's basin.
_BOWL_POWER = 4.0
_LEAST_POWER, _MOST_POWER = 0.8, 8
_MEDIAN_PLACE = 0.65  # on the colour scale, for a surface that is no bowl
_TOP_QUANTILE = 0.95  # of such a surface's cells, where the scale ends
_SMALL_RISE = 1e-4  # of the minimum; below it the legend gives the rise alone
_LEAST_MARGIN = 1e-13  # of the height, so that a flat curve's axis has distinct ends
_WALL = 200  # times the lower quartile of the rises, which is beyond any bowl's rim


def contour_lines(axes: Sequence[Array], heights: Array, levels: Array) -> tuple[Array, Array]:
    """x and y of one broken line through the contours of heights[across, up]."""
    tracer = contourpy.contour_generator(axes[0], axes[1], heights.T, line_type="ChunkCombinedNan")
    found = [lines[0][0] for lines in tracer.multi_lines(levels)]
    points = np.vstack(
        [np.empty((0, 2)), *(np.r_[part, [[np.nan] * 2]] for part in found if part is not None)]
    )
    return points[:, 0], points[:, 1]


def _before_wall(grid: lsq.Grid) -> lsq.Grid:
    """Blank where a mean count would be negative: there is no likelihood there."""
    if not grid.problem.loss.knows_noise:
        return grid
    is_behind = grid.rise > _WALL * np.nanquantile(grid.rise, 0.25)
    return replace(grid, rise=np.where(is_behind, np.nan, grid.rise))


class Surface:
    """Collects traces over a grid's heights."""

    def __init__(self, context: Context, grid: lsq.Grid, title: str = "") -> None:
        grid = _before_wall(grid)
        self.context, self.grid = context, grid
        self.face = grid.face(MOST_SHOWN if grid.rise.ndim > 1 else _MOST_ON_CURVE)
        self.problem, self.shown = grid.problem, list(grid.over[:2])
        self.height = self.problem.height_name
        self.title = title or f"{self.height} surface"
        rise = self.face.rise
        self.lowest = float(grid.rise.flat[grid.best])
        # Where a curve blows up, a few cells would otherwise take the whole scale.
        self.highest = float(np.fmax.reduce(rise, axis=None))
        self.power = _BOWL_POWER
        if not self.problem.solver.has_one_basin and np.isfinite(self.highest):
            middle, self.highest = np.quantile(rise[np.isfinite(rise)], [0.5, _TOP_QUANTILE]).tolist()
            if self.lowest < middle < self.highest:  # shallow basins on a plateau need a gentler one
                share = (middle - self.lowest) / (self.highest - self.lowest)
                self.power = min(max(math.log(share) / math.log(_MEDIAN_PLACE), _LEAST_POWER), _MOST_POWER)
        self.depth = self.highest - self.lowest if self.highest > self.lowest else 1.0
        self.traces = self._heatmap() if len(self.shown) == 2 else self._curve()

    def _curve(self) -> list[Trace]:
        (x,), y = self.face.axes, self.grid.floor + np.minimum(self.face.rise, self.lowest + 10 * self.depth)
        curve = line(x, y, "cloud", width=2.5, hover=True)
        return [curve, markers(x, y, "cloud", size=6)] if len(x) <= _MOST_MARKED else [curve]

    def _heatmap(self) -> list[Trace]:
        share = np.clip((self.face.rise.T - self.lowest) / self.depth, 0, 1).astype(np.float32)
        shades = np.fmax(np.power(share, 1 / self.power, out=share) * (SHADES - 1) + 1.5, 0)
        across, up = ((float(axis[0]), float(axis[-1])) for axis in self.face.axes)
        contours = self.contours(self.lowest + self.depth * _CONTOUR_PLACES**self.power)
        return [raster(shades, across, up, "surface"), line(*contours, "contour", width=1)]

    def contours(self, rises: Array) -> tuple[Array, Array]:
        """x and y of one broken line through the contours at these rises."""
        grid = self.grid
        if grid.bowl and len(grid.over) == 2:
            x, y = grid.bowl.rings(rises) + grid.anchor[self.shown, None, None]
            return pieces(x), pieces(y)
        return contour_lines(self.face.axes, self.face.rise, rises)

    def place(self, values: Array, ssq: Array | float | None = None) -> tuple[Array, Array]:
        """Where parameters, of shape (p,) or (sets, p), stand in this plot."""
        if len(self.shown) == 2:
            return values[..., self.shown[0]], values[..., self.shown[1]]
        return values[..., self.shown[0]], np.asarray(self.problem.ssq(values) if ssq is None else ssq)

    def mark(self, values: Array, role: str, name: str, ssq: float | None = None, size: float = 14) -> None:
        x, y = self.place(values, ssq)
        self.traces.append(spot(float(x), float(y), role, name, size=size))

    def mark_landmarks(self) -> None:
        """The truth, the minimum, and beside a robust one the least-squares minimum."""
        study = self.context.study
        if study.truth is not None:
            self.mark(study.truth, "truth", "Truth")
        if study.squares_fit:
            self.mark(study.squares_fit.values, "other", "Least squares")
        self.mark(
            study.fit.values,
            "fit",
            study.presentation.minimum_name,
            study.fit.ssq,
        )

    def _colorbar(self) -> dict:
        low = self.grid.floor + self.lowest
        rises = [self.depth * place**self.power for place in _LEGEND_PLACES]
        digits = digits_to_differ(low, low + rises[1], least=4) - 1
        if rises[1] < _SMALL_RISE * low:
            title, labels = f"{self.height} − min", [number(rise, 2) for rise in rises]
        else:
            title, labels = self.height, []
            for rise in rises:
                kept = digits if rise else digits + 1
                labels.append(number(float(f"{low + rise:.{kept}g}"), digits))
        return {"title": title, "ticks": list(zip(_LEGEND_PLACES, labels, strict=True))}

    def _others_note(self, others: str) -> str:
        if len(self.grid.over) > 2:
            return ", best of the other axes"
        if self.problem.p > len(self.grid.over):
            return ", others re-fitted" if others == "refit" else ", others held at their best"
        return ""

    def figure(self, gesture: str = "", others: str | None = None, heights: Sequence[float] = ()) -> Figure:
        context, names = self.context, [self.problem.names[k] for k in self.shown]
        # From the whole grid, since a thinned face shifts with the best cell and the axes must not.
        ranges = []
        for axis, part in zip(self.grid.axes, self.face.thinned, strict=False):
            half_cell = (axis[1] - axis[0]) * part.step / 2
            ranges.append((axis[0] - half_cell, axis[-1] + half_cell))
        if len(names) == 1:
            low = self.grid.floor + self.lowest
            high = max([low + self.depth, *heights])
            margin = max((high - low) * 0.06, high * _LEAST_MARGIN)
            ranges += context.frame(f"{context.scene.step} heights", [(low - margin, high + margin)])
        x, y = (
            Axis(name, (float(low), float(high)))
            for name, (low, high) in zip([*names, self.height], ranges, strict=False)
        )
        title = self.title + self._others_note(others or context.scene.others)
        if context.is_coarse:
            title += ", coarse"
        named = ", ".join(trace["name"] for trace in self.traces if trace["name"])
        spans = " and ".join(
            f"{name} from {number(low)} to {number(high)}"
            for name, (low, high) in zip(names, self.grid.window, strict=False)
        )
        return Figure(
            "surface",
            title,
            f"{title} over {spans}. Marked: {named or 'nothing yet'}.",
            x,
            y,
            self.traces,
            colorbar=self._colorbar() if len(names) == 2 else None,
            square=len(names) == 2 and context.study.selection.centre and context.study.selection.scale,
            gesture=gesture,
        )
