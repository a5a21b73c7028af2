"""The table of Fit my data: its columns, a window of its rows, and the notes around it."""

import re
from typing import TypedDict

from lsq_core import InputError
from lsq_core.data.columns import read_column, split_unit
from lsq_core.data.reading.columns.numbers import meaning
from lsq_core.models.losses import LOSSES
from lsq_ui.scene.settings import Scene
from lsq_ui.scene.settings.general import UPLOAD
from lsq_ui.scene.source import Source
from lsq_ui.text.cells import cell_texts, kind_name
from lsq_ui.text.markup import render
from lsq_ui.uploads.table.cells import NOT_A_NUMBER
from lsq_ui.uploads.table.changes import revision_of
from lsq_ui.uploads.table.revised import original_texts, strays
from lsq_ui.views.context import Context
from lsq_ui.views.files.panel import how_it_was_read

COMPUTED_MARK = "="  # begins the id of a computed column
ROWS_BEFORE, WINDOW_ROWS = 20, 80  # around the first one in sight
_SHOWN_DIGITS = 6
_UNROUNDED = re.compile(r"-?\d{1,4}\.\d{10,}(e[+-]\d\d)?")  # as only a computer writes a number
_MOST_FAULTS_LISTED = 3
_ROWS_FOR_LEVELS = 20_000


class GridColumn(TypedDict):
    """A column of the table. `name` and `unit` are its heading, in two parts."""

    id: str
    name: str
    unit: str
    kind: str
    role: str
    levels: list[str]  # the baseline first
    formula: str
    problem: str


class GridRow(TypedDict):
    """A row. Its cells, their faults and the old values of changed ones are by column's id."""

    number: int
    cells: dict[str, str]
    rounded: dict[str, str]  # shown in place of a long number until it is edited
    faults: dict[str, str]
    changed: dict[str, str]
    isLeftOut: bool
    isMoved: bool  # on a plot, so that the fit does not see these values


class GridWindow(TypedDict):
    """Some rows of the table, from row `first` on."""

    first: int
    rows: list[GridRow]


class GridTable(TypedDict):
    """What the grid shows. `notes` and `reading` are HTML."""

    title: str
    isOwn: bool
    numbering: str
    rowCount: int
    columns: list[GridColumn]
    window: GridWindow
    notes: str
    reading: str


def grid_table(context: Context, top_row: int) -> GridTable:
    scene, study = context.scene, context.study
    source, roles = study.source, _roles(scene, context.study.columns.given_bars)
    formulas = dict(scene.computed)

    def described(column_id: str, name: str) -> GridColumn:
        values, is_computed = source.frame[name], column_id.startswith(COMPUTED_MARK)
        return {
            "id": column_id,
            "name": split_unit(name)[0],
            "unit": split_unit(name)[1],
            "kind": "category" if kind_name(values) == "text" else kind_name(values),
            "role": ", ".join(role for role, names in roles.items() if name in names),
            "levels": _levels(source, name) if kind_name(values) == "text" else [],
            "formula": formulas[name] if is_computed else "",
            "problem": study.columns.problems.get(name, "") if is_computed else "",
        }

    return {
        "title": source.title,
        "isOwn": _is_own(context),
        "numbering": "Line" if source.table else "Row",
        "rowCount": len(source.frame),
        "columns": [described(*each) for each in _ids(context).items()],
        "window": grid_window(context, top_row),
        "notes": _notes(context),
        "reading": how_it_was_read(context),
    }


def grid_window(context: Context, top_row: int) -> GridWindow:
    scene, source = context.scene, context.study.source
    first = max(min(top_row, len(source.frame)) - ROWS_BEFORE, 0)
    span = range(first, min(first + WINDOW_ROWS, len(source.frame)))
    moved = {row for row, _, _ in scene.edits}
    rows: dict[int, GridRow] = {
        row: {
            "number": int(source.table.lines[row]) if source.table else row + 1,
            "cells": {},
            "rounded": {},
            "faults": {},
            "changed": {},
            "isLeftOut": row in scene.left_out,
            "isMoved": row in moved,
        }
        for row in span
    }
    faults = _faults(source)
    for column_id, name in _ids(context).items():
        for row, text in _texts(source, column_id, name, span).items():
            rows[row]["cells"][column_id] = text
            if _UNROUNDED.fullmatch(text):
                rows[row]["rounded"][column_id] = f"{float(text):.{_SHOWN_DIGITS}g}"
            if (row, name) in faults:
                rows[row]["faults"][column_id] = faults[row, name]
            if (row, name) in source.changed:
                rows[row]["changed"][column_id] = source.changed[row, name]
    return {"first": first, "rows": list(rows.values())}


def _ids(context: Context) -> dict[str, str]:
    """Each column's name, by its id."""
    own = {str(column.id): column.name for column in revision_of(context.study.opened).columns}
    return own | {COMPUTED_MARK + name: name for name in context.study.columns.added}


def _is_own(context: Context) -> bool:
    return context.scene.data == UPLOAD and context.finder.owns(context.scene)


def _texts(source: Source, column_id: str, name: str, rows: range) -> dict[int, str]:
    """Typed cells are shown as they were typed."""
    if column_id.startswith(COMPUTED_MARK):
        texts = cell_texts(source.frame[name], slice(rows.start, rows.stop), _SHOWN_DIGITS)
        return dict(zip(rows, texts, strict=True))
    typed = source.typing.revision.column(int(column_id)).cells if source.typing else {}
    firsts = original_texts(source.original, int(column_id), list(rows))
    return {row: typed.get(row, text) for row, text in firsts.items()}


def _levels(source: Source, name: str) -> list[str]:
    if name in source.categories:
        return source.categories[name]
    try:
        return list(read_column(source.frame.head(_ROWS_FOR_LEVELS), name).levels or ())
    except InputError:  # too many to be a category
        return []


def _faults(source: Source) -> dict[tuple[int, str], str]:
    """The file's own words among numbers, unless they have been typed over, and the typed ones."""
    columns = source.typing.revision.columns if source.typing else revision_of(source).columns
    found = {
        (row, column.name): NOT_A_NUMBER if source.frame[column.name].dtype.kind != "M" else "Not a date."
        for column in columns
        for row in strays(source.original, column.id)
        if row not in column.cells and column.kind != "category"
    }
    return found | (source.typing.faults if source.typing else {})


def _roles(scene: Scene, given_bars: dict[str, str]) -> dict[str, tuple[str, ...]]:
    bars = {} if LOSSES[scene.loss].knows_noise else given_bars
    ys = (scene.y, *scene.more_y)
    weight = {"±y" if scene.weight_as == "errors" else "weight": (scene.weight,)} if scene.weight else {}
    return {
        "x": scene.x,
        "±x": tuple(bars.get(name, "") for name in scene.x),
        "y": ys,
        "±y": () if scene.weight else tuple(bars.get(name, "") for name in ys),
        "group": (scene.by,),
    } | weight


def _notes(context: Context) -> str:
    study = context.study
    source, typing = study.source, study.source.typing
    ids = {name: column_id for column_id, name in _ids(context).items()}
    faults = sorted(_faults(source).items())
    listed = [
        {"row": row, "id": ids[name], "place": f"{name}, {source.row_name(row)}", "why": why}
        for (row, name), why in faults[:_MOST_FAULTS_LISTED]
    ]
    doubt = (
        typing and typing.doubt and {mark: meaning(typing.doubt.text, mark) for mark in ("point", "comma")}
    )
    return render(
        "table.html", "notes", source, listed, len(faults), doubt, study.columns.problems, COMPUTED_MARK
    )
