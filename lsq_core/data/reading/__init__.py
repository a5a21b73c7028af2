"""Reads the files that spreadsheets, programs and instruments save. See docs/file-formats.md.

`text` or `workbooks` cuts a file into cells, `layout` finds the table among them, `rows` leaves out what is
not data, and `columns` turns the rest into numbers, dates and labels. `table` runs these stages in turn.
"""

from lsq_core.data.reading.axes import suggest_axes
from lsq_core.data.reading.error_bars import error_columns, means_error_bars
from lsq_core.data.reading.options import CHOICES, ENCODINGS, AmbiguityError, Limits, ReadOptions
from lsq_core.data.reading.table import Table, read_table

__all__ = [
    "CHOICES",
    "ENCODINGS",
    "AmbiguityError",
    "Limits",
    "ReadOptions",
    "Table",
    "error_columns",
    "means_error_bars",
    "read_table",
    "suggest_axes",
]
