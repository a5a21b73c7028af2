"""What a user changed by hand, for the exports to mark."""

import math
from collections import defaultdict

from lsq_ui.study.study import Study


def changes_by_row(study: Study) -> dict[int, str]:
    """For each such row of the table, what it held before."""
    source, scene = study.source, study.scene
    notes: dict[int, list[str]] = defaultdict(list)
    for (row, name), before in source.changed.items():
        notes[row].append(f"{name} was {before or 'empty'}")
    dragged = {row: x for row, x, _ in scene.edits} if study.has_curve else {}
    for row in [row for row, x in dragged.items() if math.isfinite(x)]:
        if row >= len(source.frame):
            notes[row].append("added")
            continue
        places = (f"{name} = {source.frame[name].iloc[row]}" for name in (*scene.x, scene.y))
        notes[row].append(f"moved from {', '.join(places)}")
    return {row: "; ".join(notes[row]) for row in sorted(notes)}
