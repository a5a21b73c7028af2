"""A store in a folder. Each value is a file whose modification time is its expiry.

There is no index that could be damaged or disagree with the files, so whatever is in the folder expires.
"""

import errno
import logging
import os
import secrets
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import quote

from lsq_ui.uploads.store import StoreFull, StoreUnavailable

_VALUE, _UNFINISHED = ".val", ".part"
_WRITER_DEAD_AFTER_SECONDS = 60
_log = logging.getLogger(__name__)


@contextmanager
def guarded_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        _log.warning("Uploads cannot be stored: %s", error)
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise StoreFull from error
        raise StoreUnavailable(f"The server cannot use its folder for uploads: {error.strerror}.") from error


class DiskStore:
    def __init__(self, folder: Path, longest_seconds: float) -> None:
        self._folder, self._longest_seconds = folder, longest_seconds
        with suppress(StoreUnavailable, StoreFull):  # the lessons need no store
            self.sweep()

    def get(self, name: str) -> bytes | None:
        with guarded_disk(), suppress(FileNotFoundError), self._path(name).open("rb") as file:
            if os.fstat(file.fileno()).st_mtime > time.time():
                return file.read()
        return None

    def put(self, name: str, value: IO[bytes], seconds: float) -> None:
        with guarded_disk():
            self._folder.mkdir(parents=True, exist_ok=True)
            self._folder.chmod(0o700)
            unfinished = self._folder / (secrets.token_hex(8) + _UNFINISHED)
            try:
                with unfinished.open("xb") as file:
                    shutil.copyfileobj(value, file)
                _expire_at(unfinished, time.time() + seconds)
                unfinished.replace(self._path(name))
            finally:
                unfinished.unlink(missing_ok=True)

    def prolong(self, name: str, seconds: float) -> None:
        with guarded_disk(), suppress(FileNotFoundError):
            _expire_at(self._path(name), time.time() + seconds)

    def prolong_all(self, prefix: str, seconds: float) -> None:
        with guarded_disk():
            for path in self._paths(prefix):
                with suppress(FileNotFoundError):
                    _expire_at(path, time.time() + seconds)

    def delete(self, name: str) -> None:
        with guarded_disk():
            self._path(name).unlink(missing_ok=True)

    def delete_all(self, prefix: str) -> None:
        with guarded_disk():
            for path in self._paths(prefix):
                path.unlink(missing_ok=True)

    def bytes_used(self) -> int:
        with guarded_disk():
            now = time.time()
            return sum(status.st_size for _, status in self._files(_VALUE) if status.st_mtime > now)

    def sweep(self) -> None:
        with guarded_disk():
            for suffix, grace in (_VALUE, 0), (_UNFINISHED, _WRITER_DEAD_AFTER_SECONDS):
                for path, status in self._files(suffix):
                    if status.st_mtime + grace <= time.time():
                        # One file that cannot be deleted must not keep the others.
                        with suppress(StoreUnavailable), guarded_disk():
                            path.unlink(missing_ok=True)
            self._migrate_format_1()

    def _path(self, name: str) -> Path:
        return self._folder / (quote(name, safe="") + _VALUE)

    def _paths(self, prefix: str) -> Iterator[Path]:
        return self._folder.glob(f"{quote(prefix, safe='')}*")

    def _files(self, suffix: str) -> Iterator[tuple[Path, os.stat_result]]:
        for path in self._folder.glob(f"*{suffix}"):
            with suppress(FileNotFoundError):  # another worker has just deleted it
                yield path, path.stat()

    def _migrate_format_1(self) -> None:
        """Format 1 kept values in subfolders, with their names and expiry in SQLite."""
        index = self._folder / "cache.db"
        if not index.exists():
            return
        try:
            with closing(sqlite3.connect(index)) as database:
                entries = database.execute("SELECT key, filename, expire_time FROM Cache").fetchall()
        except sqlite3.Error:
            if time.time() < index.stat().st_mtime + self._longest_seconds:
                return  # it may only be locked, so the next sweep tries again
            entries = []
        for name, file_name, expires in entries:
            with suppress(FileNotFoundError):
                _expire_at(self._folder / file_name, expires)
                (self._folder / file_name).replace(self._path(name))
        for subfolder in self._folder.glob("[0-9a-f][0-9a-f]"):
            shutil.rmtree(subfolder)
        for path in self._folder.glob("cache.db*"):
            path.unlink(missing_ok=True)


def _expire_at(path: Path, moment: float) -> None:
    os.utime(path, (moment, moment))
