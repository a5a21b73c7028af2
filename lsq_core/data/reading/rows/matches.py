"""Weighs a row that equals a statistic of the rows above it, to the digits shown.

Honest data sometimes do. So the chance of so close a match is set against how much the row stands apart.
"""

from typing import NamedTuple

import numpy as np

from lsq_core.data.reading.rows.marks import MarkedRows
from lsq_core.data.reading.rows.statistics import chances_of_matching

BELIEVED, DOUBTED = 0.03, 0.2  # the odds that rows are data, below which they are left out or asked about
# How readily a row is taken for a summary before its numbers are seen.
_PRIOR_APART, _PRIOR_SUM, PRIOR_LABELLED, _PRIOR_ORDINARY = 1, 0.1, 5e-3, 1e-4
_STRIKING, _STRIKING_SUM = 0.02, 0.1  # chances so low that even an ordinary row is asked about
_UNUSUAL = 30  # how much rarer it is to show another statistic than these, or to sum up only some groups
_USUAL = "sum", "mean", "sample deviation"
_EXTREMES = {"least", "greatest"}
_FEWEST_UNASKED = 6  # rows under a bare total; 10, 20, 30, 40 and 100 may well be doses


class Match(NamedTuple):
    """Rows that each equal another statistic of the rows in `block`."""

    block: np.ndarray
    rows: list[int]
    statistics: list[str]
    chance: float

    @property
    def end(self) -> int:
        return self.rows[-1] + 1


def match_rows(table: MarkedRows, block: np.ndarray, rows: range, leader: str | None = None) -> Match | None:
    """The rows that match, from the first on. A subtotal's `leader` is the statistic that must come first."""
    found: dict[str, float] = {}
    for row in rows:
        chances = {
            name: chance * (1 if name in _USUAL else _UNUSUAL)
            for name, chance in chances_at(table, block, row).items()
            if name not in found and (found or leader in (None, name))
        }
        if not chances:
            break
        name = min(chances, key=chances.__getitem__)
        if found and chances[name] > DOUBTED and not table.apart[rows[0]] and name not in _EXTREMES:
            break  # data often equal some statistic or other
        found[name] = min(chances[name], 1)
    names = list(found)
    is_range = {*names[:2]} == _EXTREMES
    # An ordinary row may equal a rarer statistic, and a repeated blank is the least of its column.
    if not names or {*names} < _EXTREMES:
        return None
    if not (table.apart[rows[0]] or is_range or names[0] in ("sum", "mean")):
        return None
    chance = np.prod([*found.values()]) / (_UNUSUAL**2 if is_range and table.odd[rows[0]] else 1)
    return Match(block, list(rows[: len(names)]), names, float(chance))


def chances_at(table: MarkedRows, block: np.ndarray, row: int) -> dict[str, float]:
    is_later_group = block[0] > 1
    is_marked = table.labelled[row] and (table.odd[row] or (is_later_group and table.values.shape[1] > 2))
    may_double = not (table.apart[row] or is_later_group or _falls_after(table, row))
    above = table.values[block], table.digits[block]
    return chances_of_matching(table.values[row], table.digits[row], *above, may_double, is_marked)


def weigh(table: MarkedRows, matches: list[Match], chance: float, is_complete: bool) -> float:
    """The odds that these rows are data. They are complete if no rows of data follow the last."""
    rows, leader = [row for match in matches for row in match.rows], matches[0].statistics[0]
    odds = chance / _prior(table, matches[0]) * (1 if is_complete else _UNUSUAL)
    is_striking = chance < (_STRIKING_SUM if leader == "sum" else _STRIKING)
    is_set_off = leader in _USUAL and (table.odd[rows[0]] or _breaks_order(table, matches[0]))
    is_candidate = is_complete and (len(matches) == 1 or leader == "sum") and not table.numbered[rows].any()
    if is_candidate and (is_striking or is_set_off):
        odds = min(odds, BELIEVED)
    if table.apart[rows].any():
        return odds
    ever_falls = np.any(np.diff(table.values[rows[0] : rows[-1] + 2], axis=0) < 0)
    if not ever_falls and (len(matches[0].block) < 3 or not is_complete):
        return np.inf  # 1, 2, 3, 5, 8, 13
    if not is_complete or all(_could_be_data(table, match) for match in matches):
        return max(odds, BELIEVED)
    return odds


def _prior(table: MarkedRows, match: Match) -> float:
    first = match.rows[0]
    has_more_digits = np.any(table.digits[match.rows] < np.fmin.reduce(table.digits[match.block]) / 2, axis=0)
    if table.apart[first] or has_more_digits.sum() > 1:
        return _PRIOR_APART
    if "sum" in match.statistics or has_more_digits.any():
        return _PRIOR_SUM
    is_named = table.labelled[first] and not table.numbered[first]
    return PRIOR_LABELLED if is_named or _breaks_order(table, match) else _PRIOR_ORDINARY


def _could_be_data(table: MarkedRows, match: Match) -> bool:
    """Whether a design might hold this row however well it matches: a centre point, or a doubled dose."""
    row, *others = match.rows
    if others:
        return len(match.block) < 3  # two rows' statistics are easily met
    if table.labelled[row]:
        return bool(np.any(table.values[row] == 2 * table.values[row - 1]))
    return match.statistics != ["sum"] or len(match.block) < _FEWEST_UNASKED


def _breaks_order(table: MarkedRows, match: Match) -> bool:
    above = table.values[match.block]
    is_sorted = np.all(np.diff(above, axis=0) >= 0, axis=0) & (len(above) > 3)
    return bool(np.any(is_sorted & (table.values[match.rows[0]] < above[-1])))


def _falls_after(table: MarkedRows, row: int) -> bool:
    steps = np.diff(np.abs(table.values[row : row + 2]), axis=0)
    return bool(np.sum(steps < 0) > np.sum(steps > 0))
