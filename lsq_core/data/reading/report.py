"""What the reader tells the user about a file."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

MAX_LISTED_RANGES = 1_000
SAVE_AS_TABLE = "Save the data as CSV or as a workbook (.xlsx)."
STRAYS_REMARK = "A fit that uses the column leaves such rows out."
BY_HAND = "by hand"
# Reasons to leave out a line that is no row of the table.
NOT_ROWS = {
    "blank",
    "title",
    "comment",
    "units or second header",
    "repeated header",
    "footnote",
    "another table",
}


@dataclass
class Report:
    notes: list[str] = field(default_factory=list)
    left_out: list[tuple[int, int, str]] = field(default_factory=list)
    strays: dict[str, list[tuple[int, str]]] = field(default_factory=dict)
    unlisted: dict[str, int] = field(default_factory=dict)
    assumed: dict[str, Any] = field(default_factory=dict)  # the options that were worked out on the way

    def leave_out(self, lines: np.ndarray | list[int], reason: str) -> None:
        lines = np.asarray(lines)
        if not len(lines):
            return
        breaks = np.flatnonzero(np.diff(lines) > 1)
        firsts, lasts = lines[np.r_[0, breaks + 1]], lines[np.r_[breaks, -1]]
        listed = zip(firsts[:MAX_LISTED_RANGES].tolist(), lasts.tolist(), strict=False)
        self.left_out += [(first, last, reason) for first, last in listed]
        if len(firsts) > MAX_LISTED_RANGES:
            self.unlisted[reason] = int(np.sum(lines >= firsts[MAX_LISTED_RANGES]))


def listed(lines: np.ndarray, most: int = 8) -> str:
    more = f" and {len(lines) - most:,} more" if len(lines) > most else ""
    return f"line{'s' if len(lines) > 1 else ''} {', '.join(map(str, lines[:most]))}{more}"


def quoted(text: str) -> str:
    """A cell or a name, short enough for a message."""
    return f"“{text}”" if len(text) <= 60 else f"“{text[:59]}…”"
