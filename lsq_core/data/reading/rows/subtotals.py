"""Finds sums or means that stand under each group of rows."""

import math
from itertools import product

import numpy as np

from lsq_core.data.reading.rows.marks import MarkedRows
from lsq_core.data.reading.rows.matches import DOUBTED, Match, match_rows, weigh
from lsq_core.data.reading.rows.statistics import near_running

CLOSING_ROWS = 12  # where a summary of the whole table may start
LONGEST_GROUP = 500
_SUBTOTAL_ROWS = 1, 2, 3  # under each group
_TRIAL_GROUPS, _MOST_GROUPS, _INDEPENDENT_GROUPS = 6, 2_000, 3
_MOST_TRIES = 5  # rows that are weighed as the end of one group


def find_subtotals(table: MarkedRows) -> tuple[float, list[int]]:
    """The odds that the likeliest subtotals are data, and their rows."""
    trials = [
        _extend(table, [first], _TRIAL_GROUPS)
        for leader, size in product(("sum", "mean"), _SUBTOTAL_ROWS)
        for first in _group_ends(table, 0, leader, size)  # 50, 100, 150 is a false start
    ]
    if not trials:
        return np.inf, []
    chain = min(trials, key=_joint_cost)
    if _joint_cost(chain) < DOUBTED:
        _extend(table, chain, _MOST_GROUPS)
    rows = [row for match in chain for row in match.rows]
    # A lone summary near the end is weighed as a closing one. Elsewhere, data may follow its first row.
    if len(chain) == 1 and (rows[0] >= len(table) - CLOSING_ROWS or not table.odd[rows[1:]].all()):
        return np.inf, []
    rest, data = range(chain[-1].end, len(table)), np.setdiff1d(np.arange(rows[-1]), rows)
    is_complete = not rest or (len(chain) > 1 and match_rows(table, data, rest))
    # Data that repeat match by the same accident each time, so only a few groups count.
    chance = float(np.median([*map(_cost, chain)])) ** min(len(chain), _INDEPENDENT_GROUPS)
    return weigh(table, chain, chance, bool(is_complete)), rows


def _extend(table: MarkedRows, chain: list[Match], most: int) -> list[Match]:
    """Add the groups that follow, for as long as they end as the first does."""
    leader, size = chain[0].statistics[0], len(chain[0].rows)
    while len(chain) < most and (ends := _group_ends(table, chain[-1].end, leader, size)):
        chain.append(ends[0])
    return chain


def _group_ends(table: MarkedRows, start: int, leader: str, size: int) -> list[Match]:
    """The matches of `size` rows that could end the group from `start`, the likeliest first."""
    window = slice(start, min(start + LONGEST_GROUP, len(table) - size) + 1)
    ends = start + near_running(table.values[window], table.digits[window], leader)
    ends = ends[np.argsort(~table.odd[ends], kind="stable")][:_MOST_TRIES]
    tried = (match_rows(table, np.arange(start, end), range(end, end + size), leader) for end in ends)
    matches = [match for match in tried if match and len(match.rows) == size]
    # The first good match wins, since a grand total further down may match as well.
    return sorted(matches, key=lambda match: (not table.odd[match.rows[0]], max(_cost(match), DOUBTED)))


def _cost(subtotal: Match) -> float:
    """Chance had a try at each row of the group."""
    return min(subtotal.chance * (len(subtotal.block) - 1), 1)


def _joint_cost(chain: list[Match]) -> float:
    return math.prod(map(_cost, chain))
