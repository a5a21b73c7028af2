"""Turns a file's bytes into UTF-8, and refuses what is not text."""

import codecs
import math
import re

import pyarrow as pa
from charset_normalizer import from_bytes

from lsq_core.errors import InputError
from lsq_core.reading.options import ENCODINGS

# Given every encoding to choose from, the detector reads short Western files as Big5 or cp1250.
_CANDIDATES = ["utf-8", "utf-16", "cp1252"]
_CONTROL_CHARACTER = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_DOCUMENT = re.compile(rb'\s*(%PDF|\{\\rtf|<[?!]?[a-zA-Z][^<>]*>\s*<|(\[\s*)?\{\s*"|\[\s*\[)')
_SAVE_AS_TABLE = "Save the data as CSV or as an Excel workbook (.xlsx)."


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text without its byte-order mark, and the key in ENCODINGS that it was read by."""
    candidates = [encoding] if encoding else _CANDIDATES
    # The detector's scores take a table's signs for noise, and prefer "âˆ’1" to "−1". So no match is
    # dropped for its score, and the first candidate that fits is used.
    matches = from_bytes(data, cp_isolation=candidates, threshold=math.inf, preemptive_behaviour=False)
    fitting = {codecs.lookup(name).name for match in matches for name in match.could_be_from_charset}
    del matches  # each holds a decoded copy of the file
    try:
        used = next(name for name in candidates if name in fitting)
        text = (data if used == "utf-8" else _transcode(data, used)).removeprefix(codecs.BOM_UTF8)
    except (StopIteration, UnicodeError):
        tried = ENCODINGS[encoding] if encoding else "UTF-8, UTF-16 or Windows-1252"
        raise InputError(
            f"The file is binary, or its text is not {tried}. Choose its encoding. {_SAVE_AS_TABLE}"
        ) from None
    head = text[:10_000]
    if len(_CONTROL_CHARACTER.findall(head)) > 1 + len(head) / 50:
        raise InputError(
            f"The file is binary, not a table of text. {_SAVE_AS_TABLE} If it is text, choose its encoding."
        )
    if _DOCUMENT.match(head):
        raise InputError(
            f"The file is a document (PDF, RTF, HTML, XML or JSON), not a table. {_SAVE_AS_TABLE}"
        )
    # Fixed-width exports pad with NUL, and DOS programs end a file with Ctrl-Z.
    return text.replace(b"\0", b"").removesuffix(b"\x1a"), used


def _transcode(data: bytes, encoding: str) -> bytes:
    """In blocks: as one Python string, a large file takes up to four times its size."""
    return pa.transcoding_input_stream(pa.BufferReader(data), encoding, "utf-8").read()
