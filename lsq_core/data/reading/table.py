"""The reader's entry point."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from lsq_core.data.reading.columns.frame import build_frame
from lsq_core.data.reading.options import Limits, ReadOptions
from lsq_core.data.reading.raw import Layout
from lsq_core.data.reading.report import NOT_ROWS, Report
from lsq_core.data.reading.rows.observations import keep_observations
from lsq_core.data.reading.text.delimited import read_text
from lsq_core.data.reading.workbooks.workbook import SIGNATURES, read_workbook
from lsq_core.errors import InputError


@dataclass(frozen=True)
class Table:
    """A file's data, and an account of how it was read.

    Attributes:
        frame: Numbers as float64 or int64, dates as datetime64, and the rest as str.
        lines: Each row's line in the file or row in the sheet, from 1.
        notes: What was assumed, in sentences.
        assumed: The options that were used, with None where one does not apply.
        sheets: The names of a workbook's sheets.
        left_out: The first line, last line and reason of each range of lines that was not read.
        strays: By column, the line and text of words among numbers or dates.
        unlisted: By reason, how many lines `left_out` has no room for.
    """

    frame: pd.DataFrame
    lines: np.ndarray
    notes: list[str]
    assumed: ReadOptions
    sheets: list[str]
    left_out: list[tuple[int, int, str]]
    strays: dict[str, list[tuple[int, str]]]
    unlisted: dict[str, int] = field(default_factory=dict)

    @property
    def dropped(self) -> dict[str, int]:
        """How many of the table's rows were left out, by reason. Titles, headers and blanks are not rows."""
        counts = Counter(self.unlisted)
        for first, last, reason in self.left_out:
            counts[reason] += last - first + 1
        return {reason: count for reason, count in counts.items() if reason not in NOT_ROWS}


def read_table(
    source: str | Path | bytes,
    options: ReadOptions = ReadOptions(),  # noqa: B008 (frozen)
    limits: Limits = Limits(),  # noqa: B008 (frozen)
) -> Table:
    r"""Read delimited text or a workbook (.xlsx, .xls, .ods). The content decides which.

    Args:
        source: A path, or the file's bytes.
        options: What is known about the file. The rest is worked out.
        limits: The largest input to accept.

    Returns:
        The data, with what was assumed and which lines were left out.

    Raises:
        AmbiguityError: The file can be read in two ways. The error names the option that settles it.
        InputError: The file cannot be read, or is past a limit.

    Example:
        >>> table = read_table(b"dose;effect\n0,5;2\n1,5;4\n2,5;7\n4,0;9\nSumme;22\n")
        >>> table.frame["dose"].tolist()
        [0.5, 1.5, 2.5, 4.0]
        >>> table.assumed.decimal, table.dropped
        ('comma', {'summary': 1})
    """
    data = source if isinstance(source, bytes) else _load(Path(source), limits)
    limits.check_bytes(len(data))
    report = Report()
    sheets: list[str] = []
    if data.startswith(SIGNATURES):
        layout, raw, options, sheets = read_workbook(data, options, limits, report)
    else:
        layout, raw, options = read_text(data, options, limits, report)
    del data
    report.notes.append(_header_note(layout))
    keep_observations(raw, layout, options, report)
    limits.check_shape(rows=len(raw.lines))
    frame, assumed = build_frame(raw, layout, replace(options, header_row=layout.header_line), report)
    pa.default_memory_pool().release_unused()
    return Table(
        frame,
        raw.lines.astype(np.int64),
        report.notes,
        assumed,
        sheets,
        sorted(report.left_out),
        report.strays,
        report.unlisted,
    )


def _load(path: Path, limits: Limits) -> bytes:
    try:
        limits.check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(limits.max_bytes + 1)  # a pipe reports no size
    except OSError as error:
        raise InputError(
            f"Cannot open {path}: {error.strerror}. Check the file's name and folder."
        ) from error


def _header_note(layout: Layout) -> str:
    if not layout.header_line:
        return "No header: the columns are numbered."
    short = " It is one name short, as R writes it, so the first column was read as row names."
    return f"Header: line {layout.header_line}." + (short if layout.has_row_names else "")
