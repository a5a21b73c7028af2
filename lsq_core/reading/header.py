"""Tells the row of column names from titles, group names and units, and tidies the names."""

import re
import unicodedata

from lsq_core.reading.cells import UNIT
from lsq_core.reading.grid import Row

_UNIT_CELL = re.compile(rf"{UNIT}|[%$€£-]|\(.*\)|\[.*\]|\S{{1,6}}/\S{{1,6}}|(?i:units?|avg|smp|counts)")
_COMMENT_MARK = re.compile(r"^(?:#+(?! of )|//|!)\s*(?=\S)")


def choose_header(
    above: list[Row], used: set[int], value_columns: frozenset[int], width: int, spaced: bool
) -> Row | None:
    """The header among the rows above the data, whose filled columns are `used`."""

    def distinct_names(row: Row) -> int:
        names = names_in(row, width, spaced)
        shift = int(len(names) == width - 1 and not row.is_comment)  # R leaves its row names unnamed
        if (spaced or row.is_comment) and len(names) + shift != width:
            return 0
        count = len({name for name in names[:width] if re.search(r"[^-=:+_ ]", name)})
        lone_title = count == 1 and len(used) > 1 and names[0] and not (spaced and row.text.startswith('"'))
        return 0 if lone_title or (count < 2 and len(used) > 2) else count

    # Further up, a comment with as many words as there are columns is a coincidence.
    nearest = [row for row in above if re.search(r"\w", "".join(row.cells))][-1:]
    if nearest and is_units(nearest[0]):
        nearest += above[: above.index(nearest[0])][-1:]
    skipped = {row.line for row in above if len(row.values) == 1 and len(row.filled) == 2}  # Gain, 2
    skipped |= {row.line for row in above if row.is_comment and row not in nearest}
    candidates = [row for row in above if row.line not in skipped and distinct_names(row)]
    if not candidates:
        return None
    # A comment is the header only for want of a better one. A bare row may be data that has no numbers.
    fullest = max(map(distinct_names, candidates))
    full = [row for row in candidates if 2 * distinct_names(row) > fullest]
    block = [next((row for row in reversed(full) if not row.is_comment), full[-1])]  # from the bottom up
    for row in reversed(above[: above.index(block[0])]):
        adjoins = block[-1].line - row.line == 1 and (block[-1].is_comment or not row.is_comment)
        if row not in candidates or not (adjoins or all(map(is_units, block))):
            break
        block.append(row)
    named = [row for row in block if not is_units(row)] or block[-1:]
    if len(used) > 2:
        return max(reversed(named), key=lambda row: (not row.values, distinct_names(row)))
    # With two columns, a title with a comma or a line such as "Operator, Ann" is as wide as the header.
    # The lower of two rows is data if it may have a label in it, and symbols (t, x) if units follow.
    has_symbols = len(named) < len(block) and all(len(cell) < 3 for cell in named[0].cells)
    upper = len(named) == 2 and (len(value_columns) == 1 or has_symbols)
    return named[1] if upper and all(re.fullmatch(r"\w+", cell) for cell in named[1].cells) else named[0]


def is_units(row: Row) -> bool:
    cells = [_COMMENT_MARK.sub("", cell) for cell in row.cells if cell and cell != "#"]
    units = sum(bool(_UNIT_CELL.fullmatch(cell)) for cell in cells)
    return 2 * units > len(cells) or (len(cells) > 1 and len(set(cells)) == 1)


def names_in(row: Row, width: int, spaced: bool) -> list[str]:
    names = [_COMMENT_MARK.sub("", row.cells[0]), *row.cells[1:]]
    if not spaced:
        return names
    text = re.sub(r"^(#+|%|//|!)", "", row.text.strip()).strip()
    if names[0] in ("#", "##", "%", "//", "!") and (len(names) != width or row.is_comment):
        del names[0]
    readings = (
        names,
        re.split(r"\s{2,}|\t", text),  # names with spaces in them
        re.findall(r"\S+(?: [(\[].*?[)\]])?", text),  # Time (s) Speed (m/s)
        re.sub(r"^\w+:\s", "", text).split(),  # Data: y x
    )
    return next((reading for reading in readings if len(reading) == width), names)


def tidy_names(names: dict[int, str]) -> dict[int, str]:
    """By position, names that are on one line, not blank and all different."""
    wanted = {
        position: " ".join(unicodedata.normalize("NFC", name).replace("\ufeff", "").split())
        or f"column {position + 1}"
        for position, name in names.items()
    }
    tidy: dict[int, str] = {}
    taken, reserved = set(), set(wanted.values())
    for position, name in wanted.items():
        unique, copy = name, 1
        while unique in taken or (copy > 1 and unique in reserved):
            copy += 1
            unique = f"{name} ({copy})"
        taken.add(unique)
        tidy[position] = unique
    return tidy
