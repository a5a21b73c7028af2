"""Buttons that undo a choice which may lie behind a refusal."""

from contextlib import suppress

from lsq_core import InputError
from lsq_ui.text.markup import edits_json
from lsq_ui.views.context import Context


def ways_out(context: Context) -> dict[str, str]:
    """By label, the edits that undo a choice which may lie behind a refusal."""
    scene, ways = context.scene, {}
    if scene.left_out:
        ways["Put back what was left out"] = edits_json(left_out="auto")
    if scene.initial:
        ways["Automatic start"] = edits_json(initial="auto")
    with suppress(InputError):
        if context.study.squares_fit:
            ways["Use squares"] = edits_json(loss="squares")
    return ways
