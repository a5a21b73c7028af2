"""The data, with the noise's density standing along the line and a stick for each point's own."""

import numpy as np

import lsq_core as lsq
from lsq_core.common import Array
from lsq_ui.study.study import Study
from lsq_ui.views.figures.description import Figure, Trace, area, line, markers, pieces
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.searches.trial import Trial
from lsq_ui.views.steps.uncertainty.likelihood.moves import has_handles

_BELL_PLACES = (0.03, 0.23, 0.43, 0.63, 0.83)  # shares of the data's x range
_BELL_WIDTH = 0.09  # of the x axis, for the narrowest bell about the best fit
_HANDLE_PLACES = (0.17, 0.8)  # shares of the data's x range
_MOST_STICKS = 200  # more would hide the data
_BAR_THICKNESS = 0.36  # to either side of a count, as a share of the gap to the next


def best_peak(study: Study, rows: np.ndarray) -> float:
    """The highest density that these rows could have about the best fit. It holds a scale still."""

    def find() -> float:
        likelihood, values = lsq.Likelihood(study.problem), study.fit.values
        sds = likelihood.row_sds(values)[rows]
        shape = likelihood.shape(study.problem.predict(values)[rows][sds.argmin()], sds.min())
        return float(shape.density.max())

    return study.results.get(("peak density", rows.tobytes()), find)


def _bell_rows(scatter: Scatter) -> np.ndarray:
    """Rows spread along x. A bell stands at a row so that it has that row's error bar and group."""
    x = scatter.points["x"]
    places = x.min() + np.ptp(x) * np.array(_BELL_PLACES)
    return np.unique(scatter.study.shown[np.abs(x - places[:, None]).argmin(axis=1)])


def _bars(y: Array, lengths: Array) -> tuple[Array, Array]:
    """The outline of a bar at each count."""
    half = _BAR_THICKNESS * (y[1] - y[0])
    return (y[:, None] + half * np.array([-1, -1, 1, 1])).ravel(), np.outer(lengths, [0, 1, 1, 0]).ravel()


def outline(likelihood: lsq.Likelihood, predicted: float, sd: float) -> tuple[Array, Array]:
    """y and the density around the noise's shape, from and to a density of zero."""
    y, density = likelihood.shape(predicted, sd)
    if likelihood.noise.is_discrete:
        return _bars(y, density)
    return np.r_[y[0], y, y[-1]], np.r_[0, density, 0]


def _bells(trial: Trial, scatter: Scatter, rows: np.ndarray, scale: float) -> list[Trace]:
    x_parts: list[Array] = []
    y_parts: list[Array] = []
    for row in rows.tolist():
        y, density = outline(trial.likelihood, trial.predicted[row], trial.sds[row])
        x_parts.append(scatter.x[row] + scale * np.r_[density, 0, np.nan])
        y_parts.append(scatter.clipped(np.r_[y, y[0], np.nan]))
    x, y = np.concatenate(x_parts), np.concatenate(y_parts)
    return [area(x, y, "guess", "Noise", opacity=0.2), line(x, y, "guess", width=1)]


def _sticks(trial: Trial, scatter: Scatter, rows: np.ndarray, scale: float) -> Trace:
    x, y = scatter.x[rows], trial.problem.y[rows]
    ends = np.c_[x, x + scale * np.exp(trial.row_logs[rows])]
    return line(pieces(ends), pieces(np.c_[y, y]), "sample", density_name(trial).capitalize(), width=2.5)


def density_name(trial: Trial) -> str:
    return "probability" if trial.likelihood.noise.is_discrete else "density"


def add_bells(trial: Trial, scatter: Scatter) -> None:
    rows, shown = _bell_rows(scatter), trial.study.shown
    low, high = scatter.x_axis.range
    scale = _BELL_WIDTH * (high - low) / best_peak(trial.study, rows)
    bells = _bells(trial, scatter, rows, scale)
    if len(shown) <= _MOST_STICKS:
        scatter.under += [*bells, _sticks(trial, scatter, shown, scale)]
    else:  # the crowd would hide them
        fill, edge = bells
        scatter.over += [fill | {"opacity": 0.45}, edge | {"width": 2, "halo": True}]
    if trial.study.has_curve:
        scatter.add_curve(trial.values, "guess", trial.name)
    else:
        centres = scatter.clipped(trial.predicted[rows])
        scatter.over.append(markers(scatter.x[rows], centres, "guess", trial.name, halo=True))


def with_handles(trial: Trial, scatter: Scatter) -> Figure:
    """A handle whose curve has left the plot waits at the edge, in reach."""
    if not has_handles(trial.study) or trial.fit.is_fragile:
        return scatter.figure()
    problem, data_x = trial.problem, scatter.points["x"]
    x = data_x.min() + np.ptp(data_x) * np.array(_HANDLE_PLACES[-problem.p :])
    with np.errstate(all="ignore"):
        y = np.clip(problem.predict(trial.values, problem.inputs([x])), *scatter.y_axis.range)
    if not np.isfinite(y).all():
        return scatter.figure()
    scatter.over.append(markers(x, y, "guess", size=18, halo=True))
    figure = scatter.figure("trial-line")
    figure.extras["grips"] = {"x": x.tolist(), "y": y.tolist()}
    return figure
