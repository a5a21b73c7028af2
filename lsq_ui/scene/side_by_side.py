"""A scene's side-by-side y columns: replicates, groups, or both, as in “wt 1”, “wt 2”, “mut 1”, “mut 2”."""

from collections.abc import Sequence
from dataclasses import replace

from lsq_core.data.selection.side_by_side import replicated
from lsq_core.models.formula.syntax.equation import sides
from lsq_core.models.formula.syntax.names import Names
from lsq_core.models.formula.syntax.tokens import folded
from lsq_ui.scene.settings import Scene


def y_columns(scene: Scene) -> tuple[str, ...]:
    return scene.y, *(name for name in scene.more_y if name != scene.y)


def suggested_kind(names: Sequence[str]) -> str:
    """Columns are pooled only where their names say so, since pooling would hide a difference."""
    stems = set(replicated(names))
    return "groups" if not stems else "replicates" if len(stems) == 1 else "both"


def y_groups(scene: Scene) -> tuple[str, ...]:
    """Each y column's group, or nothing if they are not groups."""
    names = y_columns(scene)
    if len(names) == 1 or scene.more_y_as == "replicates":
        return ()
    return (replicated(names) if scene.more_y_as == "both" else ()) or names


def for_all_y(scene: Scene) -> Scene:
    """A formula that was written for one of the y columns holds for them all."""
    if not scene.more_y or scene.model != "formula":
        return scene
    left, right = sides(scene.formula)
    if folded(left).strip("`") not in Names.of_columns(y_columns(scene)):
        return scene
    return replace(scene, formula=right.rjust(len(scene.formula)))  # a mistake keeps its position
