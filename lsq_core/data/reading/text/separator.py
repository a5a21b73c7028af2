"""Works out what separates the cells of a text file, from its first lines."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from lsq_core.data.reading.options import AmbiguityError
from lsq_core.data.reading.raw import Row
from lsq_core.data.reading.report import quoted
from lsq_core.data.reading.spelling import Kind, kind_of

_MAX_RECORD_LINES = 100


class Dialect(NamedTuple):
    name: str
    delimiter: str
    gap: int = 0  # for "spaces", the fewest that end a cell: with 2, "New York" is one cell


_DELIMITED = [Dialect("tab", "\t"), Dialect("semicolon", ";"), Dialect("pipe", "|"), Dialect("comma", ",")]
_SPACED = [Dialect("spaces", " ", gap=1), Dialect("spaces", "\t", gap=2)]
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)


def split_head(lines: list[str], separator: str | None) -> tuple[Dialect, list[Row]]:
    """Split the lines by the chosen separator, else by the one in Excel's "sep=;" line, else by the best."""
    candidates = _DELIMITED + _SPACED
    declared = _DECLARATION.fullmatch(lines[0].rstrip("\r\n"))
    if separator:
        candidates = [dialect for dialect in candidates if dialect.name == separator]
    elif declared:
        candidates = [dialect for dialect in candidates if dialect.delimiter == declared[1]][:1] or candidates
    text = "".join(lines)
    present = [
        dialect for dialect in candidates if dialect.delimiter in text or (dialect.gap and "  " in text)
    ]
    splits = {dialect: _split(lines, dialect) for dialect in present or candidates[:1]}
    if declared:
        for rows in splits.values():
            rows[0] = Row(1, ["# " + lines[0].strip()])
    dialect = _best(splits)
    if dialect.name == "comma" and not separator and not declared:
        _check_not_one_column(splits[dialect])
    return dialect, splits[dialect]


def _split(lines: list[str], dialect: Dialect) -> list[Row]:
    source = lines
    if dialect.gap:
        gap = re.compile(rf"[ \t]{{{dialect.gap},}}|\t")
        source = [gap.sub(dialect.delimiter, line.strip(" \t\r\n")) + "\n" for line in lines]
    rows, position = [], 0
    while position < len(lines):
        cells, length = source[position].split(dialect.delimiter), 1
        if '"' in source[position]:
            record = source[position : position + _MAX_RECORD_LINES]
            reader = csv.reader(record, delimiter=dialect.delimiter, skipinitialspace=True, strict=True)
            try:
                cells, length = next(reader), reader.line_num
            except csv.Error:  # a lone quote, as in a title, must not swallow the lines below
                cells = [re.sub(r'^\s*"(.*)"\s*$', r"\1", cell) for cell in cells]
        rows.append(Row(position + 1, [cell.strip() for cell in cells], lines[position]))
        position += length
    return rows


def _best(splits: dict[Dialect, list[Row]]) -> Dialect:
    data = {dialect: _data_rows(rows, dialect) for dialect, rows in splits.items()}
    if not any(data.values()):
        return max(splits, key=lambda dialect: (not dialect.gap, _evenness(splits[dialect])))

    def characters_read(dialect: Dialect) -> int:
        # The wrong separator leaves scraps: the comma cuts 1,5;2,5 into 1, 5;2 and 5.
        return sum(len(row.cells[position]) for row in data[dialect] for position in row.values)

    delimited = max((dialect for dialect in splits if not dialect.gap), key=characters_read, default=None)
    spaced = max(
        (dialect for dialect in splits if dialect.gap),
        key=lambda dialect: (len(data[dialect]), _evenness(splits[dialect]), characters_read(dialect)),
        default=None,
    )
    if not delimited or not spaced:
        return delimited or spaced or next(iter(splits))
    if not data[spaced]:
        return delimited
    # Spaces occur inside cells too, so they win only where the other separator plainly fails.
    rows, spaced_rows = data[delimited], data[spaced]
    above = [
        row for row in splits[spaced] if row.words and not row.values and row.line < spaced_rows[:2][-1].line
    ]
    named = bool(above) and len(above[-1].cells) == len(spaced_rows[0].cells)
    too_few = 2 * len(rows) < len(spaced_rows)
    cuts_numbers = characters_read(spaced) > characters_read(delimited) and (
        2 * sum(map(_has_joined_numbers, rows)) > len(rows)
        or (named and delimited.delimiter not in above[-1].text)
    )
    by_hand = (
        delimited.name == "tab" and not too_few and _is_aligned_by_hand(splits[delimited], rows, spaced_rows)
    )
    return spaced if too_few or cuts_numbers or by_hand else delimited


def _is_aligned_by_hand(every_row: list[Row], rows: list[Row], spaced_rows: list[Row]) -> bool:
    """Whether tabs only pad the cells: more rows agree with each other once any gap is one separator."""
    header = [row for row in every_row if row.could_name_columns and row.line < rows[0].line][-1:]
    if max(len(row.filled) for row in header or rows) > len(spaced_rows[0].cells):
        return False  # empty cells are missing values
    if (
        len(rows) >= len(spaced_rows)
        and _evenness(rows) == len(rows)
        and not any(map(_has_joined_numbers, rows))
    ):
        # The values agree, but their names may be padded otherwise.
        filled = sorted({position for row in rows for position in row.filled})
        return any(len(row.filled) == len(filled) and row.filled != filled for row in header)

    def agreeing(rows: list[Row]) -> int:
        return max(Counter((tuple(row.filled), row.words) for row in rows).values())

    return agreeing(spaced_rows) > agreeing(rows)


def _data_rows(rows: list[Row], dialect: Dialect) -> list[Row]:
    data = [row for row in rows if len(row.cells) > 1 and row.values]
    if dialect.gap:
        data = [row for row in data if not any(cell.endswith((",", ";")) for cell in row.cells)]
        widths = Counter(len(row.cells) for row in data).most_common(1)
        return [row for row in data if len(row.cells) == widths[0][0]]
    # Half a pair of quotes shows a cut through a quoted cell.
    return [row for row in data if sum(cell.count('"') % 2 for cell in row.cells) < 2]


def _evenness(rows: list[Row]) -> int:
    """How many rows share the commonest number of cells, if that is two or more."""
    return max(Counter(len(row.cells) for row in rows if len(row.cells) > 1).values(), default=0)


def _has_joined_numbers(row: Row) -> bool:
    cells = (row.cells[position].split() for position in row.words)
    return any(len(parts) > 1 and all(kind_of(part) is Kind.VALUE for part in parts) for parts in cells)


def _check_not_one_column(rows: list[Row]) -> None:
    name, *data = [row for row in rows if row.filled] or rows
    pairs = [row for row in data if len(row.cells) > 1]
    one_word = len(name.cells) == 1 and name.words and " " not in name.cells[0] and not name.is_comment
    if one_word and pairs and all(re.fullmatch(r"-?\d+(,\d+)?", row.text.strip()) for row in data):
        left, right = pairs[0].cells
        raise AmbiguityError(
            f"Line {pairs[0].line}: {quoted(f'{left},{right}')} could be two numbers, "
            "or one with a decimal comma. Choose which.",
            "separator",
            {"comma": f"Two columns: {left} and {right}", "semicolon": f"One column: {left}.{right}"},
        )
