"""What a step is, and the view that it hands back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from lsq_ui.scene.settings import Scene
from lsq_ui.views.figures.description import Figure


@dataclass
class Area:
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


def choose_tab(scene: Scene, tabs: dict[str, str]) -> str:
    return scene.tab if scene.tab in tabs else next(iter(tabs))
