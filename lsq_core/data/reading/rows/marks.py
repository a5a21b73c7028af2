"""A table's numbers, and the marks that set a row apart from the others, whatever its words mean."""

from dataclasses import dataclass

import numpy as np

from lsq_core.data.reading.columns.numbers import NumberColumn
from lsq_core.data.reading.columns.shapes import Shapes
from lsq_core.data.reading.raw import Layout, RawTable
from lsq_core.data.reading.spelling import Kind, kind_of

_MOST_COLUMNS = 30
_FEW_ROWS = 5
_KEY_COLUMNS = 2  # such as dose and replicate; further right, a word is a failed reading


@dataclass
class MarkedRows:
    values: np.ndarray  # rows by columns of numbers
    digits: np.ndarray  # the worth of each cell's last digit
    labelled: np.ndarray
    numbered: np.ndarray  # by a label such as S7, among others like it
    odd: np.ndarray  # by a label unlike the others, or no number where the others start
    apart: np.ndarray  # odd, or set off by a gap
    below_gap: np.ndarray

    def __len__(self) -> int:
        return len(self.apart)

    @property
    def counts(self) -> np.ndarray:
        """How many numbers each row has."""
        return np.sum(~np.isnan(self.values), axis=1)


def mark_rows(raw: RawTable, layout: Layout, rows: np.ndarray) -> MarkedRows:
    values: list[np.ndarray] = []
    digits: list[np.ndarray] = []
    labelled, numbered, odd, has_content = np.zeros((4, len(rows)), bool)
    last_value = max(layout.value_columns, default=0)
    for position, column in enumerate(raw.columns[:_MOST_COLUMNS]):
        shapes = Shapes(column.slice(rows[0]).take(rows - rows[0]))
        numbers, filled = NumberColumn("", shapes, rows), shapes.present()
        readable, decimal = numbers.readable(), numbers.own_decimal() or numbers.shown_mark()
        has_content |= filled
        if not values and 2 * filled.sum() > len(rows):
            odd |= ~filled
        if position in layout.value_columns and len(values) < _KEY_COLUMNS and position < last_value:
            words = np.array([kind_of(text) is Kind.WORD for text in shapes.texts])[shapes.codes]
            labelled, odd = labelled | words, odd | words
        if 2 * readable.sum() > filled.sum():
            stored = raw.stored[position][rows] if raw.stored else np.nan
            column_values = np.where(np.isnan(stored), numbers.values(decimal), stored)
            is_counter = np.all(np.diff(column_values) == 1)  # it may have been filled down past the data
            if not is_counter or len(layout.value_columns) <= 2:
                values.append(column_values)
                digits.append(numbers.last_digits(decimal))
        elif not values and position not in layout.value_columns:
            unlike = _breaks_pattern(shapes) | _recurs(shapes)
            labelled, odd = labelled | filled, odd | unlike
            numbered |= ~unlike & np.array([text[-1:].isdigit() for text in shapes.texts])[shapes.codes]
    below_gap = np.r_[False, (np.diff(rows) > 1) | ~has_content[:-1]]  # a rule of dashes is a gap too
    apart = odd | _set_off(below_gap)
    return MarkedRows(np.transpose(values), np.transpose(digits), labelled, numbered, odd, apart, below_gap)


def _set_off(below_gap: np.ndarray) -> np.ndarray:
    """Gaps also part runs of data, so one counts only above a few rows, or as the first and near the end."""
    starts = np.flatnonzero(below_gap)
    sizes = np.diff(np.r_[0, starts, len(below_gap)])
    is_short = 2 * sizes[1:] < sizes[:-1]
    is_short[:1] |= starts[:1] >= len(below_gap) - _FEW_ROWS
    return np.isin(np.arange(len(below_gap)), starts[is_short])


def _breaks_pattern(labels: Shapes) -> np.ndarray:
    """Labels such as A and B, or S1 and S2, or a few that recur, show up the first that is unlike them."""
    forms = ["A" if len(text) == 1 and text.isascii() else text.rstrip("01") for text in labels.texts]
    codes = np.unique(forms, return_inverse=True)[1][labels.codes]
    rows = np.arange(len(codes))
    is_new = np.isin(rows, np.unique(codes, return_index=True)[1])
    is_alone = np.r_[np.diff(codes) != 0, True]  # else a new category starts
    return is_new & is_alone & (np.cumsum(is_new) - 1 <= rows / 2) & (rows > 1)


def _recurs(labels: Shapes) -> np.ndarray:
    """The one label that stands again and again, down to the end, among labels that are all different."""
    codes = labels.cells.combine_chunks().dictionary_encode().indices.to_numpy()
    recurs = np.bincount(codes)[codes] > 1
    return recurs & (len({*codes[recurs]}) == 1 and recurs.mean() < 0.5 and recurs[-2:].any())
