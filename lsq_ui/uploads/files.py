"""An upload's life: stored under a secret key, read in one way or several, shared, removed.

The parts of a record, in format 3:

    raw             the file, stored once
    about           its name, sheets and expiry; for a saved file, its title and credit too
    reading-<id>    the options of each reading, so that Back and shared links keep working
    table-<id>      the tables of the latest readings; any other is read again from `raw`
    latest          the tags of those readings
    share           the hashes of the keys that may read it
    fate            "unopened" or "removed", to say why it went before its expiry

`table/revisions.py` adds the user's changes. A table that is typed in is a saved file with no rows.
Format 2 had neither. Format 1 had one reading, with its options in `about` and its table in
`table`.
"""

import io
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import IO, Any

import orjson
import pyarrow as pa

import lsq_core as lsq
from lsq_core.data.reading import AmbiguityError, suggest_axes
from lsq_ui.config import Config
from lsq_ui.scene.revision import Revision
from lsq_ui.scene.source import Source
from lsq_ui.uploads.disk_store import DiskStore
from lsq_ui.uploads.keys import Tag, new_key, record_of
from lsq_ui.uploads.options import as_text, from_stored, from_text, with_changes
from lsq_ui.uploads.packing import pack, unpack
from lsq_ui.uploads.records import UNOPENED_SECONDS, Records
from lsq_ui.uploads.redis_store import RedisStore
from lsq_ui.uploads.store import Store, StoreFull, StoreUnavailable
from lsq_ui.uploads.table.revised import check_size, revised
from lsq_ui.uploads.table.revisions import Revisions
from lsq_ui.uploads.table.saved import is_saved, read_saved
from lsq_ui.uploads.turns import Turns, is_small

FORMAT = 3
_TABLES_KEPT = 2


@dataclass(frozen=True)
class Receipt:
    """`problem` is set if the file did not open. It then waits a while for other reading options."""

    key: str
    tag: str
    name: str
    options: lsq.ReadOptions
    sheets: list[str] = field(default_factory=list)
    problem: str = ""
    question: str = ""  # the option that would settle it
    answers: dict[Any, str] = field(default_factory=dict)
    link: str = ""  # the scene in a saved file


def open_store(config: Config) -> Store:
    if config.redis_url:
        return RedisStore(config.redis_url)
    return DiskStore(config.cache_dir / "uploads", config.upload_seconds)


class Files(Records):
    def __init__(self, store: Store, config: Config) -> None:
        super().__init__(store, config)
        self.turns = Turns()
        self.revisions = Revisions(store, self._check_room)

    def add(self, file: IO[bytes], name: str) -> str:
        """Stores the file without holding it in memory, and returns its key. It lasts once it is read."""
        size = file.seek(0, io.SEEK_END)
        self.config.limits.check_bytes(size)
        self._check_room(size)
        lifetime = self.config.upload_seconds
        expires, seconds = time.time() + lifetime, min(lifetime, UNOPENED_SECONDS)
        about = {"name": name, "sheets": [], "expires": expires, "options": {}}
        about |= {"format": FORMAT, "is_small": is_small(file, size)}
        key = new_key(expires)
        record = record_of(key)
        file.seek(0)
        try:
            self.store.put(f"{record}:raw", file, seconds)
            self._put(record, "about", about, seconds)
            self._put(record, "fate", "unopened", lifetime)
        except Exception:
            self.discard(key)
            raise
        return key

    def read(self, key: str, tag: str, changes: dict[str, str]) -> Receipt:
        """The file, read as `tag` was (or as it last was) but for these changes. May raise MustWait."""
        record = record_of(key)
        about = self._about(key)
        options = with_changes(self._options(record, tag or self.latest_tag(key)), changes)
        with self.turns.take(record, about.get("is_small", False)):
            receipt, packed = self._read(key, about, options)
            self._keep_reading(receipt, packed, about)
            del packed
            pa.default_memory_pool().release_unused()  # or the next file is read on top of this one
        if self._get(record, "fate") == "removed":  # while it was being read
            self.remove(key)
            raise self._why_gone(key)
        return receipt

    def latest_tag(self, key: str) -> str:
        record = record_of(key)
        return (self._get(record, "latest") or [Tag.parse(record).record])[0]

    def remove(self, key: str) -> None:
        record = record_of(key)
        was_known = self._get(record, "about") or self._get(record, "fate")
        self._erase(record)
        if was_known:
            with suppress(StoreFull):
                self._put(record, "fate", "removed", self.config.upload_seconds)

    def discard(self, key: str) -> None:
        """Removes a file whose key no one was given. If the store is failing, it is left to expire."""
        with suppress(StoreUnavailable):
            self._erase(record_of(key))

    def source(self, record: str, tag: str) -> Source:
        about = orjson.loads(self._part(record, "about"))
        if packed := self.store.get(_table_name(record, tag)):
            table = unpack(packed)
        else:
            options = self._options(record, tag)
            with self.turns.take(tag, about.get("is_small", False)):
                content, limits = self._part(record, "raw"), self.config.limits
                table = (
                    read_saved(content, limits)[1]
                    if is_saved(content)
                    else lsq.read_table(content, options, limits)
                )
        original = Source(table.frame, about["name"], table=table, can_be_reread=True)
        if saved := about.get("saved"):
            account = table if saved["has_account"] else None
            original = Source(table.frame, saved["title"], saved["credit"], account)
        name = Tag.parse(tag).revision
        return revised(original, self.revisions.get(record, name)) if name else original

    def revise(self, record: str, tag: str, original: Source, revision: Revision, expires: float) -> str:
        """Stores a revision of the table with this tag, and returns its own tag."""
        check_size(original, revision, self.config.limits)
        name = ""
        if revision != Revision.of(original.frame):
            name = self.revisions.put(record, revision, expires - time.time())
        if self._get(record, "fate") == "removed":  # in the meantime
            self.store.delete_all(f"{record}:revision")
        return str(Tag.parse(tag)._replace(revision=name))

    def hold_revision(self, key: str, tag: str) -> None:
        self.revisions.hold(
            record_of(key), Tag.parse(tag).revision, self._about(key)["expires"] - time.time()
        )

    def _read(self, key: str, about: dict[str, Any], options: lsq.ReadOptions) -> tuple[Receipt, Any]:
        """The receipt, and the packed table unless there is a problem."""
        content = self._part(record_of(key), "raw")
        if not content or content.isspace():
            raise lsq.InputError("The file is empty. Choose one with a table in it.")
        tag = Tag.of(record_of(key), content, as_text(options))
        receipt = Receipt(key, str(tag), about["name"], options, about["sheets"])
        if is_saved(content):
            return self._read_saved(replace(receipt, options=lsq.ReadOptions()), content, about)
        try:
            table = lsq.read_table(content, options, self.config.limits)
            receipt = replace(receipt, sheets=table.sheets)
            suggest_axes(table.frame)
        except AmbiguityError as doubt:
            return replace(receipt, problem=str(doubt), question=doubt.option, answers=doubt.choices), None
        except lsq.InputError as refusal:
            return replace(receipt, problem=str(refusal)), None
        return receipt, pack(table)

    def _read_saved(self, receipt: Receipt, content: bytes, about: dict[str, Any]) -> tuple[Receipt, Any]:
        saved, table = read_saved(content, self.config.limits)
        about["saved"] = {"title": saved.title, "credit": saved.credit, "has_account": bool(saved.account)}
        record, original = record_of(receipt.key), Source(table.frame, "")
        tag = self.revise(
            record, str(Tag.of(record, content, "")), original, saved.revision, about["expires"]
        )
        return replace(receipt, tag=tag, link=saved.link or "?"), pack(table)

    def _keep_reading(self, receipt: Receipt, packed: Any, about: dict[str, Any]) -> None:
        record, seconds = record_of(receipt.key), about["expires"] - time.time()
        fate = self._get(record, "fate")
        if fate == "removed":
            return
        if fate == "unopened" and packed is None:
            seconds = min(seconds, UNOPENED_SECONDS)
        latest = list(dict.fromkeys([receipt.tag, *(self._get(record, "latest") or [])]))
        for tag in latest[_TABLES_KEPT:]:
            self.store.delete(_table_name(record, tag))
        if packed is not None:
            self._check_room(packed.size)
            self.store.put(_table_name(record, receipt.tag), pa.BufferReader(packed), seconds)
        self._put(record, f"reading-{Tag.parse(receipt.tag).reading}", as_text(receipt.options), seconds)
        self._put(record, "latest", latest[:_TABLES_KEPT], seconds)
        self._put(record, "about", about | {"sheets": receipt.sheets}, seconds)
        self.store.prolong(f"{record}:raw", seconds)
        if fate == "unopened" and packed is not None:
            self.store.delete(f"{record}:fate")

    def _options(self, record: str, tag: str) -> lsq.ReadOptions:
        if reading := Tag.parse(tag).reading:
            return from_text(orjson.loads(self._part(record, f"reading-{reading}")))
        return from_stored(orjson.loads(self._part(record, "about"))["options"])


def _table_name(record: str, tag: str) -> str:
    reading = Tag.parse(tag).reading
    return f"{record}:table-{reading}" if reading else f"{record}:table"
