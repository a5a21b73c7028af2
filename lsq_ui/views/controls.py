"""Controls, described apart from the Dash components that show them (see `widgets`)."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lsq_core.common import Range
from lsq_core.search.windows import round_up
from lsq_ui.scene.examples import Track
from lsq_ui.scene.kinds import Choice, Number, Numbers, number_text
from lsq_ui.scene.settings import SETTINGS, Scene
from lsq_ui.text.markup import edits_json

_STEPS_ALONG_TRACK = 1_000


@dataclass(frozen=True)
class Button:
    label: str
    edits: str = ""
    command: str = ""  # something that only the browser can do
    primary: bool = False
    disabled: bool = False
    on: bool = False  # for a segment or a check


def button(
    label: str, primary: bool = False, disabled: bool = False, on: bool = False, **edits: Any
) -> Button:
    """Each further keyword is an edit that it sends: a setting or action, and its text."""
    return Button(label, edits_json(**edits), primary=primary, disabled=disabled, on=on)


@dataclass(frozen=True)
class Control:
    name: str  # of the setting or action that it edits
    widget: str  # "boxes", "text", "menu", "buttons", "segments", "checks" or "withheld"
    labels: tuple[str, ...] = ()  # one a row
    values: tuple[str, ...] = ()
    options: tuple[tuple[str, str], ...] = ()
    tracks: tuple[Track, ...] = ()  # a slider for each value
    stops: tuple[float | str, ...] = ()  # or one slider that steps through these
    buttons: tuple[Button, ...] = ()
    main: bool = False  # it stays in presenter mode
    folded: bool = False  # it goes under its step's “More”
    opens: bool = True  # its fold, once it is in force
    in_force: bool = False  # it is folded, and not at its default


def folded(*controls: Control, opens: bool = True) -> list[Control]:
    """With `opens=False` for a choice that the plots already show."""
    return [replace(control, folded=True, opens=opens) for control in controls]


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
    """Each slider has a box. A typed value beyond a slider's end stretches it, up to the setting's limit."""
    kind = SETTINGS[name].kind
    limits = kind.each if isinstance(kind, Numbers) else kind
    assert isinstance(limits, Number)
    stretched = []
    for value, (low, high, step) in zip(values, tracks, strict=True):
        if not low <= value <= high:
            low, high, step = track_over((min(low, value - abs(value)), max(high, value + abs(value))))
        stretched.append((max(low, limits.low), min(high, limits.high), step))
    return boxes(name, values, labels, tracks=tuple(stretched), main=main)


def track_over(span: Range) -> Track:
    """A slider with round steps that covers this range."""
    step = round_up((span[1] - span[0]) / _STEPS_ALONG_TRACK)
    low, high = math.floor(span[0] / step) * step, math.ceil(span[1] / step) * step
    return float(f"{low:.15g}"), float(f"{high:.15g}"), step


def _options(name: str) -> Mapping[str, str]:
    kind = SETTINGS[name].kind
    assert isinstance(kind, Choice)
    return kind.options


def menu(
    scene: Scene, name: str, options: Mapping[str, str] | None = None, value: str | None = None
) -> Control:
    offered = _options(name) if options is None else options
    chosen = getattr(scene, name) if value is None else value
    return Control(name, "menu", (SETTINGS[name].label,), (chosen,), tuple(offered.items()))


def segments(scene: Scene, name: str, main: bool = False, without: Sequence[str] = ()) -> Control:
    """A choice as a row of buttons, one of which is on. They have no room for a label's aside."""
    row = [
        Button(label.partition(" (")[0], edits_json(**{name: value}), on=value == getattr(scene, name))
        for value, label in _options(name).items()
        if value not in without
    ]
    return Control(name, "segments", (SETTINGS[name].label,), buttons=tuple(row), main=main)


def flag(scene: Scene, name: str, main: bool = False) -> Control:
    is_on = getattr(scene, name)
    check = Button(SETTINGS[name].label, edits_json(**{name: "no" if is_on else "yes"}), on=is_on)
    return Control(name, "checks", buttons=(check,), main=main)


def text_box(scene: Scene, name: str) -> Control:
    return Control(name, "text", (SETTINGS[name].label,), (getattr(scene, name),))


def buttons(name: str, *row: Button, main: bool = False) -> Control:
    return Control(name, "buttons", buttons=row, main=main)
