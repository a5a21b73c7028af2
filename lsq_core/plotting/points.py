"""The rows that a picture shows, and the marks that stand for them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from lsq_core.common import Array
from lsq_core.data.columns import Column
from lsq_core.plotting.marks import Mark, Style, key, marker_size, pieces
from lsq_core.plotting.scales import Axis

CHANGED = "Changed by hand"
NO_GROUP = -1  # of a row left out of a group that has no other
_MOST_CAPPED = 300  # more bars than this are thin and pale, and caps would only blot them
_CAP_BEYOND_MARKER = 5  # pixels, both sides together
_RING_BEYOND_MARKER = 9
_EDGE_INSET = 0.1  # of the axis
_CROWDED_BARS: dict[str, object] = {"width": 0.8, "opacity": 0.4}
_EVEN_WEIGHT: dict[object, float] = {"square": 0.9, "triangle-up": 1.25, "triangle-down": 1.25}
_ARROWS = {"x": "triangle-left", "y": "triangle-down"}


@dataclass(frozen=True)
class Observations:
    """Rows of a table, in the columns that are fitted."""

    x: Sequence[Column]
    y: Column
    rows: np.ndarray
    x_errors: Array | None = None
    y_errors: Array | None = None
    group: Column | None = None
    is_changed: np.ndarray | None = None  # it differs from what the file holds


@dataclass(frozen=True)
class Points:
    """One entry a point. NaN is a bar or a residual that it does not have."""

    x: Array  # the predictor, a place among categories, or with several predictors the fitted value
    y: Array
    x_errors: Array
    y_errors: Array
    residuals: Array
    variances: Array  # of the residuals; only in proportion, unless the errors are known
    groups: np.ndarray
    rows: np.ndarray
    is_changed: np.ndarray
    is_left_out: np.ndarray

    def joined(self, other: "Points") -> "Points":
        return Points(*(np.r_[getattr(self, each.name), getattr(other, each.name)] for each in fields(self)))

    def take(self, chosen: np.ndarray) -> "Points":
        return Points(*(getattr(self, each.name)[chosen] for each in fields(self)))

    def as_residuals(self) -> "Points":
        """Errors in x are part of a residual's own bar."""
        bars = np.where(np.isnan(self.y_errors), np.nan, np.sqrt(self.variances))
        residuals = replace(self, y=self.residuals, y_errors=bars, x_errors=np.full(len(bars), np.nan))
        return residuals.take(np.isfinite(self.residuals))

    def bar_ends(self, along: str) -> Array:
        """Of shape (points, 2)."""
        values, errors = (self.x, self.x_errors) if along == "x" else (self.y, self.y_errors)
        return values[:, None] + np.where(errors > 0, errors, np.nan)[:, None] * [-1, 1]


class PointMarks:
    """Points on a pair of axes. `names` has each group's entry in the legend, or "" for none."""

    def __init__(self, points: Points, x: Axis, y: Axis, styles: list[Style], names: list[str]) -> None:
        self.points, self.styles, self.names = points, styles, names
        self.axes = {"x": x, "y": y}
        self.places = {"x": x.scale.place_points(points.x), "y": y.scale.place_points(points.y)}
        self.size = marker_size(len(points.x))

    def _by_group(self, among: np.ndarray) -> Iterator[tuple[int, Style, np.ndarray]]:
        groups = self.points.groups
        for group in np.unique(groups[among]).tolist():
            yield group, Style() if group == NO_GROUP else self.styles[group], among & (groups == group)

    def _markers(self, chosen: np.ndarray, role: str, name: str = "", **look: object) -> Mark:
        x, y = self.places["x"][chosen], self.places["y"][chosen]
        size = self.size * _EVEN_WEIGHT.get(look.get("symbol"), 1)
        return Mark("markers", x, y, role, name, {"size": size} | look, self.points.rows[chosen])

    def fitted(self) -> list[Mark]:
        return [
            self._markers(chosen, style.points, self.names[group], symbol=style.symbol)
            for group, style, chosen in self._by_group(~self.points.is_left_out)
        ]

    def left_out(self) -> list[Mark]:
        """Hollow. One beyond the axes, as its residual may be, points the way from their edge."""
        y, (low, high) = self.places["y"], self.axes["y"].range
        inset = (high - low) * _EDGE_INSET
        marks = []
        for _, style, chosen in self._by_group(self.points.is_left_out):
            for symbol, there in (("triangle-up", y > high), ("triangle-down", y < low)):
                if (beyond := chosen & there).any():
                    mark = self._markers(beyond, style.points, symbol=symbol, hollow=True)
                    marks.append(replace(mark, y=np.clip(mark.y, low + inset, high - inset)))
            inside = chosen & (low <= y) & (y <= high)
            marks.append(self._markers(inside, style.points, symbol=style.symbol, hollow=True))
        return marks

    def changed(self) -> list[Mark]:
        if not self.points.is_changed.any():
            return []
        size = self.size + _RING_BEYOND_MARKER
        return [replace(self._markers(self.points.is_changed, "edited", size=size, opacity=0.6), rows=None)]

    def bars(self, along: str) -> list[Mark]:
        """On a log axis, a bar that reaches zero runs to the scale's end, and has an arrow for a cap."""
        axis, ends = self.axes[along], self.axes[along].scale.place(self.points.bar_ends(along))
        beside = self.places["y" if along == "x" else "x"]
        is_cut = np.isneginf(ends[:, 0])
        has_bar = np.isfinite(ends[:, 1]) & ~self.points.is_left_out
        own = self.places[along]
        ends[:, 0] = np.where(is_cut, np.minimum(axis.floor, own), ends[:, 0])
        is_crowd = has_bar.sum() > _MOST_CAPPED
        capped = {"width": 1.2, "opacity": 1, "bars": along, "cap": self.size + _CAP_BEYOND_MARKER}
        look = _CROWDED_BARS | {"bars": along} if is_crowd else capped

        def oriented(on_axis: Array, across: Array) -> tuple[Array, Array]:
            return (on_axis, across) if along == "x" else (across, on_axis)

        marks = []
        for _, style, chosen in self._by_group(has_bar):
            lines = oriented(pieces(ends[chosen]), pieces(np.c_[beside, beside][chosen]))
            marks.append(Mark("line", *lines, style.points, look=look))
            if (cut := chosen & is_cut & (own > axis.floor)).any():
                tips = oriented(np.full(cut.sum(), axis.floor), beside[cut])
                arrow = {"symbol": _ARROWS[along], "size": 7}
                marks.append(Mark("markers", *tips, style.points, look=arrow))
        return marks

    def keys(self) -> list[Mark]:
        """The legend's entries for what is not a plain point."""
        points, keys = self.points, []
        if points.is_left_out.any():
            keys.append(key("markers", "data", "Left out of the fit", hollow=True))
        if points.is_changed.any():
            keys.append(key("markers", "edited", CHANGED, opacity=0.6))
        for along, axis in self.axes.items():
            reaches_zero = (points.bar_ends(along)[:, 0] <= 0) & (self.places[along] > axis.floor)
            if axis.scale.is_log and (reaches_zero & ~points.is_left_out).any():
                keys.append(key("markers", "data", f"Bar reaches {along} ≤ 0", symbol=_ARROWS[along]))
        return keys
