"""The data as the one-page report lists them: the table's own rows, with each one's residual."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lsq_core.common import Array
from lsq_core.data.columns import split_unit
from lsq_core.data.selection import Selected
from lsq_core.inference.answers.estimate import Estimate
from lsq_core.plotting.scales import extent
from lsq_ui.scene.source import Source
from lsq_ui.study.study import Study
from lsq_ui.text.cells import cell_texts
from lsq_ui.text.numbers import UNDEFINED
from lsq_ui.views.figures.changes import source_columns

MOST_ROWS = 26  # that fit beside the results, on A4 or Letter
_MOST_COLUMNS = 6
_MOST_CHANGES = 8
_TYPED_DIGITS, _COMPUTED_DIGITS, _SMALL_DIGITS = 10, 5, 3
_MOST_DECIMALS = 6


@dataclass(frozen=True)
class Cell:
    text: str
    is_changed: bool = False


@dataclass(frozen=True)
class Row:
    name: str
    cells: tuple[Cell, ...]
    is_left_out: bool


@dataclass(frozen=True)
class Listing:
    headings: list[str]
    rows: list[Row]
    all_rows: int  # fitted, or left out by hand
    left_out: np.ndarray
    unlisted_columns: list[str]


def listing_of(study: Study) -> Listing:
    scene, source, selected = study.scene, study.source, study.selected
    is_listed = np.zeros(len(source.frame) + len(scene.edits), dtype=bool)
    is_listed[selected.rows] = is_listed[study.left_out_points.rows] = True
    rows = np.flatnonzero(is_listed)[:MOST_ROWS]
    fitted = [*scene.x, *(selected.y_columns or [scene.y])]
    used = source_columns(study, [*fitted, scene.by, scene.weight])
    names = [name for name in source.frame if name in used]
    kept = sorted(names, key=lambda name: name not in (*fitted, scene.by))[:_MOST_COLUMNS]
    columns = [(name, _cells(study, name, rows)) for name in names if name in kept]
    if selected.y_places is None:
        columns += _moved(study, rows) if study.edited.any() else []
        largest = max(np.abs(extent(study.fit.residuals))) if not study.fit.is_perfect else 0.0
        residuals = _rounded(_at_rows(selected, study.fit.residuals, rows), largest)
        heading = "Residual" if scene.y_as == "none" else f"Residual of {selected.y.name}"
        columns.append((heading, [Cell(text) for text in residuals]))
    listed = [
        Row(source.row_name(row).split(" ", 1)[1], tuple(cells), row in scene.left_out)
        for row, *cells in zip(rows.tolist(), *(cells for _, cells in columns), strict=True)
    ]
    unlisted = [split_unit(name)[0] for name in names if name not in kept]
    left_out = np.unique(study.left_out_points.rows)
    return Listing([name for name, _ in columns], listed, int(is_listed.sum()), left_out, unlisted)


def first_changes(source: Source) -> list[tuple[int, str, str, str]]:
    """Of the cells that were typed over: the row, the column, what it held and what it holds."""
    return [
        (row, name, before, cell_texts(source.frame[name], [row])[0])
        for (row, name), before in sorted(source.changed.items())[:_MOST_CHANGES]
    ]


def _cells(study: Study, name: str, rows: np.ndarray) -> list[Cell]:
    """With the error bars that no column shows."""
    source, is_computed = study.source, name in study.columns.computed
    texts = _texts(source.frame[name], rows, _COMPUTED_DIGITS if is_computed else _TYPED_DIGITS)
    is_measured = study.problem.errors_known and not study.problem.loss.knows_noise
    has_column = dict(study.scene.bars).get(name) in source.frame or (
        name == study.scene.y and study.scene.weight
    )
    if is_measured and not has_column and (bars := study.columns.error_bars(name)):
        values = source.frame[name].reset_index(drop=True).reindex(rows)
        errors = pd.Series(bars.values).reindex(rows)
        texts = [
            _with_error(text, value, error, is_computed)
            for text, value, error in zip(texts, values, errors, strict=True)
        ]
    return [Cell(text, (row, name) in source.changed) for row, text in zip(rows.tolist(), texts, strict=True)]


def _with_error(text: str, value: float, error: float, is_computed: bool) -> str:
    """A typed value keeps its digits, and a computed one is rounded to its error."""
    if text == UNDEFINED or not np.isfinite(error):
        return text
    if is_computed:
        return Estimate(value=value, std_error=error).text()
    return f"{text} ± {float(f'{error:.{_SMALL_DIGITS}g}'):g}"


def _moved(study: Study, rows: np.ndarray) -> list[tuple[str, list[Cell]]]:
    """Where points stand that were moved or added in Learn, which the table does not show."""
    selected, columns = study.selected, []
    for column in (selected.x[0], selected.y):
        values = _at_rows(selected, np.where(study.edited, column.values, np.nan), rows)
        cells = [
            Cell("") if text == UNDEFINED else Cell(text, True) for text in _numbers(values, _COMPUTED_DIGITS)
        ]
        columns.append((f"{split_unit(column.name)[0]}, moved", cells))
    return columns


def _at_rows(selected: Selected, values: Array, rows: np.ndarray) -> Array:
    is_wanted = np.isin(selected.rows, rows)
    return pd.Series(values[is_wanted], index=selected.rows[is_wanted]).reindex(rows).to_numpy()


def _texts(column: pd.Series, rows: np.ndarray, digits: int) -> list[str]:
    """Points added in Learn come last, and have no row in the table."""
    inside = rows[rows < len(column)]
    if column.dtype.kind in "fiu":
        texts = _numbers(column.iloc[inside].to_numpy(dtype=float), digits)
    else:
        texts = [text or UNDEFINED for text in cell_texts(column, inside.tolist())]
    return texts + [UNDEFINED] * (len(rows) - len(inside))


def _numbers(values: Array, digits: int) -> list[str]:
    """With the same decimals all the way down, unless that takes too many."""
    texts = [f"{value:.{digits}g}" for value in values]
    decimals = max((len(text.partition(".")[2]) for text in texts), default=0)
    if decimals <= _MOST_DECIMALS and "e" not in "".join(texts):
        texts = [f"{value:.{decimals}f}" for value in values]
    return [UNDEFINED if text == "nan" else text.replace("-", "−") for text in texts]


def _rounded(values: Array, largest: float) -> list[str]:
    """To the third digit of the largest."""
    if not largest:
        return _numbers(values * 0 + 0.0, _SMALL_DIGITS)
    return _numbers(
        np.round(values, _SMALL_DIGITS - 1 - int(np.floor(np.log10(largest)))) + 0.0, _SMALL_DIGITS
    )
