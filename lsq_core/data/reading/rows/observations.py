"""Leaves out the rows that are not observations, and says why."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lsq_core.data.reading.options import AmbiguityError, ReadOptions, among
from lsq_core.data.reading.raw import Layout, RawTable
from lsq_core.data.reading.report import BY_HAND, Report, listed
from lsq_core.data.reading.rows.summaries import find_summaries
from lsq_core.data.reading.spelling import COMMENT_MARK, MISSING
from lsq_core.errors import InputError

_TAIL_ROWS = 200
_FEW_GAPS = 5
_LONGEST_LABEL = 3  # words
_NUMBER_START = r"^\W*\d"


def keep_observations(raw: RawTable, layout: Layout, options: ReadOptions, report: Report) -> None:
    _report_preamble(layout, report)
    keep, put_in = np.ones(len(raw.lines), bool), among(raw.lines, options.put_in)

    def leave_out(unwanted: np.ndarray, reason: str) -> None:
        unwanted = unwanted & keep & (~put_in | (reason in ("blank", BY_HAND)))
        report.leave_out(raw.lines[unwanted], reason)
        keep[unwanted] = False

    leave_out(~raw.any_filled(), "blank")
    leave_out(among(raw.lines, options.leave_out) & put_in, BY_HAND)
    comments, struck = _comments(raw, layout)
    leave_out(struck, "struck out")
    leave_out(comments, "comment")
    if (comments & put_in).any():
        unmarked = pc.replace_substring_regex(raw.columns[0], rf"^({COMMENT_MARK})\s*", "")
        raw.columns[0] = pc.if_else(comments, unmarked, raw.columns[0])
    leave_out(_repeated_headers(raw, layout), "repeated header")
    if second := _second_table(raw, layout, keep):
        leave_out(raw.lines >= second, "another table")
        report.notes.append(f"Another table starts at line {second:,}. To read it, make that the header row.")
    footnotes = np.isin(raw.lines, _footnotes(raw, layout, np.flatnonzero(keep)[-_TAIL_ROWS:]))
    leave_out(footnotes & ~_has_numbers(raw, layout, footnotes), "footnote")
    for reason, rows in raw.misfits.items():
        misfits = np.isin(raw.lines, rows)
        leave_out(_has_numbers(raw, layout, misfits), reason)
        leave_out(misfits, "comment")

    summaries, following, doubtful = find_summaries(raw, layout, keep)
    leave_out(np.isin(raw.lines, summaries), "summary")
    leave_out(footnotes, "footnote")
    leave_out(np.isin(raw.lines, following), "below a summary")
    leave_out(among(raw.lines, options.leave_out), BY_HAND)
    if (doubts := np.isin(raw.lines, doubtful) & keep & ~put_in).any():
        if not options.doubtful_rows:
            lines = listed(raw.lines[doubts])
            raise AmbiguityError(
                f"{lines.capitalize()} could be data, or sum up other rows as a total or a mean does. "
                "Choose which.",
                "doubtful_rows",
                {"data": f"Data: keep {lines}", "summary": f"A summary: leave out {lines}"},
            )
        leave_out(doubts & (options.doubtful_rows == "summary"), "summary")
    if not keep.any():
        raise InputError("The file has no rows of data. Check the header row and the separator.")
    raw.keep(keep)
    for remark, concerned in raw.remarks.items():
        if len(concerned) and len(kept := np.intersect1d(concerned, raw.lines)):
            report.notes.append(f"{remark}: {listed(kept)}.")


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


def _has_numbers(raw: RawTable, layout: Layout, rows: np.ndarray) -> np.ndarray:
    """Which of these rows have a number or a date in a column of them."""
    found = np.zeros(len(rows), bool)
    for position in layout.value_columns & set(range(len(raw.columns))) if rows.any() else ():
        found[rows] |= pc.match_substring_regex(raw.columns[position].filter(rows), _NUMBER_START).to_numpy()
    return found


def _comments(raw: RawTable, layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    """The lines that start with a comment mark, and those of them that were rows of data."""
    first = raw.columns[0]
    marked = pc.match_substring_regex(first, f"^({COMMENT_MARK})").to_numpy()
    if marked.any():
        marked = marked & ~pc.is_in(pc.ascii_lower(first), pa.array(MISSING)).to_numpy()
        if 0 not in layout.value_columns:  # a colour
            marked &= ~pc.match_substring_regex(first, "^#[0-9a-fA-F]{6}$").to_numpy()
    struck = _has_numbers(raw, layout, marked)
    if 0 not in layout.value_columns and 2 * struck.sum() > raw.filled(0).sum():  # labels such as #12
        return marked & ~struck, np.zeros_like(struck)
    if struck.any():  # "# run 2" is a remark
        words = pc.match_substring_regex(first, r"^\W*\pL").to_numpy()
        struck &= ~words | (0 not in layout.value_columns)
    return marked, struck


def _repeated_headers(raw: RawTable, layout: Layout) -> np.ndarray:
    """Joining files end to end repeats their header."""
    named = [pair for pair in zip(raw.columns, layout.names, strict=False) if pair[1]]
    repeated = np.full(len(raw.lines), len(named) > 1 and bool(layout.value_columns))
    for column, name in named:
        if repeated.any():
            repeated &= pc.equal(column, name).to_numpy()
    return repeated


def _second_table(raw: RawTable, layout: Layout, keep: np.ndarray) -> int | None:
    """The line of a different header that follows a gap or a title and has numbers below it."""
    kept = np.flatnonzero(
        keep & ~np.isin(raw.lines, [line for lines in raw.misfits.values() for line in lines])
    )
    after_gap = np.flatnonzero(np.diff(raw.lines[kept[:-1]]) > 1)[:_TAIL_ROWS] + 1
    near = np.unique(np.minimum(after_gap[:, None] + np.arange(3), len(kept) - 1))
    rows = raw.rows(kept[near])
    for row, following in pairwise(rows):
        names_values = len(row.words & layout.value_columns) >= min(2, len(layout.value_columns)) > 0
        heads_gap = len(layout.value_columns) > 1 or (
            len(after_gap) < _FEW_GAPS and row.line in raw.lines[kept[after_gap]]
        )
        if names_values and heads_gap and row.could_name_columns and following.values:
            return row.line
    return None


def _footnotes(raw: RawTable, layout: Layout, tail: np.ndarray) -> list[int]:
    """The closing lines of text, from the first that reads as a remark or has a gap above it."""
    rows, start = raw.rows(tail) if layout.value_columns else [], np.inf
    for row, previous in zip(rows[:0:-1], rows[-2::-1], strict=True):
        label = row.cells[min(row.words)] if row.words else ""
        misplaced = min(row.filled, default=0) in row.words & layout.value_columns
        has_numbers = bool(row.values & layout.value_columns)
        if has_numbers and not misplaced:
            break
        is_remark = len(label.split()) > _LONGEST_LABEL or ":" in label or row.line > previous.line + 1
        if label and (is_remark or (not has_numbers and (misplaced or not label[0].isalpha()))):
            start = row.line
    return [row.line for row in rows if row.line >= start]
