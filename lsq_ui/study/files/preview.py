"""A table's own cells, as text."""

from dataclasses import dataclass

from lsq_core.data.reading.options import ReadOptions, line_ranges
from lsq_ui.scene.source import Source
from lsq_ui.text.cells import cell_texts, kind_name

_MOST_COLUMNS = 60
_MOST_CELLS = 1_000
_MOST_ROWS = 200
_LONGEST_CELL = 40
_DIGITS = 12


@dataclass(frozen=True)
class Preview:
    columns: list[tuple[str, str]]  # name and kind
    rows: list[tuple[str, list[str]]]  # name and cells
    line_lists: dict[str, str]  # the reading options that list lines
    encoding: str | None

    @property
    def may_be_garbled(self) -> bool:
        """Unicode is recognized for sure, and ASCII is the same in every encoding."""
        texts = [name for name, _ in self.columns] + [cell for _, cells in self.rows for cell in cells]
        is_ascii = all(text.removesuffix("…").removesuffix("±").isascii() for text in texts)
        return self.encoding not in (None, "utf-8", "utf-16") and not is_ascii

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


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 1]}…"


def preview(source: Source, rows: range | None = None) -> Preview:
    """These rows, or as many of the first as draw quickly."""
    frame = source.frame.iloc[:, :_MOST_COLUMNS]
    rows = rows or range(min(_MOST_ROWS, _MOST_CELLS // frame.shape[1]))
    texts = [cell_texts(column, slice(rows.start, rows.stop), _DIGITS) for _, column in frame.items()]
    options = source.original.table.assumed if source.original.table else ReadOptions()
    return Preview(
        [(str(name), kind_name(column)) for name, column in frame.items()],
        [
            (source.row_name(row), [*map(_shortened, cells)])
            for row, cells in zip(rows, zip(*texts, strict=True), strict=False)
        ],
        {"put_in": options.put_in or "", "leave_out": options.leave_out or ""},
        options.encoding,
    )
