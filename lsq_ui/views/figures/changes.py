"""Which points differ from what the file holds, because a cell was typed over or a point was moved."""

import numpy as np

from lsq_core.data.selection import Selected
from lsq_ui.study.study import Study


def source_columns(study: Study, names: list[str]) -> set[str]:
    """These columns, those that hold their error bars, and all that any of them is computed from."""
    computed, bars = study.columns.computed, dict(study.scene.bars)
    found: set[str] = set()
    while names:
        if (name := names.pop()) not in found:
            found.add(name)
            names += computed[name].used if name in computed else []
            names += [bars[name]] if name in bars else []
    return found


def changed_points(study: Study, selected: Selected) -> np.ndarray:
    """One flag a point. A change in a column that the fit does not use marks none."""
    scene = study.scene
    is_changed = np.isin(selected.rows, [row for row, _, _ in scene.edits] if study.has_curve else [])
    for place, y in enumerate(selected.y_columns or [scene.y]):
        used = source_columns(study, [*scene.x, y, scene.weight, scene.by])
        if rows := [row for row, column in study.source.changed if column in used]:
            is_of_y = True if selected.y_places is None else selected.y_places == place
            is_changed |= np.isin(selected.rows, rows) & is_of_y
    return is_changed
