"""Reads typed cells, with the reader's own spellings.

A file has one decimal mark. Hands are less steady, so here each cell may use either.
"""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from lsq_core import ReadOptions
from lsq_core.data.columns import split_unit
from lsq_core.data.reading import AmbiguityError
from lsq_core.data.reading.columns.clocks import read_clock
from lsq_core.data.reading.columns.dates import DateColumn
from lsq_core.data.reading.columns.numbers import NumberColumn
from lsq_core.data.reading.columns.shapes import Shapes
from lsq_core.data.reading.report import Report
from lsq_core.data.reading.spelling import PLUS_MINUS, is_missing, match_date, match_number
from lsq_ui.scene.source import Doubt

NOT_A_NUMBER = "Not a number."
_AMBIGUOUS = "It can be read in two ways. Choose below."
_TOO_LARGE = "The number is too large."
_MARKS = {"point": ".", "comma": ","}
_MOST_FAULTS = 1_000  # that are explained one by one


@dataclass(frozen=True)
class Read:
    values: np.ndarray
    faults: dict[int, str]  # by position among the texts
    doubt: Doubt | None = None


class TypedCells:
    """Some cells of the column with this name."""

    def __init__(self, name: str, texts: pa.Array) -> None:
        self.name, self.shapes, self._places = name, Shapes(pa.chunked_array([texts])), np.arange(len(texts))

    def suggested_kind(self) -> str:
        """Whichever of "number", "date" and "category" suits the most cells. Gaps suit any."""
        counts = {"number": 0, "date": 0, "category": 0}
        for text, count in zip(self.shapes.texts, self.shapes.counts, strict=True):
            kind = "number" if match_number(text) else "date" if match_date(text) else "category"
            counts[kind] += 0 if is_missing(text) else count
        return max(counts, key=counts.__getitem__)

    def numbers(self, decimal: str) -> Read:
        """`decimal` settles a number such as 1,234, if the user has chosen one."""
        column, codes = NumberColumn(self.name, self.shapes, self._places), self.shapes.codes
        readings = {mark: column.values(mark) for mark in _MARKS}
        values = np.where(np.isnan(readings["point"]), readings["comma"], readings["point"])
        reasons = [self._fault(code, column) for code in range(len(self.shapes.texts))]
        doubt = None
        for own, sign in _MARKS.items():
            rows = np.isin(codes, [code for code in column.ambiguous if sign in self.shapes.texts[code]])
            if not rows.any():
                continue
            values[rows] = readings[own][rows]
            # A shape has lost the zero of 0,125, which cannot start a group of thousands.
            doubtful = rows & (np.abs(values) >= 1)
            is_shown = column.votes[own] or doubtful.sum() < rows.sum()
            is_usual = own == "point" and not column.votes
            if doubtful.any() and (decimal or not (is_shown or is_usual)):
                mark = decimal or self._likely_decimal(own, column)
                values[doubtful] = readings[mark][doubtful] if mark else np.nan
                doubt = Doubt(self.shapes.cells[int(doubtful.argmax())].as_py(), mark)
        values[np.array([*map(bool, reasons)])[codes]] = np.nan
        faults = {
            row: reasons[codes[row]] or (_AMBIGUOUS if codes[row] in column.ambiguous else _TOO_LARGE)
            for row in self._unread(np.isnan(values))
        }
        return Read(values, faults, doubt)

    def times(self, assumed: ReadOptions, is_clock: bool | None) -> Read:
        """Dates, or times with no date, as `is_clock` asks if it is not None."""
        column = DateColumn(self.name, self.shapes, self._places, "")
        is_clock = column.is_clock if is_clock is None else is_clock
        try:
            order = (assumed.date_order or column.settle_order(set())) if column.unordered else None
        except AmbiguityError:
            column.matches = {
                code: each for code, each in column.matches.items() if code not in column.unordered
            }
            order = None
        values = column.values(order)
        try:
            if column.is_clock and not np.isnat(values).all():
                clock = "hours" if column.has("second") else assumed.clock
                values = read_clock(
                    column, values, None, ReadOptions(clock=clock, midnight="same-day"), Report()
                )
            is_read = column.is_clock == is_clock
        except AmbiguityError:
            is_read = False
        if not is_read:
            values[:] = np.datetime64("NaT", "us")
        remedy = "Write the time as h:mm:ss." if is_clock else "Write the date as 2024-12-31."
        return Read(values, dict.fromkeys(self._unread(np.isnat(values)), remedy))

    def _likely_decimal(self, own: str, column: NumberColumn) -> str:
        """The cell's own mark, unless others group thousands with it. Blank for 1,200 beside 950."""
        (other,) = _MARKS.keys() - {own}
        texts = [self.shapes.texts[code] for code in column.numbers if code not in column.ambiguous]
        if any(_MARKS[own] in text for text in texts):
            return other
        return "" if any(re.fullmatch(r"\D*\d{3}\D*", text) for text in texts) else own

    def _fault(self, code: int, column: NumberColumn) -> str:
        """Why cells of this shape may not be taken at the number that they start with."""
        number = match_number(self.shapes.texts[code])
        if not number:
            return NOT_A_NUMBER
        if re.search(rf"\d.*({PLUS_MINUS})", self.shapes.texts[code]):
            return "Put the error bar in a column of its own."
        unit = split_unit(self.name)[1]
        is_own_unit = not number.unit or (code in column.numbers and unit in ("", self._unit_of(code)))
        return "" if is_own_unit else "Its unit is not the column’s. Type the number alone."

    def _unit_of(self, code: int) -> str:
        """From a cell, since a shape has lost the 2 of m2."""
        number = match_number(self.shapes.cells[self.shapes.first_row(code)].as_py())
        return number.unit if number else ""

    def _unread(self, are_gaps: np.ndarray) -> list[int]:
        return np.flatnonzero(are_gaps & self.shapes.present())[:_MOST_FAULTS].tolist()
