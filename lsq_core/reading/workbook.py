"""Reads one sheet of an Excel workbook into cells."""

import datetime
import io
import re
import zipfile
import zlib
from dataclasses import replace
from itertools import islice
from xml.etree.ElementTree import ParseError

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from lsq_core.errors import InputError
from lsq_core.reading.grid import HEAD_ROWS, Grid, Layout, Report, Row, quoted
from lsq_core.reading.layout import find_layout
from lsq_core.reading.options import AmbiguityError, Limits, ReadOptions
from lsq_core.reading.percentages import column_number, restore_percentages

ZIP_SIGNATURE = b"PK\x03\x04"
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_BYTES_PER_CELL = 32  # what calamine allots to each cell of the used range, filled or not
_BATCH_ROWS = 20_000
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>""")
_DAMAGE = CalamineError, zipfile.BadZipFile, zlib.error, ParseError, EOFError, KeyError, RuntimeError
_SAVE_AGAIN = "Open it in a spreadsheet program and save it as .xlsx or CSV, without a password."


def read_workbook(
    data: bytes, options: ReadOptions, limits: Limits, report: Report
) -> tuple[Layout, Grid, ReadOptions, list[str]]:
    if data.startswith(OLD_OFFICE_SIGNATURE):
        raise InputError(f"The file is an old (.xls) or password-protected Office file. {_SAVE_AGAIN}")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        _check_archive(archive, limits)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            names = [sheet.name for sheet in sheets]
            if options.sheet not in (None, *names):
                raise InputError(
                    f"The workbook has no such sheet. Choose one of: {', '.join(map(quoted, names))}."
                )
            visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
            sheet, layout = _first_table(workbook, [options.sheet] if options.sheet else visible, options)
            limits.check_shape(sheet.height - HEAD_ROWS, sheet.width)
            grid = _cells(sheet, layout)
            first_column = (sheet.start or (0, 0))[1] + 1
        has_percentages = restore_percentages(archive, sheet.name, first_column, grid)
    except _DAMAGE as error:
        raise InputError(f"The workbook is damaged or incomplete. {_SAVE_AGAIN}") from error
    report.notes.append(
        f"Sheet: {quoted(sheet.name)}" + (f", one of {len(names)}." if len(names) > 1 else ".")
    )
    if has_percentages:
        report.notes.append("Columns formatted as percentages were read as shown: 42.1% is 42.1.")
    return layout, grid, replace(options, sheet=sheet.name, separator=None, encoding=None), names


def _check_archive(archive: zipfile.ZipFile, limits: Limits) -> None:
    """Refuse before calamine allocates: two cells in opposite corners make a range of 17 billion."""
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError(
            "The file is a zip archive or a document, not an .xlsx workbook. "
            "Unpack it, or save the data as .xlsx or CSV."
        )
    if sum(member.file_size for member in archive.infolist()) > limits.max_unpacked_bytes:
        raise InputError(
            f"The workbook unpacks to more than the limit of {limits.max_unpacked_bytes / 1e6:g} MB. "
            "Save the sheet you need as CSV."
        )
    for member in archive.infolist():
        rows, letters, carried = 0, b"", b""
        with archive.open(member) as part:
            while block := part.read(1 << 20):
                if cells := _FILLED_CELL.findall(carried + block):
                    columns, numbers = map(set, zip(*cells, strict=True))
                    rows = max(rows, *map(int, numbers))
                    letters = max(letters, *columns, key=lambda name: (len(name), name))
                carried = block[-500:]
        if rows * column_number(letters.decode()) * _BYTES_PER_CELL > limits.max_unpacked_bytes:
            raise InputError(
                f"A sheet has cells as far out as column {letters.decode()} and row {rows:,}, "
                "which is past the limit on a workbook's size. "
                "Copy the table to a new workbook, or save it as CSV."
            )


def _first_table(
    workbook: CalamineWorkbook, names: list[str], options: ReadOptions
) -> tuple[CalamineSheet, Layout]:
    """The first sheet with two columns of numbers, else the first with a table. Notes often come first."""
    fallback, refusal = None, None
    for name in names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start is None:
            continue
        count = sheet.start[0] + (options.header_row or 0) + max(30, min(HEAD_ROWS, 30_000 // sheet.width))
        head = islice(sheet.iter_rows(), min(count, sheet.start[0] + sheet.height))
        rows = [Row(line, list(map(_text, cells))) for line, cells in enumerate(head, start=1)]
        try:
            layout = find_layout(rows, options.header_row, None)
        except AmbiguityError:
            raise
        except InputError as error:
            refusal = refusal or error
            continue
        if len(layout.value_columns) > 1:
            return sheet, layout
        if not fallback or sheet.height > fallback[0].height:
            fallback = sheet, layout
    if not fallback:
        raise refusal or InputError("The sheet is empty. Choose a sheet or a file that holds the data.")
    return fallback


def _cells(sheet: CalamineSheet, layout: Layout) -> Grid:
    texts: list[list[pa.Array]] = [[] for _ in range(sheet.width)]
    numbers: list[list[np.ndarray]] = [[] for _ in range(sheet.width)]
    rows = islice(sheet.iter_rows(), layout.first_line - 1, None)
    while batch := list(islice(rows, _BATCH_ROWS)):
        for position, cells in enumerate(zip(*batch, strict=True)):
            texts[position].append(pa.array(map(_text, cells), pa.string()))
            numbers[position].append(
                np.array([cell if type(cell) in (float, int) else np.nan for cell in cells], float)
            )
    columns = [pa.chunked_array(chunks) for chunks in texts]
    lines = layout.first_line + np.arange(len(columns[0]))
    return Grid(columns, lines, dict(enumerate(map(np.concatenate, numbers))))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(cell).strip()
