"""The choice of errors for y and for x: none, a column, a constant, a percentage, or counts."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lsq_core import InputError
from lsq_ui.scene.changes import changed
from lsq_ui.scene.kinds import Number, number_text
from lsq_ui.scene.settings import Scene, parse_setting
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control
from lsq_ui.views.step import Action
from lsq_ui.views.workspace.entries import with_point

COUNTS = "poisson"  # the loss
_COLUMN = "column:"
_SIZES = {"constant": "Constant", "percent": "Percentage"}
_FIRST_PERCENT = 1


def _column_of(scene: Scene, axis: str) -> str:
    return scene.y if axis == "y" else scene.x[0]


def _given(scene: Scene, axis: str) -> str:
    """The column or the size that the scene gives for this axis's error bars."""
    if axis == "y" and scene.weight and scene.weight_as == "errors":
        return scene.weight
    return dict(scene.bars).get(_column_of(scene, axis), "")


def _choice(context: Context, axis: str) -> str:
    scene = context.scene
    if axis == "y" and scene.loss == COUNTS:
        return "counts"
    if axis == "y" and scene.weight and scene.weight_as == "relative":
        return "weights"
    if not (given := _given(scene, axis)):
        return "none"
    if given in context.study.source.frame:
        return _COLUMN + given
    return "percent" if given.endswith("%") else "constant"


def _is_inherited(context: Context, axis: str) -> bool:
    """Whether the column has error bars from those that it is computed from."""
    scene, column = context.scene, _column_of(context.scene, axis)
    if column not in dict(scene.computed):
        return False
    without = replace(scene, bars=tuple(pair for pair in scene.bars if pair[0] != column))
    try:
        return context.at(without).study.columns.error_bars(column) is not None
    except InputError:
        return False


def _menu(context: Context, axis: str) -> Control:
    scene, choice = context.scene, _choice(context, axis)
    options = {"none": "From its formula" if _is_inherited(context, axis) else "None"} | _SIZES
    if axis == "y":
        options["counts"] = "Counts (Poisson)"
    if choice == "weights":
        options["weights"] = f"Weights: {scene.weight}"
    for name in context.study.source.numeric:
        if name not in (scene.y, *scene.x, *scene.more_y) or choice == _COLUMN + name:
            options[_COLUMN + name] = name
    return Control(f"{axis}_errors", "menu", (f"± {axis}",), (choice,), tuple(options.items()))


def error_controls(context: Context, axis: str) -> list[Control]:
    """The menu, and a box for the size if it needs one."""
    made = [_menu(context, axis)]
    if _choice(context, axis) in _SIZES:
        size = _given(context.scene, axis)
        made.append(Control(f"{axis}_error_size", "text", (f"Size of ± {axis}",), (size,)))
    return made


def _with_bars(scene: Scene, axis: str, given: str) -> Scene:
    more: dict[str, Any] = {}
    bars = dict(scene.bars) | {_column_of(scene, axis): given}
    if axis == "y":
        loss = Scene.loss if scene.loss == COUNTS else scene.loss
        more = {"weight": "", "weight_as": Scene.weight_as, "loss": loss}
    return changed(
        scene, bars=parse_setting("bars", [text for pair in bars.items() for text in pair]), **more
    )


def _first_size(context: Context, axis: str) -> str:
    """Something of the right order to type over: the scatter about the fit, or a little of the range."""
    size = 0.0
    with suppress(InputError):
        selected = context.study.selected
        values = selected.y.values if axis == "y" else selected.x[0].values
        size = float(np.ptp(values)) * _FIRST_PERCENT / 100 if len(values) else 0.0
        if axis == "y" and not context.study.fit.is_perfect:
            size = float(np.std(context.study.fit.residuals))
    return number_text(float(f"{size:.1g}") or 1)


def _choose(axis: str, context: Context, texts: list[str]) -> Scene:
    scene, choice = context.scene, "".join(texts[:1])
    if choice == _choice(context, axis):
        return scene
    if choice == "counts" and axis == "y":
        return changed(_with_bars(scene, "y", ""), loss=COUNTS)
    if choice == "none":
        # Errors in x are weighed against those in y, and mean nothing without them.
        alone = axis == "y" and not _is_inherited(context, "y")
        return _with_bars(_with_bars(scene, "x", "") if alone else scene, axis, "")
    if choice == "constant":
        return _with_bars(scene, axis, _first_size(context, axis))
    if choice == "percent":
        return _with_bars(scene, axis, f"{_FIRST_PERCENT}%")
    if (column := choice.removeprefix(_COLUMN)) not in context.study.source.numeric:
        raise InputError("Choose a column of numbers.")
    return _with_bars(scene, axis, column)


def _set_size(axis: str, context: Context, texts: list[str]) -> Scene:
    """A bare number stays a percentage if it replaces one."""
    text = "".join(texts[:1]).strip().removeprefix("±")
    size = Number().parse([with_point(text.removesuffix("%"))])
    if not size or size < 0:
        raise InputError("An error bar must be above zero.")
    is_percent = text.endswith("%") or _choice(context, axis) == "percent"
    return _with_bars(context.scene, axis, number_text(size) + ("%" if is_percent else ""))


ACTIONS: dict[str, Action] = {
    f"{axis}_{name}": partial(action, axis)
    for axis in "xy"
    for name, action in (("errors", _choose), ("error_size", _set_size))
}
