"""Lays a revision over its original table."""

import unicodedata
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa

import lsq_core as lsq
from lsq_core.data.columns import MAX_LEVELS, is_clock, level_order
from lsq_core.data.reading.spelling import is_missing
from lsq_ui.scene.revision import Revision, TableColumn
from lsq_ui.scene.source import Doubt, Source, Typing
from lsq_ui.text.cells import cell_texts, kind_name
from lsq_ui.uploads.table.cells import TypedCells

MOST_TYPED_CELLS = 100_000
_MOST_ADDED_CELLS = 5_000_000  # blank ones too


@dataclass(frozen=True)
class _Made:
    values: pd.Series
    faults: dict[int, str] = field(default_factory=dict)
    doubt: Doubt | None = None


def row_count(original: Source, revision: Revision) -> int:
    return max(len(original.frame), *(max(column.cells, default=-1) + 1 for column in revision.columns))


def check_size(original: Source, revision: Revision, limits: lsq.Limits) -> None:
    rows, columns = row_count(original, revision), len(revision.columns)
    limits.check_shape(rows, columns)
    typed = sum(len(column.cells) for column in revision.columns)
    if typed > MOST_TYPED_CELLS or rows * columns > original.frame.size + _MOST_ADDED_CELLS:
        raise lsq.InputError(
            f"A table takes up to {MOST_TYPED_CELLS:,} typed or pasted cells, and may grow by "
            f"{_MOST_ADDED_CELLS:,} cells in all. Open a larger one as a file."
        )


def revised(original: Source, revision: Revision) -> Source:
    rows = row_count(original, revision)
    made = {column.name: _column(original, column, rows, revision.decimal) for column in revision.columns}
    frame = pd.DataFrame({name: each.values for name, each in made.items()}, copy=False)
    faults = {(row, name): why for name, each in made.items() for row, why in each.faults.items()}
    doubt = next((each.doubt for each in made.values() if each.doubt), None)
    changed = {
        (row, column.name): text
        for column in revision.columns
        if column.cells and column.id < original.frame.shape[1]
        for row, text in original_texts(original, column.id, list(column.cells)).items()
    }
    table = original.table and replace(original.table, frame=frame, lines=_lines(original.table, rows))
    return replace(
        original, frame=frame, table=table, changed=changed, typing=Typing(original, revision, faults, doubt)
    )


def original_texts(original: Source, place: int, rows: list[int]) -> dict[int, str]:
    """What these rows of a column held at first, words among numbers included."""
    texts = dict.fromkeys(rows, "")
    if place < original.frame.shape[1]:
        inside = [row for row in rows if row < len(original.frame)]
        texts |= zip(inside, cell_texts(original.frame.iloc[:, place], inside), strict=True)
        texts |= {row: text for row, text in strays(original, place).items() if row in texts}
    return texts


def strays(original: Source, place: int) -> dict[int, str]:
    """By row, the words that the reader found among a column's numbers."""
    if not original.table or place >= original.frame.shape[1]:
        return {}
    found = original.table.strays.get(original.frame.columns[place], [])
    return {int(np.searchsorted(original.table.lines, line)): text for line, text in found}


def _lines(table: lsq.Table, rows: int) -> np.ndarray:
    """Added rows are numbered on from the end of the file."""
    last = max([table.lines.max(initial=0), *(last for _, last, _ in table.left_out)])
    return np.append(table.lines, last + 1 + np.arange(rows - len(table.lines)))


def _column(original: Source, column: TableColumn, rows: int, decimal: str) -> _Made:
    is_added = column.id >= original.frame.shape[1]
    first = pd.Series(dtype=float) if is_added else original.frame.iloc[:, column.id]
    if rows > len(first):
        first = first.reindex(range(rows))
    first_kind = "category" if kind_name(first) == "text" else "number" if first.dtype.kind != "M" else "date"
    kind, texts = column.kind or first_kind, column.cells
    if kind == first_kind and not (texts or column.kind == "category" or column.baseline):
        return _Made(first)
    if first_kind == "category" and kind == "number":
        texts = {row: str(text) for row, text in first.dropna().items()} | texts
        first = pd.Series(np.full(rows, np.nan))
    places = np.fromiter(texts, int, len(texts))
    cells = TypedCells(column.name, pa.array(list(texts.values()) or [""], pa.string()))
    if is_added and not column.kind:
        kind = cells.suggested_kind()
    if kind == "category":
        return _Made(_categories(first, strays(original, column.id) | texts, column))
    if kind == "date":
        assumed = original.table.assumed if original.table else lsq.ReadOptions()
        read = cells.times(assumed, None if is_added else is_clock(first))
        values = (
            np.full(rows, np.datetime64("NaT", "us")) if is_added else first.to_numpy("M8[us]", copy=True)
        )
    else:
        read, values = cells.numbers(decimal), first.to_numpy(float, copy=True)
    values[places] = read.values[: len(places)]
    return _Made(pd.Series(values), {int(places[at]): why for at, why in read.faults.items()}, read.doubt)


def _categories(first: pd.Series, texts: dict[int, str], column: TableColumn) -> pd.Series:
    """Levels are in R's order, numbers by size, after the baseline. Too many different texts stay text."""
    codes, found = pd.factorize(first, sort=isinstance(first.dtype, pd.CategoricalDtype))
    labels = np.array([*cell_texts(pd.Series(found), slice(None)), None], object)[codes]
    for row, text in texts.items():
        labels[row] = None if is_missing(text) else unicodedata.normalize("NFC", text)
    levels = [level for level in pd.unique(labels) if level is not None]
    if len(levels) > MAX_LEVELS:
        return pd.Series(labels, dtype="str")
    sizes = dict(zip(levels, pd.to_numeric(levels, errors="coerce"), strict=True))
    is_numeric = not np.isnan(list(sizes.values())).any()
    levels.sort(key=sizes.__getitem__ if is_numeric else level_order)
    if isinstance(first.dtype, pd.CategoricalDtype):
        levels.sort(key=lambda level: [*first.cat.categories, level].index(level))
    levels.sort(key=lambda level: level != column.baseline)
    return pd.Series(pd.Categorical(labels, levels))
