"""The actions that move, add and remove data points."""

import math
from dataclasses import replace

import numpy as np

from lsq_core import InputError
from lsq_core.data.selection import PointEdit
from lsq_ui.scene.changes import changed
from lsq_ui.scene.kinds import ROW, Numbers
from lsq_ui.scene.settings import Scene
from lsq_ui.scene.settings.general import MAX_POINT_EDITS, UPLOAD
from lsq_ui.study.study import MAX_EDITABLE_ROWS, Study
from lsq_ui.views.context import Context
from lsq_ui.views.steps.guess.guesses import current_guess

_OUTLIER_PERCENTILE = 90  # of x
_OUTLIER_DISTANCE = 1.2  # times the range of y


def can_edit(study: Study) -> bool:
    """A new point would belong to no group, and a row of several y columns is several points."""
    return study.is_editable and not (study.scene.by or study.scene.more_y)


def is_editing(scene: Scene) -> bool:
    """Whether a press on the data plot acts on its points. To choose Add or Remove is to ask for that."""
    return scene.editing or scene.tool != "move"


def next_row(study: Study) -> int:
    """The row that a new point will have."""
    return max([len(study.source.frame) - 1, *(row for row, _, _ in study.scene.edits)]) + 1


def _shown_row(context: Context, texts: list[str]) -> int:
    row = ROW.parse(texts[:1])
    if row not in context.study.selected.rows:
        raise InputError("That point is no longer there.")
    return int(row or 0)


def _edit(context: Context, row: int, texts: list[str]) -> Scene:
    study, edits = context.study, context.scene.edits
    if not study.is_editable:
        raise InputError(f"Points can be edited with one x and up to {MAX_EDITABLE_ROWS} rows.")
    if not can_edit(study):
        raise InputError("With groups or several y columns, change points in the table of Fit my data.")
    edit: PointEdit = (row, math.nan, math.nan)
    if texts:
        (x, y), (shift, scale) = Numbers(2, 2).parse(texts), study.selected.x_shift
        edit = (row, float(f"{x * scale + shift:.12g}"), float(f"{y:.12g}"))
    if len(edits) >= MAX_POINT_EDITS:  # keep the points, and give up the history
        edits = tuple({each[0]: each for each in edits}.values())
    if len(edits) >= MAX_POINT_EDITS:
        raise InputError("That is too many edits. Reset the points to start again.")
    # Where the guess has not been touched it would otherwise drift with the data.
    guess = current_guess(context) if context.scene.step == "guess" else context.scene.guess
    return changed(context.scene, edits=(*edits, edit), guess=guess)


def move_point(context: Context, texts: list[str]) -> Scene:
    """A row and its new place. A row alone is removed."""
    row = _shown_row(context, texts)
    if len(texts) == 1 and len(context.study.selected.rows) <= context.study.squares_problem.p + 1:
        raise InputError("The fit needs every point that is left.")
    return _edit(context, row, texts[1:])


def nudge_point(context: Context, texts: list[str]) -> Scene:
    """A row, and how far it moves across and up from wherever it is now."""
    row, selected = _shown_row(context, texts), context.study.selected
    (across, up), index = Numbers(2, 2).parse(texts[1:]), int(np.argmax(selected.rows == row))
    place = selected.x[0].values[index] + across, selected.y.values[index] + up
    return _edit(context, row, [*map(str, place)])


def nudge_further(context: Context, texts: list[str]) -> Scene:
    """One more nudge of a run, which Undo takes back as a whole."""
    scene = nudge_point(context, texts)
    *earlier, last = scene.edits
    return replace(scene, edits=(*earlier[:-1], last)) if earlier and earlier[-1][0] == last[0] else scene


def add_point(context: Context, texts: list[str]) -> Scene:
    if len(context.study.selected.rows) >= MAX_EDITABLE_ROWS:
        raise InputError(f"Points can be added up to {MAX_EDITABLE_ROWS} rows.")
    return _edit(context, next_row(context.study), texts)


def add_outlier(context: Context, texts: list[str]) -> Scene:
    """A point near the right-hand end, far from the others in y."""
    if context.scene.data == UPLOAD:
        raise InputError("Outliers are added only to the examples, never to your own data.")
    x, y = context.study.selected.x[0].values, context.study.selected.y.values
    if not len(x):
        raise InputError("There are no data to add to.")
    place = int(np.argsort(x)[len(x) * _OUTLIER_PERCENTILE // 100])
    direction = -1 if y[place] > np.median(y) else 1
    away = _OUTLIER_DISTANCE * np.ptp(y) * direction
    return add_point(context, [str(x[place]), str(y[place] + away)])
