"""Guided tours: TOML files of scene links and text. See docs/links-and-tours.md."""

import logging
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import BaseModel, Field

from lsq_ui.scene.links import read_link, write_link
from lsq_ui.scene.settings import SETTINGS, Scene

_BUILT_IN = Path(__file__).with_name("tour_files")
# Looking around, guessing and pinning change no number that an answer could quote.
_HARMLESS = {
    "step",
    "tab",
    "tour",
    "stop",
    "guess",
    "guesses",
    "reveal",
    "residuals",
    "tool",
    "solid",
    "bands",
    "row",
    "pins",
    "editing",
    "trial",
    "relief",
}
_BEARING_ON_ANSWERS = [name for name in SETTINGS if name not in _HARMLESS]


class Stop(BaseModel):
    link: str
    question: str
    answer: str


class Tour(BaseModel):
    title: str
    stops: list[Stop] = Field(alias="stop", min_length=1)


@dataclass(frozen=True)
class TourPosition:
    """Where a scene stands in its tour, with the links to either side."""

    tour: Tour
    number: int
    previous: str | None
    next: str | None
    original: str | None  # the stop's own link, once the scene has moved away from it


class Tours:
    def __init__(self, folder: Path | None) -> None:
        self.all: dict[str, Tour] = {}
        for path in [*sorted(_BUILT_IN.glob("*.toml")), *sorted(folder.glob("*.toml") if folder else [])]:
            try:
                self.all[path.stem] = _read(path)
            except (OSError, ValueError) as error:  # one teacher's slip should not stop the server
                logging.getLogger(__name__).warning("The tour %s was skipped: %s", path, error)

    def link(self, name: str, number: int) -> str | None:
        stops = self.all[name].stops
        if not 1 <= number <= len(stops):
            return None
        return write_link(replace(_scene_of(stops[number - 1])[0], tour=name, stop=number))

    def stop(self, scene: Scene) -> TourPosition | None:
        if scene.tour not in self.all or scene.stop > len(self.all[scene.tour].stops):
            return None
        tour = self.all[scene.tour]
        previous, own, following = (self.link(scene.tour, scene.stop + offset) for offset in (-1, 0, 1))
        as_written = _scene_of(tour.stops[scene.stop - 1])[0]
        has_changed = write_link(scene, _BEARING_ON_ANSWERS) != write_link(as_written, _BEARING_ON_ANSWERS)
        return TourPosition(tour, scene.stop, previous, following, own if has_changed else None)


def _scene_of(stop: Stop) -> tuple[Scene, list[str]]:
    """A whole address will do: what comes before the query is dropped."""
    return read_link(stop.link.partition("?")[2])


def _read(path: Path) -> Tour:
    tour = Tour.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    for number, stop in enumerate(tour.stops, start=1):
        if ignored := _scene_of(stop)[1]:
            logging.getLogger(__name__).warning("Stop %d of the tour %s: %s", number, path, " ".join(ignored))
    return tour
