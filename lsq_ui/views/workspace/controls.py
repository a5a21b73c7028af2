"""The workspace's controls. Few are shown at first: the rest appear when they apply, or are folded."""

from contextlib import suppress

from lsq_core import InputError
from lsq_core.data.columns import MAX_LEVELS
from lsq_core.data.selection.side_by_side import are_alike
from lsq_ui.scene.models import MODELS
from lsq_ui.scene.settings import Scene
from lsq_ui.scene.side_by_side import suggested_kind, y_columns, y_groups
from lsq_ui.scene.source import Source
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control, boxes, button, buttons, flag, menu, segments, text_box
from lsq_ui.views.figures.result import figure_controls
from lsq_ui.views.shared_controls import (
    centring_controls,
    column_menu,
    predictor_controls,
    source_menu,
    start_boxes,
    subset_controls,
)
from lsq_ui.views.workspace.equations import model_labels
from lsq_ui.views.workspace.error_bars import COUNTS, error_controls

Sections = tuple[list[Control], list[Control]]  # those shown, and those folded
_ROWS_SAMPLED = 2_000


def sections(context: Context) -> dict[str, list[Control]]:
    columns: Sections = [], []
    with suppress(InputError):  # with no table there is nothing to choose from
        columns = _column_controls(context)
    curve, more = _model_controls(context)
    return {
        "data": [source_menu(context), *columns[0]],
        "data-more": columns[1],
        "curve": curve,
        "curve-more": more,
        "handed-in": figure_controls(context),
    }


def _column_controls(context: Context) -> Sections:
    scene, source = context.scene, context.study.source
    shown, folded = predictor_controls(scene, source)
    if _takes_x_errors(context):
        shown += error_controls(context, "x")
    shown += [column_menu(scene, "y", source.numeric, scene.y), *error_controls(context, "y")]
    if scene.more_y:
        shown += _side_by_side_controls(scene)
    if not y_groups(scene) and ((groupings := _groupings(scene, source)) or scene.by):
        shown.append(column_menu(scene, "by", groupings, scene.by, none="None"))
    if unused := [name for name in source.numeric if name not in (*scene.x, scene.y, *scene.more_y)]:
        options = (("", "Choose…"), *((name, name) for name in unused))
        is_likely = any(are_alike(name, scene.y) for name in unused if name not in _spoken_for(scene))
        (shown if scene.more_y or is_likely else folded).append(
            Control("toggle_y", "menu", ("Add a y column",), ("",), options)
        )

    # A choice that changes the result is never folded away.
    for name in ("x_as", "y_as"):
        (folded if getattr(scene, name) == "none" else shown).append(menu(scene, name))
    (shown if scene.group else folded).extend(subset_controls(scene, source))
    (shown if scene.complete else folded).append(flag(scene, "complete"))
    if unused:
        weights = scene.weight if scene.weight_as == "relative" else ""
        options = (("", "None"), *((name, name) for name in source.numeric))
        folded.append(Control("relative_weights", "menu", ("Relative weights",), (weights,), options))
    if scene.edits:
        shown.append(buttons("edits", button("Reset the points moved in Learn", edits="")))
    return shown, folded


def _takes_x_errors(context: Context) -> bool:
    """They need error bars in y. Those that are set can always be removed."""
    scene, columns = context.scene, context.study.columns
    if scene.loss == COUNTS:
        return False
    with suppress(InputError):
        has_y_bars = (scene.weight and scene.weight_as == "errors") or columns.error_bars(scene.y) is not None
        has_one_x = len(scene.x) == 1 and scene.x[0] in context.study.source.numeric
        return bool(has_y_bars and has_one_x) or scene.x[0] in dict(scene.bars)
    return True


def _side_by_side_controls(scene: Scene) -> list[Control]:
    checks = tuple(button(name, on=True, toggle_y=name) for name in scene.more_y)
    offers_both = "both" in (scene.more_y_as, suggested_kind(y_columns(scene)))
    kinds = segments(scene, "more_y_as", without=() if offers_both else ["both"])
    return [Control("more_y", "checks", buttons=checks), kinds]


def _spoken_for(scene: Scene) -> set[str]:
    """The columns that have a part in the fit."""
    return {*scene.x, scene.y, *scene.more_y, scene.weight, *dict(scene.bars).values()}


def _groupings(scene: Scene, source: Source) -> list[str]:
    """The columns, of text or of numbers, whose few values repeat."""

    def repeats(name: str) -> bool:
        values = source.frame[name].iloc[:: len(source.frame) // _ROWS_SAMPLED + 1]
        return name in source.categories or 1 < values.nunique() <= min(MAX_LEVELS, values.count() // 2)

    in_use, columns = _spoken_for(scene), map(str, source.frame)
    return [name for name in columns if name == scene.by or (name not in in_use and repeats(name))]


def _model_controls(context: Context) -> Sections:
    scene, entry = context.scene, MODELS[context.scene.model]
    shown: list[Control] = [menu(scene, "model", model_labels(context))]
    folded: list[Control] = []
    if "formula" in entry.settings:
        shown.append(text_box(scene, "formula"))
    if "degree" in entry.settings:
        shown.append(boxes("degree", [scene.degree]))
    if "origin" in entry.settings:
        (shown if scene.origin else folded).append(flag(scene, "origin"))
    if scene.loss != COUNTS:
        (folded if scene.loss == Scene.loss else shown).append(segments(scene, "loss", without=[COUNTS]))
    with suppress(InputError):
        if scene.centre != "no":
            shown += centring_controls(context)
        if "initial" in (*entry.settings, *entry.folded):
            folded.extend(start_boxes(context.study))
        if context.study.initial:
            shown.append(buttons("automatic-start", button("Automatic start", initial="auto")))
    return shown, folded
