"""A table's values as text."""

import pandas as pd

from lsq_core.data.columns import clock_text, is_clock

FULL_DIGITS = 15  # all that a typed number keeps


def cell_texts(column: pd.Series, rows: slice | list[int], digits: int = FULL_DIGITS) -> list[str]:
    """A gap is blank."""
    as_clock = column.dtype.kind == "M" and is_clock(column)

    def text(value: object) -> str:
        if pd.isna(value):
            return ""
        if isinstance(value, pd.Timestamp):
            return clock_text(value) if as_clock else str(value).removesuffix(" 00:00:00")
        return f"{value:.{digits}g}" if isinstance(value, float) else str(value)

    return [*map(text, column.iloc[rows].tolist())]


def kind_name(column: pd.Series) -> str:
    if column.dtype.kind == "M":
        return "time" if is_clock(column) else "date"
    return "number" if column.dtype.kind in "fiu" else "text"
