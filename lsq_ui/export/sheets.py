"""CSV files at full precision, in which a spreadsheet finds no formulas."""

import codecs
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from lsq_core.common import blocks
from lsq_core.data.columns import Column
from lsq_ui.views.context import Context
from lsq_ui.views.searches import grid

DATA_FILE = "least-squares-data.csv"
_BLOCK_VALUES = 50_000
_MOST_GRID_VALUES = 20_000_000
# Apostrophes already there are skipped too, so that two different texts never become one.
_LIKE_A_FORMULA = re.compile(r"[\s']*[-+=@\t\r＋－＝＠]")


def as_text(text: str) -> str:
    """Spreadsheets take a cell that starts with an apostrophe as text."""
    return f"'{text}" if _LIKE_A_FORMULA.match(text) else text


def _csv(names: Sequence[str], rows: int, columns_of: Callable[[slice], Sequence[Any]]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # without it Excel assumes a legacy encoding
    header = [*map(as_text, _distinct(names))]
    for part in blocks(rows, _BLOCK_VALUES // len(names)):
        # from_pandas leaves the cell of a NaN empty.
        table = pa.table([pa.array(column, from_pandas=True) for column in columns_of(part)], names=header)
        sink = pa.BufferOutputStream()
        csv.write_csv(table, sink, csv.WriteOptions(include_header=part.start == 0))
        yield sink.getvalue().to_pybytes()


def _distinct(names: Sequence[str]) -> list[str]:
    found: list[str] = []
    for name in names:
        while name in found:
            name += "_"
        found.append(name)
    return found


def _cells_of(column: Column, part: slice) -> np.ndarray:
    if column.levels is None:
        return column.values[part]
    return np.array([*map(as_text, column.levels)], dtype=object)[column.values[part].astype(int)]


def data(context: Context) -> Iterator[bytes]:
    """The rows as fitted. The scripts read its columns by position."""
    study = context.study
    source, selected, fit = study.source, study.selected, study.fit
    numbers = source.table.lines if source.table else np.arange(1, len(source.frame) + 1)
    is_added = selected.rows >= len(numbers)
    places = np.ma.array(numbers[np.where(is_added, 0, selected.rows)], mask=is_added)
    # A perfect fit's residuals are only rounding.
    fitted, residuals = (fit.problem.y, np.zeros(fit.n)) if fit.is_perfect else (fit.predict(), fit.residuals)
    columns = [*selected.columns.values(), Column("fitted", fitted), Column("residual", residuals)]
    names = ["line" if source.table else "row", *(column.label for column in columns)]
    return _csv(names, fit.n, lambda part: [places[part], *(_cells_of(column, part) for column in columns)])


def coefficients(context: Context) -> Iterator[bytes]:
    """The estimates, with their tests and intervals where the loss supports those."""
    fit, level = context.study.fit, context.scene.level
    problem = fit.problem
    columns: dict[str, Any] = {"parameter": [*map(as_text, problem.names)], "estimate": fit.values}
    if problem.loss.supports_inference:
        statistic, p = fit.statistics.t_tests.T
        columns |= {
            "std_error": fit.statistics.std_errors,
            "z" if problem.errors_known else "t": statistic,
            "p": p,
        }
        intervals = context.study.intervals(level / 100)
        for method, ends in intervals.items():
            prefix = f"{method.lower()}_" if len(intervals) > 1 else ""
            # A spreadsheet would take “-inf” for a formula, so an open end is left empty.
            low, high = np.where(np.isfinite(ends), ends, np.nan).T
            columns |= {f"{prefix}low_{level:g}": low, f"{prefix}high_{level:g}": high}
    if problem.origin:
        columns["x_measured_from"] = np.full(problem.p, problem.origin)
    return _csv([*columns], problem.p, lambda part: [column[part] for column in columns.values()])


def cells(context: Context) -> Iterator[bytes]:
    """The grid's axes, the other parameters if there is room for them, and the height."""
    found = grid.search(context)
    problem, count = found.problem, found.rise.size
    shown = context.order if count * problem.p <= _MOST_GRID_VALUES else list(found.over)

    def columns_of(part: slice) -> list[np.ndarray]:
        flat = np.arange(*part.indices(count))
        return [*found.cells(flat).T[shown], found.floor + found.rise.flat[flat]]

    return _csv([*(problem.names[k] for k in shown), problem.height_name], count, columns_of)
