"""The four diagnostic plots."""

from collections.abc import Callable

import numpy as np

from lsq_core.common import Array
from lsq_core.inference.diagnostics import cook_contour, quartile_line, rows_to_show
from lsq_ui.study.study import Study
from lsq_ui.views.context import Context
from lsq_ui.views.figures.description import Axis, Figure, Trace, line, markers, padded, pieces, spot
from lsq_ui.views.figures.scatter import changed_markers, row_markers

Guides = Callable[[Axis], list[Trace]]
_STANDARDIZED = "std. residual"


def selected_place(context: Context) -> int | None:
    """Where the selected row stands among the fitted ones."""
    rows, row = context.study.selected.rows, context.scene.row
    place = int(np.searchsorted(rows, -1 if row is None else row))
    return place if place < len(rows) and rows[place] == row else None


def _zero_line(x: Axis) -> list[Trace]:
    return [line(x.range, [0, 0], "fit", width=1.5)]


def _plot(
    context: Context,
    name: str,
    title: str,
    x: tuple[str, Array],
    y: tuple[str, Array],
    shown: np.ndarray,
    guides: Guides,
    selected: int | None,
) -> Figure:
    # A row of leverage 1 has no standardized residual. It is drawn at 0, and marked to say so.
    levers = shown[np.isnan(y[1][shown])]
    across, up = (np.nan_to_num(values) if len(levers) else values for values in (x[1], y[1]))
    points = row_markers(context, across, up, shown, "A sample" if len(shown) < len(up) else "")
    x_range, y_range = context.frame(name, [padded(points["x"]), padded(points["y"], [0], share=0.1)])
    x_axis = Axis(x[0], x_range)
    traces = [*guides(x_axis), *changed_markers(context.study, across, up), points]
    if len(levers):
        traces.append(markers(across[levers], up[levers], "other", "Leverage 1", size=14))
    if selected is not None:
        traces.append(spot(across[selected], up[selected], "guess"))
    alt = f"{title}: {y[0]} against {x[0]}, {len(shown):,} points."
    return Figure(name, title, alt, x_axis, Axis(y[0], y_range), traces)


def residual_plot(context: Context, selected: int | None = None) -> Figure:
    """Residuals against fitted values, with a mark on the fitted row at `selected`."""
    study = context.study
    fit = study.fit

    def columns() -> tuple[Array, Array, np.ndarray]:
        fitted = fit.problem.y - fit.residuals
        residuals = np.zeros(fit.n) if fit.is_perfect else fit.residuals
        return fitted, residuals, rows_to_show(fitted, fit.residuals)

    fitted, residuals, shown = study.results.get("residual plot", columns)
    x, y = (f"fitted {study.selected.y.name}", fitted), ("residual", residuals)
    return _plot(context, "residuals", "Residuals", x, y, shown, _zero_line, selected)


def _prepared(study: Study) -> tuple[np.ndarray, Array, tuple[float, float]]:
    checks = study.diagnostics
    shown = rows_to_show(checks.standardized, checks.leverage, checks.cooks_distance)
    return shown, np.sqrt(np.abs(checks.standardized)), quartile_line(checks.standardized)


def diagnostic_plots(context: Context) -> list[Figure]:
    """All four, in which a row can be selected."""
    selected = selected_place(context)
    figures = [residual_plot(context, selected)]
    if not context.study.fit.is_perfect:  # else there is no scatter to standardize by
        figures += _standardized_plots(context, selected)
    for figure in figures:
        figure.gesture = "select"
    return figures


def _standardized_plots(context: Context, selected: int | None) -> list[Figure]:
    study = context.study
    checks = study.diagnostics
    shown, spread, (intercept, slope) = study.results.get("diagnostic plots", lambda: _prepared(study))
    standardized = _STANDARDIZED, checks.standardized

    def normal_line(x: Axis) -> list[Trace]:
        return [line(x.range, intercept + slope * np.array(x.range), "fit", width=1.5)]

    def cook_lines(x: Axis) -> list[Trace]:
        leverage = np.linspace(max(x.range[0], x.range[1] / 50), min(x.range[1], 1), 30)
        limits = [
            sign * cook_contour(distance, leverage, study.problem.p)
            for distance in (0.5, 1)
            for sign in (1, -1)
        ]
        return [
            *_zero_line(x),
            line(pieces([leverage] * 4), pieces(limits), "other", "Cook’s 0.5, 1", width=1.5),
        ]

    fitted = f"fitted {study.selected.y.name}", checks.fitted
    scores, leverage = ("normal score", checks.normal_scores), ("leverage", checks.leverage)
    scale = f"√|{_STANDARDIZED}|", spread
    return [
        _plot(context, "qq", "Normal Q–Q", scores, standardized, shown, normal_line, selected),
        _plot(context, "spread", "Scale–location", fitted, scale, shown, lambda x: [], selected),
        _plot(context, "leverage", "Leverage", leverage, standardized, shown, cook_lines, selected),
    ]
