"""Keeps the settings that name a column in step with the table's columns."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lsq_core import InputError
from lsq_core.models.formula.syntax.equation import is_in_x, sides
from lsq_core.models.formula.syntax.names import Names, symbol, typed
from lsq_core.models.formula.syntax.tokens import Token
from lsq_ui.scene.changes import changed
from lsq_ui.scene.settings import Scene
from lsq_ui.scene.side_by_side import y_columns, y_groups

_OPTIONAL = ("group", "weight", "by")
_ONE_COLUMN = ("y", *_OPTIONAL)
_SEVERAL_COLUMNS = ("x", "more_y")
_BY_PARAMETER = ("fixed", "lower", "upper")


def renamed(scene: Scene, columns: Sequence[str], new_names: Mapping[str, str]) -> Scene:
    """The scene after some of its table's `columns` have taken new names."""
    new_names = {old: new for old, new in new_names.items() if old != new}
    if not new_names:
        return scene

    def column(name: str) -> str:
        return new_names.get(name, name)

    settings: dict[str, Any] = {name: column(getattr(scene, name)) for name in _ONE_COLUMN}
    settings |= {name: tuple(map(column, getattr(scene, name))) for name in _SEVERAL_COLUMNS}
    return replace(
        scene,
        **settings | _in_parameters(scene, new_names),
        bars=tuple((column(name), column(bars)) for name, bars in scene.bars),
        computed=tuple((column(name), _reworded(text, columns, new_names)) for name, text in scene.computed),
        formula=_in_formula(scene, new_names),
    )


def forgetting(scene: Scene, gone: Collection[str]) -> Scene:
    """The scene without these columns in any part but that of an axis."""
    settings: dict[str, Any] = {name: "" for name in _OPTIONAL if getattr(scene, name) in gone}
    return replace(
        scene,
        **settings,
        keep="" if "group" in settings else scene.keep,
        more_y=tuple(name for name in scene.more_y if name not in gone),
        bars=tuple(pair for pair in scene.bars if not {*pair} & {*gone}),
    )


def without(scene: Scene, gone: Collection[str], numeric: Sequence[str]) -> Scene:
    """The scene after these columns have gone. A lost axis goes to one of those that hold numbers."""
    new, x = forgetting(scene, gone), tuple(name for name in scene.x if name not in gone)
    if x == scene.x and scene.y not in gone:
        return new
    spare = [name for name in dict.fromkeys([*new.more_y, *numeric]) if name not in (*gone, *x, scene.y)]
    if len(spare) < (not x) + (scene.y in gone):
        raise InputError("The fit needs this column, since no other one holds numbers. Add another first.")
    y = spare.pop(0) if scene.y in gone else scene.y
    return changed(replace(new, weight=new.weight if y == scene.y else ""), x=x or (spare[0],), y=y)


def _in_formula(scene: Scene, new_names: Mapping[str, str]) -> str:
    """On the right, any name but a predictor's is a parameter's, even if a column has it too."""
    left, right = sides(scene.formula)
    start = scene.formula.removesuffix(right)
    if left != "y":
        start = _reworded(start, y_columns(scene), new_names)
    return start + (right if is_in_x(scene.formula) else _reworded(right, scene.x, new_names))


def _with_y_renamed(scene: Scene, new_names: Mapping[str, str]) -> Scene:
    y, *more_y = (new_names.get(name, name) for name in y_columns(scene))
    return replace(scene, y=y, more_y=tuple(more_y))


def _in_parameters(scene: Scene, new_names: Mapping[str, str]) -> dict[str, Any]:
    """Several predictors lend their names to their slopes, and side-by-side columns theirs to groups."""
    slopes = scene.x if len(scene.x) > 1 and scene.model != "formula" else ()
    groups = dict(zip(y_groups(scene), y_groups(_with_y_renamed(scene, new_names)), strict=True))

    def in_groups(text: str) -> str:
        for old, new in groups.items():
            text = text.replace(f"[{old}]", f"[{new}]")
        return text

    def parameter(name: str) -> str:
        return new_names.get(name, name) if name in slopes else in_groups(name)

    return {
        **{
            setting: tuple((parameter(name), value) for name, value in getattr(scene, setting))
            for setting in _BY_PARAMETER
        },
        "common": tuple(map(parameter, scene.common)),
        "across": parameter(scene.across),
        "up": parameter(scene.up),
        "derive": tuple(_reworded(in_groups(text), slopes, new_names) for text in scene.derive),
        "read_group": groups.get(scene.read_group, scene.read_group),
    }


def _reworded(text: str, columns: Sequence[str], new_names: Mapping[str, str]) -> str:
    """Each column is spelled as before if that still means it, and else as briefly as is safe."""
    before, after = Names.of_columns(columns), Names.of_columns(new_names.get(name, name) for name in columns)
    tokens = [token for token in before.tokens(text) if token.kind in ("name", "quoted")]
    others = {token.name for token in tokens if token.name not in before} | {"pi", "x"}
    for token, following in reversed([(each, text[each.position + len(each.text) :]) for each in tokens]):
        old = _meaning(before, token.name)
        if old is None or (token.is_function and following.lstrip().startswith("(")):
            continue
        new = new_names.get(old, old)
        if _meaning(after, token.name) != new:
            is_brief = symbol(new) not in others and _meaning(after, symbol(new)) == new
            spelling = typed(symbol(new) if is_brief else new)
            text = text[: token.position] + spelling + text[token.position + len(token.text) :]
    return text


def _meaning(names: Names, spelling: str) -> str | None:
    with suppress(InputError, KeyError):
        return names.meaning(Token("name", spelling, 0))
    return None
