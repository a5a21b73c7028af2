"""A workbook stores 42.1% as 0.421 with a number format, which calamine does not pass on."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from xml.etree import ElementTree

import numpy as np

from lsq_core.reading.grid import Grid

_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')  # a % in these is only printed
_NUMBERS_EXAMINED = 25


def column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def restore_percentages(archive: zipfile.ZipFile, sheet: str, first_column: int, grid: Grid) -> bool:
    """Scale each column whose first numbers are mostly shown as percentages, and say if there was one.

    A column is scaled whole, so a few cells that missed the formatting stay in proportion.
    """
    styles = _percent_styles(archive)
    if not styles:
        return False
    examined = {
        (line, first_column + position): position
        for position, numbers in grid.stored.items()
        for line in grid.lines[~np.isnan(numbers)][:_NUMBERS_EXAMINED].tolist()
    }
    last_line = max(examined, default=(0, 0))[0]
    shown = Counter(
        examined[place]
        for place, style in _cell_styles(archive, sheet, last_line)
        if style in styles and place in examined
    )
    totals = Counter(examined.values())
    positions = [position for position, count in shown.items() if 2 * count > totals[position]]
    for position in positions:  # in decimal, since 0.07 * 100 is not 7
        shifted = [float(Decimal(repr(number)).scaleb(2)) for number in grid.stored[position].tolist()]
        grid.stored[position] = np.array(shifted)
    return bool(positions)


def _percent_styles(archive: zipfile.ZipFile) -> set[str]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = _BUILT_IN_FORMATS | {
        each.get("numFmtId", ""): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")
    }
    return {
        str(index)
        for index, style in enumerate(styles.iterfind("{*}cellXfs/*"))
        if "%" in _LITERAL.sub("", formats.get(style.get("numFmtId", ""), ""))
    }


def _sheet_path(archive: zipfile.ZipFile, name: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/*")
    ids = {each.get("name"): value for each in sheets for key, value in each.items() if key.endswith("}id")}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {link.get("Id"): link.get("Target", "") for link in links}[ids[name]]
    return "xl/" + target.removeprefix("/").removeprefix("xl/")


def _cell_styles(
    archive: zipfile.ZipFile, sheet: str, last_line: int
) -> Iterator[tuple[tuple[int, int], str]]:
    """Each cell's line and column, and its style. A row or a cell with no address follows the one before."""
    line = 0
    with archive.open(_sheet_path(archive, sheet)) as part:
        for _, row in ElementTree.iterparse(part):
            if row.tag.rpartition("}")[2] != "row":
                continue
            line, column = int(row.get("r", line + 1)), 0
            if line > last_line:
                return
            for cell in row:
                column = column_number(cell.get("r", "").rstrip("0123456789")) or column + 1
                yield (line, column), cell.get("s", "0")
            row.clear()
