"""From a table to the rows and columns that are fitted, with an account of every row left out."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lsq_core.common import Array
from lsq_core.data.columns import Column, level_order, read_column, read_numbers
from lsq_core.errors import InputError


@dataclass(frozen=True)
class Transform:
    label: str
    apply: Callable[[Array], Array]
    slope: Callable[[Array], Array]  # carries error bars through


TRANSFORMS = {
    "log": Transform("natural log", np.log, lambda values: 1 / values),
    "log10": Transform("log base 10", np.log10, lambda values: 1 / (values * np.log(10))),
    "sqrt": Transform("square root", np.sqrt, lambda values: 0.5 / np.sqrt(values)),
}

# Reasons to drop a row that name no column.
GAP_ELSEWHERE, REMOVED, LEFT_OUT = "a gap in another column", "removed by hand", "left out by hand"
ZERO_WEIGHT = "its weight is zero"

# A row and its new x and y. NaN removes the row, and a row past the table's end is a new one.
PointEdit = tuple[int, float, float]


@dataclass(frozen=True)
class Selection:
    """Applied in this order: transforms, point edits, dropping rows, centring."""

    x: tuple[str, ...]
    y: str
    weight: str | None = None
    weight_is_error: bool = False
    x_transform: str | None = None
    y_transform: str | None = None
    edits: tuple[PointEdit, ...] = ()
    keep: tuple[str, str] | None = None  # a column, and the category whose rows stay
    complete_rows: bool = False  # drop a row for a gap in any column, as R's na.omit does
    left_out: tuple[int, ...] = ()
    centre: bool = False
    scale: bool = False
    time_unit: str = "days"  # for columns of dates: a key of TIME_UNITS, or SUITED


@dataclass(frozen=True)
class Selected:
    x: list[Column]
    y: Column
    weight: Column | None
    rows: np.ndarray  # each kept row's position in the table
    dropped: dict[str, np.ndarray]  # positions by reason
    x_shift: tuple[float, float] = (0.0, 1.0)  # the first predictor is (x − this[0]) / this[1]

    @property
    def columns(self) -> dict[str, Column]:
        """In the form that `Problem` takes in place of a frame."""
        named = {f"x{index}": column for index, column in enumerate(self.x)} | {"y": self.y}
        return named | {"weight": self.weight} if self.weight else named

    def check_weights(self, are_errors: bool, row_name: Callable[[int], str]) -> None:
        """Refuse an impossible weight or error bar, naming its row."""
        if not self.weight or not len(faulty := self.rows[self.weight.values <= 0]):
            return
        fault = "an error bar of zero or less" if are_errors else "a negative weight"
        others = f" and {len(faulty) - 1:,} more" if len(faulty) > 1 else ""
        raise InputError(
            f"“{self.weight.name}” holds {fault} at {row_name(faulty[0])}{others}. "
            "Correct it, leave the row out, or choose another column."
        )


def select(table: pd.DataFrame, selection: Selection) -> Selected:
    raw = [read_column(table, name, selection.time_unit) for name in selection.x]
    raw.append(read_numbers(table, selection.y, "y", selection.time_unit))
    transforms = [selection.x_transform] * len(selection.x) + [selection.y_transform]
    columns = [_transformed(column, name) for column, name in zip(raw, transforms, strict=True)]
    faults = {}
    if selection.keep:
        name, category = selection.keep
        if name not in table:
            raise InputError(f"There is no column “{name}” to keep rows by.")
        faults[f"{name} is not {category}"] = ~in_category(table[name], category)
    for column in raw:
        faults[f"no value for {column.name}"] = ~np.isfinite(column.values)
    for before, after in zip(raw, columns, strict=True):
        if after is not before:
            faults[f"{after.name} is undefined"] = ~np.isfinite(after.values)
    if selection.weight:
        weight = read_numbers(table, selection.weight, "weights and error bars", selection.time_unit)
        faults[f"no value for {weight.name}"] = ~np.isfinite(weight.values)
        if not selection.weight_is_error:
            faults[ZERO_WEIGHT] = weight.values == 0
        elif selection.y_transform:
            with np.errstate(all="ignore"):
                weight = replace(
                    weight, values=weight.values * TRANSFORMS[selection.y_transform].slope(raw[-1].values)
                )
            faults["its error bar is undefined"] = ~np.isfinite(weight.values)
        columns.append(weight)
    if selection.complete_rows:
        faults[GAP_ELSEWHERE] = table.isna().any(axis=1).to_numpy()

    usable, dropped = np.ones(len(table), dtype=bool), {}

    def drop(reason: str, rows: np.ndarray) -> None:
        if len(rows := rows[usable[rows]]):
            dropped[reason], usable[rows] = rows, False

    for reason, fault in faults.items():
        drop(reason, np.flatnonzero(fault))
    if selection.edits and len(selection.x) == 1 and columns[0].levels is None:
        columns, usable = _edited(columns, usable, selection.edits)
        drop(REMOVED, np.flatnonzero(np.isnan(columns[0].values)))
    drop(LEFT_OUT, np.array([row for row in selection.left_out if row < len(usable)], dtype=int))

    rows = np.flatnonzero(usable)
    columns = [column.take(rows) if dropped or column.levels else column for column in columns]
    x, (y, *weights) = columns[: len(selection.x)], columns[len(selection.x) :]
    shifts = [_shift(column, selection) for column in x]
    x = [_shifted(column, shift, selection) for column, shift in zip(x, shifts, strict=True)]
    return Selected(x, y, weights[0] if weights else None, rows, dropped, shifts[0])


def _category_text(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def categories(table: pd.DataFrame, most: int = 12) -> dict[str, list[str]]:
    """The columns that split the rows into a few groups, with each group's name."""
    found = {}
    for name, column in table.items():
        if column.dtype.kind != "M" and column.iloc[:500].nunique() <= most:
            values = column.dropna().unique().tolist()
            if 2 <= len(values) <= min(most, len(column) / 3):
                values.sort(key=level_order if isinstance(values[0], str) else None)
                found[str(name)] = [_category_text(value) for value in values]
    return found


def in_category(column: pd.Series, category: str) -> np.ndarray:
    codes, values = pd.factorize(column)
    return np.array([*(_category_text(value) == category for value in values.tolist()), False])[codes]


def _transformed(column: Column, name: str | None) -> Column:
    if name is None or column.levels is not None:
        return column
    if name not in TRANSFORMS:
        raise InputError(f"There is no transform “{name}”. Choose from {', '.join(TRANSFORMS)}.")
    with np.errstate(all="ignore"):
        return Column(f"{name}({column.label})", TRANSFORMS[name].apply(column.values))


def _edited(
    columns: list[Column], usable: np.ndarray, edits: tuple[PointEdit, ...]
) -> tuple[list[Column], np.ndarray]:
    latest = {row: (x, y) for row, x, y in edits if row < len(usable) + len(edits)}
    added = max(max(latest, default=0) + 1 - len(usable), 0)
    # A new point takes the typical weight.
    fills = [np.nan, np.nan, *(np.median(c.values[usable]) if usable.any() else 1 for c in columns[2:])]
    columns = [
        replace(c, values=np.append(c.values, np.full(added, fill)))
        for c, fill in zip(columns, fills, strict=True)
    ]
    for row, point in latest.items():
        columns[0].values[row], columns[1].values[row] = point
    return columns, np.append(usable, np.ones(added, dtype=bool))


def _shift(column: Column, selection: Selection) -> tuple[float, float]:
    values = column.values
    if not selection.centre or column.levels is not None or len(values) < 2 or not 0 < np.ptp(values) < 1e100:
        return 0.0, 1.0
    return float(values.mean()), float(values.std(ddof=1) or 1) if selection.scale else 1.0


def _shifted(column: Column, shift: tuple[float, float], selection: Selection) -> Column:
    if shift == (0, 1):
        return column
    name = f"{'scaled' if selection.scale else 'centred'} {column.name}"
    return Column(name, (column.values - shift[0]) / shift[1])
