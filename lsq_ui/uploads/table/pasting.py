"""Puts a block of cells from the clipboard into a table."""

import csv
import io
import re
from collections.abc import Collection
from itertools import zip_longest

from lsq_core import InputError, Limits
from lsq_core.data.reading.layout.header import tidy_names
from lsq_core.data.reading.spelling import Kind, kind_of
from lsq_ui.scene.revision import LONGEST_NAME, Revision, TableColumn
from lsq_ui.scene.source import Source
from lsq_ui.uploads.table.changes import new_column, revision_of, with_cells

_SAMPLE_ROWS = 50
_WORD_AND_UNIT = re.compile(r"\S+(?: [(\[][^\d\s][^)\]]*[)\]])?")
Block = list[list[str]]  # by column


def pasted(
    source: Source, row: int, place: int, text: str, taken: Collection[str], limits: Limits
) -> Revision:
    """The block's corner goes to this row and place among the columns. `taken` are other columns' names."""
    original, revision, block = source.original, revision_of(source), _block(text)
    limits.check_shape(columns=place + len(block))
    while len(revision.columns) < place + len(block):
        revision = revision.with_column(new_column(original, revision, taken))
    targets = revision.columns[place : place + len(block)]
    are_empty = [column.id >= original.frame.shape[1] and not column.cells for column in targets]
    names = [cells.pop(0) for cells in block] if _has_header(block, targets, row, all(are_empty)) else []
    for column, cells, is_empty, name in zip_longest(targets, block, are_empty, names):
        column = with_cells(original, column, dict(enumerate(cells, start=row)))
        if is_empty:
            column = column.but(kind="")
        # Further down, a header is that of more rows for the same columns.
        revision = revision.with_column(
            column.but(name=name[:LONGEST_NAME]) if name and (is_empty or not row) else column
        )
    return _with_distinct_names(revision, {column.id for column in targets}, taken)


def _block(text: str) -> Block:
    """A spreadsheet separates cells by tabs. Text from elsewhere may use semicolons, commas or spaces."""
    text = text.rstrip("\r\n")
    lines = text.splitlines()
    rows = _split(text, "\t")
    if "\t" not in text and _has_several_columns(lines):
        ways = [_split(text, ";"), _split(text, ","), _split_at_spaces(lines)]
        ways = [way for way in ways if _is_even(way) and _share_of_numbers(way)]
        rows = max(ways, key=_share_of_numbers, default=rows)
    return [[cell.strip() for cell in cells] for cells in zip_longest(*rows, fillvalue="")] or [[""]]


def _split(text: str, separator: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError("That text is not a block of cells.") from error


def _split_at_spaces(lines: list[str]) -> list[list[str]]:
    """A unit in brackets stays with its name."""
    return [_WORD_AND_UNIT.findall(line) for line in lines]


def _has_several_columns(lines: list[str]) -> bool:
    """Lines such as 1,5 are one column with decimal commas, unless a header such as x,y says otherwise."""
    sample = [line.strip() for line in lines[:_SAMPLE_ROWS] if line.strip()]
    two_names = bool(sample) and kind_of(sample[0]) is Kind.WORD and re.search(r",\S", sample[0])
    is_one_value = [kind_of(line) is not Kind.WORD for line in sample[1:] or sample]
    return not all(is_one_value) or bool(two_names and all("," in line for line in sample))


def _is_even(rows: list[list[str]]) -> bool:
    widths = {len(row) for row in rows[:_SAMPLE_ROWS] if row}
    return len(widths) == 1 and min(widths) > 1


def _share_of_numbers(rows: list[list[str]]) -> float:
    cells = [cell.strip() for row in rows[:_SAMPLE_ROWS] for cell in row]
    return sum(kind_of(cell) is Kind.VALUE for cell in cells) / max(len(cells), 1)


def _has_header(block: Block, targets: tuple[TableColumn, ...], row: int, is_new: bool) -> bool:
    """Whether the first row names the columns: words stand above most columns of numbers."""
    firsts = [cells[0] for cells in block]
    if firsts == [column.name for column in targets]:
        return True
    if len(block[0]) == 1:
        return is_new and not row and all(kind_of(first) is Kind.WORD for first in firsts)
    tops = [kind_of(cells[0]) for cells in block if Kind.VALUE in map(kind_of, cells[1:_SAMPLE_ROWS])]
    return (is_new or not row) and tops.count(Kind.WORD) > tops.count(Kind.VALUE)


def _with_distinct_names(revision: Revision, pasted_ids: set[int], taken: Collection[str]) -> Revision:
    """The columns that were there keep their names."""
    order = sorted(revision.columns, key=lambda column: column.id in pasted_ids)
    wanted = {-1 - number: name for number, name in enumerate(taken)} | {each.id: each.name for each in order}
    names = tidy_names(wanted)
    return revision.but(columns=tuple(column.but(name=names[column.id]) for column in revision.columns))
