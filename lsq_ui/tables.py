"""A table's own cells, as text."""

from dataclasses import dataclass

import pandas as pd

from lsq_ui.study import Source

_MOST_COLUMNS = 60
_FIRST_ROWS = 6
_KINDS = {"f": "number", "i": "number", "u": "number", "M": "date"}


@dataclass(frozen=True)
class Preview:
    columns: list[tuple[str, str]]  # name and kind
    rows: list[tuple[str, list[str]]]  # name and cells


def _cell_text(value: object) -> str:
    if pd.isna(value):
        return ""
    text = f"{value:.12g}" if isinstance(value, float) else str(value).removesuffix(" 00:00:00")
    return text if len(text) <= 40 else f"{text[:39]}…"


def preview(source: Source, rows: range = range(_FIRST_ROWS)) -> Preview:
    part = source.frame.iloc[rows.start : rows.stop, :_MOST_COLUMNS]
    return Preview(
        [(str(name), _KINDS.get(kind.kind, "text")) for name, kind in part.dtypes.items()],
        [
            (source.row_name(row), [*map(_cell_text, cells)])
            for row, cells in zip(rows, part.itertuples(index=False, name=None), strict=False)
        ],
    )
