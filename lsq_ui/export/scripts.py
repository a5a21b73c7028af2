"""The R and Python scripts. This decides what a scene needs; `templates/export/` says it in each language."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from lsq_core import Formula, InputError
from lsq_core.common import Range
from lsq_core.models.losses import Loss
from lsq_ui.export.lab.parts import is_of_lab, lab_parts
from lsq_ui.export.lenses.bayes import script_bayes
from lsq_ui.export.lenses.likelihood import script_likelihood
from lsq_ui.export.literals import LANGUAGES, comment, wrapped
from lsq_ui.export.script_data import ScriptData, true_curve
from lsq_ui.export.script_model import ScriptModel, script_model
from lsq_ui.export.sheets import DATA_FILE, WHY_UNFITTED, as_text
from lsq_ui.views.context import Context
from lsq_ui.views.searches import grid
from lsq_ui.views.searches.runs import chosen_methods, start
from lsq_ui.views.steps import STEPS

_MOST_SUMMED = 1e8  # rows × cells; about a second in either language
_CELL_OVERHEAD = 1_000  # what a call costs, in rows
_MOST_POINTS_DRAWN = 5_000
_IN_BOTH_LANGUAGES = {"brent": "Brent", "bfgs": "BFGS", "nelder-mead": "Nelder-Mead", "cg": "CG"}


@dataclass(frozen=True)
class ScriptGrid:
    over: list[int]
    window: list[Range]
    points: int
    others: str  # "refit", "hold", or "" if every parameter has an axis
    by_bowl: bool  # from the fit's QR factor, in place of a sum over the rows for every cell


def _grid(context: Context, model: ScriptModel) -> ScriptGrid:
    problem, over, points = model.problem, grid.varied(context), grid.points(context)
    others, cells = context.scene.others if len(over) < problem.p else "", points ** len(over)
    grid.refuse_if_too_large(context)
    is_long = cells * (problem.n + _CELL_OVERHEAD) > _MOST_SUMMED
    by_bowl = model.way == "exact" and (is_long or others == "refit" or bool(model.shifts))
    return ScriptGrid(over, grid.window(context), points, others, by_bowl)


def _method(context: Context) -> str:
    """The first of the scene's optimizers that both languages have."""
    problem = context.study.problem
    chosen = [name for name in chosen_methods(context) if name in _IN_BOTH_LANGUAGES]
    if problem.p == 1:  # R's Nelder–Mead needs two parameters
        chosen = [name for name in chosen if name != "nelder-mead"]
    elif not problem.loss.has_curvature:  # gradients stall at its corners
        chosen.sort(key=lambda name: name != "nelder-mead")
    return _IN_BOTH_LANGUAGES[chosen[0] if chosen else "bfgs"]


def _cost(key: str, loss: Loss, language: str) -> str:
    """The cost of a residual r, as source."""
    if loss.cost_program is None and key != "poisson":  # the one likelihood that the templates state
        raise InputError(f"A script cannot state the {loss.label} loss. Export the report or the CSV files.")
    return Formula(loss.formula).source(language)


@cache
def _templates(language: str) -> Environment:
    environment = Environment(
        loader=PackageLoader("lsq_ui", f"templates/export/{language}"),
        undefined=StrictUndefined,
        line_statement_prefix="%",
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters.update(
        literal=LANGUAGES[language].literal,
        comment=comment,
        as_text=as_text,
        wrapped=wrapped,
        from_one=lambda place: place + 1,
    )
    environment.globals.update(
        zip=zip, DATA_FILE=DATA_FILE, WHY_UNFITTED=WHY_UNFITTED, MOST_POINTS_DRAWN=_MOST_POINTS_DRAWN
    )
    return environment


def _lesson_parts(context: Context, language: str) -> dict[str, Any]:
    study = context.study
    data = ScriptData(study)
    model, problem = script_model(data, language), study.problem
    search = _grid(context, model)
    has_profiles = model.way != "exact" and problem.loss.supports_inference and not study.fit.is_perfect
    likelihood = script_likelihood(context)  # it cuts the profiles in its own way
    profiles = has_profiles and STEPS[context.scene.step].shows_intervals and not likelihood
    walks = profiles or (likelihood and not likelihood.is_bowl)
    return {
        "model_template": f"models/{model.template}.jinja",
        "data": data,
        "model": model,
        "grid": search,
        "method": _method(context),
        "start": start(context),
        "profiles": profiles,
        "descends": model.way == "by_hand" or walks or (search.others == "refit" and not search.by_bowl),
        "needs_weight": True,
    }


def script(context: Context, language: str) -> bytes:
    """A script in "r" or "python" that reproduces the scene."""
    scene, problem, templates = context.scene, context.study.problem, _templates(language)
    name, parts = ("lab/script", lab_parts) if is_of_lab(context) else ("script", _lesson_parts)
    text = templates.get_template(f"{name}.jinja").render(
        # A loss with no template of its own is written from its formula.
        loss_template=templates.select_template([f"losses/{scene.loss}.jinja", "losses/any.jinja"]),
        cost=_cost(scene.loss, problem.loss, language),
        infers=problem.loss.supports_inference,
        likelihood=script_likelihood(context),
        bayes=script_bayes(context),
        is_of_lab=is_of_lab(context),
        scene=scene,
        study=context.study,
        problem=problem,
        truth=true_curve(scene, language),
        level=round(scene.level / 100, 12),
        **parts(context, language),
    )
    # A line statement swallows the blank lines after it, so the templates mark the ones they mean.
    return re.sub(r"(?m)^~$", "", text).encode()
