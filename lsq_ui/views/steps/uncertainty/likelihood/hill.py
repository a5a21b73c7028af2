"""The surface as a bowl or turned over as the log-likelihood's hill, from above and from the side."""

from base64 import b64decode
from typing import Any

import numpy as np

import lsq_core as lsq
from lsq_core.common import Array, Range
from lsq_core.inference.profiles import profile
from lsq_ui.text.numbers import digits_to_differ, number
from lsq_ui.views.figures.description import (
    FLOAT32_LIMIT,
    SHADES,
    Axis,
    Figure,
    Trace,
    line,
    pack,
    padded,
    spot,
)
from lsq_ui.views.figures.prepared import prepare
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.figures.surface import Surface
from lsq_ui.views.searches.budget import backdrop
from lsq_ui.views.searches.trial import Trial

HEIGHT = "log-likelihood"
_LEGEND_PLACES = (0, 0.2, 0.4, 0.6, 1)
_TURNED_SHADES = np.r_[0, SHADES:0:-1]  # blank stays blank
_STEEPEST = 8  # times the lower end's rise; a wall on one side would else flatten the rest


def _grid(trial: Trial) -> lsq.Grid:
    return backdrop(trial.context, trial.window, "refit")


class Hill(Surface):
    """The bowl's cells and contours, with the colours running the other way."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        super().__init__(trial.context, _grid(trial), "Log-likelihood hill")

    def _heatmap(self) -> list[Trace]:
        picture, *others = super()._heatmap()
        shades = np.frombuffer(b64decode(picture["shades"]["bytes"]), "u1")
        return [picture | {"shades": pack(_TURNED_SHADES[shades], "u1")}, *others]

    def _colorbar(self) -> dict:
        rises = self.lowest + self.depth * (1 - np.array(_LEGEND_PLACES)) ** self.power
        # The summit may lie between cells.
        logs = self.trial.likelihood.of_heights(np.r_[self.grid.floor + rises[:-1], self.trial.fit.ssq])
        digits = digits_to_differ(logs[-2], logs[-1], least=4) - 1
        labels = [number(log, digits) for log in logs]
        return {"title": "log L", "ticks": list(zip(_LEGEND_PLACES, labels, strict=True))}


def profile_of(trial: Trial, k: int, span: Range) -> tuple[Array, Array]:
    """Values of one parameter, with the fit's own among them, and the bowl's height at each."""
    fit, study = trial.fit, trial.study
    values = np.union1d(np.linspace(*span, study.presentation.profile_points), fit.values[k : k + 1])
    return values, study.results.get(("profile through fit", k, span), lambda: profile(fit, k, values))


def side_view(trial: Trial, name: str, is_hill: bool, with_trial: bool = False) -> Figure:
    """Along the first parameter, with the others re-fitted."""
    context, fit, k, span = trial.context, trial.fit, trial.context.pair[0], trial.window[0]
    values, heights = profile_of(trial, k, span)
    rises = heights[np.isfinite(heights)] - fit.ssq
    depth = min(rises.max(), _STEEPEST * (min(rises[0], rises[-1]) or rises.max()))
    heights = np.minimum(heights, fit.ssq + _STEEPEST * depth)
    turn = trial.likelihood.of_heights if is_hill else np.asarray
    best, rim, mine = turn([fit.ssq, fit.ssq + depth, trial.height])
    (y_range,) = context.frame(f"likelihood {name} {is_hill}", [padded([best, rim], share=0.1)])
    height, end = (HEIGHT, "Summit") if is_hill else (trial.problem.height_name, "Bottom")
    traces = [
        line(values, turn(heights), "underside", width=2.5, hover=True),
        line([fit.values[k]] * 2, y_range, "fit", dash="dot", width=1.5),
        spot(fit.values[k], best, "fit", f"{end} at {number(fit.values[k])}"),
    ]
    if with_trial:
        place = np.clip(trial.values[k], *span), np.clip(mine, *y_range)
        traces.insert(-1, spot(*place, "guess", trial.name, size=20))
    parameter = trial.problem.names[k]
    title = "Log-likelihood hill" if is_hill else f"{height} bowl"
    alt = f"{title} along {parameter}. {end} at {number(fit.values[k])}."
    return Figure(
        name, title, alt, Axis(parameter, span), Axis("log L" if is_hill else height, y_range), traces
    )


class Relief:
    """The plot beside the data, in which the line is a point to drag."""

    def __init__(self, trial: Trial) -> None:
        self.trial, context = trial, trial.context
        self.is_hill = context.scene.relief == "hill"
        self.surface: Surface | None = None
        if len(context.pair) == 2:
            self.surface = Hill(trial) if self.is_hill else Surface(context, _grid(trial))
        self.is_solid = context.scene.solid and self.surface is not None

    def figure(self, squares_values: Array | None) -> Figure:
        trial, surface, pair = self.trial, self.surface, self.trial.context.pair
        place = [float(np.clip(trial.values[k], *span)) for k, span in zip(pair, trial.window, strict=True)]
        if surface is None:
            figure = side_view(trial, "surface", self.is_hill, with_trial=True)
            place.append(next(float(trace["y"][0]) for trace in figure.traces if trace["role"] == "guess"))
        else:
            cut = trial.fit.ssq + trial.likelihood.rise(trial.fit.ssq, trial.level, dimensions=2)
            region = surface.contours(np.array([cut - surface.grid.floor]))
            name = f"{trial.context.scene.level:g}% region"
            surface.traces += [
                line(*region, "region", name, width=2, halo=True),
                spot(place[0], place[1], "guess", size=20),
            ]
            if squares_values is not None:
                surface.mark(squares_values, "other", "", size=11)
            surface.mark(trial.fit.values, "fit", "Summit" if self.is_hill else "Bottom", size=12)
            figure = surface.figure(others="refit")
        figure.gesture = "trial-point"
        figure.extras |= {"grips": {"x": place[:1], "y": place[1:]}, "solid": self.is_solid}
        return figure

    def replay(self, scatter: Scatter) -> dict[str, Any]:
        """The heights for hover and for 3-D."""
        if self.surface is None:
            return {}
        trial, surface = self.trial, self.surface
        prepared = prepare(scatter, surface)
        turn = trial.likelihood.of_heights if self.is_hill else np.asarray
        if self.is_hill:
            falls = np.maximum(turn(surface.grid.floor + surface.face.rise) - trial.summit, -FLOAT32_LIMIT)
            prepared = {name: part for name, part in prepared.items() if name not in ("bowl", "cost")}
            prepared |= {"height": HEIGHT, "floor": trial.summit, "lowest": 0, "rises": pack(falls, "f4")}
        if not self.is_solid:
            return {"prepared": prepared}
        best, rim, mine = turn([trial.fit.ssq, trial.fit.ssq + surface.depth, trial.height])
        poles = [
            self._pole("fit", "Best fit", trial.fit.values, [best, rim]),
            self._pole("guess", trial.name, trial.values, [mine, rim]),
        ]
        return {"prepared": prepared, "runs": poles}

    def _pole(self, role: str, label: str, values: Array, heights: list[float]) -> dict[str, Any]:
        """An upright line, in the form of an optimizer's path."""
        x, y = (pack([value] * 2) for value in values[self.trial.context.pair])
        return {"method": role, "label": label, "x": x, "y": y, "ssq": pack(heights)}
