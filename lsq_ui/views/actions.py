"""Applies what the user did. An edit names a setting and its new text, or an action and its argument."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from lsq_core import InputError
from lsq_core.curves import CURVES
from lsq_core.data.columns import SUITED
from lsq_core.data.reading import error_columns, means_error_bars, suggest_axes
from lsq_ui.scene.changes import changed
from lsq_ui.scene.links import read_link
from lsq_ui.scene.settings import OPENING, SETTINGS, UPLOAD, Disturbance, Scene
from lsq_ui.scene.source import Source
from lsq_ui.study.carry_over import carry_over, has_axes
from lsq_ui.views.context import Context
from lsq_ui.views.sidebar import is_simulated
from lsq_ui.views.steps import STEPS, grid

Action = Callable[[Context, list[str]], Scene]


def _parsed(name: str, texts: list[str]) -> object:
    return SETTINGS[name].kind.parse(texts)


def _choose_data(context: Context, texts: list[str]) -> Scene:
    """A file may be followed by its tag, and then by the link of an earlier scene of it, in pieces."""
    if (name := _parsed("data", texts[:1])) != UPLOAD:
        return changed(context.scene, data=name)
    tag, earlier = "".join(texts[1:2]), read_link("".join(texts[2:]))[0]
    if earlier.data == UPLOAD:
        return _with_file(context.at(earlier), tag) if tag else earlier
    scene, source = _first_look(context, tag)
    # A scene that has lost its file asks for it again, and a copy saved since then will do.
    if has_axes(context.scene, source) and not _table_of(context):
        return carry_over(context.scene, None, scene, source)
    return scene


def _read_again(context: Context, texts: list[str]) -> Scene:
    return _with_file(context, "".join(texts[:1]))


def _with_file(context: Context, tag: str) -> Scene:
    fresh, source = _first_look(context, tag)
    if context.scene.data != UPLOAD:
        return fresh
    return carry_over(context.scene, _table_of(context), fresh, source)


def _first_look(context: Context, tag: str) -> tuple[Scene, Source]:
    """The scene that a file opens with, and its table."""
    file = str(_parsed("file", [tag or context.finder.latest_tag()]))
    scene = replace(OPENING[UPLOAD], file=file, step="solve", tab="file")
    source = context.at(scene).study.source
    x, y, errors = suggest_axes(source.frame)
    time_unit = SUITED if any(kind.kind == "M" for kind in source.frame.dtypes) else scene.time_unit
    return replace(scene, x=(x,), y=y, time_unit=time_unit, **_error_bars(errors)), source


def _error_bars(name: str | None) -> dict[str, Any]:
    return {"weight": name or "", "weight_as": "errors" if name else Scene.weight_as}


def _following_bars(context: Context, y: str) -> dict[str, Any]:
    """Error bars that are named after y go with it, and the new y brings its own."""
    scene, source = context.scene, _table_of(context)
    bars = error_columns(source.frame) if source and scene.weight else {}
    return _error_bars(bars.get(y)) if bars.get(scene.y) == scene.weight else {}


def _choose_y(context: Context, texts: list[str]) -> Scene:
    y = str(_parsed("y", texts))
    return changed(context.scene, y=y, **_following_bars(context, y))


def _table_of(context: Context) -> Source | None:
    try:
        return context.study.source
    except InputError:
        return None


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
    return changed(
        context.scene, weight=name, weight_as="errors" if name and means_error_bars(name) else "relative"
    )


def _toggle_x(context: Context, texts: list[str]) -> Scene:
    names = [*context.scene.x, *texts]
    return changed(context.scene, x=_parsed("x", [name for name in names if names.count(name) == 1]))


def _swap(context: Context, texts: list[str]) -> Scene:
    scene = context.scene
    bars = _following_bars(context, scene.x[0])
    if scene.weight and scene.weight_as == "errors" and not bars.get("weight"):
        raise InputError("The error bars belong to y. Set them to None before swapping.")
    return changed(scene, x=(scene.y,), y=scene.x[0], x_as=scene.y_as, y_as=scene.x_as, **bars)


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
    "y": _choose_y,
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
    if disturbance(context.scene, scene) is Disturbance.NUMBERS:
        with suppress(InputError):  # the view will say why there is no fit
            scene = grid.follow_data(context, scene)
    return scene


def disturbance(old: Scene, new: Scene) -> Disturbance:
    disturbances = [
        setting.disturbance for name, setting in SETTINGS.items() if getattr(old, name) != getattr(new, name)
    ]
    return min(disturbances, key=lambda each: each.value, default=Disturbance.VIEW)
