"""Collects a request's whole body before the app sees any of it."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO

from a2wsgi.asgi_typing import Receive
from flask import Flask

from lsq_ui.config import MEGABYTE, Config
from lsq_ui.server.export_routes import KINDS

WHOLE_BODY = "lsq.whole_body"  # in a request's environ: the file that holds it
_HELD_IN_MEMORY = 128 * 1024
_LINGER_SECONDS = 2


class CutOff(Exception):
    """The client left, or was dropped, before the end of its body."""


class NoRoom(Exception):
    """The disk, or the share of it that unfinished bodies may take, is full."""


class Client:
    """The sending side of one request."""

    def __init__(self, receive: Receive) -> None:
        self._receive = receive
        self.has_more = True
        self.left = threading.Event()

    async def read(self) -> bytes:
        message = await self._receive()
        if message["type"] != "http.request":
            self.left.set()
            raise CutOff
        self.has_more = message["more_body"]
        return message["body"]

    async def watch(self) -> None:
        """Sets `left` when the client leaves."""
        with suppress(CutOff):
            while True:
                await self.read()

    async def discard_rest(self) -> None:
        """Closing on an unread body would reset the connection, and the client would miss the refusal."""
        with suppress(CutOff, TimeoutError):
            while self.has_more:
                await asyncio.wait_for(self.read(), _LINGER_SECONDS)


class Bodies:
    def __init__(self, app: Flask, config: Config) -> None:
        self._folder = str(config.cache_dir)
        self._usual_limit: int = app.config["MAX_CONTENT_LENGTH"]
        larger = {f"export/{name}": kind.max_bytes for name, kind in KINDS.items() if kind.max_bytes}
        larger["upload/new"] = config.limits.max_bytes
        self._limits = {config.url_prefix + route: limit for route, limit in larger.items()}
        self._room_on_disk = max(config.store_mb * MEGABYTE, 2 * max(larger.values()))

    @asynccontextmanager
    async def collected(self, client: Client, path: str, size: int) -> AsyncIterator[tuple[IO[bytes], int]]:
        """The body and its size. One past the limit comes at once and empty, for the app to refuse."""
        limit = self._limits.get(path, self._usual_limit)
        # The system's folder comes second because it is often in memory. The file has no name in either.
        folder = self._folder if os.access(self._folder, os.W_OK) else None
        body = SpooledTemporaryFile(_HELD_IN_MEMORY, dir=folder)  # noqa: SIM115  Closed below.
        received = on_disk = 0
        try:
            while client.has_more and size <= limit:
                piece = await client.read()
                received += len(piece)
                size = max(size, received)  # a chunked body declares none
                if received <= _HELD_IN_MEMORY:
                    body.write(piece)
                    continue
                if on_disk > self._room_on_disk:  # none takes over half of what is left, so small ones fit
                    raise NoRoom
                self._room_on_disk -= len(piece)
                on_disk += len(piece)
                await asyncio.to_thread(_write_through, body, piece)
            body.seek(0)
            yield (body if size <= limit else BytesIO()), size
        finally:
            self._room_on_disk += on_disk
            with suppress(OSError):  # closing repeats a write that failed
                body.close()


def _write_through(body: IO[bytes], piece: bytes) -> None:
    try:
        body.write(piece)
        body.flush()
    except OSError as error:
        raise NoRoom from error
