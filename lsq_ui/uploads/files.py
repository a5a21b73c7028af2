"""An upload's life: stored under a secret key, read again with other options, shared, removed.

A record is named by the hash of its key, so the store itself opens nothing. It never changes: reading the
file again makes a new record. Its first characters are the `file` setting, which ties a scene to one upload.
"""

import hashlib
import secrets
import time
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import orjson
import pyarrow as pa

import lsq_core as lsq
from lsq_core.reading import AmbiguityError, suggest_axes
from lsq_ui.config import MEGABYTE, Config
from lsq_ui.study import Source
from lsq_ui.uploads.options import from_stored, with_changes
from lsq_ui.uploads.store import Store

TAG_LENGTH = 8
_UNSETTLED_SECONDS = 900
_PARTS = ("about", "raw", "table", "share")


class FileGone(lsq.InputError):
    """The scene's file is not there for this tab."""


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


def record_of(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


class Files:
    def __init__(self, store: Store, config: Config) -> None:
        self.store, self.config = store, config

    def add(
        self, content: bytes, name: str, options: lsq.ReadOptions, earlier: dict[str, Any] | None = None
    ) -> Receipt:
        self.config.limits.check_bytes(len(content))
        if not content.strip():
            raise lsq.InputError("The file is empty. Choose one with a table in it.")
        key = secrets.token_urlsafe(24)
        record = record_of(key)
        about = earlier or {
            "name": name,
            "sheets": [],
            "expires": time.time() + self.config.upload_hours * 3600,
        }
        receipt = Receipt(key, record[:TAG_LENGTH], name, options, about["sheets"])
        parts, seconds = {"raw": content}, about["expires"] - time.time()
        try:
            table = lsq.read_table(content, options, self.config.limits)
            receipt = replace(receipt, sheets=table.sheets)
            suggest_axes(table.frame)
            parts["table"] = _pack(table)
        except lsq.InputError as refusal:
            receipt, seconds = replace(receipt, problem=str(refusal)), min(seconds, _UNSETTLED_SECONDS)
            if isinstance(refusal, AmbiguityError):
                receipt = replace(receipt, question=refusal.option, answers=refusal.choices)
        # Refusing is better than making room, which would take another student's file.
        if self.store.bytes_used() + sum(map(len, parts.values())) > self.config.store_mb * MEGABYTE:
            raise lsq.InputError(
                receipt.problem
                or "The server has no room for this file now. Try a smaller one, or try later."
            )
        about |= {"options": asdict(options), "sheets": receipt.sheets}
        for part, value in (parts | {"about": orjson.dumps(about)}).items():
            self.store.put(f"{record}:{part}", value, seconds)
        return receipt

    def read_again(self, key: str, changes: dict[str, str]) -> Receipt:
        record = record_of(key)
        about = self._about(record)
        options = with_changes(from_stored(about["options"]), changes)
        return self.add(self._part(record, "raw"), about["name"], options, about)

    def remove(self, key: str) -> None:
        self.unshare(key)
        for part in _PARTS:
            self.store.delete(f"{record_of(key)}:{part}")

    def share(self, key: str) -> str:
        """A new key that reads this file and can do nothing else. It replaces any earlier one."""
        record, shared = record_of(key), secrets.token_urlsafe(16)
        seconds = self._about(record)["expires"] - time.time()
        self.unshare(key)
        self.store.put(f"shared:{record_of(shared)}", record.encode(), seconds)
        self.store.put(f"{record}:share", record_of(shared).encode(), seconds)
        return shared

    def unshare(self, key: str) -> None:
        if shared := self.store.get(f"{record_of(key)}:share"):
            self.store.delete(f"shared:{shared.decode()}")
            self.store.delete(f"{record_of(key)}:share")

    def find(self, tag: str, key: str, shared: str) -> str:
        """The record with this tag, if one of the keys opens it."""
        record = record_of(key)
        if record[:TAG_LENGTH] != tag:
            record = (self.store.get(f"shared:{record_of(shared)}") or b"").decode()
        if not tag or record[:TAG_LENGTH] != tag:
            raise FileGone(
                "This shared file has expired, or its owner has stopped sharing it."
                if shared
                else (
                    "This scene used a file that was removed, "
                    "or that belongs to another tab. Open the file again."
                )
            )
        self._about(record)
        return record

    def source(self, record: str) -> Source:
        about, table = self._about(record), _unpack(self._part(record, "table"))
        return Source(table.frame, about["name"], table=table, expires=about["expires"])

    def _about(self, record: str) -> dict[str, Any]:
        return orjson.loads(self._part(record, "about"))

    def _part(self, record: str, part: str) -> bytes:
        if (value := self.store.get(f"{record}:{part}")) is None:
            raise FileGone(
                "This file has expired: uploads are deleted after "
                f"{self.config.upload_hours:g} hours. Open it again."
            )
        return value


def _pack(table: lsq.Table) -> bytes:
    """Arrow IPC: the columns, then the line numbers, with the rest as JSON in the schema."""
    account = {name: value for name, value in vars(table).items() if name not in ("frame", "lines")}
    columns = pa.Table.from_pandas(table.frame, preserve_index=False).append_column("", pa.array(table.lines))
    columns = columns.replace_schema_metadata(
        {"account": orjson.dumps(account, option=orjson.OPT_SERIALIZE_NUMPY)}
    )
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, columns.schema) as writer:
        writer.write_table(columns)
    return sink.getvalue().to_pybytes()


def _unpack(packed: bytes) -> lsq.Table:
    columns = pa.ipc.open_stream(packed).read_all()
    account = orjson.loads(columns.schema.metadata[b"account"])
    account["assumed"] = from_stored(account["assumed"])
    return lsq.Table(columns.drop_columns("").to_pandas(split_blocks=True), columns[""].to_numpy(), **account)
