"""One question from the browser, and its answer: the edited scene and all that the page shows of it."""

from contextlib import suppress
from typing import Any

from lsq_core import InputError
from lsq_core.checkpoints import checkpoint
from lsq_ui.pacing import Pacer, TooSlow
from lsq_ui.page.reply_types import AreaReply, Reply, UndoStep
from lsq_ui.scene.links import write_link
from lsq_ui.scene.settings.declaring import Disturbance
from lsq_ui.scene.settings.general import STEP_LABELS, WORKSPACE
from lsq_ui.scene.tours import Tours
from lsq_ui.study.resources import Resources
from lsq_ui.text.markup import render
from lsq_ui.views.actions import TABLE_ACTIONS, apply_edit, disturbance
from lsq_ui.views.actions.resets import reset_by
from lsq_ui.views.context import Context, Refusal
from lsq_ui.views.files.table import grid_table
from lsq_ui.views.question import Edit, Question
from lsq_ui.views.scene_view import view_of
from lsq_ui.views.sidebar import control_sections
from lsq_ui.views.step import Area

# For a refusal of the scene that they lead to: a table is short of rows until they have been typed.
_NEVER_TO_BLAME = ("step", "tab", *TABLE_ACTIONS)
_OF_THE_TABLE = ("file", "left_out", "computed")
_NOT_UNDONE = ("data", "use_copy", "retrace")


def answer_quickly(question: Question, resources: Resources, tours: Tours, pacer: Pacer) -> Reply | None:
    """None if it takes more than the usual allowance."""
    with suppress(TooSlow), pacer.allowance():
        return answer(question, resources, tours)
    return None


def answer(question: Question, resources: Resources, tours: Tours, patient: bool = False) -> Reply:
    """The one function behind the Dash callback, a drag's frames and long work."""
    context, ignored = question.open(resources, patient)
    opened = context.scene
    try:
        context, problems, steps = _edited(context, question.edits)
        entries = dict(question.edits)
        context.refusals = {name: Refusal(entries[name], reason) for name, reason in problems.items()}
        view, refusal = view_of(context)
        if refusal and question.edits and question.edits[-1][0] not in _NEVER_TO_BLAME:
            problems.setdefault(question.edits[-1][0], refusal)
        reply: Reply = {
            "link": write_link(context.scene),
            "step": context.scene.step,
            "title": STEP_LABELS[context.scene.step],
            "file": context.scene.file,
            "problems": problems,
            "ignored": ignored,
            "tall": view.tall,
            "areas": {
                "data": _area(view.data, context),
                "side": _area(view.side, context),
                "below": _area(view.below, context),
            },
            "result": render("page.html", "result", view.readings, refusal, _rows_used(context)),
            "notice": render("page.html", "notice", view, tours.stop(context.scene)),
            "frames": context.frames,
            "coarse": context.is_coarse,
            "retry": bool(context.finder.outage),
        }
        if not question.moving:
            reply["controls"] = control_sections(context)
            reply["credit"] = _credit(context)
            reply["steps"] = steps
            reply["reset"] = reset_by(entries, opened, context.scene)
            with suppress(InputError):
                if context.scene.step == WORKSPACE:
                    reply["table"] = grid_table(context, question.top_row)
        if not question.moving or view.replays_in_motion:
            reply["replay"] = view.replay()
        return reply
    finally:
        if not question.moving:  # states that a drag passes through are not asked for again
            context.finder.keep_studies()


def _edited(context: Context, edits: list[Edit]) -> tuple[Context, dict[str, str], list[UndoStep]]:
    """With why edits were refused, and those that Undo can take back."""
    problems: dict[str, str] = {}
    steps: list[UndoStep] = []
    for name, texts in edits:
        checkpoint()
        try:
            scene = apply_edit(context, name, texts)
        except InputError as refusal:
            problems[name] = str(refusal)
            continue
        if name != "cell":  # a later value replaces a setting's refused one, but not another cell's
            problems.pop(name, None)
        before, context = context.scene, context.at(scene)
        if name not in _NOT_UNDONE and any(
            getattr(before, each) != getattr(scene, each) for each in _OF_THE_TABLE
        ):
            cell = texts[:2] if name in ("cell", "paste") else []
            steps.append({"before": write_link(before), "after": write_link(scene), "cell": cell})
        if disturbance(before, scene) is Disturbance.MEANING or (before.across, before.up) != (
            scene.across,
            scene.up,
        ):
            context.held = {}
    return context, problems, steps


def _area(area: Area, context: Context) -> AreaReply:
    return {
        "plots": [figure.to_json(context.moving) for figure in area.plots],
        "html": area.html,
        "tabs": render("page.html", "tabs", area.tabs, area.tab) if area.tabs else "",
    }


def _rows_used(context: Context) -> dict[str, Any] | None:
    try:
        selected = context.study.selected
    except InputError:
        return None
    weight = selected.weight and (selected.weight.name, context.study.selection.weight_is_error)
    return {
        "used": len(selected.rows),
        "dropped": context.study.dropped,
        "weight": weight,
        "edited": context.study.edited.sum(),
    }


def _credit(context: Context) -> str:
    levels = []
    with suppress(InputError):
        levels = context.study.squares_problem.bound.baselines
    try:
        if context.scene.step == WORKSPACE:  # its table and its result tell the rest
            return render("table.html", "credit", context.study.opened)
        return render("page.html", "credit", context.study.source, _rows_used(context), levels)
    except InputError:
        return ""
