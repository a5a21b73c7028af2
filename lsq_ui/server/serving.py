"""How responses leave the server: compression, caching and security headers."""

import hashlib
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import plotly
from dash import Dash
from flask import Blueprint, Flask, Request, Response, request
from flask_compress import Compress

from lsq_ui.config import Config

_PACKAGE = Path(__file__).parent.parent


def shipped_folder(name: str) -> Path:
    """A wheel carries it inside the package; a checkout has it beside."""
    return _PACKAGE / name if (_PACKAGE / name).is_dir() else _PACKAGE.parent / name


ASSETS = shipped_folder("assets")
PLOTLY_ADDRESS = f"lasting/plotly-{plotly.__version__}.min.js"
_PLOTLY_FILE = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"
# Importing it would make Dash put its scripts in every page.
_GRID = distribution("dash-ag-grid")
_GRID_FOLDER = f"lasting/grid-{_GRID.version}"
_GRID_SCRIPTS = ("dash_ag_grid.min.js", "async-community.js")  # the first loads the second
GRID_ADDRESS = f"{_GRID_FOLDER}/{_GRID_SCRIPTS[0]}"
_YEAR_SECONDS = 365 * 24 * 3600


def assets_address() -> str:
    """A folder name that changes with any asset, so that browsers may keep them all for good."""
    contents = b"".join(path.read_bytes() for path in sorted(ASSETS.rglob("*.*")))
    return f"lasting/{hashlib.sha256(contents).hexdigest()[:10]}"


def script_routes() -> Blueprint:
    """For the large libraries, which the page loads when it needs them."""
    routes = Blueprint("libraries", __name__)
    files = {PLOTLY_ADDRESS: _PLOTLY_FILE} | {
        f"{_GRID_FOLDER}/{name}": Path(str(_GRID.locate_file(f"dash_ag_grid/{name}")))
        for name in _GRID_SCRIPTS
    }
    scripts = {address: file.read_bytes() for address, file in files.items()}  # slow readers share one copy

    def script(address: str) -> Response:
        return Response(scripts[address], mimetype="text/javascript")

    for address in scripts:
        routes.add_url_rule(address, "script", script, defaults={"address": address})
    return routes


class _ScriptCache(dict[str, bytes]):
    """Keeps the compressed form of the large scripts. A reply has no name, and is never kept."""

    def set(self, key: str, value: bytes) -> None:
        if not key.endswith(";") and len(self) < 100:
            self[key] = value


def _script_name(asked: Request) -> str:
    return (
        asked.path
        if asked.endpoint == "libraries.script" or "_dash-component-suites" in str(asked.endpoint)
        else ""
    )


def add_compression(server: Flask) -> None:
    settings: dict[str, Any] = {
        "COMPRESS_ALGORITHM": ["zstd", "br", "gzip"],
        "COMPRESS_LEVEL": 3,
        "COMPRESS_CACHE_BACKEND": _ScriptCache,
        "COMPRESS_CACHE_KEY": _script_name,
    }
    server.config.update(settings)
    Compress(server)


def add_headers(app: Dash, config: Config) -> None:
    policy = (
        f"default-src 'self'; script-src 'self' {' '.join(app.csp_hashes())}; "
        "style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data: blob:; object-src 'none'; base-uri 'self'; form-action 'self'; "
        f"frame-ancestors 'self' {' '.join(config.embed_origins.split())}"
    ).strip()

    @app.server.after_request
    def with_headers(response: Response) -> Response:
        if response.mimetype == "text/html":
            response.headers["Content-Security-Policy"] = policy
            response.headers["Referrer-Policy"] = "no-referrer"
        response.headers["X-Content-Type-Options"] = "nosniff"
        if request.method == "POST":
            response.headers["Cache-Control"] = "no-store"
        elif response.mimetype != "text/html" and request.path.startswith(f"{config.url_prefix}lasting/"):
            response.headers["Cache-Control"] = f"public, max-age={_YEAR_SECONDS}, immutable"
        return response
