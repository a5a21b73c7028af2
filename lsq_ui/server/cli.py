"""The `lsq-explorer` command."""

import argparse
import socket
import sys
import threading
import webbrowser
from pathlib import Path

from pydantic import ValidationError

from lsq_core import InputError, datasets
from lsq_ui.config import Config
from lsq_ui.server.application import create_app
from lsq_ui.server.handover import Handover
from lsq_ui.server.http.local import listen, serve


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="lsq-explorer", description="Serve Least Squares Explorer.")
    parser.add_argument(
        "file", nargs="?", type=Path, help="a CSV, TSV, TXT, DAT, xlsx, xls, ods or saved .lsq file to open"
    )
    parser.add_argument(
        "--host", help="the address to listen on; 0.0.0.0 serves the room (default 127.0.0.1)"
    )
    parser.add_argument("--port", type=int, help="default 8050")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--fetch", action="store_true", help="download the fly data for offline use, and exit"
    )
    return parser


def _fetch(config: Config) -> None:
    try:
        datasets.flies(config.data_dir, config.cache_dir)
    except InputError as error:
        print(f"{error} Everything else works without them.", file=sys.stderr)


def _network_address() -> str:
    """This computer's address on its network. Connecting a UDP socket picks a route and sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        return socket.gethostname() if probe.connect_ex(("192.0.2.1", 9)) else probe.getsockname()[0]


def main() -> None:
    parser = _parser()
    arguments = parser.parse_args()
    try:
        given = {"host": arguments.host, "PORT": arguments.port}
        config = Config(**{name: value for name, value in given.items() if value is not None})
        if arguments.file:
            with arguments.file.open("rb"):
                config.limits.check_bytes(arguments.file.stat().st_size)
    except (ValidationError, InputError, OSError) as error:
        parser.error(str(error))
    if arguments.fetch:
        return _fetch(config)

    handover = Handover(arguments.file) if arguments.file else None
    app = create_app(config, handover)
    try:
        listener = listen(config.host, config.port)
    except OSError as error:
        parser.error(
            f"cannot listen on {config.host}:{config.port} ({error.strerror}). Choose another with --port."
        )
    serves_all = config.host == "0.0.0.0"
    tail = f":{listener.getsockname()[1]}{config.url_prefix}"
    address = f"http://{'127.0.0.1' if serves_all else config.host}{tail}"
    print(f"Least Squares Explorer is at {address}  (Ctrl+C stops it)", flush=True)
    if serves_all:
        print(f"Others on your network can open http://{_network_address()}{tail}", flush=True)
    if handover:
        address += handover.fragment
        print(f"This address opens {handover.path.name}, once: {address}", flush=True)
    if sys.stdout.isatty() and not arguments.no_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    return serve(app.server, config, listener)
