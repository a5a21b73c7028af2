"""One question from the browser, and its answer: the edited scene and all that the page shows of it."""

from contextlib import suppress
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, model_validator

from lsq_core import InputError
from lsq_ui import widgets
from lsq_ui.context import Area, Context, Reading, View
from lsq_ui.edits import apply_edit, disturbance
from lsq_ui.figures.scatter import Scatter
from lsq_ui.library import Keys, Library, Loan
from lsq_ui.scene.kinds import number_text
from lsq_ui.scene.links import read_link, write_link
from lsq_ui.scene.settings import STEP_LABELS, Reach
from lsq_ui.sidebar import data_controls, model_controls, put_back_controls
from lsq_ui.steps import STEPS
from lsq_ui.steps.readings import fit_readings
from lsq_ui.steps.solve import file_preview
from lsq_ui.text import baselines, edits_json, render
from lsq_ui.tours import Tours

Key = Annotated[str, Field(max_length=100)]
Texts = Annotated[list[Annotated[str, Field(max_length=5_000)]], Field(max_length=100)]
Window = Annotated[list[tuple[FiniteFloat, FiniteFloat]], Field(max_length=2)]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    link: Annotated[str, Field(max_length=300_000)] = ""
    edits: Annotated[list[tuple[Key, Texts]], Field(max_length=50)] = []
    moving: bool = False
    frames: Annotated[dict[Key, Window], Field(max_length=50)] = {}
    upload: Key = ""
    shared: Key = ""

    @model_validator(mode="after")
    def _drop_empty_frames(self) -> Self:
        """Frames are only a wish to keep the axes still, so an unusable one is no error."""
        self.frames = {
            name: window
            for name, window in self.frames.items()
            if all(1e-14 * abs(low) + 1e-250 < high - low and max(-low, high) < 1e140 for low, high in window)
        }
        return self

    def open(self, library: Library, patient: bool = False) -> tuple[Context, list[str]]:
        """The link's scene, and what was ignored in reading it."""
        scene, ignored = read_link(self.link)
        return Context(
            scene, Loan(library, Keys(self.upload, self.shared)), self.moving, patient, self.frames
        ), ignored


def answer(question: Question, library: Library, tours: Tours, patient: bool = False) -> dict[str, Any]:
    context, ignored = question.open(library, patient)
    try:
        context, problems = _edited(context, question.edits)
        view, refusal = view_of(context)
        if refusal and question.edits and question.edits[-1][0] not in ("step", "tab"):
            problems.setdefault(question.edits[-1][0], refusal)
        reply = {
            "link": write_link(context.scene),
            "step": context.scene.step,
            "title": STEP_LABELS[context.scene.step],
            "file": context.scene.file,
            "problems": problems,
            "ignored": ignored,
            "tall": view.tall,
            "areas": {
                "data": _area(Area([view.scatter] if view.scatter else []), context),
                "side": _area(view.side, context),
                "below": _area(view.below, context),
            },
            "result": render("page.html", "result", view.readings, refusal, _rows_used(context)),
            "notice": render("page.html", "notice", view, tours.stop(context.scene)),
            "frames": context.frames,
            "coarse": context.is_coarse,
            "retry": bool(context.loan.outage),
        }
        if not question.moving:
            reply |= {"controls": _controls(context), "credit": _credit(context)}
        if not question.moving or context.scene.step == "guess":
            reply["replay"] = view.replay()
        return reply
    finally:
        if not question.moving:  # states that a drag passes through are not asked for again
            context.loan.keep_studies()


def _edited(context: Context, edits: list[tuple[str, list[str]]]) -> tuple[Context, dict[str, str]]:
    problems = {}
    for name, texts in edits:
        try:
            scene = apply_edit(context, name, texts)
        except InputError as refusal:
            problems[name] = str(refusal)
            continue
        before, context = context.scene, context.at(scene)
        if disturbance(before, scene) is Reach.MEANING or (before.across, before.up) != (
            scene.across,
            scene.up,
        ):
            context.held = {}
    return context, problems


def view_of(context: Context) -> tuple[View, str]:
    """The step's view; or, with the refusal, whatever can still be shown."""
    try:
        view = STEPS[context.scene.step].show(context)
        if origin := context.study.problem.origin:
            view.readings.append(Reading("", "x is measured from", number_text(origin).replace("-", "−")))
        if context.study.fit.is_fragile:
            view.warning = render(
                "page.html", "fragile", context.study.can_centre and context.scene.centre != "scale"
            )
        return view, ""
    except InputError as error:
        refusal = str(error)
    view = View(
        None, Area(html=render("page.html", "refusal", refusal, _ways_out(context))), Area(), [], tall=True
    )
    with suppress(InputError):
        if context.study.source.table and context.scene.step == "solve":
            view.side.html += file_preview(context)
        scatter = Scatter(context)
        with suppress(InputError):
            scatter.add_fit()
            view.readings = fit_readings(context.study)
        view.scatter = scatter.figure()
    return view, refusal


def _ways_out(context: Context) -> dict[str, str]:
    """By label, the edits that undo a choice which may lie behind a refusal."""
    scene, ways = context.scene, {}
    if scene.left_out:
        ways["Put back what was left out"] = edits_json(left_out="auto")
    if scene.initial:
        ways["Automatic start"] = edits_json(initial="auto")
    with suppress(InputError):
        if scene.loss != "squares" and context.study.squares_fit:
            ways["Use squares"] = edits_json(loss="squares")
    return ways


def _area(area: Area, context: Context) -> dict[str, Any]:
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
        levels = baselines(context.study.squares_problem)
    try:
        return render("page.html", "credit", context.study.source, _rows_used(context), levels)
    except InputError:
        return ""


def _controls(context: Context) -> dict[str, list[dict[str, Any]]]:
    sections = dict(zip(("data", "data-more"), data_controls(context), strict=True))
    sections |= zip(("model", "model-more"), model_controls(context), strict=True)
    sections["step"] = put_back_controls(context.scene)
    with suppress(InputError):  # a step's controls need a fit
        sections["step"] += STEPS[context.scene.step].controls(context)
    return {name: [*map(widgets.to_json, section)] for name, section in sections.items()}
