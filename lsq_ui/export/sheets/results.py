"""The coefficients and the grid."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lsq_ui.export.asked import Asked
from lsq_ui.export.changes import changes_by_row
from lsq_ui.export.sheets.writing import in_blocks, texts_of, whole
from lsq_ui.views.context import Context
from lsq_ui.views.searches import grid

_MOST_GRID_VALUES = 20_000_000
_CHANGED_ROWS = "rows_changed_by_hand"


def _inference(context: Context) -> pd.DataFrame:
    """The tests and intervals of the fitted parameters, by name."""
    fit, level = context.study.fit, context.scene.level
    statistic, p = fit.statistics.t_tests.T
    columns = {
        "std_error": fit.statistics.std_errors,
        "z" if fit.problem.errors_known else "t": statistic,
        "p": p,
    }
    intervals = context.study.intervals(level / 100)
    for method, ends in intervals.items():
        prefix = f"{method.lower()}_" if len(intervals) > 1 else ""
        # A spreadsheet would take “-inf” for a formula, so an open end is left empty.
        low, high = np.where(np.isfinite(ends), ends, np.nan).T
        columns |= {f"{prefix}low_{level:g}": low, f"{prefix}high_{level:g}": high}
    return pd.DataFrame(columns, list(fit.problem.names)).drop(list(fit.at_bounds))


def coefficients(context: Context) -> Iterator[bytes]:
    """The estimates and then what was asked of them, with intervals where the loss supports those."""
    fit, asked = context.study.fit, Asked(context)
    problem, answers = fit.problem, asked.found
    every = [*fit.estimates.items(), *answers]
    columns = {
        "parameter": texts_of(name for name, _ in every),
        "estimate": np.array([e.value for _, e in every]),
    }
    if problem.loss.supports_inference:
        table = _inference(context).reindex(list(fit.estimates)).reset_index(drop=True)
        for place, (_, answer) in enumerate(answers, start=len(table)):
            ends = answer.interval(context.scene.level / 100)  # Wald's, which come last
            table.loc[place, ["std_error", *table.columns[-2:]]] = [answer.std_error, *ends]
        columns |= {str(name): values.to_numpy() for name, values in table.items()}
    if problem.origin:
        columns["x_measured_from"] = np.full(len(every), problem.origin)
    levels = problem.groups.levels if problem.groups else ()
    group_of = {f"{name}[{level}]": level for name in problem.model_names for level in levels}
    group_of |= dict.fromkeys([asked.x_label, asked.y_label], asked.group or "")
    marks = {
        "unit": [estimate.unit for _, estimate in every],
        "group": [group_of.get(name, "") for name, _ in every],
        "note": [estimate.note for _, estimate in every],
    }
    columns |= {name: texts_of(texts) for name, texts in marks.items() if any(texts)}
    if changed := len(changes_by_row(context.study)):
        columns[_CHANGED_ROWS] = np.full(len(every), changed)
    return whole([*columns.items()])


def cells(context: Context) -> Iterator[bytes]:
    """The grid's axes, the other parameters if there is room for them, and the height."""
    found = grid.search(context)
    problem, count = found.problem, found.rise.size
    shown = context.order if count * problem.p <= _MOST_GRID_VALUES else list(found.over)

    marks = {_CHANGED_ROWS: changed} if (changed := len(changes_by_row(context.study))) else {}

    def columns_of(part: slice) -> list[np.ndarray]:
        flat = np.arange(*part.indices(count))
        constants = (np.full(len(flat), mark) for mark in marks.values())
        return [*found.cells(flat).T[shown], found.floor + found.rise.flat[flat], *constants]

    return in_blocks([*(problem.names[k] for k in shown), problem.height_name, *marks], count, columns_of)
