"""Turns a table's columns into numbers: dates become elapsed time, categories become codes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyuca

from lsq_core.common import Array
from lsq_core.errors import InputError

MAX_LEVELS = 50
# Squares and their sums must stay within floating point.
LARGEST_VALUE = 1e100
TIME_UNITS = {"seconds": 1, "minutes": 60, "hours": 3_600, "days": 86_400, "years": 365.25 * 86_400}
SUITED = "suited"  # in place of a unit: the longest of which the column spans three
_CLOCK_ZERO = pd.Timestamp(0)  # the reader puts times with no date on this day
_LONGEST_CLOCK = pd.Timedelta(days=100)
_WITH_UNIT = re.compile(r"(.*\S)\s+(?:\((.+)\)|\[(.+)\])")


def split_unit(name: str) -> tuple[str, str]:
    """A column's unit is part of its name: “T (s)” and “T [s]” are T, in s."""
    match = _WITH_UNIT.fullmatch(name)
    if not match or match[1].count("(") != match[1].count(")"):  # as in “log(L (m))”
        return name, ""
    return match[1], match[2] or match[3]


@dataclass(frozen=True)
class Column:
    name: str
    values: Array  # NaN where missing; for categories, positions in `levels`
    levels: tuple[str, ...] | None = None
    first_date: str | None = None
    time_unit: str = "days"

    @property
    def label(self) -> str:
        return f"{self.name} ({self.time_unit} since {self.first_date})" if self.first_date else self.name

    def take(self, rows: np.ndarray) -> "Column":
        """These rows only. As in R's `lm`, categories that no longer occur are dropped."""
        values, levels = self.values[rows], self.levels
        if levels is not None:
            present = np.bincount(values.astype(int), minlength=len(levels)) > 0
            values = (np.cumsum(present) - 1.0)[values.astype(int)]
            levels = tuple(level for level, kept in zip(levels, present, strict=True) if kept)
        return replace(self, values=values, levels=levels)


Data: TypeAlias = pd.DataFrame | Mapping[str, Column]


def read_column(data: Data, name: str, time_unit: str = "days") -> Column:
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
        return _elapsed(str(name), series, time_unit)
    return _categories(str(name), series)


def read_numbers(data: Data, name: str, role: str, time_unit: str = "days") -> Column:
    column = read_column(data, name, time_unit)
    if column.levels is not None:
        raise InputError(f"“{name}” holds text, but {role} must be numbers. Choose another column.")
    return column


def is_clock(times: pd.Series) -> bool:
    """Whether these are times with no date."""
    return times.dt.tz is None and _CLOCK_ZERO <= times.min() <= times.max() < _CLOCK_ZERO + _LONGEST_CLOCK


def clock_text(time: pd.Timestamp) -> str:
    """The hours run on past 24."""
    return f"{(time - _CLOCK_ZERO) // pd.Timedelta(hours=1):02}{str(time.time())[2:]}"


def _elapsed(name: str, times: pd.Series, unit: str) -> Column:
    first = times.min()
    span = (times.max() - first).total_seconds()
    if unit == SUITED:
        unit = next(
            (unit for unit, seconds in reversed(TIME_UNITS.items()) if span >= 3 * seconds), "seconds"
        )
        # A stopwatch counts from its own zero, even if the first reading came later.
        if is_clock(times) and (first - _CLOCK_ZERO).total_seconds() < max(span / 2, TIME_UNITS["hours"]):
            first = _CLOCK_ZERO
    elapsed = ((times - first) / pd.Timedelta(seconds=TIME_UNITS[unit])).to_numpy(dtype=float)
    origin = clock_text(first) if is_clock(times) else str(first).removesuffix(" 00:00:00")
    return Column(name, elapsed, first_date=origin, time_unit=unit)


@cache
def _collator() -> pyuca.Collator:
    """Its table takes a fifth of a second to load, so that waits for the first category."""
    return pyuca.Collator()


def level_order(level: str) -> tuple[int, ...]:
    """Sorts as R does in an English locale: by the Unicode Collation Algorithm, punctuation included."""
    return _collator().sort_key(level[:200])


def _categories(name: str, series: pd.Series) -> Column:
    codes, found = pd.factorize(series, sort=isinstance(series.dtype, pd.CategoricalDtype))
    if len(found) > MAX_LEVELS:
        raise InputError(
            f"“{name}” holds {len(found):,} different texts; a category may have up to {MAX_LEVELS}. "
            "Choose another column."
        )
    levels = [str(level) for level in found]
    ordered = (
        levels if isinstance(series.dtype, pd.CategoricalDtype) else sorted(sorted(levels), key=level_order)
    )
    position = np.array([*map(ordered.index, levels), np.nan])
    return Column(name, position[codes], tuple(ordered))
