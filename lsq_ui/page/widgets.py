"""Controls as Dash components.

Menus and checks are the browser's own elements, because dcc.Dropdown, dcc.Checklist and dcc.RadioItems
hide focusable inputs from screen readers, which fails WCAG.
"""

import zlib
from dataclasses import replace
from functools import lru_cache
from typing import Any

import orjson
from dash import dcc, html
from dash.development.base_component import Component

from lsq_ui.views.controls import Control


def attributes(**named: str) -> dict[str, Any]:
    """`data_step` becomes `data-step`."""
    return {name.replace("_", "-"): value for name, value in named.items()}


def _box_id(control: Control, index: int) -> dict[str, Any]:
    return {"index": index, "setting": control.name}


def _slider(control: Control, index: int) -> tuple[str, str]:
    """Its id and position."""
    name = control.name if len(control.values) == 1 and control.name != "guess" else f"{control.name}-{index}"
    if not control.stops:
        return name, control.values[index]
    value = float(control.values[index])
    return name, str(min(range(len(control.stops)), key=lambda place: abs(control.stops[place] - value)))


def _buttons(control: Control) -> list[Component]:
    made: list[Component] = []
    for index, each in enumerate(control.buttons):
        marks = attributes(data_command=each.command) if each.command else attributes(data_edits=each.edits)
        if control.widget == "segments":
            marks |= attributes(aria_pressed=str(each.on).lower())
        elif control.widget == "checks":
            marks |= attributes(role="checkbox", aria_checked=str(each.on).lower())
        name, style = f"{control.name}-button-{index}", "primary" * each.primary
        made.append(html.Button(each.label, name, disabled=each.disabled, className=style, **marks))
    return made


def _box_rows(control: Control) -> list[Component]:
    rows: list[Component] = []
    ends = ("",) if len(control.values) == len(control.labels) else (", from", ", to")
    for row, label in enumerate(control.labels):
        parts: list[Component] = [html.Span(label, className="label", title=label)]
        if control.tracks or control.stops:
            low, high, step = control.tracks[row] if control.tracks else (0, len(control.stops) - 1, 1)
            name, position = _slider(control, row)
            slider = dcc.Input(position, "range", id=name, min=low, max=high, step=step)
            parts = [html.Label(label, htmlFor=name, className="label", title=label), slider]
        for index, end in enumerate(ends, start=row * len(ends)):
            box = dcc.Input(
                control.values[index], "text", debounce=True, id=_box_id(control, index), spellCheck=False
            )
            parts.append(html.Label([html.Span(label + end, className="unseen"), box], className="box"))
        rows.append(html.Div(parts + _buttons(control), className="row"))
    return rows


def _menu(control: Control) -> list[Component]:
    name = f"{control.name}-menu"
    options = [
        html.Option(label, value=value, selected=value in control.values) for value, label in control.options
    ]
    label = html.Label(control.labels[0], htmlFor=name, className="label")
    return [html.Div([label, html.Select(options, name)], className="row")]


def _button_row(control: Control) -> list[Component]:
    row = html.Div(_buttons(control), className="row")
    return [html.Fieldset([html.Legend(control.labels[0]), row]) if control.labels else row]


_BUILDERS = {"boxes": _box_rows, "text": _box_rows, "menu": _menu}


@lru_cache(maxsize=512)
def _serialized(control: Control) -> tuple[int, bytes]:
    parts = [*_BUILDERS.get(control.widget, _button_row)(control), html.P(className="problem", role="alert")]
    style = f"control {control.widget}" + " main" * control.main
    if control.widget == "boxes" and not control.tracks and any(len(text) > 10 for text in control.values):
        style += " long"
    component = html.Div(parts, className=style, **attributes(data_control=control.name))
    shape = replace(control, values=("",) * len(control.values))
    # Python's own hash differs between workers.
    return zlib.crc32(f"{shape}{style}".encode()), orjson.dumps(
        component, default=lambda part: part.to_plotly_json()
    )


def to_json(control: Control) -> dict[str, Any]:
    """The component, and its values for when the browser already shows one of this shape."""
    shape, component = _serialized(control)
    typed = [] if control.widget == "menu" else list(enumerate(control.values))
    return {
        "name": control.name,
        "shape": shape,
        "component": orjson.Fragment(component),
        "inputs": [(_box_id(control, index), text) for index, text in typed],
        "sliders": [_slider(control, index) for index, _ in typed if control.tracks or control.stops],
        "stops": control.stops,
        "chosen": control.values[0] if control.widget == "menu" else None,
    }
