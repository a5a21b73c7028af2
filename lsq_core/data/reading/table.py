"""The reader's entry point."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from lsq_core.data.reading.columns import build_frame
from lsq_core.data.reading.grid import NOT_ROWS, Layout, Report
from lsq_core.data.reading.options import Limits, ReadOptions
from lsq_core.data.reading.rows import keep_observations
from lsq_core.data.reading.sheets import SIGNATURES
from lsq_core.data.reading.text import read_text
from lsq_core.data.reading.workbook import read_workbook
from lsq_core.errors import InputError


@dataclass(frozen=True)
class Table:
    """A file's data, and an account of how it was read."""

    frame: pd.DataFrame
    lines: np.ndarray  # each row's line in the file or row in the sheet, from 1
    notes: list[str]
    assumed: ReadOptions  # None where an option does not apply
    sheets: list[str]
    left_out: list[tuple[int, int, str]]  # first line, last line, reason
    strays: dict[str, list[tuple[int, str]]]  # by column: line and text of words among numbers or dates
    unlisted: dict[str, int] = field(default_factory=dict)  # by reason, lines that `left_out` has no room for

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
    """Read delimited text or a workbook (.xlsx, .xls, .ods), given as a path or as its bytes.

    Raises AmbiguityError if the file can be read in two ways, and InputError if it cannot be read.
    """
    data = source if isinstance(source, bytes) else _load(Path(source), limits)
    limits.check_bytes(len(data))
    report = Report()
    sheets: list[str] = []
    if data.startswith(SIGNATURES):
        layout, grid, options, sheets = read_workbook(data, options, limits, report)
    else:
        layout, grid, options = read_text(data, options, limits, report)
    del data
    report.notes.append(_header_note(layout))
    keep_observations(grid, layout, options, report)
    limits.check_shape(rows=len(grid.lines))
    frame, assumed = build_frame(grid, layout, replace(options, header_row=layout.header_line), report)
    pa.default_memory_pool().release_unused()
    return Table(
        frame,
        grid.lines.astype(np.int64),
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
