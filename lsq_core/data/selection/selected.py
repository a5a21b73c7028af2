"""The points that are fitted, with an account of all the others."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lsq_core.data.columns import Column
from lsq_core.data.selection.points import Points, all_points
from lsq_core.data.selection.wishes import (
    LEFT_OUT,
    ErrorBars,
    Selection,
)
from lsq_core.errors import InputError


@dataclass(frozen=True)
class Selected:
    x: list[Column]
    y: Column
    weight: Column | None
    rows: np.ndarray  # each point's position in the table; with several y columns a row has several
    dropped: dict[str, np.ndarray]  # positions by reason
    x_shift: tuple[float, float] = (0.0, 1.0)  # the first predictor is (x − this[0]) / this[1]
    x_errors: Column | None = None
    group: Column | None = None
    empty_groups: tuple[str, ...] = ()  # those of which no point is left
    y_columns: tuple[str, ...] = ()
    y_places: np.ndarray | None = None  # with several y columns: which of them each point comes from

    @property
    def columns(self) -> dict[str, Column]:
        """In the form that `Problem` takes in place of a frame."""
        others = {"y": self.y, "weight": self.weight, "x_errors": self.x_errors, "group": self.group}
        named = {f"x{index}": column for index, column in enumerate(self.x)}
        return named | {role: column for role, column in others.items() if column}

    def check_weights(self, are_errors: bool, row_name: Callable[[int], str]) -> None:
        """Refuse an impossible weight or error bar, naming its row."""
        if self.weight:
            fault = "an error bar of zero or less" if are_errors else "a negative weight"
            self._refuse(self.weight, self.weight.values <= 0, fault, row_name)
        if self.x_errors:
            self._refuse(self.x_errors, self.x_errors.values < 0, "a negative error bar", row_name)

    def check_counts(self, row_name: Callable[[int], str]) -> None:
        """Refuse what cannot be a count, naming its row."""
        self._refuse(self.y, self.y.values < 0, "a negative count", row_name)
        self._refuse(self.y, self.y.values % 1 != 0, "a count that is no whole number", row_name)

    def _refuse(
        self, column: Column, is_faulty: np.ndarray, fault: str, row_name: Callable[[int], str]
    ) -> None:
        if len(faulty := self.rows[is_faulty]):
            others = f" and {len(faulty) - 1:,} more" if len(faulty) > 1 else ""
            name = column.name
            if column is self.y and self.y_places is not None:
                name = self.y_columns[self.y_places[is_faulty][0]]
            raise InputError(
                f"“{name}” holds {fault} at {row_name(faulty[0])}{others}. "
                "Correct it, leave the row out, or choose another column."
            )


def select(table: pd.DataFrame, selection: Selection, bars: ErrorBars = lambda name: None) -> Selected:
    """`bars` gives a column's error bars. The selection's `weight` takes the place of y's."""
    points = all_points(table, selection, bars)
    return _chosen(points, selection, np.isin(points.rows, selection.left_out))


def left_out_points(table: pd.DataFrame, selection: Selection, bars: ErrorBars, fitted: Selected) -> Selected:
    """The points that would be fitted, were they not left out by hand, on the same axes as those that are."""
    points = all_points(table, selection, bars)
    return _chosen(points, selection, ~np.isin(points.rows, selection.left_out), fitted.x_shift)


def _chosen(
    points: Points,
    selection: Selection,
    is_unwanted: np.ndarray,
    x_shift: tuple[float, float] | None = None,
) -> Selected:
    usable, dropped = np.ones(len(points.rows), dtype=bool), {}
    for reason, fault in (points.faults | {LEFT_OUT: is_unwanted}).items():
        if len(places := np.flatnonzero(fault & usable)):
            dropped[reason], usable[places] = points.rows[places], False
    kept = np.flatnonzero(usable)
    columns = {
        role: each.take(kept) if dropped or each.levels else each for role, each in points.columns.items()
    }

    x = [columns[f"x{k}"] for k in range(len(selection.x))]
    shifts = [x_shift or _shift(x[0], selection), *(_shift(column, selection) for column in x[1:])]
    if x_errors := columns.get("x_errors"):
        x_errors = replace(x_errors, values=x_errors.values / shifts[0][1])
    group, places_of_y = columns.get("group"), columns.get("y_place")
    return Selected(
        [_shifted(column, shift, selection) for column, shift in zip(x, shifts, strict=True)],
        columns["y"],
        columns.get("weight"),
        points.rows[kept] if dropped else points.rows,
        dropped,
        shifts[0],
        x_errors,
        group,
        _empty_groups(points, selection, group) if group else (),
        (selection.y, *selection.more_y),
        places_of_y.values.astype(int) if places_of_y else None,
    )


def _empty_groups(points: Points, selection: Selection, fitted: Column) -> tuple[str, ...]:
    """Those that the filter by category did not mean to remove."""
    group = points.columns["group"]
    is_meant = np.isfinite(group.values) & np.logical_not(points.faults.get(selection.not_kept, False))
    levels = group.take(np.flatnonzero(is_meant)).levels or ()
    return tuple(level for level in levels if level not in (fitted.levels or ()))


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
