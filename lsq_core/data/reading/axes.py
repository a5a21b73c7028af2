"""Chooses the columns to plot first."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from lsq_core.data.reading.error_bars import error_columns
from lsq_core.errors import InputError

_ID_NAME = re.compile(
    r"(?i:^(unnamed.*|#|no\.?|nr\.?|index|idx|obs|row ?(names?|number)?|rank|rep(licate)?|subject)$"
    r"|^participant$|(^|[\W_])(id|code|zip|fips)$|^id[\W_])|[a-z]I[dD]$"
)
_TIME_NAME = re.compile(
    r"(?i)((?-i:t)|(decimal |elapsed )?(time|date|year|day|hour|second|minute|week|zeit|jahr)s?)($|[\W_])"
)
# 1, 2, 3… under any other name is a quantity, such as a load.
_COUNTER_NAME = re.compile(
    r"(?i)(column \d+|\W*|[ijkn]|n[°º]|№|č|lp|.*\b(n[or]|num(ber|mer|[eé]ro)?|#)"
    r"|(sample|trial|run|test|point|item|case|reading"
    r"|measurement|observation|record|entry|line|student|messung|versuch|probe|essai|mesure|ensayo"
    r"|prova|misura|meting|pomiar|опыт|序号|编号|番号|번호))\.?"
)
_FEW_LEVELS, _FEWEST_PER_LEVEL = 12, 4
_SAMPLE_ROWS = 1_000
_FIRST_YEAR = 1_000
# How poor an axis a column makes.
_MEASUREMENT, _GROUPING, _ROW_NUMBER, _IDENTIFIER, _ERROR_BAR = range(5)


class Axes(NamedTuple):
    x: str
    y: str
    errors: str | None  # the column of y's error bars


def suggest_axes(frame: pd.DataFrame) -> Axes:
    """A sensible x and y, and y's error bars if every row has one above zero."""
    bars = error_columns(frame)
    x, y = _pair(frame, set(bars.values()))
    errors = bars.get(y)
    is_usable = errors not in (None, x) and (frame[errors][frame[y].notna()] > 0).all()
    return Axes(x, y, errors if is_usable else None)


def _pair(frame: pd.DataFrame, error_bars: set[str]) -> tuple[str, str]:
    """Those named x and y, else a time and a measurement, else two measurements."""
    usable = [
        name for name, column in frame.items() if column.dtype.kind in "iufM" and column.min() < column.max()
    ]
    numeric = [name for name in usable if frame[name].dtype.kind != "M"]
    if len(usable) < 2 or not numeric:
        found = f"only “{usable[0]}”" if len(usable) == 1 else "only dates" if usable else "none"
        remedy = "Check the separator, decimal mark and header row, or use another file."
        for name, column in frame.items():
            if column.dtype.kind in "iuf" and column.min() == column.max():
                remedy = f"“{name}” is {column.min():g} in every row."
        raise InputError(
            "A fit needs two columns of numbers that vary (x may be dates), "
            f"and this table has {found}. {remedy}"
        )
    weakness = {name: _ERROR_BAR if name in error_bars else _weakness(name, frame[name]) for name in usable}
    times = {name for name in usable if name not in numeric or _TIME_NAME.match(name)}

    def named(axis: str, names: list[str]) -> str | None:
        return next(
            (name for name in names if re.fullmatch(rf"{axis}( ?[(\[].*)?", name, re.IGNORECASE)), None
        )

    y = named("y", numeric) or (numeric[0] if len(numeric) == 1 else None)
    others = [name for name in usable if name != y]
    x = named("x", others) if y or not times else None  # beside a time and no y, x is a position
    x = x or min(others, key=lambda name: (weakness[name], name not in times, -_resolution(frame[name])))
    if y:
        return x, y
    y = min(
        (name for name in numeric if name != x),
        key=lambda name: (weakness[name], name in times or _restates(frame[name], frame[x])),
    )
    # A counter that has to be used is the x.
    is_counter = (weakness[y] in (_ROW_NUMBER, _IDENTIFIER) and weakness[y] > weakness[x]) or (
        _counts_up(frame[y]) and x not in times and not _counts_up(frame[x])
    )
    return (y, x) if is_counter and x in numeric and not named("x", [x]) else (x, y)


def _counts_up(column: pd.Series) -> bool:
    values = column.dropna().to_numpy()
    return column.dtype.kind != "M" and values[0] in (0, 1) and bool(np.all(np.diff(values) == 1))


def _restates(column: pd.Series, x: pd.Series) -> bool:
    """Whether the column is x again at a finer or coarser step, as a decimal date is beside a year."""
    if x.dtype.kind == "M" or x.min() <= _FIRST_YEAR:
        return False
    return bool(((column - x).head(_SAMPLE_ROWS).abs() < 1).all())


def _resolution(column: pd.Series) -> int:
    """Ranks a date and time above the date alone, and both above plain numbers."""
    return column.head(_SAMPLE_ROWS).nunique() if column.dtype.kind == "M" else 0


def _weakness(name: str, column: pd.Series) -> int:
    if column.dtype.kind == "M":
        return _MEASUREMENT
    if _ID_NAME.search(name):
        return _IDENTIFIER
    values = column.dropna().to_numpy()
    whole = bool(np.all(values == np.rint(values)))
    if _counts_up(column) and _COUNTER_NAME.fullmatch(name.replace("_", " ")):
        return _ROW_NUMBER
    levels = len(pd.unique(values))
    grouping = whole and levels <= _FEW_LEVELS and len(values) >= _FEWEST_PER_LEVEL * levels
    is_sparse = 2 * len(values) < len(column)
    return _GROUPING if grouping or is_sparse else _MEASUREMENT
