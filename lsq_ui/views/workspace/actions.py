"""What the workspace's controls do, where that is more than changing one setting."""

from contextlib import suppress

from lsq_core import InputError
from lsq_core.models.formula.syntax.equation import is_in_x, sides
from lsq_core.models.formula.syntax.names import Names
from lsq_core.models.formula.syntax.tokens import Token, folded
from lsq_ui.scene.changes import changed
from lsq_ui.scene.kinds import ROW
from lsq_ui.scene.settings import Scene, parse_setting
from lsq_ui.scene.side_by_side import suggested_kind, y_columns
from lsq_ui.views.context import Context
from lsq_ui.views.step import Action
from lsq_ui.views.workspace import constraints, error_bars
from lsq_ui.views.workspace.entries import several_with_points


def _type_formula(context: Context, texts: list[str]) -> Scene:
    """`T = 2*pi*sqrt(L/g)` also chooses y and x, where those are columns."""
    formula = str(parse_setting("formula", texts))
    scene = changed(context.scene, formula=formula)
    with suppress(InputError):  # the result will say what is wrong with the formula
        return changed(scene, **_axes_named(formula, scene, context.study.source.numeric))
    return scene


def _axes_named(formula: str, scene: Scene, columns: list[str]) -> dict[str, object]:
    names, (left, right) = Names.of_columns(columns), sides(formula)
    response = Token("name", folded(left).strip("`"), 0)
    y = names.meaning(response) if response.name in names else scene.y
    named = (
        []
        if is_in_x(formula)
        else [names.meaning(each) for each in names.tokens(right) if each.name in names]
    )
    if x := [name for name in named if name not in (y, scene.by)]:
        return {"y": y, "x": parse_setting("x", x)}
    return {"y": y, "x": (scene.y,) if scene.x == (y,) else scene.x}


def _with_errors_as_bars(scene: Scene) -> Scene:
    """Errors given for the whole fit become y's own, which outlast weights and leave other columns theirs."""
    if not scene.weight or scene.weight_as != "errors":
        return scene
    return changed(scene, bars=tuple((dict(scene.bars) | {scene.y: scene.weight}).items()), weight="")


def _toggle_y(context: Context, texts: list[str]) -> Scene:
    """The columns' names say what they are, until the user says otherwise."""
    scene, names = context.scene, [*context.scene.more_y, *texts]
    more_y = parse_setting("more_y", [name for name in names if names.count(name) == 1])
    new = changed(_with_errors_as_bars(scene), more_y=more_y)
    if not new.more_y:
        return changed(new, more_y_as=Scene.more_y_as)
    if scene.by or (scene.more_y and scene.more_y_as != suggested_kind(y_columns(scene))):
        return new
    return changed(new, more_y_as=suggested_kind(y_columns(new)))


def _weigh(context: Context, texts: list[str]) -> Scene:
    scene, name = context.scene, parse_setting("weight", texts)
    if not name and scene.weight_as == "errors":
        return scene
    return changed(_with_errors_as_bars(scene), weight=name, weight_as="relative")


def _work_out(context: Context, texts: list[str]) -> Scene:
    """An expression's place in the list, and its text. An empty one is removed."""
    place, expressions = int(ROW.parse(texts[:1]) or 0), list(context.scene.derive)
    expressions[place : place + 1] = [text.strip() for text in texts[1:2]]
    return changed(context.scene, derive=parse_setting("derive", expressions))


def _read_y(context: Context, texts: list[str]) -> Scene:
    numbers = several_with_points(" ".join(texts))
    if len(numbers) > 1:
        raise InputError("Type one number.")
    return changed(context.scene, y_at=parse_setting("y_at", numbers))


def _read_x(context: Context, texts: list[str]) -> Scene:
    return changed(context.scene, x_at=parse_setting("x_at", several_with_points(" ".join(texts))))


ACTIONS: dict[str, Action] = {
    "formula": _type_formula,
    "toggle_y": _toggle_y,
    "relative_weights": _weigh,
    "work_out": _work_out,
    "y_at": _read_y,
    "x_at": _read_x,
    **constraints.ACTIONS,
    **error_bars.ACTIONS,
}
