"""OpenDocument's .ods, from its XML: calamine gives no merged cells, and loads all sheets or none."""

import datetime
import re
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from lsq_core.data.reading.options import Limits
from lsq_core.data.reading.workbooks.sheet import Sheet, check_extent, column_letters

_TABLE, _OFFICE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text", "style")
)
_DURATION = re.compile(r"(-?)PT(\d{1,7})H(\d\d?)M([\d.]{1,15})S")


class OdsBook:
    def __init__(self, archive: zipfile.ZipFile, limits: Limits) -> None:
        self.archive, self.limits = archive, limits
        self.visible: dict[str, bool] = {}
        hidden_styles = set()
        for element in self._elements():
            if element.find(f"{_STYLE}table-properties[@{_TABLE}display='false']") is not None:
                hidden_styles.add(element.get(f"{_STYLE}name"))
            elif element.tag == f"{_TABLE}table":
                self.visible[element.attrib[f"{_TABLE}name"]] = (
                    element.get(f"{_TABLE}style-name") not in hidden_styles
                )

    def _elements(self) -> Iterator[ElementTree.Element]:
        """Each style, row and table as it ends."""
        with self.archive.open("content.xml") as part:
            for _, element in ElementTree.iterparse(part):
                if element.tag in (f"{_STYLE}style", f"{_TABLE}table-row", f"{_TABLE}table"):
                    yield element
                    element.clear()

    def _rows_of(self, name: str) -> Iterator[ElementTree.Element]:
        tables_before = list(self.visible).index(name)
        for element in self._elements():
            tables_before -= element.tag == f"{_TABLE}table"
            if tables_before < 0:
                return
            if not tables_before and element.tag == f"{_TABLE}table-row":
                yield element

    def read(self, name: str) -> Sheet:
        rows: dict[int, dict[int, Any]] = {}
        percent: dict[int, list[int]] = {}

        def filled_rows() -> Iterator[list[Any]]:
            for line in range(1, sheet.height + 1):
                cells = rows.get(line, {})
                yield [cells.get(position, "") for position in range(sheet.width)]

        def percentages(last_line: int) -> set[tuple[int, int]]:
            return {(line, place) for line in range(last_line + 1) for place in percent.get(line, ())}

        sheet, line = Sheet(filled_rows, 0, 0, 0, [], [], [], percentages), 1
        for row in self._rows_of(name):
            lines = range(line, line + _count(row, "rows-repeated"))
            cells: dict[int, Any] = {}
            shown: list[int] = []
            position = 0
            for cell in row:
                positions = range(position, position + _count(cell, "columns-repeated"))
                if (value := _value(cell)) != "":
                    sheet.height, sheet.width = lines.stop - 1, max(sheet.width, positions.stop)
                    check_extent(name, sheet.height, sheet.width, self.limits)
                    cells |= dict.fromkeys(positions, value)
                    shown += positions if cell.get(f"{_OFFICE}value-type") == "percentage" else []
                    if (span := _count(cell, "rows-spanned")) > 1:
                        sheet.merged.append((line, line + span - 1, position))
                elif cell.get(f"{_TABLE}formula") and not len(cell):
                    sheet.uncalculated.append(f"{column_letters(position + 1)}{line}")
                position = positions.stop
            if cells:
                rows |= dict.fromkeys(lines, cells)
                percent |= dict.fromkeys(lines if shown else (), shown)
                sheet.hidden += lines if row.get(f"{_TABLE}visibility", "visible") != "visible" else []
            line = lines.stop
        sheet.height_above = min(rows, default=1) - 1
        return sheet


def _count(element: ElementTree.Element, what: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{what}", 1)), 1)


def _value(cell: ElementTree.Element) -> Any:
    if number := cell.get(f"{_OFFICE}value"):
        return float(number)
    if time := _DURATION.fullmatch(cell.get(f"{_OFFICE}time-value", "")):
        length = datetime.timedelta(hours=int(time[2]), minutes=int(time[3]), seconds=float(time[4]))
        return -length if time[1] else length
    for space in cell.iter(f"{_TEXT}s"):
        space.text = " "
    paragraphs = ("".join(paragraph.itertext()) for paragraph in cell.iterfind(f"{_TEXT}p"))
    return cell.get(f"{_OFFICE}date-value") or "\n".join(paragraphs)
