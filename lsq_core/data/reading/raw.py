"""A table as it was cut from the file, with every cell still text."""

from dataclasses import dataclass, field
from functools import cached_property, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lsq_core.data.reading.spelling import Kind, is_comment, kind_of

HEAD_ROWS = 1_000  # the table must start within this many lines, comments aside
_FEWEST_HEAD_ROWS, _HEAD_CELLS = 30, 30_000


def head_rows(width: int) -> int:
    """How many rows to examine one by one: fewer if they are wide."""
    return max(_FEWEST_HEAD_ROWS, min(HEAD_ROWS, _HEAD_CELLS // max(width, 1)))


@dataclass
class Row:
    """One record, its cells trimmed. Only the top and the bottom of a file are examined row by row."""

    line: int
    cells: list[str]
    text: str = ""  # the line as written

    @cached_property
    def filled(self) -> list[int]:
        return [position for position, cell in enumerate(self.cells) if cell]

    @cached_property
    def kinds(self) -> list[Kind]:
        return [kind_of(cell) for cell in self.cells]

    @cached_property
    def is_comment(self) -> bool:
        return bool(self.cells) and is_comment(self.cells[0])

    @cached_property
    def values(self) -> frozenset[int]:
        return frozenset() if self.is_comment else self._positions(Kind.VALUE)

    @cached_property
    def words(self) -> frozenset[int]:
        return self._positions(Kind.WORD)

    @cached_property
    def is_struck(self) -> bool:
        """Whether this looks like a row of data behind a #."""
        if not self.cells or not self.cells[0].startswith("#") or self.kinds[0] is Kind.MISSING:
            return False
        rest = Row(self.line, [self.cells[0].lstrip("# "), *self.cells[1:]])
        return len(rest.values) > len(rest.words)

    @property
    def could_name_columns(self) -> bool:
        names = {self.cells[position] for position in self.words}
        return len(names) == len(self.words) > 1 and not self.values and not self.is_comment

    def _positions(self, wanted: Kind) -> frozenset[int]:
        return frozenset(position for position, kind in enumerate(self.kinds) if kind is wanted)


@dataclass
class Layout:
    """Where the table lies."""

    first_line: int  # of the data
    width: int
    value_columns: frozenset[int]
    header_line: int = 0
    names: list[str] = field(default_factory=list)
    has_row_names: bool = False
    preamble: list[Row] = field(default_factory=list)  # every row above the data


@dataclass
class RawTable:
    """Every row from the first line of data on, as trimmed text."""

    columns: list[pa.ChunkedArray]
    lines: np.ndarray
    # By column, what a workbook stores as numbers (NaN elsewhere). No decimal mark applies to these.
    stored: dict[int, np.ndarray] = field(default_factory=dict)
    misfits: dict[str, np.ndarray] = field(default_factory=dict)  # by reason, lines to leave out
    remarks: dict[str, np.ndarray] = field(default_factory=dict)  # lines to name if they are kept

    def filled(self, position: int) -> np.ndarray:
        return pc.binary_length(self.columns[position]).to_numpy() > 0

    def any_filled(self, first: int = 0) -> np.ndarray:
        """Which rows have anything in the columns from `first` on."""
        positions = range(first, len(self.columns))
        return reduce(np.logical_or, map(self.filled, positions), np.zeros(len(self.lines), bool))

    def rows(self, positions: np.ndarray) -> list[Row]:
        first = int(positions.min(initial=len(self.lines)))  # take() would copy the whole of a chunked column
        columns = (column.slice(first).take(positions - first).to_pylist() for column in self.columns)
        return [Row(int(line), cells) for line, *cells in zip(self.lines[positions], *columns, strict=True)]

    def keep(self, wanted: np.ndarray) -> None:
        if wanted.all():
            return
        count = int(wanted.sum())
        for position, column in enumerate(self.columns):
            self.columns[position] = column.slice(0, count) if wanted[:count].all() else column.filter(wanted)
        self.lines = self.lines[wanted]
        self.stored = {position: numbers[wanted] for position, numbers in self.stored.items()}
