"""Keeps connections within the limit on open files, and drops those that have stalled."""

import asyncio
import socket
import sys
import time
from contextlib import suppress
from typing import Any, cast

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

STALL_SECONDS = 60
_MOST_OPEN_FILES = 8_192  # macOS refuses a limit above 10,240
_FILES_FOR_THE_APP = 48
# How long a connection must have been silent before it gives way to a new one, when files run short.
_IDLE_GRACE_SECONDS = 0.5
_MID_REQUEST_GRACE_SECONDS = 5
_RETRY_SECONDS = 0.05
_TICKS_A_SECOND = 10  # uvicorn's


class Connection(H11Protocol):
    """uvicorn times only the pause between requests. This times headers, bodies and replies too."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._last_moved = time.monotonic()

    def data_received(self, data: bytes) -> None:
        self._last_moved = time.monotonic()
        super().data_received(data)

    def pause_writing(self) -> None:
        self._last_moved = time.monotonic()
        super().pause_writing()

    def on_response_complete(self) -> None:
        self._last_moved = time.monotonic()
        super().on_response_complete()

    @property
    def is_answering(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    @property
    def is_receiving(self) -> bool:
        return self.is_answering and self.cycle.more_body

    @property
    def silent_seconds(self) -> float:
        """How long the client has kept the server waiting. Time that the app takes does not count."""
        if self.is_answering and not self.is_receiving and not self.flow.write_paused:
            return 0
        return time.monotonic() - self._last_moved

    @property
    def can_give_way(self) -> bool:
        is_mid_request = self.is_answering or self.transport.get_write_buffer_size() > 0
        return self.silent_seconds > (_MID_REQUEST_GRACE_SECONDS if is_mid_request else _IDLE_GRACE_SECONDS)


UVICORN_SETTINGS: dict[str, Any] = {"http": Connection, "loop": "asyncio", "ws": "none", "lifespan": "off"}


def _raise_file_limit() -> int:
    """Returns how many may be open. On Windows asyncio does not use select(), so its limit is no bar."""
    if sys.platform == "win32":
        return _MOST_OPEN_FILES
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = _MOST_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _MOST_OPEN_FILES)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed


class Server(uvicorn.Server):
    """Accepts for itself: asyncio would accept until no file was left, and then flood the log."""

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets=[])
        self._capacity = _raise_file_limit() - _FILES_FOR_THE_APP
        self._opening: set[asyncio.Task[None]] = set()
        self._accepting = [asyncio.create_task(self._accept(listener)) for listener in sockets or []]

    async def on_tick(self, counter: int) -> bool:
        if counter % _TICKS_A_SECOND == 0:
            for connection in self.connections:
                if connection.silent_seconds > STALL_SECONDS:
                    connection.transport.abort()
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for task in self._accepting:
            task.cancel()
        await asyncio.wait(self._accepting)
        await super().shutdown(sockets)

    @property
    def connections(self) -> list[Connection]:
        return cast(list[Connection], list(self.server_state.connections))

    async def _accept(self, listener: socket.socket) -> None:
        listener.setblocking(False)
        while True:
            try:
                client, _ = await asyncio.get_running_loop().sock_accept(listener)
            except OSError:  # the client has gone already, or the app has taken the last files
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            await self._make_room()
            task = asyncio.create_task(self._open(client))
            self._opening.add(task)
            task.add_done_callback(self._opening.discard)
            await asyncio.sleep(0)  # other workers get their share of a burst

    async def _make_room(self) -> None:
        """A browser keeps six connections, and opens another unnoticed if an idle one is closed."""
        while self._is_full():
            spare = [connection for connection in self.connections if connection.can_give_way]
            if spare:
                max(spare, key=lambda connection: connection.silent_seconds).transport.abort()
            await asyncio.sleep(0 if spare else _RETRY_SECONDS)

    def _is_full(self) -> bool:
        """A body on its way in may take a file besides its socket."""
        bodies = sum(connection.is_receiving for connection in self.connections)
        return len(self.connections) + len(self._opening) + bodies >= self._capacity

    async def _open(self, client: socket.socket) -> None:
        def protocol() -> Connection:
            return Connection(self.config, self.server_state, self.lifespan.state)

        with suppress(OSError):  # a failed TLS handshake, which closes the socket
            await asyncio.get_running_loop().connect_accepted_socket(protocol, client, ssl=self.config.ssl)
