"""Takes a scene's choices over to another reading of its file, or to the file opened anew."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lsq_ui.scene.links import read_link, write_link
from lsq_ui.scene.renaming import forgetting, renamed
from lsq_ui.scene.settings import FITTED, Scene, lapsing_defaults
from lsq_ui.scene.settings.general import UPLOAD
from lsq_ui.scene.source import Source
from lsq_ui.uploads.keys import Tag

_NO_ROWS: dict[str, Any] = {"edits": (), "left_out": (), "row": None}


def carry_over(scene: Scene, before: Source | None, fresh: Scene, after: Source) -> Scene:
    """`scene`, which was of the table `before`, for the table `after`, which opens as `fresh`.

    A choice is kept wherever it still names something, and is otherwise that of `fresh`.
    """
    pins = [read_link(link)[0] for link in scene.pins]
    pins = [carry_over(pin, before, fresh, after) if pin.file == scene.file else pin for pin in pins]
    is_same_sheet = before is not None and _sheet(before) == _sheet(after)
    new = _renamed(scene, before, after) if before and is_same_sheet else scene
    new = replace(new, file=fresh.file, pins=tuple(write_link(pin, FITTED) for pin in pins))

    known = {*after.frame, *dict(new.computed)}
    named = {new.by, *new.more_y, *dict(new.bars), *(before.frame if before else ())}
    new = forgetting(new, named - known - {new.weight})
    if new.keep not in after.categories.get(new.group, []):
        new = replace(new, group="", keep="")
    if not has_axes(new, after):
        axes = {name: getattr(fresh, name) for name in ("x", "y", "x_as", "y_as", "weight", "weight_as")}
        return replace(new, **axes | _NO_ROWS | lapsing_defaults(fresh), more_y=(), x_label="", y_label="")
    if new.weight and new.weight not in (*after.numeric, *dict(new.computed)):
        errors = fresh if fresh.y == new.y else Scene
        new = replace(new, weight=errors.weight, weight_as=errors.weight_as)

    old_tag, new_tag = Tag.parse(scene.file), Tag.parse(fresh.file)
    # A tag of format 1 cannot tell, and its scene asked for the same file.
    if old_tag.reading == new_tag.reading or (before is None and not old_tag.reading):
        return new
    rows = _rows_moved(scene, before, new, after) if before and is_same_sheet else _NO_ROWS
    return replace(new, window=(), passes=(), **rows)


def has_axes(scene: Scene, source: Source) -> bool:
    numeric = {*source.numeric, *dict(scene.computed)}
    return scene.data == UPLOAD and scene.y in numeric and {*scene.x} <= {*numeric, *source.categories}


def _sheet(source: Source) -> str | None:
    return source.table.assumed.sheet if source.table else None


def _renamed(scene: Scene, before: Source, after: Source) -> Scene:
    """Another header line or encoding gives the same columns other names."""
    if before.frame.shape[1] != after.frame.shape[1]:
        return scene
    names = {old: new for old, new in zip(before.frame, after.frame, strict=True) if old not in after.frame}
    return renamed(scene, [*before.frame, *dict(scene.computed)], names)


def _rows_moved(old: Scene, before: Source, new: Scene, after: Source) -> dict[str, Any]:
    """A row is found again by its line in the file. Points added by hand follow the last row."""
    if not (before.table and after.table):
        return _NO_ROWS
    old_lines, new_lines = before.table.lines, after.table.lines

    def moved(row: int | None) -> int | None:
        if row is None:
            return None
        if row >= len(old_lines):
            return row - len(old_lines) + len(new_lines)
        places = np.flatnonzero(new_lines == old_lines[row])
        return int(places[0]) if len(places) else None

    def values(source: Source, scene: Scene, lines: np.ndarray, shared_with: np.ndarray) -> pd.DataFrame:
        chosen = source.frame.reindex(columns=[scene.x[0], scene.y])[np.isin(lines, shared_with)]
        return chosen.set_axis(["x", "y"], axis=1).reset_index(drop=True)

    # A point moved by hand means nothing once the numbers around it are read differently.
    keeps_edits = old.edits and values(before, old, old_lines, new_lines).equals(
        values(after, new, new_lines, old_lines)
    )
    edits = [(moved(row), x, y) for row, x, y in old.edits] if keeps_edits else []
    return {
        "edits": tuple(edit for edit in edits if edit[0] is not None),
        "left_out": tuple(row for row in map(moved, old.left_out) if row is not None),
        "row": moved(old.row),
    }
