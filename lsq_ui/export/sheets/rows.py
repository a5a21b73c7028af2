"""The data with their residuals."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from lsq_core.data.columns import Column, read_column
from lsq_core.data.selection import LEFT_OUT, Selected
from lsq_ui.export.changes import changes_by_row
from lsq_ui.export.lab.parts import is_of_lab
from lsq_ui.export.sheets.writing import texts_of, whole
from lsq_ui.study.study import Study
from lsq_ui.views.context import Context

DATA_FILE = "least-squares-data.csv"
WHY_UNFITTED = "not fitted"  # the name of the column that says why


def _cells_of(column: Column) -> np.ndarray:
    return column.values if column.levels is None else texts_of(column.levels)[column.values.astype(int)]


class _Rows(NamedTuple):
    """Points that are fitted, or that are not for one reason."""

    rows: np.ndarray
    y_places: np.ndarray
    cells: dict[str, np.ndarray]  # by role; a role that is missing is left empty

    @classmethod
    def of(cls, points: Selected, **more: np.ndarray) -> "_Rows":
        places = np.zeros(len(points.rows), int) if points.y_places is None else points.y_places
        return cls(
            points.rows, places, {role: _cells_of(each) for role, each in points.columns.items()} | more
        )


def _unfitted(context: Context, changed: Iterable[int]) -> list[_Rows]:
    """The points left out by hand, and changed rows that cannot be fitted, as with a cell emptied."""
    study, found = context.study, []
    if is_of_lab(context) and len((points := study.left_out_points).rows):
        found.append(_Rows.of(points, why=np.full(len(points.rows), LEFT_OUT, dtype=object)))
    shown = np.concatenate([study.selected.rows, *(each.rows for each in found)])
    unseen = np.setdiff1d(np.fromiter(changed, int), shown)
    for reason, dropped in study.selected.dropped.items():
        if len(rows := np.intersect1d(unseen, dropped)):
            found.append(_Rows(rows, np.zeros(len(rows), int), {"why": texts_of([reason] * len(rows))}))
            unseen = np.setdiff1d(unseen, rows)
    return found


def _joined(parts: list[_Rows]) -> _Rows:
    """In the table's order."""
    if len(parts) == 1:
        return parts[0]
    rows, places = np.concatenate([p.rows for p in parts]), np.concatenate([p.y_places for p in parts])
    order, cells = np.lexsort([rows, places]), {}
    for role, kind in {role: each.dtype for part in parts for role, each in part.cells.items()}.items():
        pieces = [part.cells.get(role, np.full(len(part.rows), None, dtype=kind)) for part in parts]
        cells[role] = np.concatenate(pieces)[order]
    return _Rows(rows[order], places[order], cells)


def _beside(study: Study) -> list[Column]:
    """The computed columns, and those that they come from, unless they are among the fitted ones."""
    computed, fitted = study.columns.computed, [column.name for column in study.selected.columns.values()]
    wanted = {*computed, *(used for expression in computed.values() for used in expression.used)}
    names = [str(name) for name in study.source.frame if name in wanted and name not in fitted]
    return [read_column(study.source.frame, name, study.scene.time_unit) for name in names]


def data(context: Context) -> Iterator[bytes]:
    """The rows as fitted. The scripts read its columns by position, up to the fitted value."""
    study = context.study
    source, selected, fit, changes = study.source, study.selected, study.fit, changes_by_row(study)
    # A perfect fit's residuals are only rounding.
    fitted, residuals = (fit.problem.y, np.zeros(fit.n)) if fit.is_perfect else (fit.predict(), fit.residuals)
    changed = (row for row, _ in source.changed)
    points = _joined([_Rows.of(selected, fitted=fitted, residual=residuals), *_unfitted(context, changed)])
    is_added = points.rows >= len(source.frame)

    def by_row(values: np.ndarray) -> np.ndarray:
        return np.ma.array(values[np.where(is_added, 0, points.rows)], mask=is_added)

    numbers = source.table.lines if source.table else np.arange(1, len(source.frame) + 1)
    labels = {role: column.label for role, column in selected.columns.items()}
    labels |= {"fitted": "fitted", "residual": "residual"}
    columns = [("line" if source.table else "row", by_row(numbers))]
    columns += [(label, points.cells[role]) for role, label in labels.items()]
    if study.selection.more_y and not study.selection.more_y_are_groups:
        columns.append(("column", texts_of(selected.y_columns)[points.y_places]))
    columns += [(column.label, by_row(column.values)) for column in _beside(study)]
    if "why" in points.cells:
        columns.append((WHY_UNFITTED, points.cells["why"]))
    if changes:
        columns.append(("changed by hand", texts_of(changes.get(row, "") for row in points.rows.tolist())))
    return whole(columns)
