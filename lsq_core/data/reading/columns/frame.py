"""Decides whether each column holds numbers, dates or text, and converts it."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lsq_core.data.reading.columns.clocks import read_clock
from lsq_core.data.reading.columns.dates import DateColumn, compact_dates, spell
from lsq_core.data.reading.columns.labels import read_labels
from lsq_core.data.reading.columns.numbers import NumberColumn, meaning
from lsq_core.data.reading.columns.sentinels import declared_codes, remove_codes
from lsq_core.data.reading.columns.shapes import Shapes
from lsq_core.data.reading.layout.header import tidy_names
from lsq_core.data.reading.options import ReadOptions
from lsq_core.data.reading.raw import Layout, RawTable
from lsq_core.data.reading.report import STRAYS_REMARK, Report, quoted
from lsq_core.data.reading.spelling import (
    BRACKETED_ERROR,
    PLUS_MINUS,
    is_missing,
    match_date,
    match_number,
    spread_bracket,
)

MAX_LISTED_STRAYS = 100
_SAMPLE_CELLS = 100
_FEWEST_NUMBERS = 0.1  # the share of a sample below which a column is plainly text
_FIRST_SERIAL, _LAST_SERIAL = 20_000, 60_000  # 1954 to 2064, as a spreadsheet counts days
_EXACT_INTEGERS = 2**53
_DATE_NAME = re.compile(r"date|datum|fecha|yyyymm|^year$|^month$|^day$", re.IGNORECASE)


def build_frame(
    raw: RawTable, layout: Layout, options: ReadOptions, report: Report
) -> tuple[pd.DataFrame, ReadOptions]:
    """The typed columns, and the options with what was worked out for them. Empties `raw`."""
    given = dict(enumerate(layout.names))
    names = tidy_names(
        {
            position: given.get(position, "")
            for position in range(len(raw.columns))
            if given.get(position) or raw.filled(position).any()
        }
    )
    units = [row for row in layout.preamble if row.line > layout.header_line > 0]
    columns = {}
    for position, name in names.items():
        unit = " ".join(cell for row in units for cell in row.cells[position : position + 1])
        columns[position] = _classify(
            name, unit, raw.columns[position], raw.stored.get(position), raw.lines, report
        )
    raw.columns.clear()  # each column's text is freed as soon as it is converted
    marks = {place: each.own_decimal() for place, each in columns.items() if isinstance(each, NumberColumn)}
    dated = [each for each in columns.values() if isinstance(each, DateColumn)]
    orders = {order for each in dated if (order := each.own_order())}
    codes = declared_codes(layout.preamble)
    frame: dict[str, np.ndarray | pd.Series] = {}
    used_marks: list[str] = []
    days = None
    for position, name in names.items():
        column, previous_days, days = columns.pop(position), days, None
        if isinstance(column, NumberColumn):
            elsewhere = {mark for other, mark in marks.items() if mark and other != position}
            decimal = options.decimal or column.settle_decimal(elsewhere, options.separator)
            used_marks += [decimal] if decimal else []
            if column.ambiguous and decimal:
                is_usual = decimal in marks.values() or options.separator == "comma"
                _note_reading(column, decimal, is_usual, report)
            stored = raw.stored.get(position)
            frame[name] = values = _numbers(column, decimal or "point", stored, codes, options, report)
            errors = _error_bars(column, values, decimal)
            if errors is not None and f"{name} ±" not in names.values():
                frame[f"{name} ±"] = errors
        elif isinstance(column, DateColumn):
            order = (options.date_order or column.settle_order(orders)) if column.unordered else None
            if order:
                report.assumed.setdefault("date_order", order)
            frame[name] = dates = _dates(column, order, previous_days, options, report)
            days = None if column.has("minute") or dates.dtype.kind != "M" else np.asarray(dates)
        else:
            frame[name] = read_labels(name, column, report)
    if used_marks:
        report.notes.append(f"Decimal mark: {' in some columns, '.join(dict.fromkeys(used_marks))}.")
    decimal = used_marks[0] if used_marks else options.decimal or ("point" if options.separator else None)
    assumed = replace(options, decimal=decimal, **{"date_order": None} | report.assumed)
    return pd.DataFrame(frame, copy=False), assumed


def _classify(
    name: str, unit: str, cells: pa.ChunkedArray, stored: np.ndarray | None, lines: np.ndarray, report: Report
) -> NumberColumn | DateColumn | pa.ChunkedArray:
    filled = np.flatnonzero(pc.binary_length(cells).to_numpy())
    spread = np.random.default_rng(0).choice(filled, min(len(filled), _SAMPLE_CELLS), replace=False)
    sample = [text for row in spread if not is_missing(text := cells[row].as_py())]
    if sum(bool(match_date(text)) for text in sample) > len(sample) / 2:
        return DateColumn(name, Shapes(cells), lines, unit)
    if any(re.match(BRACKETED_ERROR[0], text) for text in sample):
        cells, sample = pc.replace_substring_regex(cells, *BRACKETED_ERROR), [*map(spread_bracket, sample)]
    if sum(bool(match_number(text)) for text in sample) < _FEWEST_NUMBERS * len(sample):
        return cells
    is_stored = np.zeros(len(lines), bool) if stored is None else ~np.isnan(stored)
    column = NumberColumn(name, Shapes(pc.if_else(is_stored, "", cells) if is_stored.any() else cells), lines)
    readable = column.readable() | is_stored
    if column.is_code() and not is_stored.any():
        report.notes.append(f"{quoted(name)} has leading zeros, like a postal code, and was read as text.")
        return cells
    words = column.shapes.present() & ~readable
    if _mostly(readable, words, cells):
        return column
    if readable.sum() >= words.sum():
        row = int(words.argmax())
        report.notes.append(
            f"{quoted(name)} was read as text: too many of its cells are not numbers, "
            f"such as {quoted(cells[row].as_py())} at line {lines[row]:,}."
        )
    return cells


def _mostly(readable: np.ndarray, words: np.ndarray, cells: pa.ChunkedArray) -> bool:
    """Whether the words are strays. Many copies of "ND" are; as many different words make a text column."""
    count, strays = readable.sum(), words.sum()
    return count >= 3 * strays or (2 * count >= strays and count >= 3 * len(cells.filter(words).unique()))


def _numbers(
    column: NumberColumn,
    decimal: str,
    stored: np.ndarray | None,
    codes: set[float],
    options: ReadOptions,
    report: Report,
) -> np.ndarray:
    name, values = quoted(column.name), column.values(decimal)
    _report_strays(column, np.isnan(values), "number", report)
    whole = column.is_whole(decimal)
    if stored is not None:
        values = np.where(np.isnan(stored), values, stored)
        whole = whole and bool(np.all(values == np.rint(values)))

    if column.mixes_percent:
        report.notes.append(f"Only some cells of {name} have a % sign. 42% was read as 42, and 0.42 as 0.42.")
    elif column.unit:
        report.notes.append(f"The numbers in {name} were read without their {quoted(column.unit)}.")
    remove_codes(column, values, codes, options.nines, report)
    if _DATE_NAME.search(column.name) and (dates := compact_dates(values)) is not None:
        report.notes.append(f"{name} was read as dates written without separators, year first.")
        return dates
    if column.name.lower() in ("date", "datum") and _FIRST_SERIAL < np.fmin.reduce(values) < _LAST_SERIAL:
        report.notes.append(f"{name} looks like a spreadsheet's count of days, and was read as numbers.")
    return values.astype(np.int64) if whole and np.all(np.abs(values) <= _EXACT_INTEGERS) else values


def _error_bars(column: NumberColumn, values: np.ndarray, decimal: str | None) -> np.ndarray | None:
    """What follows the ± in each cell, if any has one. In 200 ± 5%, that is 10; in 20% ± 5% it is 5."""
    if not any(re.search(rf"\d.*({PLUS_MINUS})", column.shapes.texts[code]) for code in column.numbers):
        return None
    cells = column.shapes.cells
    after = pc.replace_substring_regex(cells, rf"(?s)^(?:.*(?:{PLUS_MINUS})\s*(.*)|.*)$", r"\1")
    bars = NumberColumn(column.name, Shapes(after), column.lines)
    errors = bars.values(bars.own_decimal() or decimal or bars.shown_mark())
    is_relative = pc.match_substring_regex(cells, "^[^%]*%$").to_numpy() & ("%" not in column.name)
    return np.where(is_relative, errors * np.abs(values) / 100, errors)


def _note_reading(column: NumberColumn, decimal: str, well_founded: bool, report: Report) -> None:
    """Show what became of a number such as 1,234, unless its mark is plainly the file's decimal mark."""
    line, text = column.example()
    if not well_founded or "." not in meaning(text, decimal):
        report.notes.append(
            f"In {quoted(column.name)}, {quoted(text)} at line {line:,} was read as {meaning(text, decimal)}."
        )


def _dates(
    column: DateColumn, order: str | None, days: np.ndarray | None, options: ReadOptions, report: Report
) -> np.ndarray | pd.Series:
    """`days` are the dates in the column to the left, which a column of times belongs to."""
    name, values = quoted(column.name), column.values(order)
    unread = np.isnat(values)
    if not _mostly(~unread, unread & column.shapes.present(), column.shapes.cells):
        report.notes.append(f"{name} was read as text: too many of its cells are not real dates.")
        return read_labels(column.name, column.shapes.cells, report)
    _report_strays(column, unread, "date", report)
    if column.is_clock:
        values = read_clock(column, values, days, options, report)
    elif order or column.has_short_years():
        row = int(unread.argmin())
        report.notes.append(
            f"In {name}, {quoted(column.shapes.cells[row].as_py())} was read as {spell(values[row])}."
        )
    if column.has("zone_hour"):
        report.notes.append(f"The times in {name} were converted to UTC.")
    return values


def _report_strays(
    column: NumberColumn | DateColumn, unread: np.ndarray, wanted: str, report: Report
) -> None:
    rows = np.flatnonzero(unread & column.shapes.present())
    if len(rows):
        strays = [
            (int(column.lines[row]), column.shapes.cells[row].as_py()[:200])
            for row in rows[:MAX_LISTED_STRAYS]
        ]
        report.strays[column.name] = strays
        count = (
            f"1 cell that is not a {wanted}:"
            if len(rows) == 1
            else f"{len(rows):,} cells that are not {wanted}s, first"
        )
        report.notes.append(
            f"{quoted(column.name)} has {count} {quoted(strays[0][1])} at line {strays[0][0]:,}. "
            f"{STRAYS_REMARK}"
        )
