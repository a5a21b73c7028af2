"""The actions that choose data: an example, a file, and its columns."""

from dataclasses import replace
from typing import Any

from lsq_core import InputError
from lsq_core.data.columns import SUITED
from lsq_core.data.reading import error_columns, means_error_bars, suggest_axes
from lsq_ui.scene.changes import changed
from lsq_ui.scene.links import read_link
from lsq_ui.scene.settings import OPENING, Scene, parse_setting
from lsq_ui.scene.settings.general import AT_FILE_PANEL, UPLOAD
from lsq_ui.scene.source import Source
from lsq_ui.study.files.carry_over import carry_over, has_axes
from lsq_ui.uploads.table.changes import carried
from lsq_ui.views.actions.table import revise
from lsq_ui.views.context import Context


def choose_data(context: Context, texts: list[str]) -> Scene:
    """A file may be followed by its tag, and then by the link of an earlier scene of it, in pieces."""
    if (name := parse_setting("data", texts[:1])) != UPLOAD:
        return changed(context.scene, data=name)
    tag, earlier = "".join(texts[1:2]), read_link("".join(texts[2:]))[0]
    if earlier.data == UPLOAD:
        return _with_file(context.at(earlier), tag) if tag else earlier
    scene, source = _first_look(context, tag)
    # A scene that has lost its file asks for it again, and a copy saved since then will do.
    if has_axes(context.scene, source) and not _table_of(context):
        return carry_over(context.scene, None, scene, source)
    return scene


def read_again(context: Context, texts: list[str]) -> Scene:
    return _with_file(context, "".join(texts[:1]))


def _with_file(context: Context, tag: str) -> Scene:
    fresh, source = _first_look(context, tag)
    if context.scene.data != UPLOAD:
        return fresh
    before = _table_of(context)
    if before and before.typing and source.can_be_reread:
        fresh = revise(context.at(fresh), carried(before, source))
        source = context.at(fresh).study.opened
    return carry_over(context.scene, before, fresh, source)


def _first_look(context: Context, tag: str) -> tuple[Scene, Source]:
    """The scene that a file opens with, and its table."""
    file = str(parse_setting("file", [tag or context.finder.latest_tag()]))
    scene = replace(OPENING[UPLOAD], file=file, **AT_FILE_PANEL)
    source = context.at(scene).study.opened
    x, y, errors = suggest_axes(source.frame)
    time_unit = SUITED if any(kind.kind == "M" for kind in source.frame.dtypes) else scene.time_unit
    return replace(scene, x=(x,), y=y, time_unit=time_unit, **_error_bars(errors)), source


def _error_bars(name: str | None) -> dict[str, Any]:
    return {"weight": name or "", "weight_as": "errors" if name else Scene.weight_as}


def _following_bars(context: Context, y: str) -> dict[str, Any]:
    """Error bars that are named after y go with it, and the new y brings its own."""
    scene, source = context.scene, _table_of(context)
    bars = error_columns(source.frame) if source and scene.weight else {}
    return _error_bars(bars.get(y)) if bars.get(scene.y) == scene.weight else {}


def choose_y(context: Context, texts: list[str]) -> Scene:
    y = str(parse_setting("y", texts))
    return changed(context.scene, y=y, **_following_bars(context, y))


def _table_of(context: Context) -> Source | None:
    try:
        return context.study.opened
    except InputError:
        return None


def choose_group(context: Context, texts: list[str]) -> Scene:
    group = str(parse_setting("group", texts))
    return changed(context.scene, group=group, keep=context.study.source.categories.get(group, [""])[0])


def choose_weight(context: Context, texts: list[str]) -> Scene:
    """A lab's extra column is its error bars, unless its name says otherwise."""
    name = str(parse_setting("weight", texts))
    return changed(
        context.scene, weight=name, weight_as="errors" if name and means_error_bars(name) else "relative"
    )


def toggle_x(context: Context, texts: list[str]) -> Scene:
    names = [*context.scene.x, *texts]
    return changed(context.scene, x=parse_setting("x", [name for name in names if names.count(name) == 1]))


def swap(context: Context, texts: list[str]) -> Scene:
    scene = context.scene
    bars = _following_bars(context, scene.x[0])
    if scene.weight and scene.weight_as == "errors" and not bars.get("weight"):
        raise InputError("The error bars belong to y. Set them to None before swapping.")
    return changed(scene, x=(scene.y,), y=scene.x[0], x_as=scene.y_as, y_as=scene.x_as, **bars)
