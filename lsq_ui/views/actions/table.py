"""The actions that change a table. Each stores a revision, and turns the scene to it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from lsq_core import InputError
from lsq_core.data.reading import suggest_axes
from lsq_ui.scene.kinds import ROW, Choice
from lsq_ui.scene.links import read_link
from lsq_ui.scene.renaming import renamed, without
from lsq_ui.scene.revision import Revision, TableColumn
from lsq_ui.scene.settings import SETTINGS, Scene, parse_setting
from lsq_ui.scene.settings.general import MAX_LEFT_OUT, UPLOAD
from lsq_ui.scene.source import Source
from lsq_ui.uploads.table.changes import revision_of, with_cells
from lsq_ui.uploads.table.pasting import pasted
from lsq_ui.uploads.table.revised import row_count
from lsq_ui.views.context import Context

_DECIMALS = Choice({"point": "Point", "comma": "Comma"})


def opened(context: Context) -> Source:
    """Without its computed columns. If the store is away, the browser keeps the edit and asks again."""
    try:
        return context.study.opened
    except InputError:
        context.finder.check_store()
        raise


def revise(context: Context, revision: Revision) -> Scene:
    """The scene of this revision of its table. Starts, windows and guesses stay: it is still the same fit."""
    source, names = opened(context), _names(revision)
    scene = following(context, {each.name: names.get(each.id) for each in revision_of(source).columns})
    # Points that were added on a plot are numbered on from the table's last row.
    old_rows, rows = len(source.frame), row_count(source.original, revision)

    def moved(row: int) -> int:
        return row if row < old_rows else row - old_rows + rows

    return replace(
        scene,
        file=context.finder.revise(context.scene, source, revision),
        edits=tuple((moved(row), x, y) for row, x, y in scene.edits if not rows <= row < old_rows),
        left_out=tuple(moved(row) for row in scene.left_out if not rows <= row < old_rows),
        passes=(),
    )


def following(context: Context, new_names: Mapping[str, str | None]) -> Scene:
    """The scene once its columns have these names. One that has None is gone."""
    source = context.study.source
    scene = without(context.scene, [old for old, new in new_names.items() if new is None], source.numeric)
    return renamed(scene, [*map(str, source.frame)], {old: new for old, new in new_names.items() if new})


def column_with_id(source: Source, text: str) -> TableColumn:
    for column in revision_of(source).columns:
        if str(column.id) == text:
            return column
    raise InputError("That column is no longer in the table.")


def type_cell(context: Context, texts: list[str]) -> Scene:
    """A row, a column's id and the text."""
    (row_text, column_id, text), source = padded(texts, 3), opened(context)
    row, column = _row(row_text), column_with_id(source, column_id)
    revision = revision_of(source).with_column(with_cells(source.original, column, {row: text}))
    if column.name in (*context.scene.x, context.scene.y) and row < len(source.frame):
        # Or a point that was moved on a plot would hide what is typed.
        edits = tuple(edit for edit in context.scene.edits if edit[0] != row)
        context = context.at(replace(context.scene, edits=edits))
    return revise(context, revision)


def paste(context: Context, texts: list[str]) -> Scene:
    """A row, a column's id, and the clipboard's text in pieces."""
    (row_text, column_id), source = padded(texts, 2), opened(context)
    place = revision_of(source).columns.index(column_with_id(source, column_id))
    limits, computed = context.finder.resources.config.limits, dict(context.scene.computed)
    scene = revise(context, pasted(source, _row(row_text), place, "".join(texts[2:]), computed, limits))
    if source.frame.empty:
        with suppress(InputError):  # too few numbers to choose among
            x, y, errors = suggest_axes(opened(context.at(scene)).frame)
            scene = replace(scene, x=(x,), y=y, bars=(*scene.bars, (y, errors)) if errors else scene.bars)
    return scene


def choose_decimal(context: Context, texts: list[str]) -> Scene:
    return revise(context, revision_of(opened(context)).but(decimal=_DECIMALS.parse(texts)))


def toggle_row(context: Context, texts: list[str]) -> Scene:
    rows = sorted({*context.scene.left_out} ^ {_row(padded(texts, 1)[0])})
    if len(rows) > MAX_LEFT_OUT:
        raise InputError(f"Up to {MAX_LEFT_OUT:,} rows can be left out one by one.")
    return replace(context.scene, left_out=tuple(rows), passes=())


def use_copy(context: Context, texts: list[str]) -> Scene:
    """Goes on with the tab's own copy of an example or of a shared table, which may be changed."""
    return replace(context.scene, data=UPLOAD, file=str(parse_setting("file", texts)), tour="", stop=1)


def retrace(context: Context, texts: list[str]) -> Scene:
    """Undoes or redoes an edit, and keeps what was chosen since. The texts are, in pieces, the link that
    the edit is to be taken from, a space, and the link that it is to be taken to."""
    start, goal = (read_link(link)[0] for link in padded("".join(texts).split(" "), 2))
    scene = context.scene
    steps = {name: getattr(goal, name) for name in SETTINGS if getattr(goal, name) != getattr(start, name)}
    if "file" in steps and scene.file != start.file:
        raise InputError("The table has changed since, so that cannot be undone.")
    target = context.at(replace(scene, file=steps.get("file", scene.file)))
    before, after = (_names(revision_of(opened(each))) for each in (context, target))
    new_names: dict[str, str | None] = {name: after.get(place) for place, name in before.items()}
    old, new = list(dict(start.computed)), list(dict(goal.computed))
    is_same_count = len(old) == len(new)
    new_names |= zip(
        old, new if is_same_count else [name if name in new else None for name in old], strict=True
    )
    untouched = {name: value for name, value in steps.items() if getattr(scene, name) == getattr(start, name)}
    return replace(following(context, new_names), **untouched)


def padded(texts: list[str], count: int) -> list[str]:
    return [*texts, *[""] * count][:count]


def _row(text: str) -> int:
    return int(ROW.parse([text]) or 0)


def _names(revision: Revision) -> dict[int, str]:
    return {column.id: column.name for column in revision.columns}
