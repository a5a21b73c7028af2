"""The one-process server of `lsq-explorer`, which also runs on Windows."""

import errno
import socket
from contextlib import suppress

import uvicorn
from flask import Flask

from lsq_ui.config import Config
from lsq_ui.server.http.bridge import Bridge
from lsq_ui.server.http.connections import UVICORN_SETTINGS, Server

_KEEP_ALIVE_SECONDS = 30
_PROBE_SECONDS = 0.2
_BACKLOG = 2_048
_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def listen(host: str, port: int) -> socket.socket:
    """Raises OSError if the port is taken."""
    host = host.strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # Windows and macOS let one server take 0.0.0.0 and another 127.0.0.1, so binding alone would not tell.
    with socket.socket(family) as probe:
        probe.settimeout(_PROBE_SECONDS)
        if port and probe.connect_ex((_LOOPBACK_OF.get(host, host), port)) == 0:
            raise OSError(errno.EADDRINUSE, "Address already in use")
    # This sets SO_REUSEADDR everywhere but on Windows, where it would let two servers share a port.
    listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


class _PromptServer(Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Ctrl+C waits for no client."""
        for connection in self.connections:
            connection.transport.abort()
        await super().shutdown(sockets)


def serve(app: Flask, config: Config, listener: socket.socket) -> None:
    """Returns after Ctrl+C."""
    settings = uvicorn.Config(
        Bridge(app, config), log_level="error", timeout_keep_alive=_KEEP_ALIVE_SECONDS, **UVICORN_SETTINGS
    )
    with suppress(KeyboardInterrupt):
        _PromptServer(settings).run([listener])
