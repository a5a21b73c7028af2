"""Assembles the Dash app."""

import gc
import logging
import mimetypes
import threading
import time
from functools import cache
from typing import Any

import pyarrow as pa
from dash import ALL, ClientsideFunction, Dash, Input, State
from flask import Flask, abort, request
from pydantic import BaseModel
from threadpoolctl import threadpool_limits

from lsq_ui.config import Config
from lsq_ui.pacing import Pacer
from lsq_ui.page.layout import TITLE, build_layout
from lsq_ui.page.reply import answer
from lsq_ui.page.share import add_share_callback
from lsq_ui.scene.settings import STEP_LABELS
from lsq_ui.scene.tours import Tours
from lsq_ui.server import serving
from lsq_ui.server.export_routes import export_routes
from lsq_ui.server.handover import Handover
from lsq_ui.server.routes import add_refusals, view_routes
from lsq_ui.server.upload_routes import upload_routes
from lsq_ui.study.resources import Resources
from lsq_ui.views.question import Question

_MAX_BODY_BYTES = 1_000_000  # uploads and the report raise it for themselves
_SWEEP_SECONDS = 30
_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title>HEAD{%css%}</head>
<body>{%app_entry%}{%config%}{%scripts%}{%renderer%}</body>
</html>"""


def create_app(config: Config | None = None, handover: Handover | None = None) -> Dash:
    config = config or Config()
    # Matrices here are small and requests are many, so BLAS threads would only fight over the cores.
    threadpool_limits(1)
    # Arrow's own allocator keeps, for each thread, the memory of the largest file that it has read.
    pa.set_memory_pool(pa.system_memory_pool())
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    library, tours, pacer = Resources(config), Tours(config.tours_dir), Pacer(config.max_seconds)
    server = Flask(__name__, static_folder=None)
    server.config["MAX_CONTENT_LENGTH"] = _MAX_BODY_BYTES
    assets = serving.assets_address()
    app = Dash(
        __name__,
        server=server,  # type: ignore[arg-type]
        title=TITLE,
        update_title=None,
        url_base_pathname=config.url_prefix,
        assets_folder=str(serving.ASSETS),
        assets_url_path=assets,
        include_assets_files=False,
        index_string=_INDEX.replace("HEAD", _head(config.url_prefix, assets)),
        health_endpoint="healthz",
        compress=False,
    )
    app.layout = build_layout(tours, config)
    every_control = {"setting": ALL, "index": ALL}
    app.clientside_callback(
        ClientsideFunction("lsq", "controlsChanged"),
        Input(every_control, "value"),
        State(every_control, "id"),
        prevent_initial_call=True,
    )
    add_share_callback(app, config)
    for routes in (
        view_routes(library, tours, pacer),
        upload_routes(library, handover),
        export_routes(library, pacer),
        serving.plotly_route(),
    ):
        server.register_blueprint(routes, url_prefix=config.url_prefix + (routes.url_prefix or ""))
    add_refusals(server)
    serving.add_compression(server)
    serving.add_headers(app, config)
    if config.url_prefix != "/":  # a container's health check does not go through the proxy
        server.add_url_rule("/healthz", "health", app.serve_health)
    _guard_callbacks(app)
    _sweep_regularly(server, library)
    _warm_up(app, library, tours)
    return app


def _head(prefix: str, assets: str) -> str:
    def addresses(pattern: str) -> list[str]:
        return [
            f"{prefix}{assets}/{path.relative_to(serving.ASSETS).as_posix()}"
            for path in sorted(serving.ASSETS.rglob(pattern))
        ]

    return "".join(
        [
            f'<meta name="lsq" data-root="{prefix}" data-plotly="{serving.PLOTLY_ADDRESS}">',
            *(f'<link rel="icon" href="{address}">' for address in addresses("icon.svg")),
            *(f'<link rel="stylesheet" href="{address}">' for address in addresses("*.css")),
            *(f'<link rel="modulepreload" href="{address}">' for address in addresses("*.js")),
            *(f'<script type="module" src="{address}"></script>' for address in addresses("main.js")),
        ]
    )


class _Slot(BaseModel):
    id: str
    property: str


class _CallbackBody(BaseModel):
    output: str
    outputs: _Slot
    inputs: list[_Slot]
    state: list[_Slot] = []
    changedPropIds: list[str]


def _guard_callbacks(app: Dash) -> None:
    """Dash answers a malformed callback with a 500."""

    @app.server.before_request
    def check_body() -> None:
        if not request.path.endswith("/_dash-update-component") or request.method != "POST":
            return
        body = _CallbackBody.model_validate_json(request.get_data())
        known: dict[str, Any] = app.callback_map.get(body.output, {})
        expected = (body.output, known.get("inputs"), known.get("state"))
        given = (
            f"{body.outputs.id}.{body.outputs.property}",
            *([vars(s) for s in slots] for slots in (body.inputs, body.state)),
        )
        if "callback" not in known or given != expected:
            abort(400)


def _sweep_regularly(server: Flask, library: Resources) -> None:
    """Expired files leave the disk even if no one asks for them again."""

    def sweep() -> None:
        while True:
            try:
                library.sweep()
            except Exception as error:  # whatever it is, files must go on expiring
                logging.getLogger(__name__).warning("Expired uploads were not swept: %r", error)
            time.sleep(min(_SWEEP_SECONDS, library.config.upload_seconds))

    # At the first request, because a thread started earlier would not survive gunicorn's fork.
    server.before_request(cache(lambda: threading.Thread(target=sweep, daemon=True).start()))


def _warm_up(app: Dash, library: Resources, tours: Tours) -> None:
    """Lazy imports and templates load now, and not in a race between the first requests."""
    for step in STEP_LABELS:
        answer(Question(link=f"?step={step}"), library, tours)
    with app.server.test_request_context(app.config.url_base_pathname):
        app._setup_server()
        app.serve_layout()
    gc.freeze()  # what exists now lasts, so collections need not walk it
