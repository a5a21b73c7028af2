"""Gathers what the templates in each language's `lab` folder need."""

from typing import Any

from lsq_ui.export.lab.answers import LabAnswers
from lsq_ui.export.lab.figure import LabFigure
from lsq_ui.export.lab.model import LabModel
from lsq_ui.export.lab.sliding import SLIDES
from lsq_ui.export.lab.table import LabData
from lsq_ui.export.literals import LANGUAGES
from lsq_ui.views.context import Context


def is_of_lab(context: Context) -> bool:
    """Whether the scene is one of Fit my data, or holds what only that workspace sets."""
    scene, study = context.scene, context.study
    problem, selected = study.problem, study.selected
    has_bars = selected.weight is not None and not scene.weight
    is_computed = not set(study.columns.added).isdisjoint([*scene.x, scene.y, scene.weight, scene.group])
    is_constrained = bool(problem.parameters.fixed) or problem.parameters.bounds.exist
    has_more = bool(selected.group or study.selection.more_y) or not problem.is_of_differences
    return scene.step == "fit" or has_bars or is_computed or is_constrained or has_more


def lab_parts(context: Context, language: str) -> dict[str, Any]:
    data = LabData(context.study, LANGUAGES[language])
    model, figure = LabModel(data, language), LabFigure(context)
    answers = LabAnswers(context, LANGUAGES[language], bool(model.shifts))
    is_needed = {"tests": model.tests or model.untested, "answers": answers.exist or answers.refusals}
    parts = ["data", "model", "fit", *(part for part, needed in is_needed.items() if needed), "figure"]
    return {
        "SLIDES": SLIDES,
        "parts": parts,
        "data": data,
        "model": model,
        "answers": answers,
        "figure": figure,
        "propagates": answers.exist or figure.has_bands or bool(model.shifts),
        "needs_weight": model.way in ("linear", "curve"),
    }
