"""Reading a file takes several times its size in memory, so a worker reads large ones one at a time.

No thread waits. A caller whose turn has not come is told its place, and keeps it by asking again.
"""

import threading
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from lsq_ui.uploads.store import StoreUnavailable

_SMALL_BYTES = 2_000_000
_PLACE_KEPT_SECONDS = 5


class MustWait(StoreUnavailable):
    def __init__(self, ahead: int) -> None:
        files = "1 other large file" if ahead == 1 else f"{ahead} other large files"
        super().__init__(f"The server is reading {files} first.")


class Turns:
    def __init__(self) -> None:
        self._last_asked: dict[str, float] = {}  # in order of arrival
        self._is_taken = False
        self._lock = threading.Lock()

    @contextmanager
    def take(self, ticket: str, is_small: bool) -> Iterator[None]:
        if is_small:
            yield
            return
        with self._lock:
            now = self._last_asked[ticket] = time.monotonic()
            self._last_asked = {
                each: asked for each, asked in self._last_asked.items() if now - asked < _PLACE_KEPT_SECONDS
            }
            if ahead := list(self._last_asked).index(ticket) + self._is_taken:
                raise MustWait(ahead)
            del self._last_asked[ticket]
            self._is_taken = True
        try:
            yield
        finally:
            self._is_taken = False


def is_small(file: IO[bytes], size: int) -> bool:
    """A workbook is a zip archive, and counts as large as it is unpacked."""
    if size > _SMALL_BYTES or not zipfile.is_zipfile(file):
        return size <= _SMALL_BYTES
    try:
        with zipfile.ZipFile(file) as archive:
            return sum(member.file_size for member in archive.infolist()) <= _SMALL_BYTES
    except Exception:  # damage takes many forms, and the reader will name it
        return False
