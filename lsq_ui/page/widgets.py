"""Controls and graphs as Dash components, with the ids that the callbacks match."""

from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from lsq_ui.page.components import Boxes, GraphSlot, Menu, attributes
from lsq_ui.views.controls import Control

_LONG_ENTRY = 10  # characters, past which a box needs a row of its own
_GRAPH_CONFIG: Any = {
    "displayModeBar": False,
    "showSendToCloud": False,
    "doubleClick": False,
    "showTips": False,
    "showAxisRangeEntryBoxes": False,
}


def boxes_id(name: Any) -> dict[str, Any]:
    return {"type": "boxes", "name": name}


def menu_id(name: Any) -> dict[str, Any]:
    return {"type": "menu", "name": name}


def button_id(name: Any, index: Any) -> dict[str, Any]:
    return {"type": "button", "name": name, "index": index}


def graph_id(name: Any) -> dict[str, Any]:
    return {"type": "graph", "name": name}


def slot_id(name: Any) -> dict[str, Any]:
    return {"type": "slot", "name": name}


def graph(name: str) -> Component:
    drawn = dcc.Graph(graph_id(name), config=_GRAPH_CONFIG, style={"height": "100%"})
    return GraphSlot(id=slot_id(name), name=name, children=drawn)


def widget(control: Control, problem: str = "", refused: list[str] | None = None) -> Component:
    """`refused` is the entry that caused the problem."""
    classes = ["control", control.widget]
    if control.main:
        classes.append("main")
    if control.in_force:
        classes.append("in-force")
    if control.widget == "menu":
        return _menu(control, classes, problem)
    if control.widget in ("boxes", "text"):
        return _boxes(control, classes, problem, refused)
    if control.widget == "withheld":
        return _withheld(control, classes)
    return _button_row(control, classes, problem)


def _withheld(control: Control, classes: list[str]) -> Component:
    rows = [
        html.Div([html.Span(label, className="label"), html.Span("Hidden until Reveal")], className="row")
        for label in control.labels
    ]
    return html.Div(rows, className=" ".join(classes), **attributes(data_control=control.name))


def _menu(control: Control, classes: list[str], problem: str) -> Component:
    return Menu(
        id=menu_id(control.name),
        name=control.name,
        className=" ".join(classes),
        label=control.labels[0],
        options=control.options,
        shown=control.values[0],
        problem=problem,
    )


def _boxes(control: Control, classes: list[str], problem: str, refused: list[str] | None) -> Component:
    is_long = any(len(text) > _LONG_ENTRY for text in control.values)
    if control.widget == "boxes" and not control.tracks and is_long:
        classes = [*classes, "long"]
    return Boxes(
        id=boxes_id(control.name),
        name=control.name,
        className=" ".join(classes),
        labels=control.labels,
        sliders=_sliders(control),
        stops=control.stops,
        shown=control.values,
        refused=refused if refused and len(refused) == len(control.values) else None,
        problem=problem,
        children=_buttons(control),
    )


def _sliders(control: Control) -> list[dict[str, Any]]:
    tracks = [(0, len(control.stops) - 1, 1)] if control.stops else control.tracks
    is_numbered = len(tracks) > 1 or control.name == "guess"
    return [
        {
            "id": f"{control.name}-{row}" if is_numbered else control.name,
            "min": low,
            "max": high,
            "step": step,
        }
        for row, (low, high, step) in enumerate(tracks)
    ]


def _buttons(control: Control) -> list[Component]:
    made: list[Component] = []
    for index, each in enumerate(control.buttons):
        if each.command:
            marks = attributes(data_command=each.command)
        else:
            marks = {"id": button_id(control.name, index)} | attributes(data_edits=each.edits)
        if control.widget == "segments":
            marks |= attributes(aria_pressed=str(each.on).lower())
        elif control.widget == "checks":
            marks |= attributes(role="checkbox", aria_checked=str(each.on).lower())
        if each.disabled:
            marks |= attributes(aria_disabled="true")
        made.append(html.Button(each.label, className="primary" if each.primary else "", **marks))
    return made


def _button_row(control: Control, classes: list[str], problem: str) -> Component:
    row: Component = html.Div(_buttons(control), className="row")
    if control.labels:
        row = html.Fieldset([html.Legend(control.labels[0]), row])
    return html.Div(
        [row, *([html.P(problem, className="problem", role="alert")] if problem else [])],
        id=f"{control.name}-control",  # so that it keeps the focus when others come and go
        className=" ".join(classes),
        disable_n_clicks=True,
        **attributes(data_control=control.name),
    )
