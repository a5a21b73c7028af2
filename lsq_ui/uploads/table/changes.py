"""Makes one revision of a table from another."""

from collections.abc import Collection, Mapping

import numpy as np

from lsq_core import InputError
from lsq_core.data.reading.report import quoted
from lsq_core.data.reading.spelling import match_number
from lsq_ui.scene.revision import LONGEST_CELL, Revision, TableColumn
from lsq_ui.scene.source import Source
from lsq_ui.text.numbers import count
from lsq_ui.uploads.table.revised import original_texts

BLANK = Revision(
    columns=(TableColumn(id=0, name="x", kind="number"), TableColumn(id=1, name="y", kind="number"))
)


def revision_of(source: Source) -> Revision:
    return source.typing.revision if source.typing else Revision.of(source.frame)


def with_cells(original: Source, column: TableColumn, texts: Mapping[int, str]) -> TableColumn:
    """A cell that is given its first value again is no longer changed."""
    if any(len(text) > LONGEST_CELL for text in texts.values()):
        raise InputError(f"A cell holds up to {LONGEST_CELL} characters.")
    cells, firsts = dict(column.cells), original_texts(original, column.id, list(texts))
    is_numeric = column.id < original.frame.shape[1] and original.frame.dtypes.iloc[column.id].kind in "fiu"
    for row, text in texts.items():
        cells[row] = text.strip()
        if cells[row] == firsts[row] or (is_numeric and _is_same_number(cells[row], firsts[row])):
            del cells[row]
    return column.but(cells=cells)


def _is_same_number(typed: str, first: str) -> bool:
    """As 2,50 is 2.5."""
    numbers = [match_number(typed), match_number(first)]
    if not (numbers[0] and numbers[1]) or numbers[0].unit or "point" not in numbers[1].plain:
        return False
    is_bare = not typed.strip("0123456789.,eE+-")
    return is_bare and {*map(float, numbers[0].plain.values())} == {float(numbers[1].plain["point"])}


def new_column(original: Source, revision: Revision, taken: Collection[str] = ()) -> TableColumn:
    number = len(revision.columns) + 1
    while f"column {number}" in (*revision.names, *taken):
        number += 1
    last_id = max(original.frame.shape[1] - 1, *(column.id for column in revision.columns))
    return TableColumn(id=last_id + 1, name=f"column {number}")


def carried(before: Source, after: Source) -> Revision:
    """The revision of `before`, for `after`, which is another reading of the same file.

    A cell is found again by its line and its column. The note owns up to those that are not found.
    """
    old, revision, fresh = before.original, revision_of(before), Revision.of(after.frame)
    if not (old.table and after.table):
        return fresh
    is_same_sheet = old.table.assumed.sheet == after.table.assumed.sheet
    places = _column_places(Revision.of(old.frame).names, fresh.names) if is_same_sheet else {}
    # Added cells belong to rows, and those are other rows if no column is the same.
    old_lines, new_lines = old.table.lines, after.table.lines if places else np.array([], int)

    def moved(row: int) -> int | None:
        if row >= len(old_lines):
            return row - len(old_lines) + len(new_lines)
        place = int(np.searchsorted(new_lines, old_lines[row]))
        return place if place < len(new_lines) and new_lines[place] == old_lines[row] else None

    kept_ids = {column.id for column in revision.columns}
    removed = {new for place, new in places.items() if place not in kept_ids}
    new = fresh.but(columns=tuple(each for each in fresh.columns if each.id not in removed) or fresh.columns)
    lost: list[tuple[int, str]] = []
    for column in revision.columns:
        is_added = column.id >= old.frame.shape[1]
        if not (places if is_added else column.id in places):
            lost += [(row, column.name) for row in column.cells]
            continue
        place = new_column(after, new) if is_added else fresh.columns[places[column.id]]
        is_named = (is_added or column.name != old.frame.columns[column.id]) and column.name not in new.names
        rows = {row: moved(row) for row in column.cells}
        lost += [(row, column.name) for row, target in rows.items() if target is None]
        cells = {target: column.cells[row] for row, target in rows.items() if target is not None}
        new = new.with_column(
            column.but(id=place.id, name=column.name if is_named else place.name, cells=cells)
        )
    return new.but(decimal=revision.decimal, note=_loss(before, lost))


def _column_places(old: list[str], new: list[str]) -> dict[int, int]:
    """By name, or by position where another header line or encoding gives the same columns other names."""
    places = {place: new.index(name) for place, name in enumerate(old) if name in new}
    if len(old) == len(new) and all(place == target for place, target in places.items()):
        return {place: place for place in range(len(old))}
    return places


def _loss(before: Source, lost: list[tuple[int, str]]) -> str:
    if not lost:
        return ""
    row, name = lost[0]
    return (
        f"This reading has no place for {count(len(lost), 'typed cell')}, "
        f"{'first ' if len(lost) > 1 else ''}at {before.row_name(row)} of {quoted(name)}. Undo goes back."
    )
