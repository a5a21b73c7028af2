"""Excel's old .xls, through xlrd: calamine fills in every sheet's used range before any limit applies."""

import datetime
import io
from collections.abc import Iterator
from typing import Any

import xlrd
from xlrd.compdoc import CompDoc, CompDocError

from lsq_core.data.reading.options import Limits
from lsq_core.data.reading.workbooks.sheet import Sheet, check_extent, shows_percent

_LONGEST_DURATION = 366  # days; a later number in a date's format is a date
_LAST_DATE = 2_957_000  # in the year 9995


class XlsBook:
    def __init__(self, data: bytes, limits: Limits) -> None:
        self.limits = limits
        _check_chains(data)
        self.book = xlrd.open_workbook(
            file_contents=data, logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
        )
        # xlrd shows this in public only on a sheet that it has loaded.
        hidden = self.book._sheet_visibility
        self.visible = {name: not hidden[index] for index, name in enumerate(self.book.sheet_names())}

    def read(self, name: str) -> Sheet:
        sheet = self.book.sheet_by_name(name)
        self.book.unload_sheet(name)
        blank = xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK
        widths = {
            row: max(filled) + 1
            for row in range(sheet.nrows)
            if (filled := [column for column, kind in enumerate(sheet.row_types(row)) if kind not in blank])
        }
        height, width = max(widths, default=-1) + 1, max(widths.values(), default=0)
        check_extent(name, height, width, self.limits)

        def rows() -> Iterator[list[Any]]:
            for row in range(height):
                cells = [*map(self._value, sheet.row(row)[:width])]
                yield cells + [""] * (width - len(cells))

        def percentages(last_line: int) -> set[tuple[int, int]]:
            formats, styles = self.book.format_map, self.book.xf_list
            return {
                (row + 1, position)
                for row in range(last_line)
                for position, cell in enumerate(sheet.row(row))
                if shows_percent(formats[styles[cell.xf_index].format_key].format_str or "")
            }

        merged = [(first + 1, last, column) for first, last, column, _ in sheet.merged_cells]
        hidden = [row + 1 for row, about in sheet.rowinfo_map.items() if about.hidden]
        return Sheet(rows, height, width, min(widths, default=0), merged, hidden, [], percentages)

    def _value(self, cell: xlrd.sheet.Cell) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE and abs(cell.value) < _LONGEST_DURATION:
            return datetime.timedelta(cell.value)
        if cell.ctype == xlrd.XL_CELL_DATE and 0 < cell.value < _LAST_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, self.book.datemode)
            return moment if cell.value % 1 else moment.date()
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        return "" if cell.ctype == xlrd.XL_CELL_ERROR else cell.value


def _check_chains(data: bytes) -> None:
    """In a small, damaged file, xlrd would follow a circular chain of sectors until memory ran out."""
    document = CompDoc(data, logfile=io.StringIO())
    for entry in document.dirlist:
        if entry.name.lower() in ("workbook", "book") and entry.tot_size < document.min_size_std_stream:
            sector, seen = entry.first_SID, set()
            while sector >= 0:
                if sector in seen:
                    raise CompDocError("A chain of sectors is circular.")
                seen.add(sector)
                sector = document.SSAT[sector]
