"""A scene and its table as a saved file, and the scene that such a file opens with."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lsq_core import Limits
from lsq_core.data.columns import SUITED
from lsq_core.data.reading.report import quoted
from lsq_ui.scene.links import read_link, write_link
from lsq_ui.scene.settings import FITTED, OPENING, Scene, is_simulated
from lsq_ui.scene.settings.general import UPLOAD, WORKSPACE
from lsq_ui.scene.source import Source
from lsq_ui.uploads.table.changes import BLANK, revision_of
from lsq_ui.uploads.table.saved import write_saved

_OWN_TABLE = "saved"  # stands in a saved link for the tag that the file will be given
BLANK_TITLE = "My table"


def saved_file(scene: Scene, source: Source, limits: Limits) -> bytes:
    link = write_link(replace(_with_table(scene, _OWN_TABLE), tour="", stop=1))
    return write_saved(_without_removed_columns(source), revision_of(source), link, limits)


def _without_removed_columns(source: Source) -> Source:
    """A column may be removed because it is private. Gaps hold its place, which is the others' id."""
    original, kept = source.original, {column.id for column in revision_of(source).columns}
    removed = [str(name) for place, name in enumerate(original.frame) if place not in kept]
    frame = original.frame.copy(deep=False)
    for name in removed:
        frame[name] = np.nan
    table = original.table and replace(
        original.table,
        strays={name: strays for name, strays in original.table.strays.items() if name not in removed},
        notes=[note for note in original.table.notes if not any(quoted(name) in note for name in removed)],
    )
    return replace(original, frame=frame, table=table)


def blank_file(limits: Limits) -> bytes:
    scene = replace(OPENING[UPLOAD], step=WORKSPACE, file=_OWN_TABLE, time_unit=SUITED)
    return write_saved(Source(pd.DataFrame(), BLANK_TITLE), BLANK, write_link(scene), limits)


def opening_link(saved_link: str, tag: str) -> str:
    return write_link(_with_table(read_link(saved_link)[0], tag))


def _with_table(scene: Scene, tag: str) -> Scene:
    """Fits that were pinned on the same table go with it."""
    pins = [read_link(link)[0] for link in scene.pins]
    pins = [replace(pin, data=UPLOAD, file=tag) if _is_of_same_table(pin, scene) else pin for pin in pins]
    return replace(scene, data=UPLOAD, file=tag, pins=tuple(write_link(pin, FITTED) for pin in pins))


def _is_of_same_table(pin: Scene, scene: Scene) -> bool:
    """A simulated example's pin makes its own data."""
    return (pin.data, pin.file) == (scene.data, scene.file) and not is_simulated(pin)
