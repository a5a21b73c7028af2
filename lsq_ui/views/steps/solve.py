"""Solve: the formula, the matrices, R's tables, and all the methods side by side."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import lsq_core as lsq
from lsq_core.common import Array
from lsq_core.data.reading import CHOICES
from lsq_core.search import textbook, windows
from lsq_core.search.optimizers import METHODS
from lsq_core.solvers.linear import solve_linear
from lsq_core.solvers.nonlinear import gauss_newton_steps
from lsq_ui.study.preview import preview
from lsq_ui.study.study import Study
from lsq_ui.text.equations import height_name
from lsq_ui.text.markup import render
from lsq_ui.text.numbers import number, plus_minus
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control
from lsq_ui.views.figures.residuals import residual_plot
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.readings import fit_readings
from lsq_ui.views.sidebar import centring_controls
from lsq_ui.views.step import Area, Reading, View, choose_tab
from lsq_ui.views.steps import grid, optimize

_MOST_WITH_ERRORS = 2  # a linear model's estimates that the readout has room to repeat


@dataclass(frozen=True)
class Attempt:
    """One method's row in the comparison."""

    role: str
    label: str
    values: Array
    ssq: float
    seconds: float
    no_answer: str = ""  # why there is none
    failed: bool = False


def _formula(context: Context) -> str:
    study = context.study
    return render(
        "solve.html",
        "formula",
        study.fit,
        study.results.get("moments", lambda: textbook.by_moments(study.problem)),
    )


def _normal_equations(study: Study) -> textbook.NormalEquations:
    return study.results.get("normal equations", lambda: textbook.by_normal_equations(study.problem))


def _matrix(context: Context) -> str:
    fit, normal = context.study.fit, _normal_equations(context.study)
    return render("solve.html", "matrix", fit, normal, windows.correct_digits(normal.values, fit))


def _steps(context: Context) -> str:
    study, start = context.study, optimize.start(context)
    path = study.results.get(("steps", start), lambda: gauss_newton_steps(study.problem, np.array(start)))
    return render("solve.html", "steps", study.fit, *path)


def _summary(context: Context) -> str:
    study = context.study
    if not study.problem.is_squares:
        return render("solve.html", "robust", study.fit, study.squares_fit)
    return render("solve.html", "summary", study.fit)


def _fit_seconds(study: Study) -> float:
    problem, began = study.problem, time.perf_counter()
    if problem.design and problem.is_squares:
        solve_linear(problem.design, problem.x, problem.y, problem.weights)
    else:
        lsq.fit(problem.with_loss(problem.loss), study.initial)  # a copy, which must search afresh
    return time.perf_counter() - began


def _refused(label: str, fit: lsq.Fit, refusal: str) -> Attempt:
    return Attempt("", label, fit.values, fit.ssq, math.nan, refusal, failed=True)


def _compare(context: Context) -> str:
    study, cells = context.study, None
    fit, problem = study.fit, study.problem
    try:
        cells = grid.search(context)
        label = ("Coarse grid, " if context.is_coarse else "Grid, ") + "×".join(map(str, cells.rise.shape))
        attempts = [Attempt("cell", label, cells.values, cells.ssq, cells.seconds)]
    except lsq.InputError as refusal:
        attempts = [_refused("Grid", fit, str(refusal))]
    runs, refusals = optimize.runs(context)
    attempts += [
        Attempt(
            run.method,
            METHODS[run.method].label,
            run.values,
            run.ssq,
            run.seconds,
            "" if run.converged else run.reason,
            run.failed,
        )
        for run in runs
    ]
    attempts += [_refused(label, fit, refusal) for label, refusal in refusals.items()]
    if problem.design and problem.is_squares:
        by_hand: dict[str, textbook.Moments | textbook.NormalEquations] = {}
        if problem.is_line:
            by_hand["Formula"] = study.results.get("moments", lambda: textbook.by_moments(problem))
        by_hand["Matrix inverse"] = _normal_equations(study)
        attempts += [
            Attempt("", name, way.values, float(problem.ssq(way.values)), way.seconds)
            for name, way in by_hand.items()
        ]
    seconds = study.results.get("fit seconds", lambda: _fit_seconds(study))
    attempts.append(
        Attempt(
            "fit", "QR (reported)" if problem.is_quadratic else "Reported fit", fit.values, fit.ssq, seconds
        )
    )
    rows = [(attempt, windows.correct_digits(attempt.values, fit)) for attempt in attempts]
    return render(
        "solve.html", "compare", fit, rows, cells, cells and windows.standing(cells, fit), context.pair
    )


def file_preview(context: Context) -> str:
    study = context.study
    try:
        dropped = study.selected.dropped
    except lsq.InputError:
        dropped = {}
    is_own = not context.finder.keys.shared
    return render("file.html", "preview", study.source, preview(study.source), dropped, CHOICES, is_own)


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
    "compare": Tab("Compare", _compare),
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


actions: dict = {}
