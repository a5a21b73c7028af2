"""A scene's groups, fixed values and bounds, as a `Problem` takes them."""

from typing import Any

from lsq_core.data.selection import Selected
from lsq_core.models.bound import Model
from lsq_ui.scene.settings import Scene


def constraints_of(scene: Scene, model: Model, selected: Selected) -> dict[str, Any]:
    """Those that name no parameter lie unused, as while a formula is retyped or a group is left out."""
    levels = selected.group.levels or () if selected.group else ()
    is_grouped = len(levels) > 1
    if not (is_grouped or scene.fixed or scene.lower or scene.upper):
        return {}
    named = model.for_columns([column.name for column in selected.x], selected.y.name)
    own = named.bind(selected.x, selected.y.values, None).names
    shared = [name for name in scene.common if name in own and is_grouped]
    by_group = {f"{name}[{level}]" for name in own if is_grouped and name not in shared for level in levels}
    fixed, lower, upper = (
        {name: value for name, value in given if name in own or name in by_group}
        for given in (scene.fixed, scene.lower, scene.upper)
    )
    bounds = {name: (lower.get(name), upper.get(name)) for name in lower | upper}
    return {"fixed": fixed, "bounds": bounds} | ({"by": "group", "shared": shared} if is_grouped else {})
