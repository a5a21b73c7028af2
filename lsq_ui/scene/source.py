"""The table that a scene's `data` setting names."""

from dataclasses import dataclass, field

import pandas as pd

import lsq_core as lsq
from lsq_core.common import lazy
from lsq_core.data.categories import categories


@dataclass(frozen=True)
class Source:
    """A table, and where it came from."""

    frame: pd.DataFrame
    title: str
    credit: str = ""
    table: lsq.Table | None = None  # for a file: how it was read
    expires: float = 0.0
    # By row and column's name: what a cell held, as text, before the user changed it.
    changed: dict[tuple[int, str], str] = field(default_factory=dict)

    @lazy
    def categories(self) -> dict[str, list[str]]:
        return categories(self.frame)

    @lazy
    def numeric(self) -> list[str]:
        return [str(name) for name, kind in self.frame.dtypes.items() if kind.kind in "fiuM"]

    @lazy
    def dropped(self) -> dict[str, int]:
        """How many of a file's rows never reached the table, by reason."""
        return self.table.dropped if self.table else {}

    def row_name(self, row: int) -> str:
        if row >= len(self.frame):
            return f"added point {row + 1 - len(self.frame)}"
        return f"line {self.table.lines[row]}" if self.table else f"row {row + 1}"
