"""Controls, described apart from the Dash components that show them."""

import math
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import orjson
from dash import dcc, html
from dash.development.base_component import Component

from lsq_core.common import Range
from lsq_core.windows import round_up
from lsq_ui.examples import Track
from lsq_ui.scene.kinds import Choice, Flag, Several, number_text
from lsq_ui.scene.settings import SETTINGS, Scene
from lsq_ui.text import edits_json


@dataclass(frozen=True)
class Button:
    label: str
    edits: str = ""
    command: str = ""  # something that only the browser can do
    primary: bool = False
    disabled: bool = False


def button(label: str, primary: bool = False, disabled: bool = False, **edits: Any) -> Button:
    return Button(label, edits_json(**edits), primary=primary, disabled=disabled)


@dataclass(frozen=True)
class Control:
    name: str
    widget: str
    labels: tuple[str, ...] = ()  # one a row
    values: tuple[str, ...] = ()
    options: tuple[tuple[str, str], ...] = ()
    tracks: tuple[Track, ...] = ()  # a slider for each value
    stops: tuple[float, ...] = ()  # or one slider that steps through these
    buttons: tuple[Button, ...] = ()
    main: bool = False  # it stays in presenter mode


def boxes(name: str, values: Sequence[float], labels: Sequence[str] = (), **more: Any) -> Control:
    """Numbers to type, spread evenly over the labelled rows."""
    return Control(
        name, "boxes", tuple(labels) or (SETTINGS[name].label,), tuple(map(number_text, values)), **more
    )


def sliders(
    name: str,
    values: Sequence[float],
    tracks: Sequence[Track],
    labels: Sequence[str] = (),
    main: bool = False,
) -> Control:
    """Each slider has a box. A typed value beyond a slider's end stretches it."""
    stretched = tuple(
        (low, high, step) if low <= value <= high else track_over((min(low, value * 2), max(high, value * 2)))
        for value, (low, high, step) in zip(values, tracks, strict=True)
    )
    limits = getattr(SETTINGS[name].kind, "each", SETTINGS[name].kind)
    stretched = tuple((max(low, limits.low), min(high, limits.high), step) for low, high, step in stretched)  # type: ignore[union-attr]
    return boxes(name, values, labels, tracks=stretched, main=main)


def track_over(span: Range) -> Track:
    step = round_up((span[1] - span[0]) / 1000)
    low, high = math.floor(span[0] / step) * step, math.ceil(span[1] / step) * step
    return float(f"{low:.15g}"), float(f"{high:.15g}"), step


def chooser(
    scene: Scene,
    name: str,
    options: Mapping[str, str] | None = None,
    widget: str = "menu",
    value: Any = None,
    main: bool = False,
) -> Control:
    """A "menu", a "multi" menu, a row of "segments" or a list of "checks". A flag is one check."""
    setting = SETTINGS[name]
    values = tuple(filter(None, setting.kind.texts(getattr(scene, name) if value is None else value)))
    if isinstance(setting.kind, Flag):
        return Control(
            name, "checks", (), ("yes",) * (values == ("yes",)), (("yes", setting.label),), main=main
        )
    kind = setting.kind.each if isinstance(setting.kind, Several) else setting.kind
    options = kind.options if options is None and isinstance(kind, Choice) else options or {}
    return Control(name, widget, (setting.label,), values, tuple(options.items()), main=main)


def text_box(scene: Scene, name: str) -> Control:
    return Control(name, "text", (SETTINGS[name].label,), (getattr(scene, name),))


def buttons(name: str, *row: Button, main: bool = False) -> Control:
    return Control(name, "buttons", buttons=row, main=main)


def _input_id(control: Control, index: int = 0) -> dict[str, Any]:
    return {"index": index, "setting": control.name}


def _slider_id(control: Control, index: int) -> str:
    return control.name if len(control.values) == 1 and control.name != "guess" else f"{control.name}-{index}"


def _slider_value(control: Control, index: int) -> str:
    if not control.stops:
        return control.values[index]
    value = float(control.values[index])
    return str(min(range(len(control.stops)), key=lambda place: abs(control.stops[place] - value)))


def _chosen(control: Control) -> Any:
    return list(control.values) if control.widget in ("multi", "checks") else next(iter(control.values), "")


def _box(control: Control, index: int, spoken: str) -> Component:
    box = dcc.Input(
        control.values[index], "text", debounce=True, id=_input_id(control, index), spellCheck=False
    )
    return html.Label([html.Span(spoken, className="unseen"), box], className="box")


def _number_rows(control: Control) -> list[Component]:
    rows, each = [], len(control.values) // len(control.labels)
    for row, label in enumerate(control.labels):
        parts: list[Component] = [html.Span(label, className="label", title=label)]
        if control.tracks or control.stops:
            low, high, step = control.tracks[row] if control.tracks else (0, len(control.stops) - 1, 1)
            name = _slider_id(control, row)
            slider = dcc.Input(_slider_value(control, row), "range", id=name, min=low, max=high, step=step)
            parts = [html.Label(label, htmlFor=name, className="label", title=label), slider]
        ends = ("",) if each == 1 else (", from", ", to")
        parts += [_box(control, row * each + place, label + end) for place, end in enumerate(ends)]
        rows.append(html.Div(parts + _buttons(control), className="row"))
    return rows


def _buttons(control: Control) -> list[Component]:
    made: list[Component] = []
    for index, each in enumerate(control.buttons):
        action: dict[str, Any] = (
            {"data-command": each.command} if each.command else {"data-edits": each.edits}
        )
        style = "primary" * each.primary
        made.append(
            html.Button(
                each.label,
                f"{control.name}-button-{index}",
                disabled=each.disabled,
                className=style,
                **action,
            )
        )
    return made


def _choices(control: Control) -> list[Component]:
    options: Any = [{"value": value, "label": label} for value, label in control.options]
    common: dict[str, Any] = {"options": options, "value": _chosen(control), "id": _input_id(control)}
    label = next(iter(control.labels), "")
    if control.widget in ("menu", "multi"):
        multi = control.widget == "multi"
        menu = dcc.Dropdown(
            **common, multi=multi, clearable=False, searchable=len(options) > 15, maxHeight=460
        )
        target = orjson.dumps(_input_id(control)).decode()
        return [html.Div([html.Label(label, htmlFor=target, className="label"), menu], className="row")]
    choices = dcc.Checklist(**common) if control.widget == "checks" else dcc.RadioItems(**common)
    legend = html.Legend(label or options[0]["label"], className="label" if label else "unseen")
    return [html.Fieldset([legend, choices])]


def _component(control: Control) -> Component:
    if control.widget in ("boxes", "text"):
        parts = _number_rows(control)
    elif control.widget == "buttons":
        parts = [html.Div(_buttons(control), className="row")]
    else:
        parts = _choices(control)
    marks: dict[str, Any] = {"data-control": control.name}
    style = f"control {control.widget}" + " main" * control.main
    return html.Div([*parts, html.P(className="problem", role="alert")], className=style, **marks)


@lru_cache(maxsize=1_024)
def _serialized(control: Control) -> tuple[int, bytes]:
    shape = replace(control, values=("",) * len(control.values) * (control.widget == "boxes"))
    # Python's own hash differs between workers.
    return zlib.crc32(repr(shape).encode()), orjson.dumps(
        _component(control), default=lambda part: part.to_plotly_json()
    )


def to_json(control: Control) -> dict[str, Any]:
    """The component, and its values by id for when the browser already shows one of this shape."""
    shape, component = _serialized(control)
    if control.widget in ("boxes", "text"):
        inputs = [(_input_id(control, index), text) for index, text in enumerate(control.values)]
    else:
        inputs = [(_input_id(control), _chosen(control))] * bool(control.options)
    has_sliders = control.tracks or control.stops
    return {
        "name": control.name,
        "shape": shape,
        "component": orjson.Fragment(component),
        "inputs": inputs,
        "sliders": [
            (_slider_id(control, i), _slider_value(control, i)) for i in range(len(inputs)) if has_sliders
        ],
        "stops": control.stops,
    }
