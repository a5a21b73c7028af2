"""Every point that a table holds for a selection, with the reasons why some cannot be fitted."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lsq_core.data.categories import in_category, read_groups
from lsq_core.data.columns import Column, read_column, read_numbers
from lsq_core.data.selection.side_by_side import common_name
from lsq_core.data.selection.wishes import (
    GAP_ELSEWHERE,
    REMOVED,
    TRANSFORMS,
    ZERO_WEIGHT,
    ErrorBars,
    PointEdit,
    Selection,
)
from lsq_core.errors import InputError

_UNDEFINED_BAR = "its error bar is undefined"


@dataclass(frozen=True)
class Points:
    """Every point of the table, fitted or not. Columns are by role, as in `Selected.columns`."""

    columns: dict[str, Column]
    rows: np.ndarray
    faults: dict[str, np.ndarray]  # by reason, which points cannot be fitted


def all_points(table: pd.DataFrame, selection: Selection, bars: ErrorBars) -> Points:
    first = _points_of(table, selection, selection.y, bars)
    if selection.edits and len(selection.x) == 1 and first.columns["x0"].levels is None:
        first = _edited(first, selection.edits)
    if not selection.more_y:
        return first
    return _stacked([first, *(_points_of(table, selection, y, bars) for y in selection.more_y)], selection)


def _points_of(table: pd.DataFrame, selection: Selection, y: str, bars: ErrorBars) -> Points:
    raw = {f"x{k}": read_column(table, name, selection.time_unit) for k, name in enumerate(selection.x)}
    raw["y"] = read_numbers(table, y, "y", selection.time_unit)
    transforms = dict.fromkeys(raw, selection.x_transform) | {"y": selection.y_transform}
    columns = {role: _transformed(column, transforms[role]) for role, column in raw.items()}
    faults = {}
    if selection.keep:
        name, category = selection.keep
        if name not in table:
            raise InputError(f"There is no column “{name}” to keep rows by.")
        faults[selection.not_kept] = ~in_category(table[name], category)
    if selection.by:
        columns["group"] = raw["group"] = read_groups(table, selection.by)
    for column in raw.values():
        faults[f"no value for {column.name}"] = ~np.isfinite(column.values)
    for role, column in columns.items():
        if column is not raw[role]:
            faults[f"{column.name} is undefined"] = ~np.isfinite(column.values)

    weight: Column | None
    if selection.weight:
        weight = read_numbers(table, selection.weight, "weights and error bars", selection.time_unit)
    else:
        weight = bars(y)
    x_errors = bars(selection.x[0]) if len(selection.x) == 1 and raw["x0"].levels is None else None
    for role, of, given in (("weight", "y", weight), ("x_errors", "x0", x_errors)):
        if given is None:
            continue
        columns[role], faults[f"no value for {given.name}"] = given, ~np.isfinite(given.values)
        if role == "weight" and selection.weight and not selection.weight_is_error:
            faults[ZERO_WEIGHT] = given.values == 0
        elif transform := transforms[of]:
            with np.errstate(all="ignore"):
                columns[role] = replace(
                    given, values=given.values * TRANSFORMS[transform].slope(raw[of].values)
                )
            undefined = ~np.isfinite(columns[role].values)
            faults[_UNDEFINED_BAR] = faults.get(_UNDEFINED_BAR, False) | undefined
    if selection.complete_rows:
        faults[GAP_ELSEWHERE] = table.drop(columns=list(selection.computed)).isna().any(axis=1).to_numpy()
    return Points(columns, np.arange(len(table)), faults)


def _stacked(parts: list[Points], selection: Selection) -> Points:
    """Side-by-side y columns, one below the other."""
    if any(part.columns.keys() != parts[0].columns.keys() for part in parts):
        raise InputError("Only some of the y columns have error bars. Give them to all or to none.")
    columns = {
        role: replace(column, values=np.concatenate([part.columns[role].values for part in parts]))
        for role, column in parts[0].columns.items()
    }
    places = np.repeat(np.arange(len(parts), dtype=float), [len(part.rows) for part in parts])
    columns["y_place"] = Column("column", places)
    name = common_name((selection.y, *selection.more_y), selection.more_y_are_groups)
    name = _transformed(Column(name, np.empty(0)), selection.y_transform).name
    columns["y"] = replace(columns["y"], name=name)
    if levels := tuple(dict.fromkeys(selection.y_groups)):
        codes = np.array([levels.index(group) for group in selection.y_groups], dtype=float)
        columns["group"] = Column("column", codes[places.astype(int)], levels)
    faults = {
        reason: np.concatenate([part.faults.get(reason, np.zeros(len(part.rows), bool)) for part in parts])
        for reason in dict.fromkeys(reason for part in parts for reason in part.faults)
    }
    return Points(columns, np.concatenate([part.rows for part in parts]), faults)


def _transformed(column: Column, name: str | None) -> Column:
    if name is None or column.levels is not None:
        return column
    if name not in TRANSFORMS:
        raise InputError(f"There is no transform “{name}”. Choose from {', '.join(TRANSFORMS)}.")
    with np.errstate(all="ignore"):
        return Column(f"{name}({column.label})", TRANSFORMS[name].apply(column.values))


def _edited(points: Points, edits: tuple[PointEdit, ...]) -> Points:
    count = len(points.rows)
    latest = {row: (x, y) for row, x, y in edits if row < count + len(edits)}
    added = max(max(latest, default=0) + 1 - count, 0)
    usable = ~np.any(list(points.faults.values()), axis=0)

    def extended(role: str, column: Column) -> Column:
        """A new point takes the typical weight, and belongs to no group."""
        typical = np.median(column.values[usable]) if usable.any() else 1
        fill = np.nan if role in ("x0", "y", "group") else typical
        return replace(column, values=np.append(column.values, np.full(added, fill)))

    columns = {role: extended(role, column) for role, column in points.columns.items()}
    for row, point in latest.items():
        columns["x0"].values[row], columns["y"].values[row] = point
    faults = {reason: np.append(fault, np.zeros(added, bool)) for reason, fault in points.faults.items()}
    faults[REMOVED] = np.isnan(columns["x0"].values)
    if group := columns.get("group"):
        faults[f"no value for {group.name}"] = np.isnan(group.values)
    return Points(columns, np.arange(count + added), faults)
