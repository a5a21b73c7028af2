"""Finds the table among the first rows of a file: the data first, then the header above it."""

import re
from collections import Counter
from itertools import pairwise

from lsq_core.data.reading.layout.header import choose_header, is_units, names_in
from lsq_core.data.reading.options import AmbiguityError, ReadOptions, line_ranges
from lsq_core.data.reading.raw import Layout, Row
from lsq_core.data.reading.report import quoted
from lsq_core.errors import InputError

NO_TABLE = (
    "No table was found: there is text but no columns of numbers. "
    "Use a file or sheet with one row per observation and one column per variable."
)
_EVEN_SHARE, _WORDS_PER_NAME = 0.9, 4  # tell a table of text from prose
_SAMPLE_ROWS = 50
_PERIOD = re.compile(r"(1[89]|2[01])\d\d([-/ MQ].*\d)?|\d\d?/\d\d?/\d+")


def find_layout(rows: list[Row], options: ReadOptions, separator: str | None) -> Layout:
    """`separator` is None for a workbook."""
    header_line = options.header_row
    header = next((row for row in rows if row.line == header_line and row.filled), None)
    if header_line and not header:
        raise InputError(
            f"Line {header_line} holds no column names. Choose another header row, or 0 for none."
        )
    below = [row for row in rows if row.filled and row.line > (header_line or 0)]
    spaced = separator == "spaces"
    # Rows struck out with # say nothing of the layout, unless most rows start so, as with labels #1 and #2.
    struck = [row for row in below if row.is_struck]
    plain = [row for row in below if not row.is_struck]
    if sum(bool(row.values) for row in plain) >= len(struck) or sum(0 in row.values for row in plain) > 1:
        below = plain
    if not any(row.values for row in below):
        return _text_table(rows, below, header, header_line, spaced)

    body = _surest_rows(below, spaced)
    width = Counter(len(row.cells) for row in body if row.values).most_common(1)[0][0]
    balance = Counter(position for row in body for position in row.values)
    balance.subtract(position for row in body if not row.is_comment for position in row.words)
    value_columns = frozenset(position for position, lead in balance.items() if lead > 0) or body[0].values
    used = {position for row in body if row.values for position in row.filled if position < width}

    # Rows with gaps or stray words may come before the first typical row.
    start = below.index(body[0])
    for position in reversed(range(start)):
        row = below[position]
        if row.values & value_columns and (not spaced or len(row.cells) == width):
            if _is_detail(row, below[position + 1], value_columns, used, below[:position]):
                break
            start = position
        elif row.words and not row.is_comment and not _interrupts(below, position, used, body[0]):
            break
    above, first = below[:start], below[start]
    if header_line is None:
        header = choose_header(above, used, value_columns, width, spaced)
        weak = not header or header.is_comment or 2 * len(header.filled) <= len(first.filled)
        rest = below[start + 1 :]
        # A title with a comma in it, or a row of group names, may lie above a header of years.
        apart = (
            not header or header.line < first.line - 1 or len(set(header.cells) - {""}) < len(first.filled)
        )
        if ((weak or apart) and _names_periods(first, rest)) or (
            weak and _is_numeric_header(first, rest, value_columns)
        ):
            header = first
    if header:
        # Between the header and the first numbers lie units, or rows of data that have no numbers.
        later = (row for row in below if row.line > header.line)
        first = next(
            row for row in later if row.line >= first.line or _is_sparse_data(row, used, value_columns)
        )

    if spaced and not header and len(value_columns) == 1 and width > 3:
        raise InputError(NO_TABLE)  # sentences that happen to be as long as each other
    put_in = line_ranges(options.put_in)
    last_title = max((row.line for row in below if row.line < first.line and not row.is_comment), default=0)
    early = [row.line for row in struck if row.line > last_title and 0 <= len(row.cells) - width <= spaced]
    early += [row.line for row in rows if any(low <= row.line <= high for low, high in put_in)]
    top = min(line for line in [first.line, *early] if not header or line > header.line)
    layout = Layout(top, width, value_columns, preamble=[row for row in rows if row.line < top])
    if header:
        layout.header_line, layout.names = header.line, names_in(header, width, spaced)
        _align_names(layout, body, separator, chosen=header_line is not None)
    return layout


def _surest_rows(rows: list[Row], spaced: bool) -> list[Row]:
    """The rows from the first to the last that have numbers in the commonest places, in the largest block."""

    def pattern(row: Row) -> tuple[frozenset[int], int]:
        return row.values, len(row.cells) if spaced else 0

    weights = Counter(pattern(row) for row in rows if row.values)
    typical = max(reversed(weights), key=lambda key: weights[key] * min(len(key[0]), 2))
    blocks: list[list[Row]] = [[rows[0]]]
    headings = {tuple(rows[0].cells)}
    for previous, row in pairwise(rows):
        if row.could_name_columns:
            after_gap = row.line > previous.line + 1 or len(previous.filled) == 1
            if after_gap and typical[0] <= row.words and tuple(row.cells) not in headings:
                blocks.append([])
            headings.add(tuple(row.cells))
        blocks[-1].append(row)
    block = max(blocks, key=lambda block: sum(pattern(row) == typical for row in block))
    positions = [position for position, row in enumerate(block) if pattern(row) == typical]
    return block[positions[0] : positions[-1] + 1]


def _is_detail(
    row: Row, following: Row, value_columns: frozenset[int], used: set[int], above: list[Row]
) -> bool:
    """Whether this is a line such as "Sample rate, 1000" and not the first row of data."""
    under_header = any(not other.values and len(other.words) >= len(used) - 1 > 0 for other in above[-3:])
    set_apart = (
        following.line > row.line + 1 or len(row.filled) < len(used) or row.cells[0].endswith((":", "="))
    )
    return row.filled[0] in row.words & value_columns and set_apart and not under_header


def _interrupts(rows: list[Row], position: int, used: set[int], typical: Row) -> bool:
    """Whether a row with no numbers is among the data: too bare for a header, with data above it."""
    return (
        position > 0
        and len(rows[position].filled) < len(used)
        and not rows[position].words & typical.values
        and bool(rows[position - 1].values & typical.values)
    )


def _is_sparse_data(row: Row, used: set[int], value_columns: frozenset[int]) -> bool:
    if row.is_comment or is_units(row) or re.fullmatch(r"[-=:+_ ]{4,}", "".join(row.cells)):
        return False
    labelled = bool(row.words & (used - value_columns))
    return not row.words or (labelled and len(row.words & value_columns) <= 1) or bool(row.values)


def _cells_under(row: Row, below: list[Row]) -> list[str]:
    return [
        other.cells[position]
        for other in below[:_SAMPLE_ROWS]
        for position in sorted(row.values & other.values)
    ]


def _names_periods(row: Row, below: list[Row]) -> bool:
    """Whether a row names its columns by year or date, as in "country, 1990, 2000"."""
    cells, others = [row.cells[position] for position in row.values], _cells_under(row, below)
    if len(cells) < 2 or len(set(cells)) < len(cells) or not all(map(_PERIOD.fullmatch, cells)):
        return False
    if all(map(str.isdigit, cells)):  # years run in order; counts near 2,000 do not
        steps = {int(b) - int(a) for a, b in pairwise(row.cells[position] for position in sorted(row.values))}
        if min(steps) < 0 < max(steps):
            return False
    return 2 * sum(bool(_PERIOD.fullmatch(cell)) for cell in others) < len(others)


def _is_numeric_header(row: Row, below: list[Row], value_columns: frozenset[int]) -> bool:
    """Whether a first row that has numbers in it names the columns, as in "dose, 1, 2"."""
    if not below:
        return False
    if row.words & value_columns:
        return True
    cells, others = [row.cells[position] for position in sorted(row.values)], _cells_under(row, below)
    if cells != [str(count) for count in range(len(cells))]:
        return False
    # pandas numbers the columns of an unnamed frame, and leaves the name of the index blank.
    if not row.cells[0] and below[0].cells[0] == "0":
        return True
    if len(cells) == len(row.cells) > 1 and not any(cell.lstrip("-").isdigit() for cell in others):
        raise AmbiguityError(
            f"Line {row.line} ({quoted(', '.join(cells))}) could number the columns or be data. "
            "Choose which.",
            "header_row",
            {row.line: f"Line {row.line} names the columns", 0: f"Line {row.line} is data"},
        )
    return False


def _align_names(layout: Layout, body: list[Row], separator: str | None, chosen: bool) -> None:
    data = [row for row in body if row.values]
    reach = Counter(row.filled[-1] + 1 for row in data)
    overflowing = sum(count for cells, count in reach.items() if cells > len(layout.names))
    long = [row for row in data if len(row.cells) > len(layout.names) and not row.text.startswith('"')]
    in_notes = (
        separator == "comma"
        and long
        and all(", " in row.text and len(layout.names) - 1 in row.words for row in long)
    )
    if 2 * overflowing <= len(data) or in_notes:
        layout.width = len(layout.names) if separator != "spaces" else layout.width
        return
    # 1,5,2,25 under "x,y" is two numbers with decimal commas, or four; R's row names would be 1, 2, 3.
    first_cells = [row.cells[0] for row in data]
    distinct = len(set(first_cells)) == len(data)
    split_numbers = all(row.cells[-1].isdigit() and "." not in "".join(row.cells) for row in data)
    if (
        separator == "comma"
        and split_numbers
        and not chosen
        and not (distinct and data[0].text.startswith('"'))
    ):
        raise InputError(
            f"Line {data[0].line} has {len(data[0].cells)} values but the header has "
            f"{len(layout.names)} names. "
            "If commas mark decimals or thousands as well as columns, save the file with semicolons or tabs. "
            f"If not, set the header row to {layout.header_line}."
        )
    if layout.width == len(layout.names) + 1 and (distinct or separator == "spaces"):
        layout.names.insert(0, "row")
        layout.has_row_names = True


def _text_table(
    rows: list[Row], below: list[Row], header: Row | None, header_line: int | None, spaced: bool
) -> Layout:
    """A table with no numbers is told from prose by its even rows and short names."""
    below = [row for row in below if not row.is_comment]
    width, count = Counter(len(row.cells) for row in below).most_common(1)[0] if below else (0, 0)
    if header_line is None:
        header = next((row for row in below if len(row.filled) == width), None)
        wordy = header and len(" ".join(header.cells).split()) > _WORDS_PER_NAME * width
        if not header or wordy or spaced or width < 2 or count < _EVEN_SHARE * len(below):
            raise InputError(NO_TABLE)
    data = [row for row in below if not header or row.line > header.line]
    if not data:
        raise InputError(
            "The file has a header but no rows of data below it. Check that the export finished."
        )
    layout = Layout(
        data[0].line, width, frozenset(), preamble=[row for row in rows if row.line < data[0].line]
    )
    if header:
        layout.header_line, layout.names = header.line, names_in(header, width, spaced)
    return layout
