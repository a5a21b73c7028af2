"""Every method's answer to one problem, side by side."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import lsq_core as lsq
from lsq_core.common import Array
from lsq_core.search import textbook, windows
from lsq_core.search.optimizers import METHODS
from lsq_ui.study.study import Study
from lsq_ui.text.markup import render
from lsq_ui.views.context import Context
from lsq_ui.views.searches import grid
from lsq_ui.views.searches.runs import runs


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


def moments(study: Study) -> textbook.Moments:
    return study.results.get("moments", lambda: textbook.by_moments(study.problem))


def normal_equations(study: Study) -> textbook.NormalEquations:
    return study.results.get("normal equations", lambda: textbook.by_normal_equations(study.problem))


def hand_methods(study: Study) -> list[str]:
    """The formula is for a line alone. The matrix is that of one free design."""
    problem, methods = study.problem, study.presentation.hand_methods
    if problem.solver.is_exact and problem.bound.plain is not problem.bound:
        return []
    return [method for method in methods if method != "formula" or study.problem.bound.is_line]


_BY_HAND: dict[str, tuple[str, Callable[[Study], textbook.Moments | textbook.NormalEquations]]] = {
    "formula": ("Formula", moments),
    "matrix": ("Matrix inverse", normal_equations),
}


def _fit_seconds(study: Study) -> float:
    afresh = study.problem.with_y(study.problem.y)  # it remembers no factorization and no search
    began = time.perf_counter()
    lsq.fit(afresh, study.initial)
    return time.perf_counter() - began


def _refused(label: str, fit: lsq.Fit, refusal: str) -> Attempt:
    return Attempt("", label, fit.values, fit.ssq, math.nan, refusal, failed=True)


def comparison(context: Context) -> str:
    """The All methods tab, as HTML."""
    study, cells = context.study, None
    fit, problem = study.fit, study.problem
    try:
        cells = grid.search(context)
        label = ("Coarse grid, " if context.is_coarse else "Grid, ") + "×".join(map(str, cells.rise.shape))
        attempts = [Attempt("cell", label, cells.values, cells.ssq, cells.seconds)]
    except lsq.InputError as refusal:
        attempts = [_refused("Grid", fit, str(refusal))]
    found, refusals = runs(context)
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
        for run in found
    ]
    attempts += [_refused(label, fit, refusal) for label, refusal in refusals.items()]
    for label, solve in (_BY_HAND[method] for method in hand_methods(study) if method in _BY_HAND):
        way = solve(study)
        attempts.append(Attempt("", label, way.values, float(problem.ssq(way.values)), way.seconds))
    seconds = study.results.get("fit seconds", lambda: _fit_seconds(study))
    attempts.append(Attempt("fit", study.presentation.method_name, fit.values, fit.ssq, seconds))
    rows = [(attempt, windows.correct_digits(attempt.values, fit)) for attempt in attempts]
    return render(
        "solve.html", "compare", fit, rows, cells, cells and windows.standing(cells, fit), context.pair
    )
