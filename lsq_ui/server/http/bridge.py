"""Runs the Flask app for uvicorn. A thread computes a piece of a reply, and never waits for a client.

The ready-made bridges hold a thread while a client reads, and go on with a reply after the client has left.
"""

import asyncio
import contextvars
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import orjson
from a2wsgi.asgi_typing import Receive, Send
from a2wsgi.wsgi import build_environ
from flask import Flask, Response
from werkzeug.wsgi import FileWrapper

from lsq_ui.config import Config
from lsq_ui.pacing import CLIENT_LEFT
from lsq_ui.server.http.bodies import WHOLE_BODY, Bodies, Client, CutOff, NoRoom

_THREADS = 8
_PIECE_BYTES = 256 * 1024
_NO_ROOM = orjson.dumps({"refused": "The server has no room to receive that now. Try again in a minute."})

WsgiApp = Callable[..., Iterable[bytes]]


class _Reply:
    """One call of a WSGI app, taken a piece at a time by whichever thread is free."""

    def __init__(self, app: WsgiApp, environ: dict[str, Any]) -> None:
        self.status = 0
        self.headers: list[tuple[bytes, bytes]] = []
        self.is_finished = False
        self._unsent: int | None = None
        self._pieces = self._run(app, environ)

    def _run(self, app: WsgiApp, environ: dict[str, Any]) -> Generator[bytes, None, None]:
        pieces = app(environ, self._start)
        try:
            yield from filter(None, pieces)
        finally:
            if hasattr(pieces, "close"):
                pieces.close()

    def _start(self, status: str, headers: list[tuple[str, str]], error: object = None) -> None:
        self.status = int(status.split()[0])
        self.headers = [(name.lower().encode("latin1"), value.encode("latin1")) for name, value in headers]
        length = dict(self.headers).get(b"content-length")
        self._unsent = int(length) if length else None

    def next_piece(self) -> bytes:
        piece = next(self._pieces, b"")
        if self._unsent is not None:
            self._unsent -= len(piece)
        if not piece or self._unsent == 0:  # so that most replies need a thread only once
            self.close()
        return piece

    def close(self) -> None:
        self.is_finished = True
        self._pieces.close()


class Bridge:
    def __init__(self, app: Flask, config: Config, threads: int = _THREADS) -> None:
        self._app = app
        self._bodies = Bodies(app, config)
        self._threads = ThreadPoolExecutor(threads)

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        environ: dict[str, Any] = dict(build_environ(scope, None))  # type: ignore[arg-type]
        environ["wsgi.file_wrapper"] = lambda file, *_: FileWrapper(file, _PIECE_BYTES)
        environ.pop("HTTP_TRANSFER_ENCODING", None)
        client, declared_size = Client(receive), int(environ.get("CONTENT_LENGTH", 0))
        environ[CLIENT_LEFT] = client.left
        try:
            async with self._bodies.collected(client, scope["path"], declared_size) as (body, size):
                environ |= {"wsgi.input": body, WHOLE_BODY: body, "CONTENT_LENGTH": str(size)}
                await self._send(_Reply(self._app, environ), client, send)
        except NoRoom:
            refusal = Response(_NO_ROOM, 503, mimetype="application/json")
            await self._send(_Reply(refusal, environ), client, send)
        except CutOff:
            return
        await client.discard_rest()
        await send({"type": "http.response.body", "body": b""})

    async def _send(self, reply: _Reply, client: Client, send: Send) -> None:
        context = contextvars.Context()  # one for the whole reply, as Flask keeps its request there

        def in_thread(step: Callable[[], Any]) -> asyncio.Future[Any]:
            return asyncio.get_running_loop().run_in_executor(self._threads, context.run, step)

        watcher = asyncio.create_task(client.watch())
        try:
            piece = await in_thread(reply.next_piece)
            await send({"type": "http.response.start", "status": reply.status, "headers": reply.headers})
            while not client.left.is_set():
                # In parts, so that a slow reader's connection keeps no copy of a large reply.
                for start in range(0, len(piece), _PIECE_BYTES):
                    if start:
                        await asyncio.sleep(0)  # lets a lost connection be noticed, and others have a turn
                    part = piece[start : start + _PIECE_BYTES]
                    await send({"type": "http.response.body", "body": part, "more_body": True})
                if reply.is_finished:
                    break
                piece = await in_thread(reply.next_piece)
        finally:
            watcher.cancel()
            if not reply.is_finished:
                await in_thread(reply.close)
