"""A table's own cells, as text."""

from dataclasses import dataclass

import pandas as pd

from lsq_core.data.columns import clock_text, is_clock
from lsq_core.data.reading.options import ReadOptions, line_ranges
from lsq_ui.scene.source import Source

_MOST_COLUMNS = 60
_MOST_CELLS = 1_000
_MOST_ROWS = 200
_LONGEST_CELL = 40
_KINDS = {"f": "number", "i": "number", "u": "number", "M": "date"}


@dataclass(frozen=True)
class Preview:
    columns: list[tuple[str, str]]  # name and kind
    rows: list[tuple[str, list[str]]]  # name and cells
    line_lists: dict[str, str]  # the reading options that list lines

    @property
    def is_ascii(self) -> bool:
        """Such text is the same in every encoding."""
        texts = [name for name, _ in self.columns] + [cell for _, cells in self.rows for cell in cells]
        return all(text.removesuffix("…").removesuffix("±").isascii() for text in texts)

    def toggled(self, option: str, first: int, last: int) -> str:
        """The option's text with these lines taken off its list if they are on it, and else added."""
        ranges = line_ranges(self.line_lists[option])
        if any(low <= last and first <= high for low, high in ranges):
            ranges = [
                part
                for low, high in ranges
                for part in ((low, min(high, first - 1)), (max(low, last + 1), high))
            ]
        else:
            ranges.append((first, last))
        return ", ".join(
            f"{low}-{high}" if low < high else str(low) for low, high in sorted(ranges) if low <= high
        )


def _cell_text(value: object, as_clock: bool) -> str:
    if pd.isna(value):
        return ""
    text = f"{value:.12g}" if isinstance(value, float) else str(value)
    if isinstance(value, pd.Timestamp):
        text = clock_text(value) if as_clock else text.removesuffix(" 00:00:00")
    return text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 1]}…"


def preview(source: Source, rows: range | None = None) -> Preview:
    """These rows, or as many of the first as draw quickly."""
    frame = source.frame.iloc[:, :_MOST_COLUMNS]
    rows = rows or range(min(_MOST_ROWS, _MOST_CELLS // frame.shape[1]))
    part = frame.iloc[rows.start : rows.stop]
    clocks = [column.dtype.kind == "M" and is_clock(column) for _, column in frame.items()]
    options = source.table.assumed if source.table else ReadOptions()
    return Preview(
        [
            (str(name), "time" if clock else _KINDS.get(kind.kind, "text"))
            for (name, kind), clock in zip(part.dtypes.items(), clocks, strict=True)
        ],
        [
            (source.row_name(row), [*map(_cell_text, cells, clocks)])
            for row, cells in zip(rows, part.itertuples(index=False, name=None), strict=False)
        ],
        {"put_in": options.put_in or "", "leave_out": options.leave_out or ""},
    )
