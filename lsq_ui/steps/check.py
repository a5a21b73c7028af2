"""Check: look at the residuals, try the fit without a row, and compare models."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

import lsq_core as lsq
from lsq_core import comparison, datasets
from lsq_core.fitting import AnovaRow
from lsq_ui.changes import changed
from lsq_ui.context import Area, Context, Reading, View, choose_tab
from lsq_ui.controls import Control, button, buttons
from lsq_ui.figures.description import Axis, Figure, line, markers, spot
from lsq_ui.figures.residuals import diagnostic_plots, selected_place
from lsq_ui.figures.scatter import Scatter
from lsq_ui.models import MODELS
from lsq_ui.scene.kinds import ROW
from lsq_ui.scene.links import read_link, write_link
from lsq_ui.scene.settings import FITTED, MAX_LEFT_OUT, MAX_PINS, Scene
from lsq_ui.steps.readings import fit_readings, short_equation
from lsq_ui.steps.uncertainty import require_inference
from lsq_ui.study import Study
from lsq_ui.tables import preview
from lsq_ui.text import equation, number, render

_TABS = {"residuals": "Residuals", "models": "Compare models", "anscombe": "Why look?"}


@dataclass(frozen=True)
class Rival:
    """A pinned fit beside the current one. It has no `fit` where the two cannot be compared."""

    label: str
    fit: lsq.Fit | None = None
    aic: float = np.nan
    test: AnovaRow | None = None


def _model_label(scene: Scene) -> str:
    name = {"polynomial": f"Degree {scene.degree}", "formula": scene.formula}.get(
        scene.model, MODELS[scene.model].label
    )
    no_intercept = scene.origin and "origin" in MODELS[scene.model].settings
    return f"{name} in {', '.join(scene.x)}" + ", no intercept" * no_intercept


def _rival(context: Context, link: str) -> Rival:
    pinned, current = read_link(link)[0], context.study.fit
    label = _model_label(pinned)
    try:
        study = context.at(pinned).study
        fit = study.fit
    except lsq.InputError:
        return Rival(label)
    if not (
        comparison.are_comparable(fit, current)
        and np.array_equal(study.selected.rows, context.study.selected.rows)
    ):
        return Rival(label)
    return Rival(label, fit, comparison.aic(fit), comparison.nested_test(fit, current))


@cache
def _anscombe_plots() -> list[Figure]:
    figures = []
    for index in range(1, 5):
        problem = lsq.Problem(datasets.anscombe(index))
        fit, ends = lsq.fit(problem), np.array([2.0, 20.0])
        title = f"{index}: {equation(problem, fit.values, 3)}, R² {number(fit.r_squared, 2)}"
        traces = [line(ends, fit.predict(ends), "fit"), markers(problem.x[0], problem.y, "data", size=8)]
        alt = f"Anscombe’s set {title}."
        figures.append(
            Figure(f"anscombe-{index}", title, alt, Axis("x", (2, 20)), Axis("y", (2, 14)), traces)
        )
    return figures


def _data_plot(context: Context, whole: Study | None) -> Scatter:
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
        heights = scatter.clipped(whole.fit.predict(scatter.along * scale + shift))
        scatter.over += [
            line(scatter.along, heights, "other", "With all rows"),
            markers(left[0], left[1], "other", "Left out", size=11, table_rows=whole.selected.rows[places]),
        ]
    scatter.add_fit()
    if (place := selected_place(context)) is not None:
        scatter.over.append(spot(scatter.x[place], study.selected.y.values[place], "guess", "Selected"))
    return scatter


def _most_influential(study: Study) -> int:
    return study.results.get(
        "most influential", lambda: int(np.nan_to_num(study.diagnostics.cooks_distance).argmax())
    )


def show(context: Context) -> View:
    scene, study = context.scene, context.study
    require_inference(study)
    checks, tab, readings = study.diagnostics, choose_tab(scene, _TABS), fit_readings(study)
    whole = context.at(replace(scene, left_out=(), centre="no")).study if scene.left_out else None
    if whole and len(whole.selected.rows) == len(study.selected.rows):  # they are dropped for another reason
        whole = None
    if whole:
        readings.append(Reading("other", "With all rows", short_equation(whole.fit, whole.fit.values)))
    scatter = _data_plot(context, whole)

    side = Area(tabs=_TABS, tab=tab)
    if tab == "residuals":
        side.plots = diagnostic_plots(context)
    elif tab == "anscombe":
        side.plots, side.html = _anscombe_plots(), render("check.html", "anscombe")
    else:
        rivals = [study.results.get(("rival", link), partial(_rival, context, link)) for link in scene.pins]
        side.html = render(
            "check.html", "models", Rival(_model_label(scene), study.fit, comparison.aic(study.fit)), rivals
        )

    row, source, worst = scene.row, study.source, _most_influential(study)
    cells = None if row is None else preview(source, range(row, row + 1))
    details = render(
        "check.html", "rows", source, row, cells, checks, selected_place(context), scene.left_out
    )
    distance = checks.cooks_distance[worst]
    name = source.row_name(int(study.selected.rows[worst]))
    notice = f"The most influential is {name}, with Cook’s distance {number(distance, 2)}"
    return View(
        scatter.figure("select"),
        side,
        Area(html=details),
        readings,
        notice + (": enough to look into." if distance > 0.5 else "; above 0.5 would be a worry."),
        "Select a point in any plot, and leave it out.",
        tall=True,
    )


def _pin_of(scene: Scene) -> str:
    return write_link(scene, FITTED)


def controls(context: Context) -> list[Control]:
    scene = context.scene
    pin = button("Pin this fit", disabled=_pin_of(scene) in scene.pins, pin="")
    return [
        buttons("influence", button("Select the most influential row", select_worst=""), main=True),
        buttons("pins", pin, button("Clear pins", disabled=not scene.pins, pins=""), main=True),
    ]


def _toggle_row(context: Context, texts: list[str]) -> Scene:
    rows = sorted(set(context.scene.left_out) ^ {int(ROW.parse(texts) or 0)})
    if len(rows) > MAX_LEFT_OUT:
        raise lsq.InputError(f"Up to {MAX_LEFT_OUT} rows can be left out by hand.")
    scene = changed(context.scene, left_out=tuple(rows))
    context.at(scene).study.squares_problem  # noqa: B018  Refuse while the row can still be seen.
    return scene


actions: dict[str, Callable[[Context, list[str]], Scene]] = {
    "toggle_row": _toggle_row,
    "select_worst": lambda context, _: changed(
        context.scene, row=int(context.study.selected.rows[_most_influential(context.study)])
    ),
    "pin": lambda context, _: changed(
        context.scene, pins=(*context.scene.pins, _pin_of(context.scene))[-MAX_PINS:], tab="models"
    ),
}
