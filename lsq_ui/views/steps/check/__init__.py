"""Check: look at the residuals, try the fit without a row, and compare models."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

import lsq_core as lsq
from lsq_core import datasets
from lsq_core.inference import comparison
from lsq_ui.scene.changes import changed
from lsq_ui.scene.kinds import ROW
from lsq_ui.scene.settings import Scene
from lsq_ui.scene.settings.general import MAX_LEFT_OUT, MAX_PINS
from lsq_ui.study.files.preview import preview
from lsq_ui.study.preconditions import require_squares
from lsq_ui.study.study import Study
from lsq_ui.text.equations import equation
from lsq_ui.text.markup import render
from lsq_ui.text.numbers import number
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control, button, buttons
from lsq_ui.views.figures.description import Axis, Figure, line, markers, spot
from lsq_ui.views.figures.residuals import diagnostic_plots, selected_place
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.readings import fit_readings, side_reading
from lsq_ui.views.step import Action, Area, Step, View, choose_tab
from lsq_ui.views.steps.check.pins import PinnedFit, model_label, pin_of, pinned_fit

_WORRYING_DISTANCE = 0.5  # Cook's
_TABS = {"residuals": "Residuals", "models": "Compare models", "anscombe": "Why look?"}
_GOOD_LOOKS = {
    "residuals": "a shapeless band around 0.",
    "qq": "points along the line.",
    "spread": "level, neither rising nor falling.",
    "leverage": "no point past a dashed line.",
}


@cache
def _anscombe_plots() -> list[Figure]:
    figures = []
    for index in range(1, 5):
        problem = lsq.Problem(datasets.anscombe(index))
        fit, ends = lsq.fit(problem), np.array([2.0, 20.0])
        title = f"{index}: {equation(problem, fit.values, 3)}, R² {number(fit.statistics.r_squared, 2)}"
        traces = [line(ends, fit.predict(ends), "fit"), markers(problem.x[0], problem.y, "data", size=8)]
        alt = f"Anscombe’s set {title}."
        figures.append(
            Figure(f"anscombe-{index}", title, alt, Axis("x", (2, 20)), Axis("y", (2, 14)), traces)
        )
    return figures


def _fit_of(study: Study) -> lsq.Fit | None:
    """The very rows that were left out may leave the model with no minimum."""
    try:
        return study.fit
    except lsq.InputError:
        return None


def _data_plot(context: Context, whole: Study | None, whole_fit: lsq.Fit | None) -> Scatter:
    """With the rows left out, and the fit that includes them."""
    study, left = context.study, None
    if whole and study.has_curve:
        places = study.results.get(
            "left out", lambda: np.flatnonzero(np.isin(whole.selected.rows, study.scene.left_out))
        )
        shift, scale = study.selected.x_shift
        left = np.array(
            [(whole.selected.x[0].values[places] - shift) / scale, whole.selected.y.values[places]]
        )
    scatter = Scatter(context, hold=left)
    if whole and left is not None:
        if whole_fit and whole_fit.problem.groups is None:
            heights = scatter.clipped(whole_fit.predict(scatter.along * scale + shift))
            scatter.over.append(line(scatter.along, heights, "other", "With all rows"))
        rows = whole.selected.rows[places]
        scatter.over.append(markers(left[0], left[1], "other", "Left out", size=11, table_rows=rows))
    scatter.add_fit()
    if (place := selected_place(context)) is not None:
        scatter.over.append(spot(scatter.x[place], study.selected.y.values[place], "guess", "Selected"))
    return scatter


def _most_influential_row(study: Study) -> int:
    return int(study.selected.rows[study.diagnostics.most_influential])


def _notice(study: Study) -> str:
    if study.fit.is_perfect:
        return "The fit is perfect: every residual is zero, so no row stands out."
    checks, name = study.diagnostics, study.source.row_name(_most_influential_row(study))
    if checks.is_lever[checks.most_influential]:
        return f"The most influential is {name}, with leverage 1: the fit passes through it whatever its y."
    distance = checks.cooks_distance[checks.most_influential]
    verdict = f"; above {_WORRYING_DISTANCE} would be a worry."
    if distance > _WORRYING_DISTANCE:
        verdict = ": enough to look into."
    return f"The most influential is {name}, with Cook’s distance {number(distance, 2)}{verdict}"


def show(context: Context) -> View:
    scene, study = context.scene, context.study
    require_squares(study)
    checks, tab, readings = study.diagnostics, choose_tab(scene, _TABS), fit_readings(study)
    whole = context.at(replace(scene, left_out=(), centre="no")).study if scene.left_out else None
    if whole and len(whole.selected.rows) == len(study.selected.rows):  # they are dropped for another reason
        whole = None
    whole_fit = _fit_of(whole) if whole else None
    if whole:
        readings.append(side_reading("With all rows", whole_fit))
    scatter = _data_plot(context, whole, whole_fit)

    side = Area(tabs=_TABS, tab=tab)
    if tab == "residuals":
        side.plots = diagnostic_plots(context)
        for figure in side.plots:
            figure.extras["notes"] = [f"Good: {_GOOD_LOOKS[figure.id]}"]
    elif tab == "anscombe":
        side.plots, side.html = _anscombe_plots(), render("check.html", "anscombe")
    else:
        pinned = [study.results.get(("pin", link), partial(pinned_fit, context, link)) for link in scene.pins]
        current = PinnedFit(model_label(scene), study.fit, comparison.aic(study.fit))
        side.html = render("check.html", "models", current, pinned)

    row, source = scene.row, study.source
    cells = None if row is None else preview(source, range(row, row + 1))
    details = render(
        "check.html", "rows", source, row, cells, checks, selected_place(context), scene.left_out
    )
    return View(
        scatter.figure("select"),
        side,
        Area(html=details),
        readings,
        _notice(study),
        "Select a point in the data or the residuals, and leave it out.",
        tall=True,
    )


def controls(context: Context) -> list[Control]:
    scene, fit = context.scene, context.study.fit
    has_influence = fit.problem.loss.supports_inference and not fit.is_perfect
    worst = button("Select the most influential row", disabled=not has_influence, select_worst="")
    pin = button("Pin this fit", disabled=pin_of(scene) in scene.pins, pin="")
    return [
        buttons("influence", worst, main=True),
        buttons("pin", pin, button("Clear pins", disabled=not scene.pins, pins=""), main=True),
    ]


def _toggle_row(context: Context, texts: list[str]) -> Scene:
    rows = sorted(set(context.scene.left_out) ^ {int(ROW.parse(texts) or 0)})
    if len(rows) > MAX_LEFT_OUT:
        raise lsq.InputError(f"Up to {MAX_LEFT_OUT} rows can be left out by hand.")
    scene = changed(context.scene, left_out=tuple(rows))
    if len(rows) > len(context.scene.left_out):
        context.at(scene).study.squares_problem  # noqa: B018  Refuse while the row can still be seen.
    return scene


def _pin(context: Context, texts: list[str]) -> Scene:
    pins = tuple(dict.fromkeys((*context.scene.pins, pin_of(context.scene))))
    if len(pins) > MAX_PINS:
        raise lsq.InputError(f"Up to {MAX_PINS} fits can be pinned. Unpin one under Compare models.")
    return changed(context.scene, pins=pins, tab="models")


def _unpin(context: Context, texts: list[str]) -> Scene:
    place = ROW.parse(texts)
    return changed(context.scene, pins=tuple(pin for k, pin in enumerate(context.scene.pins) if k != place))


_ACTIONS: dict[str, Action] = {
    "toggle_row": _toggle_row,
    "select_worst": lambda context, _: changed(context.scene, row=_most_influential_row(context.study)),
    "pin": _pin,
    "unpin": _unpin,
}
STEP = Step(show, controls, _ACTIONS)
