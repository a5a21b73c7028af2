"""What every workbook format provides."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from lsq_core.data.reading.options import Limits
from lsq_core.data.reading.report import quoted
from lsq_core.errors import InputError

_BYTES_PER_CELL = 32  # what calamine allots to each cell of the used range, filled or not
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')  # in a number format, these are only printed


@dataclass
class Sheet:
    """Lines count from 1, and positions in a row from 0."""

    rows: Callable[[], Iterator[list[Any]]]  # from line 1, each of `width` cells
    height: int
    width: int
    height_above: int  # the empty lines at the top
    merged: list[tuple[int, int, int]]  # first line, last line, position
    hidden: list[int]
    uncalculated: list[str]  # the addresses of formulas with no stored value
    percentages: Callable[[int], set[tuple[int, int]]]  # line and position of such cells, down to a line


class Book(Protocol):
    visible: dict[str, bool]  # by the name of each sheet

    def read(self, name: str) -> Sheet: ...


class TooLarge(InputError):
    """One sheet is past the limits. The others may still be read."""


def check_extent(name: str, rows: int, columns: int, limits: Limits) -> None:
    """Refuse before allocating: two cells in opposite corners make a range of 17 billion."""
    if rows * columns * _BYTES_PER_CELL > limits.max_unpacked_bytes:
        raise TooLarge(
            f"Sheet {quoted(name)} was not read: it has cells as far out as column {column_letters(columns)} "
            f"and row {rows:,}, which is past the limit on size. Delete them, or save the table as CSV."
        )


def column_letters(number: int) -> str:
    """1 is A, and 27 is AA."""
    return column_letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


def shows_percent(number_format: str) -> bool:
    return "%" in _LITERAL.sub("", number_format)
