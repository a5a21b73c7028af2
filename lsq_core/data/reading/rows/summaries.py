"""Finds the rows that sum up other rows, by their arithmetic and their place.

A row matches a statistic of the rows above it if it does so to the digits shown. Honest data sometimes do,
so each match is weighed: the chance of so close a match, against how much the row stands apart.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from lsq_core.data.reading.columns.numbers import NumberColumn
from lsq_core.data.reading.columns.shapes import Shapes
from lsq_core.data.reading.raw import Layout, RawTable
from lsq_core.data.reading.rows.statistics import chances_of_matching

_CLOSING_ROWS = 12
_LONGEST_GROUP = 500  # above a subtotal
_MOST_CANDIDATES = 2_000
_MOST_COLUMNS = 30
_LONG_TABLE = 20_000  # rows; such a table is only searched if its end looks odd
# A match is believed, or asked about, if its chance is below this share of the row's prior.
_BELIEVED, _DOUBTED = 0.03, 0.2
_PRIOR_APART, _PRIOR_SUM, _PRIOR_LABELLED, _PRIOR_ORDINARY = 1, 0.1, 5e-3, 1e-4
_TELLING = "sum", "mean", "sample deviation"  # other statistics count only in their company
_FEWEST_UNASKED = 6  # rows under a bare total; 10, 20, 30, 40 and 100 may well be doses
# Such a label sets its row apart, and raises the question even where the arithmetic fails.
_TELLING_LABEL = r"(?i)^(grand |sub-?)?(total|sum|mean|average)s?\b\W*(\(.*\))?$"


@dataclass
class _Numbers:
    """The table's columns of numbers, and what sets each row apart."""

    values: np.ndarray  # rows by columns
    digits: np.ndarray  # the worth of each cell's last digit
    labelled: np.ndarray
    apart: np.ndarray  # by a gap above, a label unlike the others, or no number where the others start
    telling: np.ndarray
    displaced: np.ndarray  # by a word where the others have their first number or date


@np.errstate(all="ignore")
def find_summaries(raw: RawTable, layout: Layout, keep: np.ndarray) -> tuple[list[int], list[int], list[int]]:
    """The lines that are summaries, those that follow the last of them, and those that may be data."""
    rows = np.flatnonzero(keep)
    if len(rows) > _LONG_TABLE and not _ends_oddly(_read(raw, layout, rows[-_LONGEST_GROUP:])):
        return [], [], []
    if len(rows) < 3 or not (table := _read(raw, layout, rows)).values.size:
        return [], [], []
    believed, doubted = _search(table)
    after = np.arange(max(believed) + 1, len(rows)) if any(believed) else rows[:0]
    counts = np.sum(~np.isnan(table.values), axis=1)
    is_result = table.apart | (table.labelled & (counts < np.median(counts)))
    ordinary = after[~is_result[after]]
    if len(ordinary) > max(2, len(after) / 2):  # the table goes on
        after = ordinary = after[:0]
    doubted, lines = sorted({*doubted, *ordinary}), raw.lines[rows]
    return lines[believed].tolist(), lines[np.setdiff1d(after, doubted)].tolist(), lines[doubted].tolist()


def _read(raw: RawTable, layout: Layout, rows: np.ndarray) -> _Numbers:
    values: list[np.ndarray] = []
    digits: list[np.ndarray] = []
    labelled, telling, displaced = np.zeros((3, len(rows)), bool)
    apart = np.diff(rows, prepend=rows[0]) > 1
    for position, column in enumerate(raw.columns[:_MOST_COLUMNS]):
        shapes = Shapes(column.slice(rows[0]).take(rows - rows[0]))
        numbers, filled = NumberColumn("", shapes, rows), pc.binary_length(shapes.cells).to_numpy() > 0
        readable, decimal = numbers.readable(), numbers.own_decimal() or numbers.shown_mark()
        tells = np.array(pc.match_substring_regex(shapes.texts, _TELLING_LABEL))[shapes.codes]
        telling |= tells & (tells.mean() <= 0.3 or tells.sum() == 1)  # else a category: a size of "average"
        if not values and 2 * filled.sum() > len(rows):
            apart |= ~filled
        if position in layout.value_columns:
            words = tells if not readable.any() else shapes.present() & ~readable
            displaced |= words & (not values)
        if 2 * readable.sum() > filled.sum():
            is_counter = np.all(np.diff(column_values := numbers.values(decimal)) == 1)
            if is_counter and len(layout.value_columns) > 2:  # it may have been filled down past the data
                continue
            values.append(column_values)
            digits.append(numbers.last_digits(decimal))
        elif not values:
            apart |= _breaks_pattern(shapes)
            labelled |= filled & (position not in layout.value_columns)
    apart |= telling | displaced
    return _Numbers(
        np.transpose(values), np.transpose(digits), labelled | displaced, apart, telling, displaced
    )


def _breaks_pattern(labels: Shapes) -> np.ndarray:
    """Labels such as A and B, or S1 and S2, or a few that recur, show up the first that is unlike them."""
    forms = ["A" if len(text) == 1 and text.isascii() else text.rstrip("01") for text in labels.texts]
    codes = np.unique(forms, return_inverse=True)[1][labels.codes]
    is_new = np.zeros(len(codes), bool)
    is_new[np.unique(codes, return_index=True)[1]] = True
    return is_new & (np.cumsum(is_new) - 1 <= np.arange(len(codes)) / 2) & (np.arange(len(codes)) > 2)


def _ends_oddly(table: _Numbers) -> bool:
    sizes = np.nan_to_num(np.abs(table.values)).reshape(len(table.apart), -1)
    is_large = sizes[-_CLOSING_ROWS:] > _LONGEST_GROUP * sizes[:-_CLOSING_ROWS].mean(axis=0)
    return bool(table.apart[-_CLOSING_ROWS:].any() or is_large.any())


def _search(table: _Numbers) -> tuple[list[int], list[int]]:
    """Rows that are believed to be summaries, and rows in doubt."""
    count, sizes = len(table.values), np.abs(table.values)
    closing = np.arange(count) >= count - _CLOSING_ROWS
    peaks = np.sum(sizes > 1.3 * np.roll(sizes, 1, axis=0), axis=1) > sizes.shape[1] / 2
    candidates = np.flatnonzero(closing | table.apart | peaks)
    is_data = np.ones(count, bool)
    believed: list[int] = []
    doubted: list[int] = []
    start = 0
    for row in np.union1d(candidates[:_MOST_CANDIDATES], candidates[-_CLOSING_ROWS:]):
        if row < start or (row - start > _LONGEST_GROUP and not closing[row]):
            continue
        blocks = [np.arange(start, row), np.flatnonzero(is_data[:row])][: 1 + bool(start and closing[row])]
        odds, run = min(
            (_weigh(table, block, row, bool(start)) for block in blocks if len(block)), default=(np.inf, [])
        )
        if table.telling[row] and row > 1 and odds >= _BELIEVED:
            odds, run = 0 if run or table.displaced[row] else _BELIEVED, run or [row]
        if odds < _DOUBTED:
            (believed if odds < _BELIEVED else doubted).extend(run)
            is_data[run], start = False, run[-1] + 1
    rest = np.flatnonzero(is_data[1:]) + 1  # statistical tables put the total first
    if table.labelled[0] and len(rest) > 2:
        odds = _chances(table, rest, 0).get("sum", np.inf) / (1 if table.telling[0] else _PRIOR_LABELLED)
        (believed if odds < _BELIEVED else doubted).extend([0] * int(odds < _DOUBTED))
    return believed, doubted


def _chances(table: _Numbers, block: np.ndarray, row: int) -> dict[str, float]:
    is_marked = (table.apart[row] or block[0] > 1) and (table.labelled[row] or table.telling[row])
    ends_group = row + 1 < len(table.apart) and table.apart[row + 1]
    above = table.values[block], table.digits[block]
    return chances_of_matching(table.values[row], table.digits[row], *above, is_marked, ends_group)


def _weigh(table: _Numbers, block: np.ndarray, first: int, follows_summary: bool) -> tuple[float, list[int]]:
    """The odds that the run of matching rows from `first` on is data, and its rows."""
    found: dict[str, float] = {}
    for row in range(first, len(table.values)):
        chances = {name: chance for name, chance in _chances(table, block, row).items() if name not in found}
        name = min(chances, key=lambda name: chances[name] * (1 if name in _TELLING else 100), default="")
        if not name or (
            chances[name] > _DOUBTED and not table.apart[row] and name not in ("least", "greatest")
        ):
            break
        found[name] = chances[name]
    names, run = list(found), list(range(first, first + len(found)))
    telling = [chance for name, chance in found.items() if name in _TELLING]
    # An ordinary row above a summary often equals some statistic or other.
    starts_well = (
        table.apart[first] or names[:1] in (["sum"], ["mean"]) or {*names[:2]} == {"least", "greatest"}
    )
    if not telling or not starts_well or (len(block) < 3 and not (follows_summary or table.labelled[first])):
        return np.inf, run if table.telling[first] else []
    above, numbers = table.values[block], table.values[first]
    is_unsorted = len(block) > 3 and np.any(
        np.all(np.diff(above, axis=0) > 0, axis=0) & (numbers < above[-1])
    )
    has_more_digits = np.any(table.digits[run] < np.fmin.reduce(table.digits[block]) / 2, axis=0)
    prior = max(
        _PRIOR_APART * (table.apart[first] or follows_summary or has_more_digits.sum() > 1),
        _PRIOR_SUM * ("sum" in found or has_more_digits.any()),
        _PRIOR_LABELLED * (table.labelled[first] or is_unsorted),
        _PRIOR_ORDINARY,
    )
    is_closing = run[-1] == len(table.values) - 1 or table.apart[run[-1] + 1]
    odds = np.prod(telling) / prior
    if not (is_closing or follows_summary):  # among the rows, chance has many tries
        if "sum" in found and not table.apart[first] and np.all(table.values[run[-1] + 1] > numbers):
            return np.inf, []  # the series grows on past it
        odds *= 5 * table.apart.sum() if table.apart[first] else 10 if "sum" in found else 100
    elif not follows_summary and run[-1] < len(table.values) - _CLOSING_ROWS:
        odds *= max(1, table.apart.sum() / 5)  # each group's end is a try
    if len(block) < 3 and not follows_summary:
        odds /= _PRIOR_LABELLED
    is_bare = len(run) == 1 and not (table.apart[first] or table.labelled[first] or follows_summary)
    if is_bare and ("sum" not in found or len(block) < _FEWEST_UNASKED):
        odds = max(odds, _BELIEVED)
    if np.sum(~np.isnan(numbers)) < 2 and odds >= _BELIEVED:  # no fit would use it, so no need to ask
        odds = np.inf
    return odds, run
