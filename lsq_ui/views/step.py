"""What a step is, and the view that it hands back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

import lsq_core as lsq
from lsq_ui.scene.settings import Scene
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control
from lsq_ui.views.figures.description import Figure


@dataclass
class Area:
    """A part of the page: plots, a panel, and tabs to choose between panels."""

    plots: list[Figure] = field(default_factory=list)
    html: str = ""
    tabs: dict[str, str] = field(default_factory=dict)  # label by the value of the `tab` setting
    tab: str = ""


@dataclass(frozen=True)
class Reading:
    """One labelled result in the readout."""

    role: str
    label: str
    text: str
    detail: str = ""


@dataclass
class View:
    """All that a step shows, apart from its controls."""

    scatter: Figure | None
    side: Area
    below: Area
    readings: list[Reading]
    notice: str = ""
    try_this: str = ""
    warning: Markup | str = ""
    tall: bool = False  # the side area takes the full height
    replay: Callable[[], dict[str, Any]] = dict  # what the browser needs for gestures and the player
    replays_in_motion: bool = False  # it needs that during a drag too
    residuals: Figure | None = None  # under the scatter, on its x axis
    users_terms: list[str] = field(default_factory=list)  # of the glossary, which the user's own text has

    @property
    def data(self) -> Area:
        return Area([figure for figure in (self.scatter, self.residuals) if figure])


def choose_tab(scene: Scene, tabs: dict[str, str]) -> str:
    """The scene's tab if it is one of these, and else the first."""
    return scene.tab if scene.tab in tabs else next(iter(tabs))


@dataclass(frozen=True)
class Reported:
    """What the open step adds to the exported report."""

    readings: list[Reading] = field(default_factory=list)
    grid: lsq.Grid | None = None
    sections: dict[str, str] = field(default_factory=dict)  # HTML by heading


Action = Callable[[Context, list[str]], Scene]  # from the texts that a button or gesture sends


@dataclass(frozen=True)
class Step:
    """All that the rest of the program knows of a step. Its functions may raise InputError."""

    show: Callable[[Context], View]
    controls: Callable[[Context], list[Control]]
    actions: Mapping[str, Action] = field(default_factory=dict)  # they work from every step
    report: Callable[[Context], Reported] = lambda context: Reported()
    beside_refusal: Callable[[Context], str] = lambda context: ""  # HTML that needs no fit
    # A step with a layout of its own: its controls by section of the page, in place of Learn's sidebar.
    sections: Callable[[Context], dict[str, list[Control]]] | None = None
    cannot_show: tuple[str, ...] = ()  # subjects of `choices_in_force`
    shows_window: bool = False  # so the grid's automatic window holds still when the data change
    shows_intervals: bool = False  # so scripts work out a curve's profile intervals
    edits_points: bool = False  # so it has its own button to reset them
