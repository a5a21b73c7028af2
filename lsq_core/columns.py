"""Turns a table's columns into numbers: dates become days, categories become codes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from lsq_core.common import Array
from lsq_core.errors import InputError

MAX_LEVELS = 50
# Squares and their sums must stay within floating point.
LARGEST_VALUE = 1e100


@dataclass(frozen=True)
class Column:
    name: str
    values: Array  # NaN where missing; for categories, positions in `levels`
    levels: tuple[str, ...] | None = None
    first_date: str | None = None

    @property
    def label(self) -> str:
        return f"{self.name} (days since {self.first_date})" if self.first_date else self.name

    def take(self, rows: np.ndarray) -> "Column":
        """These rows only. As in R's `lm`, categories that no longer occur are dropped."""
        values, levels = self.values[rows], self.levels
        if levels is not None:
            present = np.bincount(values.astype(int), minlength=len(levels)) > 0
            values = (np.cumsum(present) - 1.0)[values.astype(int)]
            levels = tuple(level for level, kept in zip(levels, present, strict=True) if kept)
        return Column(self.name, values, levels, self.first_date)


Data: TypeAlias = pd.DataFrame | Mapping[str, Column]


def read_column(data: Data, name: str) -> Column:
    if name not in data:
        known = ", ".join(f"“{column}”" for column in list(data)[:12])
        raise InputError(f"There is no column “{name}”. Choose from {known}.")
    series = data[name]
    if isinstance(series, Column):
        return series
    if series.ndim != 1:
        raise InputError(f"Two columns are named “{name}”. Rename one.")
    if series.dtype == object:
        series = series.infer_objects()
    if series.dtype.kind in "fiu":
        return Column(str(name), series.to_numpy(dtype=float, copy=True))
    if series.dtype.kind == "M":
        first = series.min()
        days = ((series - first) / pd.Timedelta(days=1)).to_numpy(dtype=float)
        return Column(
            str(name), days, first_date=str(first).removesuffix(" 00:00:00").removeprefix("1970-01-01 ")
        )
    return _categories(str(name), series)


def read_numbers(data: Data, name: str, role: str) -> Column:
    column = read_column(data, name)
    if column.levels is not None:
        raise InputError(f"“{name}” holds text, but {role} must be numbers. Choose another column.")
    return column


def _categories(name: str, series: pd.Series) -> Column:
    codes, found = pd.factorize(series, sort=isinstance(series.dtype, pd.CategoricalDtype))
    if len(found) > MAX_LEVELS:
        raise InputError(
            f"“{name}” holds {len(found):,} different texts; a category may have up to {MAX_LEVELS}. "
            "Choose another column."
        )
    levels = [str(level) for level in found]
    if isinstance(series.dtype, pd.CategoricalDtype):
        ordered = levels
    else:  # R sorts levels alphabetically, small letters before capitals on a tie.
        ordered = sorted(levels, key=lambda level: (level.casefold(), level.swapcase()))
    position = np.array([*map(ordered.index, levels), np.nan])
    return Column(name, position[codes], tuple(ordered))
