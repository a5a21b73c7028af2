"""The parts of uploads in a store: who may reach them, and why they have gone. `files` lists the parts."""

import io
import logging
import time
from typing import Any

import orjson

import lsq_core as lsq
from lsq_ui.config import MEGABYTE, Config
from lsq_ui.uploads.keys import Tag, expiry_of, new_key, record_of
from lsq_ui.uploads.store import Store, StoreFull

UNOPENED_SECONDS = 900
_MOST_SHARED_KEYS = 20
_RENEWAL_SHARE = 0.01  # of a lifetime: renewing every part is too slow for every cell
_REMEDY = "Open the file again to go on with the same choices."


class FileGone(lsq.InputError):
    """The scene's file is not there for this tab."""


class Records:
    def __init__(self, store: Store, config: Config) -> None:
        self.store, self.config = store, config

    def share(self, key: str) -> str:
        """A new key that reads this file and can do nothing else."""
        record, expires = record_of(key), self._about(key)["expires"]
        shared, seconds = new_key(expires), expires - time.time()
        # A duplicated tab may have given out a key already.
        guests = [*self._guests(record), record_of(shared)][-_MOST_SHARED_KEYS:]
        self.store.put(f"shared:{record_of(shared)}", io.BytesIO(record.encode()), seconds)
        self.store.put(f"{record}:share", io.BytesIO(" ".join(guests).encode()), seconds)
        return shared

    def unshare(self, key: str) -> None:
        self.store.delete(f"{record_of(key)}:share")

    def renew(self, record: str) -> float:
        """Restarts the record's time, and returns its expiry. A shared one ends as its link promised."""
        about, lifetime = orjson.loads(self._part(record, "about")), self.config.upload_seconds
        expires = time.time() + lifetime
        if expires - about["expires"] < _RENEWAL_SHARE * lifetime or self._guests(record):
            return about["expires"]
        self.store.prolong_all(f"{record}:", lifetime)
        self._put(record, "about", about | {"expires": expires}, lifetime)
        if self._get(record, "fate") == "removed":  # in the meantime
            self.store.delete(f"{record}:about")
        return expires

    def find(self, tag: str, own_keys: list[str], shared: str) -> str:
        """The record with this tag, if one of the keys opens it."""
        for key in own_keys:
            if Tag.parse(tag).names(record_of(key)):
                self._about(key)
                return record_of(key)
        if not shared:
            raise FileGone(
                f"This scene used a file that was removed, or that belongs to another tab. {_REMEDY}"
            )
        record = (self.store.get(f"shared:{record_of(shared)}") or b"").decode()
        is_shared = Tag.parse(tag).names(record) and record_of(shared) in self._guests(record)
        if is_shared and self._get(record, "about"):
            return record
        raise self._why_gone(
            shared, "The owner has stopped sharing this file, or the server no longer has it."
        )

    def _check_room(self, size: int) -> None:
        """Refusing is better than making room, which would take another student's file."""
        if self.store.bytes_used() + size > self.config.store_mb * MEGABYTE:
            raise StoreFull

    def _erase(self, record: str) -> None:
        self.store.delete_all(f"{record}:")

    def _guests(self, record: str) -> list[str]:
        return (self.store.get(f"{record}:share") or b"").decode().split()

    def _about(self, key: str) -> dict[str, Any]:
        if about := self._get(record_of(key), "about"):
            return about
        raise self._why_gone(key)

    def _why_gone(self, key: str, before_expiry: str = "") -> FileGone:
        expires, lifetime = expiry_of(key), f"uploads are deleted after {self.config.upload_hours:g} hours"
        fate = self._get(record_of(key), "fate")
        if fate == "removed":
            return FileGone(f"This file was removed. {_REMEDY}")
        if expires is None:
            return FileGone(f"This file has expired, or is no longer kept or shared: {lifetime}. {_REMEDY}")
        if expires <= time.time():
            return FileGone(f"This file has expired: {lifetime}. {_REMEDY}")
        if fate == "unopened" and time.time() > expires - self.config.upload_seconds + UNOPENED_SECONDS:
            return FileGone(
                f"It waited over {UNOPENED_SECONDS // 60} minutes, and was deleted. Open it again."
            )
        return FileGone(before_expiry) if before_expiry else _lost()

    def _part(self, record: str, part: str) -> bytes:
        if (value := self.store.get(f"{record}:{part}")) is None:
            raise _lost()
        return value

    def _get(self, record: str, part: str) -> Any:
        return orjson.loads(self.store.get(f"{record}:{part}") or b"null")

    def _put(self, record: str, part: str, value: Any, seconds: float) -> None:
        self.store.put(f"{record}:{part}", io.BytesIO(orjson.dumps(value)), seconds)


def _lost() -> FileGone:
    logging.getLogger(__name__).warning(
        "An upload left the store early. Redis does that unless its maxmemory-policy is noeviction."
    )
    return FileGone(f"The server has lost this file: its store was cleared, or ran short of room. {_REMEDY}")
