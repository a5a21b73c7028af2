"""Fixed, bounded and shared parameters: what their boxes hold, and what typing in one does."""

import math
from contextlib import suppress
from dataclasses import dataclass, field, replace

from lsq_core import InputError
from lsq_ui.scene.changes import changed
from lsq_ui.scene.kinds import number_text
from lsq_ui.scene.settings import Scene, parse_setting
from lsq_ui.views.context import Context
from lsq_ui.views.step import Action
from lsq_ui.views.workspace.entries import with_point

_LIMITS = ("fixed", "lower", "upper")


@dataclass(frozen=True)
class LimitRow:
    name: str
    key: str  # for the ids of its boxes
    texts: dict[str, str]  # by setting
    problem: str = ""
    refused: tuple[str, ...] = ()  # the settings whose boxes the problem is about

    @property
    def is_used(self) -> bool:
        return any(self.texts.values())


@dataclass(frozen=True)
class Constraints:
    rows: list[LimitRow] = field(default_factory=list)  # the model's parameters
    group_rows: list[LimitRow] = field(default_factory=list)  # each group's own
    shareable: dict[str, bool] = field(default_factory=dict)  # with groups: whether each is shared


def constraints_of(context: Context) -> Constraints:
    """They need no fit, so that one which prevents the fit can be corrected."""
    scene = context.scene
    names = list(dict.fromkeys(name for setting in _LIMITS for name, _ in getattr(scene, setting)))
    levels: tuple[str, ...] = ()
    with suppress(InputError):
        names, group = list(_model_names(context)), context.study.selected.group
        levels = (group.levels or ()) if group else ()
    in_groups = [f"{name}[{level}]" for name in names if name not in scene.common for level in levels]
    return Constraints(
        [_row(context, name, str(place)) for place, name in enumerate(names)],
        [_row(context, name, f"g{place}") for place, name in enumerate(in_groups)],
        {name: name in scene.common for name in names} if levels else {},
    )


def _model_names(context: Context) -> tuple[str, ...]:
    try:
        return context.study.squares_problem.model_names
    except InputError:
        free = replace(context.scene, by="", more_y_as=Scene.more_y_as, fixed=(), lower=(), upper=())
        return context.at(free).study.squares_problem.model_names


def _row(context: Context, name: str, key: str) -> LimitRow:
    given = {setting: dict(getattr(context.scene, setting)).get(name) for setting in _LIMITS}
    texts = {setting: "" if value is None else number_text(value) for setting, value in given.items()}
    refusal = context.refusals.get("constrain")
    if refusal and len(refusal.texts) == 3 and refusal.texts[1] == name:
        setting, _, typed = refusal.texts
        return LimitRow(name, key, texts | {setting: typed}, refusal.reason, (setting,))
    fixed, lower, upper = given.values()
    low, high = -math.inf if lower is None else lower, math.inf if upper is None else upper
    if low > high:
        return LimitRow(name, key, texts, "The lower bound is above the upper.", ("lower", "upper"))
    if fixed is not None and not low <= fixed <= high:
        return LimitRow(name, key, texts, "The fixed value is outside the bounds.", ("fixed",))
    return LimitRow(name, key, texts)


def _constrain(context: Context, texts: list[str]) -> Scene:
    """A setting, a parameter and its number. An empty box frees the parameter."""
    if len(texts) != 3 or texts[0] not in _LIMITS:
        raise InputError("Give fixed, lower or upper, a parameter and a number.")
    setting, name, text = texts
    entries = {each: number_text(value) for each, value in getattr(context.scene, setting)}
    entries[name] = with_point(text)
    value = parse_setting(setting, [f"{each}={number}" for each, number in entries.items() if number])
    return changed(context.scene, **{setting: value})


def _toggle_common(context: Context, texts: list[str]) -> Scene:
    names = [*context.scene.common, *texts]
    common = parse_setting("common", [name for name in names if names.count(name) == 1])
    return changed(context.scene, common=common)


ACTIONS: dict[str, Action] = {"constrain": _constrain, "toggle_common": _toggle_common}
