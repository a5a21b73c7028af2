"""Finds the rows that sum up other rows, by their arithmetic and their place.

A row matches a statistic of the rows above it if it does so to the digits shown. Honest data sometimes do,
so each match is weighed: the chance of so close a match, against how much the row stands apart. Summaries
are sought in three places: under each group, at the end, and in the first row.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from lsq_core.data.reading.raw import Layout, RawTable
from lsq_core.data.reading.rows.marks import MarkedRows, mark_rows
from lsq_core.data.reading.rows.statistics import chances_of_matching, is_rough_summary, near_running

_CLOSING_ROWS = 12
_LONGEST_GROUP = 500  # above a subtotal
_SUBTOTAL_ROWS = 1, 2, 3  # under each group
_MOST_GROUPS, _INDEPENDENT_GROUPS = 2_000, 3
_MOST_TRIES = 5  # rows that are weighed as the end of one group
_LONG_TABLE = 20_000  # rows; such a table is only searched if its end looks odd
_BELIEVED, _DOUBTED = 0.03, 0.2  # the odds that rows are data, below which they are left out or asked about
# How readily a row is taken for a summary before its numbers are seen.
_PRIOR_APART, _PRIOR_SUM, _PRIOR_LABELLED, _PRIOR_ORDINARY = 1, 0.1, 5e-3, 1e-4
_STRIKING, _STRIKING_SUM = 0.02, 0.1  # chances so low that even an ordinary row is asked about
_UNUSUAL = 30  # how much rarer it is to show another statistic than these, or to sum up only some groups
_USUAL = "sum", "mean", "sample deviation"
_EXTREMES = {"least", "greatest"}
_FEWEST_UNASKED = 6  # rows under a bare total; 10, 20, 30, 40 and 100 may well be doses


class _Match(NamedTuple):
    """Rows that each equal another statistic of the rows in `block`."""

    block: np.ndarray
    rows: list[int]
    statistics: list[str]
    chance: float

    @property
    def end(self) -> int:
        return self.rows[-1] + 1


@np.errstate(all="ignore")
def find_summaries(raw: RawTable, layout: Layout, keep: np.ndarray) -> tuple[np.ndarray, ...]:
    """The lines that are summaries, those that follow the last of them, and those that may be data."""
    rows = np.flatnonzero(keep)
    nothing = rows[:0], rows[:0], rows[:0]
    if len(rows) > _LONG_TABLE and not _ends_oddly(mark_rows(raw, layout, rows[-_LONGEST_GROUP:])):
        return nothing
    if len(rows) < 3 or not (table := mark_rows(raw, layout, rows)).values.size:
        return nothing
    odds = _odds_by_row(table)
    believed = odds < _BELIEVED
    results, unexplained = _after(table, believed)
    doubted = ((odds < _DOUBTED) | unexplained) & ~believed & ~results
    is_usable = table.counts > 1  # else no fit would use it, so there is no need to ask
    believed |= doubted & ~is_usable & table.labelled
    lines = raw.lines[rows]
    return lines[believed], lines[results], lines[doubted & is_usable]


def _ends_oddly(table: MarkedRows) -> bool:
    sizes = np.nan_to_num(np.abs(table.values)).reshape(len(table), -1)
    is_large = sizes[-_CLOSING_ROWS:] > _LONGEST_GROUP * sizes[:-_CLOSING_ROWS].mean(axis=0)
    return bool(table.apart[-_CLOSING_ROWS:].any() or is_large.any())


def _after(table: MarkedRows, believed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Below the last summary: results such as "Slope, 1.8", and the few rows that look like data."""
    below = np.arange(len(table)) > (np.flatnonzero(believed[1:]) + 1).max(initial=0)
    is_result = table.odd | (table.counts == 0) | (table.labelled & (table.counts < np.median(table.counts)))
    goes_on = np.sum(below & ~is_result) > max(2, below.sum() / 2)
    below &= believed[1:].any() and not goes_on
    return below & is_result, below & ~is_result


def _odds_by_row(table: MarkedRows) -> np.ndarray:
    """The odds that each row is data."""
    odds, rows = np.full(len(table), np.inf), np.arange(len(table))
    chain_odds, subtotals = _weigh_subtotals(table, min(_chains(table), key=_joint_cost, default=[]))
    odds[subtotals] = chain_odds
    if table.labelled[0] and len(others := rows[1:][odds[1:] >= _DOUBTED]) > 2:
        # Statistical tables put the total first.
        odds[0] = _chances(table, others, 0).get("sum", np.inf) / _PRIOR_LABELLED
    data = rows[odds >= _DOUBTED]
    closing_odds, closing = _closing(table, data, below=rows[odds < _DOUBTED].max(initial=0))
    if max(chain_odds, closing_odds) < _DOUBTED and closing[0] - 1 in subtotals:
        odds[subtotals] = closing_odds = min(chain_odds, closing_odds)  # they bear each other out
    odds[closing] = closing_odds
    for row in 0, -1:
        if table.labelled[row] and odds[row] >= _DOUBTED and len(data) > 3:
            others = table.values[np.setdiff1d(data, rows[row])]
            if is_rough_summary(table.values[row], others, is_odd=row == -1 and table.odd[row]):
                odds[row] = _BELIEVED
    return odds


def _closing(table: MarkedRows, data: np.ndarray, below: int) -> tuple[float, list[int]]:
    """The odds and the rows of the likeliest summary of all the data, near the end."""
    weighed: list[tuple[float, list[int]]] = [(np.inf, [])]
    for row in data[2:][-_CLOSING_ROWS:]:
        if row > below and (match := _match(table, data[data < row], range(row, len(table)))):
            is_complete = match.end == len(table) or table.apart[match.end]
            weighed.append((_weigh(table, [match], match.chance, is_complete), match.rows))
            if table.odd[row] and weighed[-1][0] < _DOUBTED:
                return weighed[-1]
    return min(weighed)


def _chances(table: MarkedRows, block: np.ndarray, row: int) -> dict[str, float]:
    is_later_group = block[0] > 1
    is_marked = table.labelled[row] and (table.odd[row] or (is_later_group and table.values.shape[1] > 2))
    may_double = not (table.apart[row] or is_later_group or _falls_after(table, row))
    above = table.values[block], table.digits[block]
    return chances_of_matching(table.values[row], table.digits[row], *above, may_double, is_marked)


def _falls_after(table: MarkedRows, row: int) -> bool:
    steps = np.diff(np.abs(table.values[row : row + 2]), axis=0)
    return bool(np.sum(steps < 0) > np.sum(steps > 0))


def _match(table: MarkedRows, block: np.ndarray, rows: range, leader: str | None = None) -> _Match | None:
    """The rows that match, from the first on. A subtotal's `leader` is the statistic that must come first."""
    found: dict[str, float] = {}
    for row in rows:
        chances = {
            name: chance * (1 if name in _USUAL else _UNUSUAL)
            for name, chance in _chances(table, block, row).items()
            if name not in found and (found or leader in (None, name))
        }
        if not chances:
            break
        name = min(chances, key=chances.__getitem__)
        if found and chances[name] > _DOUBTED and not table.apart[rows[0]] and name not in _EXTREMES:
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
    return _Match(block, list(rows[: len(names)]), names, float(chance))


def _chains(table: MarkedRows) -> Iterator[list[_Match]]:
    """Ways to cut the table into groups, from the top down, each with the same statistics under it."""
    for leader, size in product(("sum", "mean"), _SUBTOTAL_ROWS):
        for first in _group_ends(table, 0, leader, size):  # 50, 100, 150 is a false start
            chain = [first]
            while len(chain) < _MOST_GROUPS and (ends := _group_ends(table, chain[-1].end, leader, size)):
                chain.append(ends[0])
            yield chain


def _group_ends(table: MarkedRows, start: int, leader: str, size: int) -> list[_Match]:
    """The matches of `size` rows that could end the group from `start`, the likeliest first."""
    window = slice(start, min(start + _LONGEST_GROUP, len(table) - size) + 1)
    ends = start + near_running(table.values[window], table.digits[window], leader)
    ends = ends[np.argsort(~table.odd[ends], kind="stable")][:_MOST_TRIES]
    tried = (_match(table, np.arange(start, end), range(end, end + size), leader) for end in ends)
    matches = [match for match in tried if match and len(match.rows) == size]
    # The first good match wins, since a grand total further down may match as well.
    return sorted(matches, key=lambda match: (not table.odd[match.rows[0]], max(_cost(match), _DOUBTED)))


def _cost(subtotal: _Match) -> float:
    """Chance had a try at each row of the group."""
    return min(subtotal.chance * (len(subtotal.block) - 1), 1)


def _joint_cost(chain: list[_Match]) -> float:
    """As a logarithm, since the product over many groups underflows."""
    return sum(np.log(_cost(match)) for match in chain)


def _weigh_subtotals(table: MarkedRows, chain: list[_Match]) -> tuple[float, list[int]]:
    rows = [row for match in chain for row in match.rows]
    # A lone summary near the end is weighed as a closing one, and a lone one may be followed by data.
    is_closing = len(chain) == 1 and rows[0] >= len(table) - _CLOSING_ROWS
    if not chain or is_closing or (len(chain) == 1 and not table.odd[rows[1:]].all()):
        return np.inf, []
    rest, data = range(rows[-1] + 1, len(table)), np.setdiff1d(np.arange(rows[-1]), rows)
    is_complete = not rest or (len(chain) > 1 and _match(table, data, rest))
    # Data that repeat match by the same accident each time, so only a few groups count.
    chance = float(np.median([*map(_cost, chain)])) ** min(len(chain), _INDEPENDENT_GROUPS)
    return _weigh(table, chain, chance, bool(is_complete)), rows


def _breaks_order(table: MarkedRows, match: _Match) -> bool:
    above = table.values[match.block]
    is_sorted = np.all(np.diff(above, axis=0) >= 0, axis=0) & (len(above) > 3)
    return bool(np.any(is_sorted & (table.values[match.rows[0]] < above[-1])))


def _prior(table: MarkedRows, match: _Match) -> float:
    first = match.rows[0]
    has_more_digits = np.any(table.digits[match.rows] < np.fmin.reduce(table.digits[match.block]) / 2, axis=0)
    if table.apart[first] or has_more_digits.sum() > 1:
        return _PRIOR_APART
    if "sum" in match.statistics or has_more_digits.any():
        return _PRIOR_SUM
    is_named = table.labelled[first] and not table.numbered[first]
    return _PRIOR_LABELLED if is_named or _breaks_order(table, match) else _PRIOR_ORDINARY


def _weigh(table: MarkedRows, matches: list[_Match], chance: float, is_complete: bool) -> float:
    """The odds that these rows are data. They are complete if no rows of data follow the last."""
    rows, leader = [row for match in matches for row in match.rows], matches[0].statistics[0]
    odds = chance / _prior(table, matches[0]) * (1 if is_complete else _UNUSUAL)
    is_striking = chance < (_STRIKING_SUM if leader == "sum" else _STRIKING)
    is_set_off = leader in _USUAL and (table.odd[rows[0]] or _breaks_order(table, matches[0]))
    is_candidate = is_complete and (len(matches) == 1 or leader == "sum") and not table.numbered[rows].any()
    if is_candidate and (is_striking or is_set_off):
        odds = min(odds, _BELIEVED)
    if table.apart[rows].any():
        return odds
    ever_falls = np.any(np.diff(table.values[rows[0] : rows[-1] + 2], axis=0) < 0)
    if not ever_falls and (len(matches[0].block) < 3 or not is_complete):
        return np.inf  # 1, 2, 3, 5, 8, 13
    if not is_complete or all(_could_be_data(table, match) for match in matches):
        return max(odds, _BELIEVED)
    return odds


def _could_be_data(table: MarkedRows, match: _Match) -> bool:
    """Whether a design might hold this row however well it matches: a centre point, or a doubled dose."""
    row, *others = match.rows
    if others:
        return False
    if table.labelled[row]:
        return bool(np.any(table.values[row] == 2 * table.values[row - 1]))
    return match.statistics != ["sum"] or len(match.block) < _FEWEST_UNASKED
