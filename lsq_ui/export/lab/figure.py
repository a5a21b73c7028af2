"""What a script needs to draw the page's figure: its labels and its axes."""

import math

import numpy as np

from lsq_core.common import Array
from lsq_core.plotting.marks import GROUP_COLOURS
from lsq_ui.export.literals import decimal
from lsq_ui.views.context import Context
from lsq_ui.views.figures.changes import changed_points
from lsq_ui.views.figures.description import Axis
from lsq_ui.views.figures.result import result_figures

_RANGE_PLACES = 2  # beyond the first digit of an axis's span
_MOST_LISTED = 9
_PLAIN = 1e7  # beyond this or its inverse, an uncertainty is written with an exponent
_BELOW_ZERO = 0.3  # of the least value: the margin beyond zero on a log axis
_CORNERS = {"topleft": (0, 1), "topright": (1, 1), "bottomright": (1, 0), "bottomleft": (0, 0)}


def _round_range(axis: Axis) -> list[float]:
    low, high = axis.range
    if axis.ticks == "log":
        return [float(f"{10**end:.{_RANGE_PLACES + 1}g}") for end in (low, high)]
    places = _RANGE_PLACES - math.floor(math.log10(high - low))
    return [round(low, places), round(high, places)]


class LabFigure:
    def __init__(self, context: Context) -> None:
        study, (main, residuals) = context.study, result_figures(context)
        assert residuals
        self._axes, fit = {"x": main.x, "y": main.y}, study.fit
        self.labels = {"x": main.x.title, "y": main.y.title, "residual": residuals.y.title}
        self.ranges = {name: _round_range(axis) for name, axis in self._axes.items()}
        self.logs = "".join(name for name, axis in self._axes.items() if axis.ticks == "log")
        self.shelves = {
            name: float(f"{10 ** axis.shelf['place']:.2g}") for name, axis in self._axes.items() if axis.shelf
        }
        self.categories = main.x.names
        self.colours = GROUP_COLOURS[: len(fit.problem.groups or [""])]
        self.has_bands = context.scene.show_bands and study.has_curve and fit.problem.loss.supports_inference
        self.equation = fit.equation.text()
        estimates = fit.estimates
        is_crowded = len(estimates) > _MOST_LISTED  # then only the values that all groups share
        self.listed = [name for name in estimates if not is_crowded or name in fit.problem.model_names]
        self.units = [estimates[name].unit for name in self.listed]
        self.rounds = fit.problem.loss.supports_inference and not fit.is_perfect  # to an uncertainty
        errors = [estimates[name].std_error for name in self.listed]
        self.has_plain_numbers = not any(error < 1 / _PLAIN or error > _PLAIN for error in errors)
        self.changed = np.flatnonzero(changed_points(study, study.selected)).tolist()
        across = fit.problem.x[0] if len(fit.problem.x) == 1 else fit.predict()
        self._points = {"x": across, "y": fit.problem.y}

    def least(self, name: str) -> float:
        """The smallest size on an axis, apart from zero."""
        sizes = np.abs(self._points[name])
        return float(sizes[sizes > 0].min(initial=sizes.max() or 1))

    def linear_near_zero(self, name: str) -> list[float]:
        """The range of an axis in matplotlib, whose log axes can go on through zero."""
        low, high = self.ranges[name]
        if name in self.shelves:
            lowest = min(self._points[name].min(), 0)
            low = float(f"{(1 + _BELOW_ZERO) * lowest - _BELOW_ZERO * self.least(name):.2g}")
        return [low, high]

    def is_within_a_decade(self, name: str) -> bool:
        low, high = self._axes[name].range
        return high - low < 1 and name not in self.shelves

    def placed(self, name: str, source: str) -> str:
        """In R, whose log axes have no place for zero or less."""
        if name in self.shelves:
            return f"pmax({source}, {name}_shelf)"
        is_bar = " " in source and name in self.logs
        return f"pmax({source}, {decimal(self.ranges[name][0])} / 10)" if is_bar else source

    def _shares(self, name: str) -> Array:
        """How far along an axis each point lies, from 0 to 1."""
        (low, high), values = self._axes[name].range, self._points[name]
        if name in self.logs:
            values = np.log10(np.maximum(values, 10**low))
        return (values - low) / (high - low)

    @property
    def corner(self) -> str:
        """The one furthest from the points, for R's legend."""
        x, y = self._shares("x"), self._shares("y")
        return max(_CORNERS, key=lambda name: np.hypot(x - _CORNERS[name][0], y - _CORNERS[name][1]).min())
