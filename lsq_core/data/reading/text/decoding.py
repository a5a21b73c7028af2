"""Turns a file's bytes into UTF-8, and refuses what is not text."""

import re

from bs4.dammit import UnicodeDammit

from lsq_core.data.reading.options import ENCODINGS
from lsq_core.data.reading.report import SAVE_AS_TABLE
from lsq_core.errors import InputError

_USUAL_ENCODINGS = ["utf-8", "cp1252", "cp1250", "mac-roman"]  # the last reads any bytes
_CONTROL_CHARACTER = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_HEAD_BYTES, _CONTROL_SHARE = 10_000, 0.02  # more control characters than this are not text
_DOCUMENT = re.compile(rb'\s*(%PDF|\{\\rtf|<[?!]?[a-zA-Z][^<>]*>\s*<|(\[\s*)?\{\s*"|\[\s*\[)')


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text without its byte-order mark, and the key in ENCODINGS that it was read by."""
    decoded = UnicodeDammit(data, user_encodings=[encoding] if encoding else _USUAL_ENCODINGS)
    used = decoded.original_encoding or "utf-8"
    used = used if used in ENCODINGS else "utf-16"  # a byte-order mark names its variety
    if encoding not in (None, used) or (decoded.markup and decoded.contains_replacement_characters):
        raise InputError(f"The file’s text is not {ENCODINGS[encoding or used]}. Choose another encoding.")
    text = decoded.markup if used == "utf-8" else (decoded.unicode_markup or "").encode(errors="replace")
    head = text[:_HEAD_BYTES]
    if _DOCUMENT.match(head):
        raise InputError(
            f"The file is a document (PDF, RTF, HTML, XML or JSON), not a table. {SAVE_AS_TABLE}"
        )
    if len(_CONTROL_CHARACTER.findall(head)) > 1 + _CONTROL_SHARE * len(head):
        raise InputError(f"The file is binary, like a picture or a program, not a table. {SAVE_AS_TABLE}")
    # Fixed-width exports pad with NUL, and DOS programs end a file with Ctrl-Z.
    return text.replace(b"\0", b"").removesuffix(b"\x1a"), used
