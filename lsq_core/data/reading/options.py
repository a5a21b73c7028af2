"""What a caller can set, and the question the reader asks when a file leaves a setting open."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from lsq_core.errors import InputError

# The keys are Python codec names.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, little-endian, unmarked",
    "utf-16-be": "UTF-16, big-endian, unmarked",
    "cp1252": "Western European (Windows-1252)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}

CHOICES: dict[str, dict[str, str]] = {
    "separator": {
        "comma": "Comma",
        "semicolon": "Semicolon",
        "tab": "Tab",
        "pipe": "Pipe",
        "spaces": "Spaces",
    },
    "decimal": {"point": "Point (1.5)", "comma": "Comma (1,5)"},
    "encoding": ENCODINGS,
    "date_order": {
        "day-first": "Day first (31/12/2024)",
        "month-first": "Month first (12/31/2024)",
        "year-first": "Year first (24/12/31)",
    },
    "clock": {"hours": "1 h 30 min", "minutes": "1 min 30 s"},
    "midnight": {"passes": "The clock came round", "same-day": "The times start again"},
    "nines": {"missing": "Missing", "numbers": "Measurements"},
    "doubtful_rows": {"data": "Data", "summary": "A summary"},
}
_LINES = re.compile(r"(\d{1,9})(?:[-–](\d{1,9}))?")


class AmbiguityError(InputError):
    """The file can be read in two ways. Setting ReadOptions' `option` to a key of `choices` settles it."""

    def __init__(self, message: str, option: str, choices: dict[Any, str]) -> None:
        super().__init__(message)
        self.option = option
        self.choices = choices


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. An option left as None is worked out from the file.

    Args:
        separator: "comma", "semicolon", "tab", "pipe" or "spaces".
        decimal: "point" or "comma".
        header_row: The line of the names, from 1, or 0 for none.
        encoding: A key of `ENCODINGS`, such as "cp1251".
        sheet: The name of a workbook's sheet.
        date_order: "day-first", "month-first" or "year-first".
        clock: The leading unit of 1:30, "hours" or "minutes".
        midnight: "passes" or "same-day", for times with no date that go back.
        nines: "missing" or "numbers", for an undeclared -999 and its like.
        doubtful_rows: "data" or "summary", for rows that may be a total or a mean.
        put_in: Lines to read whatever they look like, as "7, 12-14".
        leave_out: Lines to leave out, written likewise. It overrules `put_in`.
    """

    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    encoding: str | None = None
    sheet: str | None = None
    date_order: str | None = None
    clock: str | None = None
    midnight: str | None = None
    nines: str | None = None
    doubtful_rows: str | None = None
    put_in: str | None = None
    leave_out: str | None = None

    def __post_init__(self) -> None:
        for option, choices in CHOICES.items():
            if getattr(self, option) not in (None, *choices):
                raise InputError(f"The {option.replace('_', ' ')} must be one of: {', '.join(choices)}.")
        if self.header_row is not None and (type(self.header_row) is not int or self.header_row < 0):
            raise InputError("The header row must be a line number, or 0 if the file has no header.")
        if not isinstance(self.sheet, str | None):
            raise InputError("Choose the sheet by its name.")
        for lines in self.put_in, self.leave_out:
            if not isinstance(lines, str | None) or _LINES.sub("", lines or "").strip(", "):
                raise InputError("Give lines by their numbers, as in 7, 12-14.")


def line_ranges(text: str | None) -> list[tuple[int, int]]:
    """The first and last line of each part of "7, 12-14"."""
    return [(int(first), int(last or first)) for first, last in _LINES.findall(text or "")]


def among(lines: np.ndarray, text: str | None) -> np.ndarray:
    found = np.zeros(len(lines), bool)
    for first, last in line_ranges(text):
        found[np.searchsorted(lines, first) : np.searchsorted(lines, last, side="right")] = True
    return found


@dataclass(frozen=True)
class Limits:
    """The largest input the reader accepts.

    Args:
        max_bytes: The size of the file.
        max_rows: The rows of data.
        max_columns: The columns of the table.
        max_unpacked_bytes: A workbook's contents, and each sheet's used range at 32 bytes a cell.
    """

    max_bytes: int = 100_000_000
    max_rows: int = 2_000_000
    max_columns: int = 1_000
    max_unpacked_bytes: int = 250_000_000

    def check_bytes(self, size: int) -> None:
        if size > self.max_bytes:
            raise InputError(
                f"The file is larger than the limit of {self.max_bytes / 1e6:g} MB. "
                "Save only the rows and columns you need."
            )

    def check_shape(self, rows: int = 0, columns: int = 0) -> None:
        for count, limit, what in (rows, self.max_rows, "rows"), (columns, self.max_columns, "columns"):
            if count > limit:
                raise InputError(f"The table has more than the limit of {limit:,} {what}. Save fewer {what}.")
