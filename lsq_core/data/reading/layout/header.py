"""Tells the row of column names from titles, group names and units, and tidies the names."""

import re
import unicodedata

from lsq_core.data.reading.raw import Row
from lsq_core.data.reading.spelling import COMMENT_MARK, PLUS_MINUS, UNIT

_UNIT_CELL = re.compile(
    rf"{UNIT}|[%$€£-]|\(.*\)|\[.*\]|\S{{1,6}}/\S{{1,6}}|(?i:units?|avg|smp|counts|a\.?u\.?)"
)
_COMMENT_MARK = re.compile(r"^(?:#+(?! of )|//|!)\s*(?=\S)")
_NUMBERING = re.compile(r"(?i)(?:^|\s)(?:col(?:umn)?\.? ?)?[(\[$]?\d\d?(?:[:)\]=]|\.(?!\d)|\s+[-=:]\s)\s*")
_NAME_AND_UNIT = re.compile(rf"\S+(?: ?[(\[].*?[)\]]| (?:/|in) \S+| (?:{PLUS_MINUS}) \S+)?")
_TYPED_NAMES = re.compile(r"  |[)\]] |^[^\W\d]{1,2}( [^\W\d]{1,2})+$")  # spaces part them, but not the values
_NAME_A_LINE = re.compile(r"(?i)\W+col(?:umn)?\.? ?\d+\W\s*[-:=]?\s*(\S.*)")
_SHORT_PREAMBLE = 6  # lines


def choose_header(
    above: list[Row], used: set[int], value_columns: frozenset[int], width: int, spaced: bool
) -> Row | None:
    """The header among the rows above the data, whose filled columns are `used`."""

    def distinct_names(row: Row) -> int:
        names = names_in(row, width, spaced)
        shift = int(len(names) == width - 1 and not row.is_comment)  # R leaves its row names unnamed
        is_setting = row.is_comment and any(name.endswith(":") or "=" in name for name in names)
        if is_setting or ((spaced or row.is_comment) and len(names) + shift != width):
            return 0
        count = len({name for name in names[:width] if re.search(r"[^-=:+_ ]", name)})
        lone_title = count == 1 and len(used) > 1 and names[0] and not (spaced and row.text.startswith('"'))
        return 0 if lone_title or (count < 2 and len(used) > 2) else count

    def holds_units(row: Row) -> bool:
        return is_units(Row(row.line, names_in(row, width, spaced)))

    listed = [(row, match[1].strip()) for row in above if (match := _NAME_A_LINE.match(row.text))]
    if len(listed) == width > 1 and above[-1].is_comment:
        return Row(listed[-1][0].line, [name for _, name in listed])
    # Far up a long preamble, a comment with as many words as there are columns is a coincidence.
    nearest = [row for row in above if re.search(r"\w", "".join(row.cells))][-1:]
    if nearest and holds_units(nearest[0]):
        nearest += above[: above.index(nearest[0])][-1:]
    is_long = len(above) > _SHORT_PREAMBLE or any(map(distinct_names, nearest))
    skipped = {row.line for row in above if len(row.values) == 1 and len(row.filled) == 2}  # Gain, 2
    skipped |= {row.line for row in above if row.is_comment and row not in nearest and is_long}
    candidates = [row for row in above if row.line not in skipped and distinct_names(row)]
    if not candidates:
        return None
    # A comment is the header only for want of a better one. A bare row may be data that has no numbers.
    fullest = max(map(distinct_names, candidates))
    full = [row for row in candidates if 2 * distinct_names(row) > fullest]
    block = [next((row for row in reversed(full) if not row.is_comment), full[-1])]  # from the bottom up
    for row in reversed(above[: above.index(block[0])]):
        adjoins = block[-1].line - row.line == 1 and (block[-1].is_comment or not row.is_comment)
        if row not in candidates or not (adjoins or all(map(holds_units, block))):
            break
        block.append(row)
    named = [row for row in block if not holds_units(row)] or block[-1:]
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
    is_typed = len(row.cells) == 1 and _TYPED_NAMES.search(row.text.strip())
    if not row.text or not (spaced or row.is_comment or is_typed):
        return names
    if spaced and re.fullmatch(COMMENT_MARK, names[0]) and (len(names) != width or row.is_comment):
        del names[0]
    # People write the names in a comment in any way, whatever separates the values.
    text = re.sub(rf"^({COMMENT_MARK})", "", row.text.strip()).strip()
    lists = [text, re.sub(r"^[\w ]+:\s", "", text)]  # Columns: y x
    readings = [
        _NUMBERING.split(lists[0])[1:],  # 1: time 2: speed
        *(
            re.split(gap, each)
            for gap in (r"\t+", r"[;|]|,(?![^(\[]*[)\]])", r"\s{2,}|\t")
            for each in reversed(lists)
        ),
        *(_NAME_AND_UNIT.findall(each) for each in lists),  # Time (s) Speed (m/s)
    ]
    if not any(name.endswith((",", ";")) for name in names[:-1]) and ": " not in "".join(names[:1]):
        readings.insert(0, names)
    tidy = ([name.strip(" \t,;") for name in reading] for reading in readings)
    return next((reading for reading in tidy if len(reading) == width), names)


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
