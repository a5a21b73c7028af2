"""A store in Redis, which replicas share.

Requests that waited for a hung Redis would take every thread, and stop the lessons too. So the wait is
short, and after one failure requests are refused at once until a thread of its own finds Redis answering.
"""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from lsq_ui.uploads.store import StoreFull, StoreUnavailable

_PREFIX = "lsq:"
_PATIENCE_SECONDS = 0.5
_PIECE_BYTES = 250_000  # the patience covers the sending of a whole command
_UNFINISHED_SECONDS = 60
_UNREACHABLE = "The server cannot reach its store of uploaded files."


class RedisStore:
    def __init__(self, url: str) -> None:
        self._redis: Any = redis.Redis.from_url(
            url,
            socket_connect_timeout=_PATIENCE_SECONDS,
            socket_timeout=_PATIENCE_SECONDS,
            retry=Retry(NoBackoff(), retries=0),
        )
        self._outage = threading.Lock()

    def get(self, name: str) -> bytes | None:
        with self._guarded():
            return self._redis.get(_PREFIX + name)

    def put(self, name: str, value: IO[bytes], seconds: float) -> None:
        unfinished, size = f"{_PREFIX}{name}:{secrets.token_hex(8)}", 0
        with self._guarded():
            try:
                while piece := value.read(_PIECE_BYTES):
                    size += len(piece)
                    appending = self._redis.pipeline().append(unfinished, piece)
                    if appending.expire(unfinished, _UNFINISHED_SECONDS).execute()[0] != size:
                        raise redis.OutOfMemoryError("The earlier pieces were evicted.")
                renaming = self._redis.pipeline().rename(unfinished, _PREFIX + name)
                renaming.pexpire(_PREFIX + name, _milliseconds(seconds)).execute()
            except redis.ResponseError:
                self._redis.delete(unfinished)
                raise

    def prolong(self, name: str, seconds: float) -> None:
        with self._guarded():
            self._redis.pexpire(_PREFIX + name, _milliseconds(seconds))

    def prolong_all(self, prefix: str, seconds: float) -> None:
        with self._guarded():
            prolonging = self._redis.pipeline(transaction=False)
            for name in self._names(prefix):
                prolonging.pexpire(name, _milliseconds(seconds))
            prolonging.execute()

    def delete(self, name: str) -> None:
        with self._guarded():
            self._redis.delete(_PREFIX + name)

    def delete_all(self, prefix: str) -> None:
        with self._guarded():
            if names := self._names(prefix):
                self._redis.delete(*names)

    def bytes_used(self) -> int:
        with self._guarded():
            sizes = self._redis.pipeline(transaction=False)
            for name in self._names(""):
                sizes.strlen(name)
            return sum(sizes.execute())

    def sweep(self) -> None:
        """Redis removes expired keys by itself."""

    def _names(self, prefix: str) -> list[bytes]:
        return list(self._redis.scan_iter(f"{_PREFIX}{prefix}*", count=1_000))

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        if self._outage.locked():
            raise StoreUnavailable(_UNREACHABLE)
        try:
            yield
        except redis.OutOfMemoryError as error:
            raise StoreFull from error
        except redis.ResponseError as error:
            raise StoreUnavailable("The server’s store of uploaded files refused the request.") from error
        except (OSError, redis.RedisError) as error:
            if self._outage.acquire(blocking=False):
                threading.Thread(target=self._await_return, daemon=True).start()
            raise StoreUnavailable(_UNREACHABLE) from error

    def _await_return(self) -> None:
        while True:
            with suppress(OSError, redis.RedisError):
                self._redis.exists(_PREFIX)
                return self._outage.release()
            time.sleep(_PATIENCE_SECONDS)


def _milliseconds(seconds: float) -> int:
    return max(int(seconds * 1000), 1)
