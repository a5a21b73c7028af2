"""The page's own Dash components. Their React halves are in assets/js/components/.

Dash's sliders and menus cannot be given a name that a screen reader speaks, and dcc.Dropdown hides a
focusable input from it. So `Boxes` and `Menu` wrap the browser's own elements.
"""

from typing import Any

from dash.development.base_component import Component


def attributes(**named: str) -> dict[str, Any]:
    """`data_step` becomes `data-step`."""
    return {name.replace("_", "-"): value for name, value in named.items()}


class _OwnComponent(Component):
    _namespace = "lsq_ui"

    def __init__(self, **props: Any) -> None:
        self._type = type(self).__name__
        self._prop_names = list(type(self).__annotations__)
        self._valid_wildcard_attributes = []
        super().__init__(**props)


class Boxes(_OwnComponent):
    """Labelled rows of boxes to type in, each with a slider if it has one."""

    id: dict[str, str]
    name: str  # of the setting
    className: str
    labels: tuple[str, ...]
    sliders: list[dict[str, Any]]  # the id, min, max and step of each
    stops: tuple[float | str, ...]  # what a slider's positions stand for, if not for themselves
    shown: tuple[str, ...]  # the scene's values
    refused: list[str] | None  # an entry that stays in its boxes, to be corrected
    problem: str
    children: list[Component]
    value: list[str]  # what the user last entered, on Enter, on leaving a box or on releasing a slider


class Menu(_OwnComponent):
    """A labelled <select>."""

    id: dict[str, str]
    name: str
    className: str
    label: str
    options: tuple[tuple[str, str], ...]
    shown: str
    problem: str
    value: list[str]  # what the user last chose


class Markup(_OwnComponent):
    """HTML from `templates/`, which has escaped it. dcc.Markdown would read a column's name as Markdown."""

    id: str
    className: str
    html: str


class Canvases(_OwnComponent):
    """Paints the figures of each answer at once, before Plotly has the time to."""

    id: str
    answer: dict[str, Any]
    checksums: dict[str, int]  # of the other outputs on screen


class GraphSlot(_OwnComponent):
    """Puts a dcc.Graph in its plot, under the canvas, once that plot has first been still."""

    id: dict[str, str]
    name: str  # of the plot
    children: Component
    revision: int  # changes when the plot is still, and its graph is due
