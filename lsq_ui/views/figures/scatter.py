"""The data plot: y against x with curves over it, or observed against fitted where there is no one x."""

import numpy as np

import lsq_core as lsq
from lsq_core.common import Array
from lsq_core.plotting.marks import marker_size
from lsq_core.plotting.points import CHANGED
from lsq_ui.study.study import Study
from lsq_ui.text.numbers import number
from lsq_ui.views.context import Context
from lsq_ui.views.figures.changes import changed_points
from lsq_ui.views.figures.description import Axis, Figure, Trace, line, markers, padded, pieces

_MOST_ERROR_BARS = 500
_CURVE_POINTS = 200
_PLOTS_BEYOND = 5  # plot heights above or below the plot, at which a curve is cut off
_HIGHEST_LINE_END = 1e150  # cutting off a straight line's end would tilt it, so only overflow is avoided


def row_markers(context: Context, x: Array, y: Array, shown: np.ndarray, name: str = "") -> Trace:
    """One marker a shown row. Each knows its row in the table, for gestures."""
    rows = context.study.selected.rows[shown]
    return markers(x[shown], y[shown], "data", name, size=marker_size(len(shown)), table_rows=rows)


def changed_markers(study: Study, x: Array, y: Array) -> list[Trace]:
    """To go beneath the rows' own markers."""
    if not (study.scene.edits or study.source.changed):
        return []
    changed = changed_points(study, study.selected)
    return [markers(x[changed], y[changed], "edited", CHANGED, size=15)] if changed.any() else []


def sample_label(shown: int, n: int) -> str:
    return f"{shown:,} of {n:,} rows, extremes kept" if shown < n else ""


class Scatter:
    """Collects traces. Where the model has no one x, curves are left out."""

    def __init__(self, context: Context, with_truth: bool = True, hold: Array | None = None) -> None:
        study = context.study
        self.context, self.study, selected = context, study, study.selected
        shown, y = study.shown, selected.y.values
        if study.has_curve:
            self.x, x_title = selected.x[0].values, selected.x[0].label
        else:
            self.x, x_title = y - study.fit.residuals, f"fitted {selected.y.name}"
        self.points = row_markers(context, self.x, y, shown, sample_label(len(shown), len(y)))
        self.under: list[Trace] = []
        self.over: list[Trace] = []
        x_extent, y_extent = [self.points["x"]], [self.points["y"]]
        if hold is not None:
            x_extent.append(hold[0])
            y_extent.append(hold[1])
        if selected.weight and study.selection.weight_is_error and len(y) <= _MOST_ERROR_BARS:
            bars = y[:, None] + selected.weight.values[:, None] * [-1, 1]
            self.under.append(
                line(pieces(np.c_[self.x, self.x]), pieces(bars), "data", "Error bars", width=1.2)
            )
            y_extent.append(bars)
        self.under += changed_markers(study, self.x, y)
        wanted = [padded(*x_extent), padded(*y_extent, share=0.1)]
        x_range, y_range = context.frame("scatter", wanted)
        self.x_axis, self.y_axis = Axis(x_title, x_range), Axis(selected.y.label, y_range)
        is_straight = study.scene.model == "line" and study.scene.truth == "line" and not study.scene.bend
        self.along = np.linspace(*x_range, 2 if is_straight else _CURVE_POINTS)
        if not study.has_curve:
            self.under.append(line(x_range, x_range, "fit", "Observed = fitted"))
        elif with_truth and (truth := study.true_curve(self.along)) is not None:
            self.under.append(line(self.along, self.clipped(truth), "truth", "Truth"))

    def clipped(self, y: Array) -> Array:
        """Far off the plot a curve's height no longer matters, but would cost it its precision."""
        if y.shape[-1] == 2:
            return np.clip(y, -_HIGHEST_LINE_END, _HIGHEST_LINE_END)
        low, high = self.y_axis.range
        return np.clip(y, low - _PLOTS_BEYOND * (high - low), high + _PLOTS_BEYOND * (high - low))

    def heights(self, values: Array, problem: lsq.Problem | None = None, group: str | None = None) -> Array:
        with np.errstate(all="ignore"):
            problem = problem or self.study.problem
            return self.clipped(problem.predict(values, problem.inputs([self.along], group)))

    def add_curve(self, values: Array, role: str, name: str, problem: lsq.Problem | None = None) -> None:
        """With groups, it is one trace that holds the curve of each."""
        if not self.study.has_curve or (role != "fit" and self.study.fit.is_fragile):
            return
        x, groups = self.along, (problem or self.study.problem).groups
        if groups:
            x = pieces([x] * len(groups))
            y = pieces([self.heights(values, problem, level) for level in groups.levels])
        else:
            y = self.heights(values, problem)
        self.over.append(line(x, y, role, name))

    def add_fit(self) -> "Scatter":
        """The best fit, and beside a robust one the least-squares fit."""
        study = self.study
        if study.squares_fit:
            self.add_curve(study.squares_fit.values, "other", "Least squares")
        self.add_curve(study.fit.values, "fit", study.fit_name)
        return self

    def figure(self, gesture: str = "") -> Figure:
        traces = [*self.under, self.points, *self.over]
        named = ", ".join(trace["name"] for trace in traces if trace["name"])
        x, y = self.points["x"], self.points["y"]
        alt = f"{self.y_axis.title} against {self.x_axis.title}: {len(x):,} points"
        if len(x):
            alt += f", x from {number(x.min())} to {number(x.max())}"
            alt += f", y from {number(y.min())} to {number(y.max())}"
        alt += f". Also shown: {named}." if named else "."
        return Figure("scatter", "Data", alt, self.x_axis, self.y_axis, traces, gesture=gesture)
