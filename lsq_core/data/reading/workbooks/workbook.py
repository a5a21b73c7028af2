"""Finds the table in a workbook, reading no more sheets than it must."""

import datetime
import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from lsq_core.data.reading.layout.extent import find_layout
from lsq_core.data.reading.options import AmbiguityError, Limits, ReadOptions
from lsq_core.data.reading.raw import HEAD_ROWS, Layout, RawTable, Row, head_rows
from lsq_core.data.reading.report import SAVE_AS_TABLE, Report, quoted
from lsq_core.data.reading.workbooks.ods import OdsBook
from lsq_core.data.reading.workbooks.sheet import Book, Sheet, TooLarge
from lsq_core.data.reading.workbooks.xls import XlsBook
from lsq_core.data.reading.workbooks.xlsx import XlsxBook
from lsq_core.errors import InputError

_ZIP, _OLD_OFFICE = SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BATCH_ROWS = 20_000
_NUMBERS_EXAMINED = 25


def read_workbook(
    data: bytes, options: ReadOptions, limits: Limits, report: Report
) -> tuple[Layout, RawTable, ReadOptions, list[str]]:
    try:
        book = _open(data, limits)
        names = list(book.visible)
        if options.sheet not in (None, *names):
            raise InputError(
                f"The workbook has no such sheet. Choose one of: {', '.join(map(quoted, names))}."
            )
        name, sheet, layout = _first_table(book, options, report)
        limits.check_shape(sheet.height - HEAD_ROWS, sheet.width)
        raw = _cells(sheet, layout)
        _restore_percentages(sheet, raw, report)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # parsers fail in any way, and Rust's panic is no Exception
        raise InputError(
            "The workbook is damaged, incomplete or locked. "
            "Open it in a spreadsheet program, and save it again without a password."
        ) from error
    report.notes.append(f"Sheet: {quoted(name)}" + (f", one of {len(names)}." if len(names) > 1 else "."))
    raw.remarks["Rows hidden in the sheet were read like the rest"] = np.array(sheet.hidden)
    if sheet.uncalculated:
        report.notes.append(_uncalculated(sheet))
    return layout, raw, replace(options, sheet=name, separator=None, encoding=None), names


def _open(data: bytes, limits: Limits) -> Book:
    if data.startswith(_OLD_OFFICE):
        return XlsBook(data, limits)
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > limits.max_unpacked_bytes:
        raise InputError(
            f"The workbook unpacks to more than the limit of {limits.max_unpacked_bytes / 1e6:g} MB. "
            "Save the sheet you need as CSV."
        )
    parts = archive.namelist()
    if "xl/workbook.xml" in parts:
        return XlsxBook(data, archive, limits)
    if "mimetype" in parts and b"spreadsheet" in archive.read("mimetype"):
        return OdsBook(archive, limits)
    raise InputError(f"The file is a zip archive or a document, not a workbook. {SAVE_AS_TABLE}")


def _uncalculated(sheet: Sheet) -> str:
    return (
        f"Formulas with no stored value were read as empty: {len(sheet.uncalculated):,}, first in cell "
        f"{sheet.uncalculated[0]}. Open the workbook in a spreadsheet program, and save it again."
    )


def _first_table(book: Book, options: ReadOptions, report: Report) -> tuple[str, Sheet, Layout]:
    """The first sheet with two columns of numbers, else the longest with a table. Notes often come first."""
    found: list[tuple[str, Sheet, Layout]] = []
    refusals: list[str] = []
    for name in [options.sheet] if options.sheet else filter(book.visible.get, book.visible):
        try:
            sheet = book.read(name)
        except TooLarge as refusal:
            refusals.insert(0, str(refusal))
            report.notes.append(str(refusal))
            continue
        count = (options.header_row or 0) + head_rows(sheet.width)
        head = islice(_merged_rows(sheet), sheet.height_above + count)
        rows = [Row(line, list(map(_text, cells))) for line, cells in enumerate(head, start=1)]
        if not any(row.filled for row in rows):
            continue
        try:
            layout = find_layout(rows, options, None)
            if len(layout.value_columns) > 1:
                return name, sheet, layout
            found = [max([*found, (name, sheet, layout)], key=lambda each: each[1].height)]
        except AmbiguityError:
            raise
        except InputError as refusal:
            refusals.append(str(refusal))
        if sheet.uncalculated:
            found, refusals = [], [_uncalculated(sheet), *refusals]
    if not found:
        raise InputError(
            next(iter(refusals), "The sheet is empty. Choose a sheet or a file that holds the data.")
        )
    return found[0]


def _merged_rows(sheet: Sheet) -> Iterator[list[Any]]:
    """A merged cell's value stands in every row that it spans."""
    starts: dict[int, list[tuple[int, int]]] = {}
    for first, last, position in sheet.merged:
        starts.setdefault(first, []).append((position, last))
    spanning: dict[int, tuple[int, Any]] = {}
    for line, cells in enumerate(sheet.rows(), start=1):
        for position, last in starts.get(line, ()):
            if 0 <= position < len(cells):
                spanning[position] = last, cells[position]
        for position, (last, value) in spanning.items():
            if line <= last:
                cells[position] = value
        yield cells


def _cells(sheet: Sheet, layout: Layout) -> RawTable:
    texts: list[list[pa.Array]] = [[] for _ in range(sheet.width)]
    numbers: list[list[np.ndarray]] = [[] for _ in range(sheet.width)]
    rows = islice(_merged_rows(sheet), layout.first_line - 1, None)
    while batch := list(islice(rows, _BATCH_ROWS)):
        for position, cells in enumerate(zip(*batch, strict=True)):
            texts[position].append(pa.array(map(_text, _as_durations(cells)), pa.string()))
            numbers[position].append(
                np.array([cell if type(cell) in (float, int) else np.nan for cell in cells], float)
            )
    columns = [pa.chunked_array(chunks) for chunks in texts]
    lines = layout.first_line + np.arange(len(columns[0]))
    return RawTable(columns, lines, dict(enumerate(map(np.concatenate, numbers))))


def _as_durations(cells: Sequence[Any]) -> Sequence[Any]:
    """Under the format h:mm, 25 hours arrive as one o'clock on the first day of the workbook's calendar."""
    kinds = set(map(type, cells))
    if not kinds & {datetime.time, datetime.datetime} or not kinds & {datetime.date, datetime.datetime}:
        return cells
    years = {cell.year for cell in cells if isinstance(cell, datetime.date)}
    if years != {1900} and (years != {1904} or datetime.time not in kinds):
        return cells

    def duration(cell: datetime.date) -> datetime.timedelta:
        moment = datetime.datetime.fromisoformat(cell.isoformat())
        # The calendar of 1900 starts at day 1, and counts a 29 February that never was.
        extra_days = 0 if cell.year == 1904 else 1 + (cell.month > 2)
        return moment - datetime.datetime(cell.year, 1, 1) + datetime.timedelta(extra_days)

    return [duration(cell) if isinstance(cell, datetime.date) else cell for cell in cells]


def _restore_percentages(sheet: Sheet, raw: RawTable, report: Report) -> None:
    """42.1% is stored as 0.421. A column is scaled whole, so a cell without the format keeps up."""
    examined = {
        position: raw.lines[~np.isnan(numbers)][:_NUMBERS_EXAMINED].tolist()
        for position, numbers in raw.stored.items()
    }
    shown = sheet.percentages(max(max(lines, default=0) for lines in examined.values()))
    positions = [
        position
        for position, lines in examined.items()
        if 2 * sum((line, position) in shown for line in lines) > len(lines)
    ]
    for position in positions:  # in decimal, since 0.07 * 100 is not 7
        shifted = [float(Decimal(repr(number)).scaleb(2)) for number in raw.stored[position].tolist()]
        raw.stored[position] = np.array(shifted)
    if positions:
        report.notes.append("Columns formatted as percentages were read as shown: 42.1% is 42.1.")


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(abs(cell).total_seconds(), 3), 60)
        sign = "-" if cell < datetime.timedelta(0) else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(cell).strip()
