"""Applies what the user did. An edit names a setting and its new text, or an action and its argument."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from lsq_core import InputError
from lsq_core.curves import CURVES
from lsq_core.reading import suggest_axes
from lsq_ui.changes import changed
from lsq_ui.context import Context
from lsq_ui.scene.settings import OPENING, SETTINGS, UPLOAD, Reach, Scene
from lsq_ui.sidebar import is_simulated
from lsq_ui.steps import STEPS, grid
from lsq_ui.uploads.files import TAG_LENGTH, record_of

Action = Callable[[Context, list[str]], Scene]


def _parsed(name: str, texts: list[str]) -> object:
    return SETTINGS[name].kind.parse(texts)


def _choose_data(context: Context, texts: list[str]) -> Scene:
    if (name := _parsed("data", texts)) != UPLOAD:
        return changed(context.scene, data=name)
    scene = replace(
        OPENING[UPLOAD], file=record_of(context.loan.keys.upload)[:TAG_LENGTH], step="solve", tab="file"
    )
    x, y = suggest_axes(context.at(scene).study.source.frame)
    return replace(scene, x=(x,), y=y)


def _read_again(context: Context, texts: list[str]) -> Scene:
    """The same file under other reading options keeps its settings, if its columns are still there."""
    old, new = context.scene, _choose_data(context, [UPLOAD])
    if old.data == UPLOAD and {*old.x, old.y} <= set(context.at(new).study.source.numeric):
        new = replace(old, file=new.file, edits=(), left_out=(), row=None, pins=(), window=(), passes=())
        with suppress(InputError):
            context.at(new).study.selected  # noqa: B018  It raises if another column in use has gone.
            return new
    return _choose_data(context, [UPLOAD])


def _choose_model(context: Context, texts: list[str]) -> Scene:
    """Simulated data follow the model, unless the user has set the two apart or is comparing fits."""
    scene, model = context.scene, _parsed("model", texts)
    if is_simulated(scene) and not scene.pins and scene.model == scene.truth and model in (*CURVES, "line"):
        return changed(scene, truth=model)
    return changed(scene, model=model)


def _choose_group(context: Context, texts: list[str]) -> Scene:
    group = str(_parsed("group", texts))
    return changed(context.scene, group=group, keep=context.study.source.categories.get(group, [""])[0])


def _choose_axis(name: str) -> Action:
    def choose(context: Context, texts: list[str]) -> Scene:
        names = context.study.squares_problem.names
        pair = dict(zip(("across", "up"), (names[k] for k in context.pair), strict=False))
        chosen = _parsed(name, texts)
        swapped = {other: pair[name] for other in pair if pair[other] == chosen}
        return changed(context.scene, **pair | swapped | {name: chosen})

    return choose


def _choose_weight(context: Context, texts: list[str]) -> Scene:
    """A lab's extra column is its error bars, unless its name says otherwise."""
    name = str(_parsed("weight", texts))
    is_relative = not name or re.search(r"weight|count|freq|^(w|wts?|n)$", name, re.IGNORECASE)
    return changed(context.scene, weight=name, weight_as="relative" if is_relative else "errors")


def _toggle_x(context: Context, texts: list[str]) -> Scene:
    names = [*context.scene.x, *texts]
    return changed(context.scene, x=_parsed("x", [name for name in names if names.count(name) == 1]))


def _swap(context: Context, texts: list[str]) -> Scene:
    scene = context.scene
    if scene.weight and scene.weight_as == "errors":
        raise InputError("The error bars belong to y. Set them to None before swapping.")
    return changed(scene, x=(scene.y,), y=scene.x[0], x_as=scene.y_as, y_as=scene.x_as)


def _add_outlier(context: Context, texts: list[str]) -> Scene:
    x, y = context.study.selected.x[0].values, context.study.selected.y.values
    if not len(x):
        raise InputError("There are no data to add to.")
    place = int(np.argsort(x)[len(x) * 9 // 10])
    away = 1.2 * np.ptp(y) * (-1 if y[place] > np.median(y) else 1)
    return ACTIONS["add_point"](context, [str(x[place]), str(y[place] + away)])


ACTIONS: dict[str, Action] = {
    "data": _choose_data,
    "read_again": _read_again,
    "model": _choose_model,
    "group": _choose_group,
    "across": _choose_axis("across"),
    "up": _choose_axis("up"),
    "toggle_x": _toggle_x,
    "weight": _choose_weight,
    "swap": _swap,
    "new_sample": lambda context, texts: changed(
        context.scene, seed=_parsed("seed", [str(int(context.scene.seed) + 1)])
    ),
    "add_outlier": _add_outlier,
} | {name: action for step in STEPS.values() for name, action in step.actions.items()}


def apply_edit(context: Context, name: str, texts: list[str]) -> Scene:
    if name in ACTIONS:
        scene = ACTIONS[name](context, texts)
    elif name in SETTINGS:
        scene = changed(context.scene, **{name: _parsed(name, texts)})
    else:
        raise InputError("There is no such setting.")
    if disturbance(context.scene, scene) is Reach.NUMBERS:
        with suppress(InputError):  # the view will say why there is no fit
            scene = grid.follow_data(context, scene)
    return scene


def disturbance(old: Scene, new: Scene) -> Reach:
    reaches = [
        setting.reach for name, setting in SETTINGS.items() if getattr(old, name) != getattr(new, name)
    ]
    return min(reaches, key=lambda reach: reach.value, default=Reach.VIEW)
