"""All of the page's callbacks.

    controls, buttons, gestures, an upload, the address ─ show_scene ─▶ plots, readout, panels, controls
    a plot that has been still ─ figureOf, in the browser ─▶ its dcc.Graph's figure
    the address to share ─ show_code ─▶ its QR code

A drag's frames and long work call the same `answer`, from lsq_ui/server/routes.py.
"""

import re
from typing import Any

from dash import ALL, MATCH, ClientsideFunction, Dash, Input, Output, State, ctx
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate
from pydantic import TypeAdapter

from lsq_ui.pacing import Pacer
from lsq_ui.page.outputs import OUTPUTS, outputs_for
from lsq_ui.page.reply import answer_quickly
from lsq_ui.page.share import share_panel
from lsq_ui.page.widgets import boxes_id, button_id, graph_id, menu_id, slot_id
from lsq_ui.scene.tours import Tours
from lsq_ui.study.resources import Resources
from lsq_ui.views.question import MOST_EDITS, Edit, Question

_EDITS = TypeAdapter(list[Edit])
_BUTTON_EDITS = TypeAdapter(list[tuple[str, str | int | float | list[str | int | float]]])
_NOT_OF_THE_SCENE = re.compile(r"^[^?#]*|[#&]reading=[^&]*")


def add_callbacks(app: Dash, resources: Resources, tours: Tours, pacer: Pacer) -> None:
    @app.callback(
        output=OUTPUTS,
        inputs={
            "boxes": Input(boxes_id(ALL), "value"),  # a slider's release, or a typed entry
            "menus": Input(menu_id(ALL), "value"),
            "buttons": Input(button_id(ALL, ALL), "n_clicks"),
            "gesture": Input("gesture", "data"),  # on a plot, or in a panel
            "uploaded": Input("uploaded", "data"),
            "address": Input("address", "href"),
            "again": Input("again", "data"),  # after a failure
        },
        state={
            "button_edits": State(button_id(ALL, ALL), "data-edits"),
            "standing": State("question", "data"),
            "graphs": State(slot_id(ALL), "name"),
            "shown": State("canvases", "checksums"),
        },
        prevent_initial_call=True,  # dcc.Location's first report opens the page
    )
    def show_scene(
        address: Any, standing: Any, graphs: list[str], shown: Any, **_fired: Any
    ) -> dict[str, Any]:
        question = _question(Question.model_validate(standing or {}), str(address or ""), _fired_edits())
        reply = answer_quickly(question, resources, tours, pacer)
        return outputs_for(question, reply, graphs, shown if isinstance(shown, dict) else {})

    # Margins and ticks depend on the plot's size and font, so the browser translates the description.
    app.clientside_callback(
        ClientsideFunction("lsq", "figureOf"),
        Output(graph_id(MATCH), "figure"),
        Input(slot_id(MATCH), "revision"),
        State(slot_id(MATCH), "name"),
        prevent_initial_call=True,
    )

    @app.callback(
        Output("share-panel", "children"), Input("share-address", "data"), prevent_initial_call=True
    )
    def show_code(address: Any) -> list[Component]:
        if not isinstance(address, str) or not address:
            raise PreventUpdate
        return share_panel(address)


def _fired_edits() -> list[Edit]:
    """The edits of the inputs that fired. One that the last reply has made anew holds no value."""
    given, edits = ctx.args_grouping, []
    for control in (*given.boxes, *given.menus):
        if control.triggered and control.value:
            edits.append((control.id["name"], control.value))
    for button, its_edits in zip(given.buttons, given.button_edits, strict=False):
        if button.triggered and button.value:
            for name, value in _BUTTON_EDITS.validate_json(its_edits.value):
                edits.append((name, [*map(str, value)] if isinstance(value, list) else [str(value)]))
    for store in (given.gesture, given.uploaded):
        if store.triggered:
            edits += _EDITS.validate_python(store.value or [])
    return edits


def _question(standing: Question, address: str, fired: list[Edit]) -> Question:
    """Dash drops a reply once another input has fired, and reports only that input the next time.

    So the standing question lists every edit since the last reply, in order. It has no link between a
    change of address and the reply to it.
    """
    listed = {name for name, _ in standing.edits}
    edits = [*standing.edits, *(edit for edit in fired if edit[0] not in listed)][:MOST_EDITS]
    link = standing.link or _NOT_OF_THE_SCENE.sub("", address)
    return Question.model_validate(vars(standing) | {"link": link, "edits": edits, "moving": False})
