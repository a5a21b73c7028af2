"""The names of an upload.

A *key* is the secret that opens it, and ends in its first expiry. A *record* is the key's hash, under which
it is stored, so that the store itself opens nothing. A *tag* is a scene's `file` setting, and opens nothing:
it tells which record, which content, which way of reading it and, if the user has changed the table, which
revision. Format 1 had no expiry in its keys, and only the record in its tags.
"""

import base64
import hashlib
import secrets
from typing import NamedTuple, Self

_RECORD_LENGTH = 8
_DIGEST_LENGTH = 6
_REVISION_LENGTH = 8


class Tag(NamedTuple):
    record: str
    content: str
    reading: str
    revision: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        content, reading, revision = (_RECORD_LENGTH + place * _DIGEST_LENGTH for place in range(3))
        return cls(text[:content], text[content:reading], text[reading:revision], text[revision:])

    @classmethod
    def of(cls, record: str, content: bytes, reading: str) -> Self:
        # Mixing in the content keeps a guest from guessing the tag of a sheet that was not sent to them.
        whole = hashlib.sha256(content).digest()
        return cls(
            record[:_RECORD_LENGTH], _short_digest(whole), _short_digest(whole + b":" + reading.encode())
        )

    def __str__(self) -> str:
        return "".join(self)

    def names(self, record: str) -> bool:
        return self.record == record[:_RECORD_LENGTH]


def new_key(expires: float) -> str:
    return f"{secrets.token_urlsafe(24)}.{int(expires):x}"


def expiry_of(key: str) -> int | None:
    """With this a file that has expired is told from one that the store has lost."""
    try:
        return int(key.partition(".")[2], 16)
    except ValueError:
        return None


def record_of(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def revision_id(record: str, content: bytes) -> str:
    """Mixing in the record keeps an address from confirming a guess at the typed values."""
    return _short_digest(record.encode() + content, _REVISION_LENGTH)


def _short_digest(content: bytes, length: int = _DIGEST_LENGTH) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode()[:length]
