"""Assembles the Dash app."""

import gc
import logging
import mimetypes
import threading
import time
from functools import cache

import pyarrow as pa
from dash import Dash
from flask import Flask, g, request
from threadpoolctl import threadpool_limits
from werkzeug.exceptions import BadRequest, HTTPException

from lsq_ui.config import Config
from lsq_ui.pacing import Pacer
from lsq_ui.page.callbacks import add_callbacks
from lsq_ui.page.layout import TITLE, build_layout
from lsq_ui.page.reply import answer
from lsq_ui.scene.settings import SETTINGS
from lsq_ui.scene.settings.general import STEP_LABELS
from lsq_ui.scene.tours import Tours
from lsq_ui.server import serving
from lsq_ui.server.export_routes import export_routes
from lsq_ui.server.handover import Handover
from lsq_ui.server.manual import manual_routes
from lsq_ui.server.routes import add_refusals, view_routes
from lsq_ui.server.table_routes import table_routes
from lsq_ui.server.upload_routes import upload_routes
from lsq_ui.study.resources import Resources
from lsq_ui.views.actions import ACTIONS
from lsq_ui.views.question import MOST_EDITS, Question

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
    resources, tours, pacer = Resources(config), Tours(config.tours_dir), Pacer(config.max_seconds)
    server = Flask(__name__, static_folder=None)
    server.config["MAX_CONTENT_LENGTH"] = _MAX_BODY_BYTES
    server.config["LSQ"] = config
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
        on_error=_raise_as_ours,
    )
    app.renderer = ""  # main.js starts it, once the page's own components are there
    app.layout = build_layout(tours, config)
    add_callbacks(app, resources, tours, pacer)
    for routes in (
        view_routes(resources, tours, pacer),
        upload_routes(resources, handover),
        export_routes(resources, pacer),
        table_routes(resources),
        manual_routes(assets),
        serving.script_routes(),
    ):
        server.register_blueprint(routes, url_prefix=config.url_prefix + (routes.url_prefix or ""))
    add_refusals(server)
    serving.add_compression(server)
    serving.add_headers(app, config)
    if config.url_prefix != "/":  # a container's health check does not go through the proxy
        server.add_url_rule("/healthz", "health", app.serve_health)
    _refuse_malformed_callbacks(server)
    _sweep_regularly(server, resources)
    _warm_up(app, resources, tours)
    return app


def _head(prefix: str, assets: str) -> str:
    def addresses(pattern: str) -> list[str]:
        return [
            f"{prefix}{assets}/{path.relative_to(serving.ASSETS).as_posix()}"
            for path in sorted(serving.ASSETS.rglob(pattern))
        ]

    # reply.js has only types, and the table's scripts wait for Fit my data.
    modules = [
        each for each in addresses("*.js") if not each.endswith("/reply.js") and "/js/table/" not in each
    ]
    facts = {
        "root": prefix,
        "plotly": serving.PLOTLY_ADDRESS,
        "grid": serving.GRID_ADDRESS,
        "plain-settings": " ".join(name for name in SETTINGS if name not in ACTIONS),
        "most-edits": MOST_EDITS,
    }
    data = " ".join(f'data-{name}="{value}"' for name, value in facts.items())
    return "".join(
        [
            f'<meta name="lsq" {data}>',
            *(f'<link rel="icon" href="{address}">' for address in addresses("icon.svg")),
            *(f'<link rel="stylesheet" href="{address}">' for address in addresses("*.css")),
            *(f'<link rel="modulepreload" href="{address}">' for address in modules),
            *(f'<script type="module" src="{address}"></script>' for address in addresses("main.js")),
        ]
    )


def _raise_as_ours(error: Exception) -> None:
    g.is_from_our_callback = True
    raise error


def _refuse_malformed_callbacks(server: Flask) -> None:
    """Dash trusts the shape of a callback's request, and would answer a malformed one with a 500."""

    @server.errorhandler(Exception)
    def refuse(error: Exception) -> HTTPException:
        if isinstance(error, HTTPException):
            return error
        if request.path.endswith("/_dash-update-component") and "is_from_our_callback" not in g:
            return BadRequest()
        raise error


def _sweep_regularly(server: Flask, resources: Resources) -> None:
    """Expired files leave the disk even if no one asks for them again."""

    def sweep() -> None:
        while True:
            try:
                resources.sweep()
            except Exception as error:  # whatever it is, files must go on expiring
                logging.getLogger(__name__).warning("Expired uploads were not swept: %r", error)
            time.sleep(min(_SWEEP_SECONDS, resources.config.upload_seconds))

    # At the first request, because a thread started earlier would not survive gunicorn's fork.
    server.before_request(cache(lambda: threading.Thread(target=sweep, daemon=True).start()))


def _warm_up(app: Dash, resources: Resources, tours: Tours) -> None:
    """Lazy imports and templates load now, and not in a race between the first requests."""
    for step in STEP_LABELS:
        answer(Question(link=f"?step={step}"), resources, tours)
    with app.server.test_request_context(app.config.url_base_pathname):
        app.serve_layout()
    gc.freeze()  # what exists now lasts, so collections need not walk it
