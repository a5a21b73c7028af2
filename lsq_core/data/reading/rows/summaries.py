"""Finds the rows that sum up other rows: under each group, in the first row, and at the end."""

import numpy as np

from lsq_core.data.reading.raw import Layout, RawTable
from lsq_core.data.reading.rows.marks import MarkedRows, mark_rows
from lsq_core.data.reading.rows.matches import (
    BELIEVED,
    DOUBTED,
    PRIOR_LABELLED,
    chances_at,
    match_rows,
    weigh,
)
from lsq_core.data.reading.rows.statistics import is_rough_summary
from lsq_core.data.reading.rows.subtotals import CLOSING_ROWS, LONGEST_GROUP, find_subtotals

_LONG_TABLE = 20_000  # rows; such a table is only searched if its end looks odd


@np.errstate(all="ignore")
def find_summaries(raw: RawTable, layout: Layout, keep: np.ndarray) -> tuple[np.ndarray, ...]:
    """The lines that are summaries, those that follow the last of them, and those that may be data."""
    rows = np.flatnonzero(keep)
    nothing = rows[:0], rows[:0], rows[:0]
    if len(rows) > _LONG_TABLE and not _ends_oddly(mark_rows(raw, layout, rows[-LONGEST_GROUP:])):
        return nothing
    if len(rows) < 3 or not (table := mark_rows(raw, layout, rows)).values.size:
        return nothing
    odds = _odds_by_row(table)
    believed = odds < BELIEVED
    results, unexplained = _after(table, believed)
    doubted = ((odds < DOUBTED) | unexplained) & ~believed & ~results
    is_usable = table.counts > 1  # else no fit would use it, so there is no need to ask
    believed |= doubted & ~is_usable & table.labelled
    lines = raw.lines[rows]
    return lines[believed], lines[results], lines[doubted & is_usable]


def _ends_oddly(table: MarkedRows) -> bool:
    sizes = np.nan_to_num(np.abs(table.values)).reshape(len(table), -1)
    is_large = sizes[-CLOSING_ROWS:] > LONGEST_GROUP * sizes[:-CLOSING_ROWS].mean(axis=0)
    return bool(table.apart[-CLOSING_ROWS:].any() or is_large.any())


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
    chain_odds, subtotals = find_subtotals(table)
    odds[subtotals] = chain_odds
    if table.labelled[0] and len(others := rows[1:][odds[1:] >= DOUBTED]) > 2:
        # Statistical tables put the total first.
        odds[0] = chances_at(table, others, 0).get("sum", np.inf) / PRIOR_LABELLED
    data = rows[odds >= DOUBTED]
    closing_odds, closing = _closing(table, data, below=rows[odds < DOUBTED].max(initial=0))
    if max(chain_odds, closing_odds) < DOUBTED and closing[0] - 1 in subtotals:
        odds[subtotals] = closing_odds = min(chain_odds, closing_odds)  # they bear each other out
    odds[closing] = closing_odds
    for row in 0, -1:
        if table.labelled[row] and odds[row] >= DOUBTED and len(data) > 3:
            others = table.values[np.setdiff1d(data, rows[row])]
            if is_rough_summary(table.values[row], others, is_odd=row == -1 and table.odd[row]):
                odds[row] = BELIEVED
    return odds


def _closing(table: MarkedRows, data: np.ndarray, below: int) -> tuple[float, list[int]]:
    """The odds and the rows of the likeliest summary of all the data, near the end."""
    weighed: list[tuple[float, list[int]]] = [(np.inf, [])]
    for row in data[2:][-CLOSING_ROWS:]:
        if row > below and (match := match_rows(table, data[data < row], range(row, len(table)))):
            is_complete = match.end == len(table) or table.odd[match.end] or table.below_gap[match.end]
            weighed.append((weigh(table, [match], match.chance, is_complete), match.rows))
            if table.odd[row] and weighed[-1][0] < DOUBTED:
                return weighed[-1]
    return min(weighed)
