"""Solve: the formula, the matrices, R's tables, and all the methods side by side."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import lsq_core as lsq
from lsq_core.search import windows
from lsq_core.solvers.nonlinear import gauss_newton_steps
from lsq_ui.study.study import Study
from lsq_ui.text.equations import height_name
from lsq_ui.text.markup import render
from lsq_ui.text.numbers import number, plus_minus
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control
from lsq_ui.views.figures.residuals import residual_plot
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.file_panel import file_preview
from lsq_ui.views.readings import fit_readings
from lsq_ui.views.searches.runs import start
from lsq_ui.views.step import Area, Reading, Step, View, choose_tab
from lsq_ui.views.steps.solve.methods import (
    comparison,
    moments,
    normal_equations,
)
from lsq_ui.views.surface_controls import centring_controls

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
    if not study.problem.is_squares:
        return render("solve.html", "robust", study.fit, study.squares_fit)
    return render("solve.html", "summary", study.fit)


@dataclass(frozen=True)
class Tab:
    label: str
    panel: Callable[[Context], str]
    suits: Callable[[Study], bool] = lambda study: True


TABS = {
    "file": Tab("Your file", file_preview, lambda study: study.source.table is not None),
    "formula": Tab(
        "Formula",
        _formula,
        lambda study: study.problem.is_quadratic and study.problem.is_line,
    ),
    "summary": Tab("Summary", _summary),
    "matrix": Tab("Matrix", _matrix, lambda study: study.problem.is_quadratic),
    "steps": Tab("Gauss–Newton", _steps, lambda study: study.problem.is_squares and not study.problem.design),
    "compare": Tab("Compare", comparison),
}


def _readings(study: Study) -> list[Reading]:
    fit = study.fit
    if not fit.problem.is_squares:
        return fit_readings(study)
    estimates = [
        Reading("", name, plus_minus(value, error))
        for name, value, error in zip(fit.problem.names, fit.values, fit.errors, strict=True)
    ]
    quality = Reading("", "R²", number(fit.r_squared))
    if fit.problem.errors_known:
        quality = Reading(
            "", "χ² per degree of freedom", number(fit.sigma**2, 3), f"R² {number(fit.r_squared)}"
        )
    if fit.problem.design is None:
        return [*estimates, Reading("", height_name(fit.problem), number(fit.ssq, 6)), quality]
    return [*fit_readings(study), *(estimates if fit.problem.p <= _MOST_WITH_ERRORS else []), quality]


def show(context: Context) -> View:
    study = context.study
    tabs = {name: tab.label for name, tab in TABS.items() if tab.suits(study)}
    tab = choose_tab(context.scene, tabs)
    notice = "This minimum was found by repeated steps, not by one formula."
    if study.problem.is_quadratic:
        notice = "Calculus finds the bottom in one step, with no search."
    if study.problem.is_squares and (study.problem.design is None or study.problem.p <= _MOST_WITH_ERRORS):
        notice += " Each ± is one standard error."
    try:
        panel = TABS[tab].panel(context)
    except lsq.InputError as refusal:  # the fit stands without it
        panel = render("page.html", "refusal", str(refusal))
    return View(
        Scatter(context).add_fit().figure(),
        Area(html=panel, tabs=tabs, tab=tab),
        Area([residual_plot(context)]),
        _readings(study),
        notice,
        "Open Compare: which methods agree, and to how many digits?",
        tall=True,
    )


def controls(context: Context) -> list[Control]:
    return centring_controls(context)


def _file_if_any(context: Context) -> str:
    return file_preview(context) if context.study.source.table else ""


STEP = Step(show, controls, beside_refusal=_file_if_any)
