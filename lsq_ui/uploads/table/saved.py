"""The file that Save writes: a table as it was first read, the user's changes to it, and the scene.

It is a zip archive whose only member is JSON. docs/file-formats.md describes it. The original file is not in
it, so a workbook's other sheets are not handed in with it.
"""

import io
import secrets
import zipfile
import zlib
from typing import Annotated, Any, Literal, Self

import numpy as np
import orjson
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, model_validator

import lsq_core as lsq
from lsq_ui.scene.revision import Revision
from lsq_ui.scene.source import Source
from lsq_ui.uploads.table.revised import check_size

VERSION = 1
SUFFIX = ".lsq"
_MEMBER = "lsq-explorer.json"
_MEMBER_NAME_OFFSET = 30  # in a zip archive's first header
_DAMAGED = "This saved file is damaged or incomplete. Copy or download it again, or use an earlier one."
_TYPES = {"f": "number", "i": "whole", "u": "whole", "M": "date"}
_DTYPES = {"number": "float64", "whole": "int64", "date": "datetime64[us]"}
_FASTEST = 1  # of zlib's levels
Line = Annotated[int, Field(ge=0, lt=2**40)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Column(_Strict):
    name: Annotated[str, Field(min_length=1)]
    type: Literal["number", "whole", "date", "text"]
    levels: list[str] | None = None  # if their order is set
    values: Any

    def series(self) -> pd.Series:
        if self.type != "text":
            return pd.Series(np.array(self.values, _DTYPES[self.type]))
        texts = pd.Series(self.values, dtype="str")
        return texts if self.levels is None else texts.astype(pd.CategoricalDtype(self.levels))


class _Account(_Strict):
    """How the file was read: the rest of `lsq.Table`."""

    lines: list[Line]
    notes: list[str]
    assumed: lsq.ReadOptions
    left_out: list[tuple[Line, Line, str]]
    strays: dict[str, list[tuple[Line, str]]]
    unlisted: dict[str, NonNegativeInt]


class Saved(_Strict):
    version: Literal[1]
    id: str  # makes each file unlike any other, so that Remove takes no other table for a copy of this one
    title: Annotated[str, Field(max_length=200)]
    credit: Annotated[str, Field(max_length=1_000)]
    link: Annotated[str, Field(max_length=300_000)]
    columns: list[_Column]
    account: _Account | None
    revision: Revision

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        lengths = {len(column.values) if isinstance(column.values, list) else -1 for column in self.columns}
        if self.account:
            lengths.add(len(self.account.lines))
            stray_lines = [line for strays in self.account.strays.values() for line, _ in strays]
            if np.any(np.diff(self.account.lines) <= 0) or not np.isin(stray_lines, self.account.lines).all():
                raise ValueError
        dated = [place for place, column in enumerate(self.columns) if column.type == "date"]
        if any(column.kind for column in self.revision.columns if column.id in dated):
            raise ValueError
        ids = [column.id for column in self.revision.columns]
        keys = [column.name for column in self.columns], self.revision.names, ids
        if len(lengths) > 1 or -1 in lengths or any(len(set(each)) < len(each) for each in keys):
            raise ValueError
        return self

    def table(self) -> lsq.Table:
        frame = pd.DataFrame({column.name: column.series() for column in self.columns})
        if not self.account:
            return lsq.Table(frame, np.arange(1, len(frame) + 1), [], lsq.ReadOptions(), [], [], {})
        account: dict[str, Any] = vars(self.account) | {"lines": np.array(self.account.lines, int)}
        return lsq.Table(frame, sheets=[], **account)


def is_saved(content: bytes) -> bool:
    return content.startswith(b"PK") and content.startswith(_MEMBER.encode(), _MEMBER_NAME_OFFSET)


def read_saved(content: bytes, limits: lsq.Limits) -> tuple[Saved, lsq.Table]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = archive.getinfo(_MEMBER).file_size
            _check_unpacked(size, limits)
            with archive.open(_MEMBER) as member:
                fields = orjson.loads(member.read(size + 1))
        if fields["version"] > VERSION:
            raise lsq.InputError(
                "This file was saved by a newer Least Squares Explorer. Open it there, or upgrade this one."
            )
        saved = Saved.model_validate(fields)
        limits.check_shape(columns=len(saved.columns))
        table = saved.table()
    except lsq.InputError:
        raise
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
        *(KeyError, TypeError, ValueError, OverflowError),
    ) as error:
        raise lsq.InputError(_DAMAGED) from error
    check_size(Source(table.frame, ""), saved.revision, limits)
    return saved, table


def write_saved(original: Source, revision: Revision, link: str, limits: lsq.Limits) -> bytes:
    """Refuses to write what it would refuse to open."""
    table = original.table
    fields = {
        "version": VERSION,
        "id": secrets.token_hex(8),
        "title": original.title,
        "credit": original.credit,
        "link": link,
        "columns": [_column_fields(str(name), column) for name, column in original.frame.items()],
        "account": table and {name: getattr(table, name) for name in _Account.model_fields},
        "revision": revision.model_dump(mode="json", exclude_defaults=True),
    }
    content, file = orjson.dumps(fields, option=orjson.OPT_SERIALIZE_NUMPY), io.BytesIO()
    _check_unpacked(len(content), limits)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=_FASTEST) as archive:
        archive.writestr(_MEMBER, content)
    limits.check_bytes(file.tell())
    return file.getvalue()


def _column_fields(name: str, column: pd.Series) -> dict[str, Any]:
    fields: dict[str, Any] = {"name": name, "type": _TYPES.get(column.dtype.kind, "text")}
    if fields["type"] == "text":
        if isinstance(column.dtype, pd.CategoricalDtype):
            fields["levels"] = [*map(str, column.cat.categories)]
        return fields | {"values": column.astype("str").to_numpy(object, na_value=None).tolist()}
    values = np.ascontiguousarray(column.to_numpy(_DTYPES[fields["type"]]))
    return fields | {"values": values.astype(str).tolist() if fields["type"] == "date" else values}


def _check_unpacked(size: int, limits: lsq.Limits) -> None:
    if size > limits.max_unpacked_bytes:
        raise lsq.InputError(
            f"The table takes more than the limit of {limits.max_unpacked_bytes / 1e6:g} MB for a saved file."
        )
