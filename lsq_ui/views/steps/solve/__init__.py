"""Solve: the formula, the matrices, R's tables, and all the methods side by side."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import lsq_core as lsq
from lsq_core.search import windows
from lsq_core.search.textbook import gauss_newton_steps
from lsq_ui.study.study import Study
from lsq_ui.text.markup import render
from lsq_ui.text.numbers import number, plus_minus
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control
from lsq_ui.views.figures.residuals import residual_plot
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.files.panel import file_preview
from lsq_ui.views.readings import fit_readings
from lsq_ui.views.searches.runs import start
from lsq_ui.views.shared_controls import centring_controls
from lsq_ui.views.step import Area, Reading, Step, View, choose_tab
from lsq_ui.views.steps.solve.methods import (
    comparison,
    hand_methods,
    moments,
    normal_equations,
)

_MOST_WITH_ERRORS = 2  # a linear model's estimates that the readout has room to repeat


def _formula(context: Context) -> str:
    study = context.study
    return render("solve.html", "formula", study.fit, moments(study))


def _matrix(context: Context) -> str:
    fit, normal = context.study.fit, normal_equations(context.study)
    return render("solve.html", "matrix", fit, normal, windows.correct_digits(normal.values, fit))


def _steps(context: Context) -> str:
    study, leaving = context.study, start(context)
    path = study.results.get(("steps", leaving), lambda: gauss_newton_steps(study.problem, np.array(leaving)))
    return render("solve.html", "steps", study.fit, *path)


def _summary(context: Context) -> str:
    study = context.study
    return render("solve.html", "account", study.fit, study.squares_fit)


@dataclass(frozen=True)
class Tab:
    label: str
    panel: Callable[[Context], str]
    suits: Callable[[Study], bool] = lambda study: True


TABS = {
    "file": Tab("Your file", file_preview, lambda study: study.source.table is not None),
    "formula": Tab("Formula", _formula, lambda study: "formula" in hand_methods(study)),
    "summary": Tab("Summary", _summary),
    "matrix": Tab("Matrix", _matrix, lambda study: "matrix" in hand_methods(study)),
    "steps": Tab("Gauss–Newton", _steps, lambda study: "steps" in hand_methods(study)),
    "compare": Tab("All methods", comparison, lambda study: not study.problem.parameters.bounds.exist),
}


def _readings(study: Study) -> list[Reading]:
    fit, problem = study.fit, study.problem
    if not problem.loss.supports_inference:
        return fit_readings(study)
    statistics = fit.statistics
    estimates = [
        Reading(
            "", name, f"{number(value)}, on a bound" if name in fit.at_bounds else plus_minus(value, error)
        )
        for name, value, error in zip(problem.names, fit.values, statistics.std_errors, strict=True)
    ]
    r_squared = number(statistics.r_squared)
    quality = Reading("", "R²", r_squared)
    if problem.errors_known:
        label, detail = f"{problem.height_name} per degree of freedom", f"R² {r_squared}"
        quality = Reading(
            "", label, number(statistics.sigma**2, 3), detail if problem.is_of_differences else ""
        )
    if problem.bound.text and problem.groups is None:  # its equation would only list the estimates again
        return [*estimates, Reading("", problem.height_name, number(fit.ssq, 6)), quality]
    return [*fit_readings(study), *(estimates if problem.p <= _MOST_WITH_ERRORS else []), quality]


def show(context: Context) -> View:
    study = context.study
    tabs = {name: tab.label for name, tab in TABS.items() if tab.suits(study)}
    tab = choose_tab(context.scene, tabs)
    readings, notice = _readings(study), study.presentation.how_found
    if any("±" in reading.text for reading in readings if not reading.role):
        notice += " Each ± is one standard error."
    try:
        panel = TABS[tab].panel(context)
    except lsq.InputError as refusal:  # the fit stands without it
        panel = render("page.html", "refusal", str(refusal))
    return View(
        Scatter(context).add_fit().figure(),
        Area(html=panel, tabs=tabs, tab=tab),
        Area([residual_plot(context)]),
        readings,
        notice,
        "Open All methods: which agree, and to how many digits?"
        if "compare" in tabs
        else "Remove the bounds, and see whether the fit moves.",
        tall=True,
    )


def controls(context: Context) -> list[Control]:
    return centring_controls(context)


def _file_if_any(context: Context) -> str:
    return file_preview(context) if context.study.source.table else ""


STEP = Step(show, controls, beside_refusal=_file_if_any)
