"""Bytes that expire, on local disk or in Redis. Keys are text and values are bytes, so nothing is pickled."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import diskcache
import redis

from lsq_ui.config import Config


class StoreUnavailable(Exception):
    """The store cannot be reached or written to just now."""


class Store(Protocol):
    def get(self, name: str) -> bytes | None: ...
    def put(self, name: str, value: bytes, seconds: float) -> None: ...
    def delete(self, name: str) -> None: ...
    def bytes_used(self) -> int: ...
    def sweep(self) -> None: ...


@contextmanager
def _guarded() -> Iterator[None]:
    try:
        yield
    except (OSError, redis.RedisError, diskcache.Timeout) as error:
        raise StoreUnavailable("The server cannot reach its store of uploaded files.") from error


class DiskStore:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)
        # Every value gets a file of its own, which deleting unlinks; SQLite would keep freed pages.
        self._cache = diskcache.Cache(folder, eviction_policy="none", disk_min_file_size=0)
        self._cache.close()  # a connection must not be carried across a fork

    def get(self, name: str) -> bytes | None:
        with _guarded():
            return self._cache.get(name, retry=True)

    def put(self, name: str, value: bytes, seconds: float) -> None:
        with _guarded():
            self._cache.set(name, value, expire=seconds, retry=True)

    def delete(self, name: str) -> None:
        with _guarded():
            self._cache.delete(name, retry=True)

    def bytes_used(self) -> int:
        self.sweep()
        return self._cache.volume()

    def sweep(self) -> None:
        with _guarded():
            self._cache.expire(retry=True)


class RedisStore:
    _PREFIX = "lsq:"

    def __init__(self, url: str) -> None:
        self._redis: Any = redis.Redis.from_url(url, socket_connect_timeout=2, socket_timeout=20)

    def get(self, name: str) -> bytes | None:
        with _guarded():
            return self._redis.get(self._PREFIX + name)

    def put(self, name: str, value: bytes, seconds: float) -> None:
        with _guarded():
            self._redis.set(self._PREFIX + name, value, px=max(int(seconds * 1000), 1))

    def delete(self, name: str) -> None:
        with _guarded():
            self._redis.delete(self._PREFIX + name)

    def bytes_used(self) -> int:
        with _guarded():
            sizes = self._redis.pipeline(transaction=False)
            for name in self._redis.scan_iter(self._PREFIX + "*", count=1_000):
                sizes.strlen(name)
            return sum(sizes.execute())

    def sweep(self) -> None:
        """Redis removes expired keys by itself."""


def open_store(config: Config) -> Store:
    return RedisStore(config.redis_url) if config.redis_url else DiskStore(config.cache_dir / "uploads")
