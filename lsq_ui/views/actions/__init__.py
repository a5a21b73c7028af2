"""Applies what the user did. An edit names a setting and its new text, or an action and its argument."""

from contextlib import suppress

from lsq_core import InputError
from lsq_core.curves import CURVES
from lsq_ui.scene.changes import changed
from lsq_ui.scene.settings import SETTINGS, Scene, is_simulated, parse_setting
from lsq_ui.scene.settings.declaring import Disturbance
from lsq_ui.views.actions import columns, table
from lsq_ui.views.actions.data import (
    choose_data,
    choose_group,
    choose_weight,
    choose_y,
    read_again,
    swap,
    toggle_x,
)
from lsq_ui.views.context import Context
from lsq_ui.views.searches import grid
from lsq_ui.views.step import Action
from lsq_ui.views.steps import STEPS


def _choose_model(context: Context, texts: list[str]) -> Scene:
    """Simulated data follow the model, unless the user has set the two apart or is comparing fits."""
    scene, model = context.scene, parse_setting("model", texts)
    if is_simulated(scene) and not scene.pins and scene.model == scene.truth and model in (*CURVES, "line"):
        return changed(scene, truth=model)
    return changed(scene, model=model)


def _choose_axis(name: str) -> Action:
    def choose(context: Context, texts: list[str]) -> Scene:
        names = context.study.squares_problem.names
        pair = dict(zip(("across", "up"), (names[k] for k in context.pair), strict=False))
        chosen = parse_setting(name, texts)
        swapped = {other: pair[name] for other in pair if pair[other] == chosen}
        return changed(context.scene, **pair | swapped | {name: chosen})

    return choose


def _new_sample(context: Context, texts: list[str]) -> Scene:
    return changed(context.scene, seed=parse_setting("seed", [str(int(context.scene.seed) + 1)]))


TABLE_ACTIONS: dict[str, Action] = {
    "cell": table.type_cell,
    "paste": table.paste,
    "decimal": table.choose_decimal,
    "table_row": table.toggle_row,
    "use_copy": table.use_copy,
    "retrace": table.retrace,
    "column": columns.set_column,
    "remove_column": columns.remove_column,
}
ACTIONS: dict[str, Action] = {
    **TABLE_ACTIONS,
    "data": choose_data,
    "read_again": read_again,
    "model": _choose_model,
    "group": choose_group,
    "across": _choose_axis("across"),
    "up": _choose_axis("up"),
    "toggle_x": toggle_x,
    "y": choose_y,
    "weight": choose_weight,
    "swap": swap,
    "new_sample": _new_sample,
} | {name: action for step in STEPS.values() for name, action in step.actions.items()}


def apply_edit(context: Context, name: str, texts: list[str]) -> Scene:
    """The scene after one edit. Raises InputError if the edit is refused."""
    if name in ACTIONS:
        scene = ACTIONS[name](context, texts)
    elif name in SETTINGS:
        scene = changed(context.scene, **{name: parse_setting(name, texts)})
    else:
        raise InputError("There is no such setting.")
    if disturbance(context.scene, scene) is Disturbance.NUMBERS:
        with suppress(InputError):  # the view will say why there is no fit
            scene = grid.follow_data(context, scene, STEPS[scene.step].shows_window)
    return scene


def disturbance(old: Scene, new: Scene) -> Disturbance:
    """The greatest among the settings that differ."""
    disturbances = [
        setting.disturbance for name, setting in SETTINGS.items() if getattr(old, name) != getattr(new, name)
    ]
    return min(disturbances, key=lambda each: each.value, default=Disturbance.VIEW)
