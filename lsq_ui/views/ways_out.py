"""Choices made in Fit my data as Learn lists them, and buttons that undo what may lie behind a refusal."""

from contextlib import suppress
from dataclasses import dataclass

from lsq_core import InputError
from lsq_ui.scene.kinds import number_text
from lsq_ui.scene.side_by_side import y_groups
from lsq_ui.text.markup import edits_json
from lsq_ui.views.context import Context
from lsq_ui.views.step import Step

_MOST_NAMED = 3


@dataclass(frozen=True)
class InForce:
    subject: str  # as a step names what it cannot show
    detail: str
    edits: str  # that clear it


def _listed(parts: list[str]) -> str:
    return ", ".join(parts[:_MOST_NAMED]) + (", …" if len(parts) > _MOST_NAMED else "")


def _limits(entries: tuple[tuple[str, float], ...], sign: str) -> list[str]:
    return [f"{name} {sign} {number_text(value)}" for name, value in entries]


def choices_in_force(context: Context) -> list[InForce]:
    """Those that shape the fit and have no control in Learn."""
    scene, found = context.scene, []
    if by := "y column" if y_groups(scene) else scene.by:
        shared = f", sharing {_listed([*scene.common])}" if scene.common else ""
        clear = edits_json(by="", more_y_as="replicates", common="")
        found.append(InForce("groups", f"Groups by {by}{shared}", clear))
    if scene.more_y:
        found.append(
            InForce("further y columns", f"Also y: {_listed([*scene.more_y])}", edits_json(more_y=""))
        )
    if scene.fixed:
        fixed = _listed(_limits(scene.fixed, "="))
        found.append(InForce("fixed parameters", f"Fixed: {fixed}", edits_json(fixed="")))
    if bounds := _limits(scene.lower, "≥") + _limits(scene.upper, "≤"):
        found.append(InForce("bounds", f"Bounds: {_listed(bounds)}", edits_json(lower="", upper="")))
    return found + _error_bars_in_force(context)


def _error_bars_in_force(context: Context) -> list[InForce]:
    scene, found = context.scene, []
    with suppress(InputError):
        selected = context.study.selected
        if selected.weight and not scene.weight:
            found.append(
                InForce("error bars", f"Error bars in y: {selected.weight.name}", edits_json(bars=""))
            )
        if selected.x_errors:
            clear = edits_json(x_errors="none") if scene.x[0] in dict(scene.bars) else edits_json(bars="")
            found.append(InForce("error bars in x", f"Error bars in x: {selected.x_errors.name}", clear))
    return found


def obstacles_to(step: Step, context: Context) -> list[InForce]:
    choices = choices_in_force(context) if step.cannot_show else []
    return [choice for choice in choices if choice.subject in step.cannot_show]


def ways_out(context: Context) -> dict[str, str]:
    """By label, the edits that undo a choice which may lie behind a refusal."""
    scene, ways = context.scene, {}
    if scene.left_out:
        ways["Put back what was left out"] = edits_json(left_out="auto")
    if scene.fixed or scene.lower or scene.upper:
        ways["Free all parameters"] = edits_json(fixed="", lower="", upper="")
    if scene.initial:
        ways["Automatic start"] = edits_json(initial="auto")
    with suppress(InputError):
        if context.study.selected.x_errors and not context.study.selected.weight:
            ways["Remove the error bars"] = edits_json(bars="")
        if context.study.squares_fit:
            ways["Use squares"] = edits_json(loss="squares")
    return ways
