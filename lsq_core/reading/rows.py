"""Leaves out the rows that are not observations, and says why."""

import math
import re
from functools import reduce
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lsq_core.errors import InputError
from lsq_core.reading.cells import is_comment, match_number
from lsq_core.reading.grid import Grid, Layout, Report, Row

_TAIL_ROWS = 200
_TOTAL = re.compile(
    r"((grand|sub|overall|column) ?)?(totals?|sums?|means?|averages?|avg|median|summe|gesamt|insgesamt"
    r"|gesamtsumme|gesamtergebnis|mittelwert|durchschnitt"
    r"|somme|moyenne|totale|totaal|suma|promedio|итого|合计|合計)"
    r"\.?( ?\(.*\))? ?[:=]?",
    re.IGNORECASE,
)
# These end a table only in the company of a total: Max may be a person and SD a state.
_STATISTIC = re.compile(
    r"(min|max)(imum)?|n|count|s\.?d|sem?|var(iance)?|st(d|andard)?\.? ?(dev|err)\w*|std", re.I
)


def keep_observations(grid: Grid, layout: Layout, report: Report) -> None:
    _report_preamble(layout, report)
    keep = np.ones(len(grid.lines), bool)

    def leave_out(unwanted: np.ndarray, reason: str) -> None:
        report.leave_out(grid.lines[unwanted & keep], reason)
        keep[unwanted] = False

    blank = reduce(np.logical_and, (pc.binary_length(column).to_numpy() == 0 for column in grid.columns))
    leave_out(blank, "blank")
    leave_out(_comments(grid, layout), "comment")
    leave_out(_repeated_headers(grid, layout), "repeated header")
    if second := _second_table(grid, layout, keep):
        leave_out(grid.lines >= second, "another table")
        report.notes.append(f"Another table starts at line {second:,}. To read it, make that the header row.")
    for reason, lines in _footer(grid, layout, np.flatnonzero(keep)[-_TAIL_ROWS:], report).items():
        leave_out(np.isin(grid.lines, lines), reason)
    if not keep.any():
        raise InputError("The file has no rows of data. Check the header row and the separator.")
    grid.keep(keep)
    if len(short := grid.short_lines[np.isin(grid.short_lines, grid.lines)]):
        report.notes.append(
            f"Rows that stop short of the last column were read as missing the rest: "
            f"{len(short):,}, first at line {short[0]:,}."
        )


def _report_preamble(layout: Layout, report: Report) -> None:
    reasons: dict[str, list[int]] = {}
    for row in layout.preamble:
        if row.line != layout.header_line:
            place = "units or second header" if row.line > layout.header_line > 0 else "title"
            reason = "blank" if not row.filled else "comment" if row.is_comment else place
            reasons.setdefault(reason, []).append(row.line)
    for reason, lines in reasons.items():
        report.leave_out(lines, reason)
    numeric = [
        row.line
        for row in layout.preamble
        if row.values >= layout.value_columns > frozenset() and row.line != layout.header_line
    ]
    if len(numeric) > 1:
        report.notes.append(
            f"Lines {numeric[0]} to {numeric[-1]} hold numbers but lie above the table, and were left out. "
            "To read them, choose their header row."
        )


def _comments(grid: Grid, layout: Layout) -> np.ndarray:
    first = grid.columns[0]
    marked = pc.starts_with(first, "#").to_numpy().copy()
    if marked.any():
        texts = [text for text in first.filter(marked).unique().to_pylist() if is_comment(text)]
        marked &= pc.is_in(first, pa.array(texts, pa.string())).to_numpy()
        if 0 not in layout.value_columns:  # a label may start with # too, but then numbers follow it
            for position in layout.value_columns & set(range(len(grid.columns))):
                marked &= ~pc.match_substring_regex(grid.columns[position], r"^\W*\d").to_numpy()
    return marked


def _repeated_headers(grid: Grid, layout: Layout) -> np.ndarray:
    """Joining files end to end repeats their header."""
    named = [pair for pair in zip(grid.columns, layout.names, strict=False) if pair[1]]
    repeated = np.full(len(grid.lines), len(named) > 1 and bool(layout.value_columns))
    for column, name in named:
        if repeated.any():
            repeated &= pc.equal(column, name).to_numpy()
    return repeated


def _second_table(grid: Grid, layout: Layout, keep: np.ndarray) -> int | None:
    """The line of a different header that follows a gap or a title and has numbers below it."""
    kept = np.flatnonzero(keep)
    after_gap = np.flatnonzero(np.diff(grid.lines[kept[:-1]]) > 1)[:_TAIL_ROWS] + 1
    near = np.unique(np.minimum(after_gap[:, None] + np.arange(3), len(kept) - 1))
    rows = grid.rows(kept[near])
    for row, following in pairwise(rows):
        names_values = len(row.words & layout.value_columns) >= min(2, len(layout.value_columns)) > 0
        heads_gap = len(layout.value_columns) > 1 or (
            len(after_gap) < 5 and row.line in grid.lines[kept[after_gap]]
        )
        if names_values and heads_gap and row.could_name_columns and following.values:
            return row.line
    return None


def _footer(grid: Grid, layout: Layout, tail: np.ndarray, report: Report) -> dict[str, list[int]]:
    """The lines of the totals and footnotes that end the table."""
    if not layout.value_columns:
        return {}
    footer: dict[str, list[int]] = {"totals": [], "footnote": []}
    undecided: list[int] = []  # labelled rows that are a summary if a total or a gap lies above them
    rows = grid.rows(tail)
    for count, row, previous in zip(tail[:0:-1], rows[:0:-1], rows[-2::-1], strict=True):
        label = row.cells[min(row.words)] if row.words else ""
        misplaced = bool(row.words) and row.filled[0] in row.words & layout.value_columns
        wordy = len(label.split()) > 3 or ":" in label
        after_gap = row.line > previous.line + 1
        if not row.values & layout.value_columns:
            if label[:1].isalpha() and not (misplaced or wordy or after_gap or _TOTAL.fullmatch(label)):
                undecided.append(row.line)
            elif row.words:
                footer["footnote"] += [*undecided, row.line]
                undecided = []
        elif _is_total(grid, row, label) or _adds_up(grid, row, count):
            if not label:
                report.notes.append(f"Line {row.line:,} is the sum of the rows above it, and was left out.")
            footer["totals"] += [*undecided, row.line]
            undecided = []
        elif misplaced and (wordy or after_gap):
            footer["footnote"] += [*undecided, row.line]
            undecided = []
        elif misplaced or _STATISTIC.fullmatch(label.rstrip(":.")):
            undecided.append(row.line)
        else:
            break
    return footer


def _is_total(grid: Grid, row: Row, label: str) -> bool:
    # A label that recurs is a category, such as a size of "average".
    return (
        bool(_TOTAL.fullmatch(label)) and pc.sum(pc.equal(grid.columns[min(row.words)], label)).as_py() == 1
    )


def _adds_up(grid: Grid, row: Row, count: int) -> bool:
    """Whether each number in the row is the sum of the `count` cells above it."""
    if not 4 <= count <= _TAIL_ROWS * 10 or (len(row.values) < 2 and (row.words or len(row.cells) < 2)):
        return False

    def adds_up(cells: list[str], decimal: str) -> bool:
        *terms, total = (
            float(number.plain.get(decimal, 0)) if (number := match_number(cell)) else 0 for cell in cells
        )
        return total != 0 and sum(map(bool, terms)) > 2 and math.isclose(sum(terms), total, rel_tol=1e-9)

    columns = (grid.columns[position].slice(0, count + 1).to_pylist() for position in row.values)
    return all(adds_up(cells, "point") or adds_up(cells, "comma") for cells in columns)
