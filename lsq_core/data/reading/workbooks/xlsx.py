"""Excel's .xlsx. calamine reads the values; what it does not pass on comes from the sheet's XML."""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from lsq_core.data.reading.options import Limits
from lsq_core.data.reading.report import quoted
from lsq_core.data.reading.workbooks.sheet import Sheet, check_extent, shows_percent
from lsq_core.errors import InputError

_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_CELL = rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>"""
_FILLED_CELL = re.compile(_CELL)
# A formula that gives empty text has the type "str".
_UNCALCULATED = re.compile(
    rb"""(?![^<>]*t="str")""" + _CELL + rb"<f\b[^<>]*(?:/>|>[^<>]*</f>)(?:<v ?/>|<v></v>)?</c>"
)
_HIDDEN_ROW = re.compile(rb"""row\s(?=[^<>]*\bhidden=["'](?:1|true))[^<>]*?\br=["'](\d+)["']""")
_BLOCK_BYTES, _OVERLAP_BYTES = 1 << 20, 2_000


class XlsxBook:
    def __init__(self, data: bytes, archive: zipfile.ZipFile, limits: Limits) -> None:
        self.archive, self.limits = archive, limits
        self.workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self.visible = {
            sheet.name: sheet.visible == SheetVisibleEnum.Visible
            for sheet in self.workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }

    def read(self, name: str) -> Sheet:
        height, width, block = 0, 0, b""
        hidden: set[int] = set()
        uncalculated: dict[str, None] = {}
        with self.archive.open(self._path(name)) as part:
            while fresh := part.read(_BLOCK_BYTES):
                block = block[-_OVERLAP_BYTES:] + fresh
                if cells := _FILLED_CELL.findall(block):
                    letters, lines = map(set, zip(*cells, strict=True))
                    height = max(height, *map(int, lines))
                    width = max(width, *(_column_number(each.decode()) for each in letters))
                hidden.update(map(int, _HIDDEN_ROW.findall(block)))
                if b"<f" in block:
                    uncalculated |= {b"".join(cell).decode(): None for cell in _UNCALCULATED.findall(block)}
        check_extent(name, height, width, self.limits)
        sheet = self.workbook.get_sheet_by_name(name, load_merged_cells=True)
        top, left = sheet.start or (0, 0)
        return Sheet(
            lambda: _rows(sheet),
            sheet.height,
            sheet.width,
            top,
            [(first + 1, last + 1, column - left) for (first, column), (last, _) in sheet.merged_cell_ranges],
            sorted(hidden),
            list(uncalculated),
            lambda last_line: {
                (line, column - left - 1) for line, column in self._percentages(name, last_line)
            },
        )

    def _part(self, path: str) -> ElementTree.Element:
        return ElementTree.fromstring(self.archive.read(path))

    def _path(self, name: str) -> str:
        sheets = self._part("xl/workbook.xml").iterfind("{*}sheets/*")
        ids = {
            each.get("name"): value for each in sheets for key, value in each.items() if key.endswith("}id")
        }
        targets = {
            link.get("Id"): link.get("Target", "") for link in self._part("xl/_rels/workbook.xml.rels")
        }
        return "xl/" + targets[ids[name]].removeprefix("/").removeprefix("xl/")

    def _percentages(self, name: str, last_line: int) -> Iterator[tuple[int, int]]:
        """Lines and column numbers. A row or a cell with no address follows the one before."""
        if "xl/styles.xml" not in self.archive.namelist():
            return
        styles = self._part("xl/styles.xml")
        formats = _BUILT_IN_FORMATS | {
            each.get("numFmtId", ""): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")
        }
        wanted = {
            str(index)
            for index, style in enumerate(styles.iterfind("{*}cellXfs/*"))
            if shows_percent(formats.get(style.get("numFmtId", ""), ""))
        }
        line = 0
        with self.archive.open(self._path(name)) as part:
            for _, row in ElementTree.iterparse(part):
                if not wanted or line > last_line:
                    return
                if row.tag.rpartition("}")[2] == "row":
                    line, column = int(row.get("r", line + 1)), 0
                    for cell in row:
                        column = _column_number(cell.get("r", "").rstrip("0123456789")) or column + 1
                        if cell.get("s", "0") in wanted:
                            yield line, column
                    row.clear()


def _rows(sheet: CalamineSheet) -> Iterator[list[Any]]:
    line = 1
    try:
        for cells in islice(sheet.iter_rows(), sheet.start[0] + sheet.height) if sheet.start else ():
            yield cells
            line += 1
    except (GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # calamine panics or overflows on a date past any calendar
        raise InputError(
            f"Row {line:,} of sheet {quoted(sheet.name)} has a number too large for a date or a time. "
            "Format that cell as a number."
        ) from error


def _column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))
