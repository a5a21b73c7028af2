"""What the user has made of a table. A revision holds every change so far, and is never altered.

It is part of two stored formats: uploads, and saved files.
"""

from typing import Annotated, Any, Literal, Self

import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

LONGEST_NAME = 200
LONGEST_CELL = 500
Kind = Literal["", "number", "category"]  # blank: as the file or the cells suggest
Decimal = Literal["", "point", "comma"]


class TableColumn(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: NonNegativeInt  # its position in the original table, or past the end for an added one
    name: Annotated[str, Field(min_length=1)]
    kind: Kind = ""
    baseline: str = ""
    cells: dict[NonNegativeInt, Annotated[str, Field(max_length=LONGEST_CELL)]] = {}  # as typed, by row

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Revision(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    columns: Annotated[tuple[TableColumn, ...], Field(min_length=1)]
    decimal: Decimal = ""  # settles a typed 1,234
    note: str = ""  # what was lost in making it

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        """The revision that changes nothing."""
        columns = tuple(TableColumn(id=place, name=str(name)) for place, name in enumerate(frame))
        return cls.model_construct(columns=columns)  # a typed table's original has none

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update={"note": ""} | changes)

    def column(self, column_id: int) -> TableColumn:
        return next(column for column in self.columns if column.id == column_id)

    def with_column(self, column: TableColumn) -> Self:
        """In place of the one with its id, or else at the end."""
        return self.but(
            columns=tuple(({each.id: each for each in self.columns} | {column.id: column}).values())
        )
