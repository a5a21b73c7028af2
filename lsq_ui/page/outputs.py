"""Which part of a reply goes to which component."""

import zlib
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import orjson
from dash import Output, Patch, no_update
from dash.development.base_component import Component

from lsq_ui.page import widgets
from lsq_ui.page.layout import AREAS
from lsq_ui.page.reply_types import Answer, Reply
from lsq_ui.views.controls import Control
from lsq_ui.views.question import Question
from lsq_ui.views.sidebar import SECTIONS

OUTPUTS = {
    "graphs": Output("graphs", "children"),
    "result": Output("result", "html"),
    "notice": Output("notice", "html"),
    "credit": Output("credit", "html"),
    **{f"{area}-tabs": Output(f"{area}-tabs", "html") for area in AREAS},
    **{f"{area}-panel": Output(f"{area}-panel", "html") for area in AREAS},
    **{f"{section}-controls": Output(f"{section}-controls", "children") for section in SECTIONS},
    "checksums": Output("canvases", "checksums"),
    "canvases": Output("canvases", "answer"),
}


def to_json(content: Any) -> bytes:
    return orjson.dumps(content, default=_plain)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return value.to_plotly_json() if isinstance(value, Component | Patch) else str(value)


def _encoded(content: Any) -> orjson.Fragment:
    """Dash passes this on as it is. Its own encoder is several times slower on components and arrays."""
    return orjson.Fragment(to_json(content))


def outputs_for(
    question: Question, reply: Reply | None, graphs: Collection[str] = (), shown: Mapping[str, int] = {}
) -> dict[str, Any]:
    """A value for each of `OUTPUTS`. The page already has these `graphs`, and parts with these checksums."""
    values: dict[str, Any] = dict.fromkeys(OUTPUTS, no_update)
    if reply:
        parts = {name: to_json(part) for name, part in (_markup(reply) | _sidebar(question, reply)).items()}
        checksums = {name: zlib.crc32(part) for name, part in parts.items()}
        # Dash would render an unchanged part again, and the plots would wait for that.
        values |= {name: orjson.Fragment(parts[name]) for name in parts if checksums[name] != shown.get(name)}
        values |= {"checksums": checksums, "graphs": _graphs(reply, graphs)}
        reply = reply.copy()
        del reply["controls"], reply["credit"]
    answer = Answer(number=question.number, edited=[name for name, _ in question.edits], reply=reply)
    return values | {"canvases": _encoded(answer)}


def props_for(question: Question, reply: Reply) -> list[tuple[Any, dict[str, Any]]]:
    """The same as arguments to `set_props`, for an answer that comes by the route for long work."""
    return [
        (OUTPUTS[name].component_id, {OUTPUTS[name].component_property: value})
        for name, value in outputs_for(question, reply).items()
        if value is not no_update
    ]


def _markup(reply: Reply) -> dict[str, Any]:
    values = {"result": reply["result"], "notice": reply["notice"], "credit": reply["credit"]}
    for name, area in reply["areas"].items():
        values |= {f"{name}-tabs": area["tabs"], f"{name}-panel": area["html"]}
    return values


def _graphs(reply: Reply, present: Collection[str]) -> Any:
    """A graph stays once it is there, since Plotly is slow to make one and to take one down."""
    names = [figure["id"] for area in reply["areas"].values() for figure in area["plots"]]
    missing = [widgets.graph(name) for name in names if name not in present]
    if not missing:
        return no_update
    if not present:
        return _encoded(missing)
    more = Patch()
    more.extend(missing)
    return _encoded(more)


@lru_cache(maxsize=512)
def _usual_widget(control: Control) -> orjson.Fragment:
    return _encoded(widgets.widget(control))


def _sidebar(question: Question, reply: Reply) -> dict[str, Any]:
    entries, problems = dict(question.edits), reply["problems"]

    def widget(control: Control) -> orjson.Fragment:
        if control.name not in problems:
            return _usual_widget(control)
        return _encoded(widgets.widget(control, problems[control.name], entries[control.name]))

    return {f"{name}-controls": [*map(widget, section)] for name, section in reply["controls"].items()}
