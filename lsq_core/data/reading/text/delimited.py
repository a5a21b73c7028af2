"""Cuts delimited text into cells, keeping each row's line number."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from lsq_core.data.reading.layout.extent import NO_TABLE, find_layout
from lsq_core.data.reading.options import CHOICES, ENCODINGS, Limits, ReadOptions
from lsq_core.data.reading.raw import HEAD_ROWS, Layout, RawTable, Row, head_rows
from lsq_core.data.reading.report import Report
from lsq_core.data.reading.text.decoding import to_utf8
from lsq_core.data.reading.text.separator import Dialect, split_head
from lsq_core.errors import InputError

_BLOCK_BYTES = 1 << 20
_HEAD_BYTES, _HEAD_LINES = 4 * _BLOCK_BYTES, 20_000
_USUAL_CELL_BYTES = 5
_ERROR_MARK = "±".encode()
_TYPOGRAPHIC_SEPARATORS = {"，": b",", "；": b";", "\u3000": b" ", "\xa0": b" "}
_MAX_LONG_ROWS = 10_000
_CELLS_CHECKED, _LINES_CHECKED = 100, 20  # of those that span lines, for a stray quotation mark
_LINE_END = r"\r\n|\r|\n"
_TOO_MANY = "more values than the table has columns"
_RUNAWAY_CELL = "a quoted cell runs on for over a million characters, or its quotation mark is never closed"
_SPARE_COLUMNS = 4  # for the commas in a closing note
_SPACED_ERROR = re.compile(r"(?<=[\d%]) *(?:±|\+/-|\+- ) *(?=[\d.])".encode())
_CLOSING_COMMENT = re.compile(rb"(?m)^([-+\d.,;eE \t]*\d)(?: *#(?![A-Z\d]\S*[/!?A])|\t+# )[^\r\n]*")


def read_text(
    data: bytes, options: ReadOptions, limits: Limits, report: Report
) -> tuple[Layout, RawTable, ReadOptions]:
    data, encoding = to_utf8(data, options.encoding)
    if not data or data.isspace():
        raise InputError("The file is empty. Check that the export finished, and save it again.")
    _check_line_lengths(data, limits)
    data = _tidy(data)
    line_count = _count_lines(data)
    limits.check_shape(rows=(line_count - HEAD_ROWS) // 2)  # allows a blank line after every row
    dialect, rows, layout = _examine(data, options)
    if dialect.gap and len(layout.names) != layout.width and any("±" in row.text for row in rows):
        # Under "x y dy", the ± in "1 2.0 ± 0.1" parts two columns.
        parted = data.replace(_ERROR_MARK, b"  ")
        if (found := _examine(parted, options))[2].header_line:
            data, (dialect, rows, layout) = parted, found
    limits.check_shape(columns=layout.width)
    data_rows = [row for row in rows if row.line >= layout.first_line and row.filled and not row.is_comment]
    if dialect.gap and 2 * sum(len(row.cells) == layout.width for row in data_rows) <= len(data_rows):
        raise InputError(
            f"{NO_TABLE} If spaces separate the columns, every row needs as many values as the rest."
        )

    start = sum(map(len, islice(_lines(data), layout.first_line - 1)))
    # Rows may run on past the table, with empty cells or with too many.
    widths = [len(row.cells) for row in data_rows if row.values]
    spare = bool(dialect.gap) if layout.width - 1 in layout.value_columns else _SPARE_COLUMNS
    delimiters_due = (line_count - layout.first_line + 1) * (layout.width - 1)
    if spare and not dialect.gap and data.count(dialect.delimiter.encode(), start) == delimiters_due:
        spare = 0  # empty columns are slow to parse
    width = min(max([layout.width + spare, *widths]), 2 * layout.width + 10)
    if line_count * (width - spare) > 2 * limits.max_bytes:
        raise InputError("The table has too many cells, most of them empty. Save only the columns you need.")
    body: bytes | memoryview = memoryview(data)[start:]
    if dialect.gap:
        if data.find(b"#", start) >= 0:  # the mark is no cell of its own
            body = re.sub(rb"(?m)^[ \t]*#+[ \t]+", b"#", body)
        body = _squeeze_spaces(body, dialect)
    elif any(f'{dialect.delimiter} "' in row.text for row in data_rows):
        # Arrow sees a quote only at the very start of a cell.
        body = re.sub(rb'(?<=[%s]) +(?="(?!"[^,;\t|\r\n]))' % dialect.delimiter.encode(), b"", body)
    raw = _parse(body, dialect, layout, width, line_count, report)

    report.notes.append(
        f"Separator: {CHOICES['separator'][dialect.name].lower()}. Encoding: {ENCODINGS[encoding]}."
    )
    return layout, raw, replace(options, separator=dialect.name, encoding=encoding, sheet=None)


def _tidy(data: bytes) -> bytes:
    """Respell what people type between and after their numbers."""
    if _contains(data, _ERROR_MARK, b"+/-", b"+- "):  # its spaces must not cut a cell
        data = _SPACED_ERROR.sub(_ERROR_MARK, data)
    if _contains(data, b" #", b"\t#"):
        data = _CLOSING_COMMENT.sub(rb"\1", data)
    lines = [line for line in islice(_lines(data), HEAD_ROWS) if line.strip()]
    if 2 * sum(bool(re.search(r"[,;|\t ]", line.strip())) for line in lines) < len(lines):
        for typed, plain in _TYPOGRAPHIC_SEPARATORS.items():
            data = data.replace(typed.encode(), plain)
    return data


def _contains(data: bytes, *marks: bytes) -> bool:
    """A search for one byte is far quicker than for two, and usually settles it."""
    return any(all(byte in data for byte in mark) and mark in data for mark in marks)


def _examine(data: bytes, options: ReadOptions) -> tuple[Dialect, list[Row], Layout]:
    dialect, rows = split_head(_head(data, options.header_row or 0), options.separator)
    return dialect, rows, find_layout(rows, options, dialect.name)


def _count_lines(data: bytes) -> int:
    returns = data.count(b"\r") - data.count(b"\r\n") if b"\r" in data else 0
    return data.count(b"\n") + returns + (not data.endswith((b"\n", b"\r")))


def _check_line_lengths(data: bytes, limits: Limits) -> None:
    """A line as long as a block crosses the end of one."""
    for offset in range(_BLOCK_BYTES - 1, len(data), _BLOCK_BYTES):
        start = max(data.rfind(end, max(offset - _BLOCK_BYTES, 0), offset) for end in (b"\n", b"\r")) + 1
        if len(data) - start >= _BLOCK_BYTES and not re.search(
            rb"[\r\n]", data[start : start + _BLOCK_BYTES]
        ):
            raise InputError(
                f"Line {_count_lines(data[: start + 1]):,} is over a million characters long. "
                "Shorten its cells, and keep to "
                f"one row per observation and at most {limits.max_columns:,} columns."
            )


def _lines(data: bytes) -> Iterator[str]:
    """The lines near the top, with one character for each byte."""
    return io.TextIOWrapper(io.BytesIO(data[:_HEAD_BYTES]), "latin-1", newline="")


def _head(data: bytes, header_line: int) -> list[str]:
    """The first lines: fewer of them if they are wide."""
    lines: list[str] = []
    rows = cells = 0
    for line in _lines(data):
        lines.append(line.encode("latin-1").decode(errors="ignore"))
        if len(lines) > header_line and line.strip() and not line.startswith("#"):
            rows += 1
            cells += len(line) // _USUAL_CELL_BYTES
        if rows >= head_rows(cells // max(rows, 1)) or len(lines) > _HEAD_LINES:
            break
    return lines


def _squeeze_spaces(body: bytes | memoryview, dialect: Dialect) -> memoryview:
    """Turn each gap into one delimiter, and drop the gaps that start a line."""
    text = np.frombuffer(body, np.uint8)
    squeezed, length = np.empty_like(text), 0
    for start in range(0, len(text), _BLOCK_BYTES):
        # The block comes with one byte of context on either side.
        before = body[start - 1 : start] if start else b"\n"
        padded = b"".join([before, body[start : start + _BLOCK_BYTES + 1], b"\n"])
        block = np.frombuffer(padded, np.uint8)[: _BLOCK_BYTES + 2]
        tab = block == ord("\t")
        blank = tab | (block == ord(" "))
        gap = blank[1:-1] & (blank[2:] | tab[1:-1] | (dialect.gap == 1))
        repeated = blank[1:-1] & (blank | (block == ord("\n")) | (block == ord("\r")))[:-2]
        kept = np.where(gap, np.uint8(ord(dialect.delimiter)), block[1:-1])[~repeated]
        squeezed[length : length + len(kept)] = kept
        length += len(kept)
    return squeezed[:length].data


def _parse(
    body: bytes | memoryview, dialect: Dialect, layout: Layout, width: int, line_count: int, report: Report
) -> RawTable:
    long_rows: dict[int, int] = {}  # the extra lines that each one spans, by record number

    def skip_long_row(row: pyarrow.csv.InvalidRow) -> str:
        long_rows[row.number - 1] = len(re.findall(_LINE_END, row.text))
        if row.text.lstrip().startswith(("#", "%", "//")):
            comments.append(row.number - 1)
        return "skip" if len(long_rows) <= _MAX_LONG_ROWS else "error"

    short = [np.empty(0, bool)]
    comments: list[int] = []
    names = [str(position) for position in range(width)]
    chunks: list[list[pa.Array]] = [[] for _ in names]
    try:
        for batch in pyarrow.csv.open_csv(
            pa.BufferReader(pa.py_buffer(body)),
            pyarrow.csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.delimiter,
                newlines_in_values=True,
                ignore_empty_lines=False,
                pad_short_rows=True,
                invalid_row_handler=skip_long_row,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        ):
            short.append(batch.column(layout.width - 1).is_null().to_numpy(zero_copy_only=False))
            for column, cells in zip(chunks, batch.columns, strict=True):
                column.append(pc.utf8_trim_whitespace(cells.fill_null("")))
    except pa.ArrowInvalid as error:
        line = layout.first_line + min(long_rows, default=sum(map(len, chunks[0])))
        cause = f"many rows have {_TOO_MANY}" if long_rows else _RUNAWAY_CELL
        raise InputError(
            f"From about line {line:,} on, {cause}. Correct the file, or choose another separator."
        ) from error
    columns = [pa.chunked_array(column, pa.string()) for column in chunks]

    parsed = np.ones(len(columns[0]) + len(long_rows), bool)
    parsed[list(long_rows)] = False
    spans = np.ones(len(parsed), np.int32)
    spans[list(long_rows)] += np.array(list(long_rows.values()), np.int32)
    if layout.first_line - 1 + spans.sum() != line_count:
        for column in columns:
            spans[parsed] += pc.count_substring_regex(column, _LINE_END).to_numpy()
    lines = layout.first_line + np.cumsum(spans, dtype=np.int32) - spans
    raw = RawTable(columns, lines[parsed])
    raw.remarks["Rows that stop short were read as missing the rest"] = raw.lines[np.concatenate(short)]
    report.leave_out(lines[comments], "comment")
    _check_quotes(raw, spans[parsed], lines[~parsed & (spans > 1)], dialect, layout, report)
    report.leave_out(np.setdiff1d(lines[~parsed], lines[comments]), _TOO_MANY)
    _fit_to_width(raw, dialect, layout)
    return raw


def _check_quotes(
    raw: RawTable, spans: np.ndarray, long_rows: np.ndarray, dialect: Dialect, layout: Layout, report: Report
) -> None:
    """A quoted cell may span lines, but one that holds rows of the table comes from a stray quote."""
    spanning = np.flatnonzero(spans > 1)
    suspects = long_rows.tolist()
    for row in raw.rows(np.sort(spanning[np.argsort(-spans[spanning], kind="stable")[:_CELLS_CHECKED]])):
        for line in (line for cell in row.cells for line in cell.splitlines()[1:_LINES_CHECKED]):
            inner = Row(0, [cell.strip() for cell in line.split(dialect.delimiter)])
            if len(inner.cells) >= layout.width > 1 and inner.values & layout.value_columns:
                suspects.append(row.line)
    if suspects:
        raise InputError(
            f"Line {min(suspects):,} opens a quotation mark that runs over the rows below it. "
            "Close or remove it."
        )
    if len(spanning):
        report.notes.append(
            f"A quoted cell runs over several lines, first at line {raw.lines[spanning[0]]:,}."
        )


def _fit_to_width(raw: RawTable, dialect: Dialect, layout: Layout) -> None:
    """Words after a row's last number are a note. A row with too many numbers, or too few, is a misfit."""
    last = layout.width - 1
    long = raw.any_filled(layout.width)
    if long.any() and layout.value_columns:
        is_note = long.copy()
        for position in range(max(layout.value_columns) + 2):
            if position in layout.value_columns or position > max(layout.value_columns):
                cells = raw.columns[min(position, len(raw.columns) - 1)].filter(long)
                has_words = pc.match_substring_regex(cells, r"^\W*\pL").to_numpy()
                is_note[long] &= has_words != (position in layout.value_columns)
        if last not in layout.value_columns:
            gap = " " if dialect.gap else f"{dialect.delimiter} "
            joined = pc.utf8_rtrim(pc.binary_join_element_wise(*raw.columns[last:], gap), gap)
            raw.columns[last] = pc.if_else(is_note, joined, raw.columns[last])
        long &= ~is_note
    del raw.columns[layout.width :]
    raw.misfits[_TOO_MANY] = raw.lines[long]
    if dialect.gap:
        last_value = min(max(layout.value_columns, default=last), last)
        raw.misfits["fewer values than the table has columns"] = raw.lines[
            raw.filled(0) & ~raw.filled(last_value)
        ]
