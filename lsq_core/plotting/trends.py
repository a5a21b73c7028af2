"""What the model says across a plot: one group's curve, and the bands about it."""

import math
from dataclasses import dataclass

import numpy as np

from lsq_core.common import Array, Range
from lsq_core.inference.answers.parameters import Answers
from lsq_core.inference.answers.read_off import CurveReader
from lsq_core.minimum import Minimum
from lsq_core.plotting.gathering import CATEGORY_WIDTH, Gathered, group_centre
from lsq_core.plotting.marks import Mark, Style, pieces
from lsq_core.plotting.scales import Axis, Scale
from lsq_core.plotting.tracing import FIRST_POINTS, near_view, outline, trace

BAND_OPACITIES = {"confidence": 0.22, "prediction": 0.1}
_STROKE = 0.45  # of a group's share of a category, each side of its middle
_ON_SHELF = 0.5  # of the way from the shelf to its break, each side of which the value at zero is drawn


@dataclass(frozen=True)
class Trend:
    fit: Minimum
    data: Gathered
    group: int
    across: Scale
    span: Range  # of the curve, in places along x
    band_level: float | None

    @property
    def _group_name(self) -> str | None:
        return self.data.groups[self.group] if self.fit.problem.groups else None

    @property
    def _is_member(self) -> np.ndarray:
        return (self.data.points.groups == self.group) & ~self.data.points.is_left_out

    def _x_at(self, places: Array) -> Array:
        if self.across.names:
            return np.round(places)
        x = self.across.value(places)
        return np.where(places < self.across.shelf.edge, 0.0, x) if self.across.shelf else x

    def _heights(self, places: Array) -> Array:
        x = self._x_at(places)
        return x if self.data.is_against_fitted else self.fit.predict(x, group=self._group_name)

    def _levels(self) -> Array:
        """The places of flat strokes: one for each category, or one for x = 0 on a log axis."""
        if self.across.names:
            groups = len(self.data.groups) or 1
            centres = np.unique(np.round(self.data.points.x[self._is_member])) + group_centre(
                self.group, groups
            )
            return pieces(centres[:, None] + np.array([-1, 1]) * _STROKE * CATEGORY_WIDTH / groups)
        if (shelf := self.across.shelf) and shelf.label == "0":
            return pieces([shelf.place + _ON_SHELF * (shelf.edge - shelf.place) * np.array([-1, 1])])
        return np.empty(0)

    def _bands(self, places: Array) -> dict[str, Array]:
        """Low and high ends, of shape (2, places). They are the intervals of a read-off at each place."""
        if self.band_level is None:
            return {}
        is_known = np.isfinite(places)
        x, heights = [self._x_at(places[is_known])], self._heights(places[is_known])
        answers = Answers(self.fit)
        reader = CurveReader(answers, self._group_name, None)
        of_curve = reader.curve_errors(x)
        errors = {"confidence": of_curve, "prediction": np.hypot(of_curve, reader.reading_errors(x, heights))}
        least = 0.0 if self.data.is_of_counts else -math.inf
        bands = {}
        for name, error in errors.items():
            half = answers.multiplier(self.band_level) * error
            bands[name] = np.full((2, len(places)), np.nan)
            bands[name][:, is_known] = np.maximum([heights - half, heights + half], least)
        return bands

    def reach(self) -> list[Array]:
        """Roughly, the values of the curve and of each band, for the y axis to make room for."""
        even = np.empty(0) if self.across.names else np.linspace(*self.span, FIRST_POINTS)
        places = np.r_[self._levels(), even]
        places = places[np.isfinite(places)]
        return [self._heights(places), *self._bands(places).values()]

    def marks(self, up: Axis, style: Style) -> tuple[list[Mark], Mark]:
        """The bands and the curve."""

        def height_at(places: Array) -> Array:
            heights = up.scale.place(self._heights(places))
            return np.where(heights < up.floor, np.nan, heights) if up.scale.shelf else heights

        x = self._levels()
        y = np.where(np.isnan(x), np.nan, near_view(height_at(np.nan_to_num(x)), up.range))
        if not self.across.names:
            curve_x, curve_y = trace(height_at, self.span, up.range)
            x, y = np.r_[x, curve_x], np.r_[y, curve_y]
        bands = []
        for name, ends in self._bands(x).items():
            low, high = np.maximum(near_view(up.scale.place(ends), up.range), up.floor)
            bands.append(
                Mark("area", *outline(x, low, high), style.curve, look={"opacity": BAND_OPACITIES[name]})
            )
        return bands, Mark("line", x, y, style.curve, look={"width": style.width})
