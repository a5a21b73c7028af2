"""Fit my data: one workspace for someone who wants an answer. Its parts are in `views/workspace`."""

from contextlib import suppress

from lsq_core import InputError
from lsq_core.errors import TooFewRows
from lsq_ui.scene.settings.general import UPLOAD
from lsq_ui.text.markup import render
from lsq_ui.views.context import Context
from lsq_ui.views.figures.result import result_figures
from lsq_ui.views.step import Area, Reading, Step, View
from lsq_ui.views.ways_out import ways_out
from lsq_ui.views.workspace.actions import ACTIONS
from lsq_ui.views.workspace.answers import questions_of
from lsq_ui.views.workspace.constraints import constraints_of
from lsq_ui.views.workspace.controls import sections
from lsq_ui.views.workspace.results import Results, results_of


def _has_too_few_rows(context: Context) -> bool:
    with suppress(InputError):
        try:
            _ = context.study.squares_problem
        except TooFewRows:
            return True
    return False


def _waiting(context: Context, results: Results) -> str:
    """A table that is still being typed is no mistake."""
    if context.scene.data != UPLOAD or not results.failure or not _has_too_few_rows(context):
        return ""
    if len(context.study.selected.rows) < 2:
        return "Type or paste your numbers into the table, and the fit appears here."
    return f"{results.failure} The fit will then appear here."


def _spoken(results: Results, waiting: str) -> list[Reading]:
    """The readout is hidden in this step, but a screen reader is told of each change to it."""
    if results.failure:
        return [Reading("", "No fit.", waiting or results.failure)]
    return [Reading("", value.name, value.text, value.note) for value in results.estimates.common]


def show(context: Context) -> View:
    figure = residuals = None
    with suppress(InputError):  # the result says why
        figure, residuals = result_figures(context)
    results = results_of(context)
    waiting = _waiting(context, results)
    column = render(
        "workspace.html",
        "column",
        results,
        context.scene,
        constraints_of(context),
        None if results.failure else questions_of(context),
        context.refusals,
        waiting,
        ways_out(context) if results.failure else {},
    )
    return View(figure, Area(html=column), Area(), _spoken(results, waiting), residuals=residuals)


STEP = Step(show, lambda context: [], ACTIONS, sections=sections)
