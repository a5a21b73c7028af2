"""The actions of the column tools. A computed column's id is its name after “=”, and a new one has none."""

from contextlib import suppress
from dataclasses import replace

from lsq_core import InputError
from lsq_core.data.columns import MAX_LEVELS, split_unit
from lsq_core.data.reading.layout.header import tidy_names
from lsq_core.models.formula.expression import Expression
from lsq_ui.scene.kinds import Choice
from lsq_ui.scene.revision import LONGEST_NAME
from lsq_ui.scene.settings import Scene
from lsq_ui.scene.settings.lab import MAX_COMPUTED
from lsq_ui.study.columns import name_of_formula
from lsq_ui.uploads.table.changes import new_column, revision_of
from lsq_ui.views.actions.table import column_with_id, following, opened, padded, revise
from lsq_ui.views.context import Context
from lsq_ui.views.files.table import COMPUTED_MARK

_KINDS = Choice({"": "As it is", "number": "Numbers", "category": "Categories"})


def set_column(context: Context, texts: list[str]) -> Scene:
    """Its id, name, unit, formula, kind and baseline. A blank kind or baseline stays as it is."""
    column_id, name, unit, formula, kind, baseline = padded(texts, 6)
    source, formula = opened(context), formula.strip().removeprefix(COMPUTED_MARK).strip()
    if column_id.startswith(COMPUTED_MARK) or (formula and not column_id):
        return _set_computed(context, column_id.removeprefix(COMPUTED_MARK), name, unit, formula)
    revision, computed = revision_of(source), dict(context.scene.computed)
    column = (
        column_with_id(source, column_id) if column_id else new_column(source.original, revision, computed)
    )
    name = _checked_name(context, column.name, name or split_unit(column.name)[0], unit)
    kind = _KINDS.parse([kind])
    if kind and column.name in source.frame and source.frame[column.name].dtype.kind == "M":
        raise InputError("A column of dates or times cannot be switched.")
    column = column.but(name=name, kind=kind or column.kind, baseline=baseline or column.baseline)
    scene = revise(context, revision.with_column(column))
    if kind == "category" and (count := opened(context.at(scene)).frame[name].nunique()) > MAX_LEVELS:
        raise InputError(f"It holds {count:,} different values, and a category may have up to {MAX_LEVELS}.")
    return _with_names_refreshed(context, scene)


def remove_column(context: Context, texts: list[str]) -> Scene:
    (column_id,), source = padded(texts, 1), opened(context)
    if column_id.startswith(COMPUTED_MARK):
        name = column_id.removeprefix(COMPUTED_MARK)
        scene = following(context, {} if name in source.frame else {name: None})
        return replace(scene, computed=tuple(pair for pair in scene.computed if pair[0] != name))
    revision, column = revision_of(source), column_with_id(source, column_id)
    if len(revision.columns) == 1:
        raise InputError("A table needs a column that is not computed.")
    return revise(context, revision.but(columns=tuple(each for each in revision.columns if each != column)))


def _set_computed(context: Context, old: str, name: str, unit: str, formula: str) -> Scene:
    """A formula that fails is kept all the same, and its column says why."""
    scene, columns = context.scene, [*map(str, context.study.source.frame)]
    if not formula:
        raise InputError("Type a formula, such as T^2, or remove the column.")
    if old not in dict(scene.computed) and len(scene.computed) == MAX_COMPUTED:
        raise InputError(f"A table has up to {MAX_COMPUTED} computed columns.")
    if not old and not unit and not split_unit(name)[1]:
        unit = _unit_of(formula, columns)
    name = _checked_name(context, old, name or name_of_formula(formula), unit)
    computed = tuple((dict(scene.computed) | {old or name: formula}).items())
    if not old:
        return replace(scene, computed=computed)
    new = following(context.at(replace(scene, computed=computed, passes=())), {old: name})
    return _with_names_refreshed(context, new)


def _with_names_refreshed(context: Context, scene: Scene) -> Scene:
    """A computed column's name and unit follow its formula and the units in it, unless the user set them."""
    old_columns = [*map(str, context.study.source.frame)]
    for place, (name, old_formula) in enumerate(context.scene.computed):
        now = context.at(scene)
        columns, (current, formula) = [*map(str, now.study.source.frame)], scene.computed[place]
        (symbol, unit), (old_symbol, old_unit) = split_unit(current), split_unit(name)
        if symbol == old_symbol == name_of_formula(old_formula):
            symbol = name_of_formula(formula)
        if unit == old_unit == _unit_of(old_formula, old_columns):
            unit = _unit_of(formula, columns)
        with suppress(InputError):  # that name is taken
            scene = following(now, {current: _checked_name(now, current, symbol, unit)})
    return scene


def _unit_of(formula: str, columns: list[str]) -> str:
    try:
        return Expression(formula, columns).unit({name: split_unit(name)[1] for name in columns})
    except InputError:
        return ""


def _checked_name(context: Context, old: str, name: str, unit: str) -> str:
    name, unit = name.strip(), unit.strip()
    if (name, unit) == split_unit(old):
        return old
    whole = tidy_names({0: f"{name} ({unit})" if unit else name})[0]
    if len(whole) > LONGEST_NAME:
        raise InputError(f"Use at most {LONGEST_NAME} characters for the name and its unit.")
    if whole != old and whole in context.study.source.frame:
        raise InputError(f"There is a column “{whole}” already. Choose another name.")
    return whole
