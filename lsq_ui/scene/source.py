"""The table that a scene's `data` setting names."""

from dataclasses import dataclass, field

import pandas as pd

import lsq_core as lsq
from lsq_core.common import lazy
from lsq_core.data.categories import categories
from lsq_ui.scene.revision import Revision

Cell = tuple[int, str]  # a row, and a column's name


@dataclass(frozen=True)
class Doubt:
    """A typed number such as 1,234, which the two decimal marks read differently."""

    text: str
    decimal: str  # the one that read it; blank if it was not read


@dataclass(frozen=True)
class Typing:
    """How a table was made from its original, and what came of the cells that were typed."""

    original: "Source"
    revision: Revision
    faults: dict[Cell, str]  # why a cell is a gap
    doubt: Doubt | None


@dataclass(frozen=True)
class Source:
    """A table, and where it came from."""

    frame: pd.DataFrame
    title: str
    credit: str = ""
    table: lsq.Table | None = None  # for a file: how it was read
    can_be_reread: bool = False  # the server has the file itself
    changed: dict[Cell, str] = field(default_factory=dict)  # what each held before the user changed it
    typing: Typing | None = None

    @property
    def original(self) -> "Source":
        return self.typing.original if self.typing else self

    @lazy
    def categories(self) -> dict[str, list[str]]:
        declared = {
            str(name): [*map(str, kind.categories)]
            for name, kind in self.frame.dtypes.items()
            if isinstance(kind, pd.CategoricalDtype) and len(kind.categories)
        }
        return categories(self.frame.drop(columns=list(declared))) | declared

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
