"""Reads a column of dates or times, and settles whether the day or the month comes first."""

import re
from collections import Counter

import numpy as np

from lsq_core.reading.cells import MONTHS, match_date
from lsq_core.reading.grid import quoted
from lsq_core.reading.options import AmbiguityError
from lsq_core.reading.shapes import Shapes

_CENTURY_PIVOT = 69  # as in POSIX: 68 is 2068 and 69 is 1969
_NO_DATE = np.datetime64("NaT", "us")


class DateColumn:
    def __init__(self, name: str, shapes: Shapes, lines: np.ndarray) -> None:
        self.name, self.shapes, self.lines = name, shapes, lines
        matches = {code: match for code, text in enumerate(shapes.texts) if (match := match_date(text))}
        dated = {code: match for code, match in matches.items() if "year" in match.re.groupindex}
        self.is_clock = 2 * shapes.counts[list(dated)].sum() < shapes.counts[list(matches)].sum()
        self.matches = {code: match for code, match in matches.items() if (code in dated) != self.is_clock}
        self.unordered = {code for code, match in self.matches.items() if "left" in match.re.groupindex}
        self.votes: Counter[str] = Counter()
        self.doubtful_row: int | None = None  # the first that the two orders read differently
        for code, rows, digits in shapes.groups(self.unordered):
            left, right = (_field(self.matches[code], digits, side) for side in ("left", "right"))
            self.votes += {"day-first": int(np.sum((left > 12) & (right <= 12)))}
            self.votes += {"month-first": int(np.sum((right > 12) & (left <= 12)))}
            doubtful = rows[(left != right) & (np.maximum(left, right) <= 12) & (np.minimum(left, right) > 0)]
            if len(doubtful) and (self.doubtful_row is None or doubtful[0] < self.doubtful_row):
                self.doubtful_row = int(doubtful[0])

    def has(self, field: str) -> bool:
        return any(match.groupdict().get(field) for match in self.matches.values())

    def has_short_years(self) -> bool:
        return any(len(match.groupdict().get("year", "")) == 2 for match in self.matches.values())

    def own_order(self) -> str | None:
        """The order that the column shows, unless more than the odd typing error contradicts it."""
        order = max(self.votes, key=self.votes.__getitem__, default=None)
        return order if order and self.votes[order] >= 0.95 * self.votes.total() else None

    def settle_order(self, elsewhere: set[str]) -> str | None:
        if order := self.own_order():
            return order
        if self.doubtful_row is None:
            return max(self.votes, key=self.votes.__getitem__, default=None)
        if not self.votes and len(elsewhere) == 1:
            return next(iter(elsewhere))
        if not self.votes and all(self.matches[code]["mark"] == "." for code in self.unordered):
            return "day-first"  # nobody writes the month first with dots
        text = self.shapes.cells[self.doubtful_row].as_py()
        day_first, month_first = (
            spell(self.values(order)[self.doubtful_row]) for order in ("day-first", "month-first")
        )
        raise AmbiguityError(
            f"Line {self.lines[self.doubtful_row]:,}, column {quoted(self.name)}: {quoted(text)} could mean "
            f"{day_first} or {month_first}. Choose the order of day and month.",
            "date_order",
            {
                "day-first": f"Day first: {text} is {day_first}",
                "month-first": f"Month first: {text} is {month_first}",
            },
        )

    def values(self, order: str | None) -> np.ndarray:
        """Instants, with NaT wherever a cell is not a real date. A time alone falls on 1 January 1970."""
        values = np.full(len(self.lines), _NO_DATE)
        for code, rows, digits in self.shapes.groups(self.matches):
            values[rows] = _instants(self.matches[code], digits, order == "month-first")
        return values


def spell(instant: np.datetime64) -> str:
    date = instant.astype("datetime64[D]").item()
    return f"{date.day} {date:%B} {date.year}" if date else "no date"


def compact_dates(numbers: np.ndarray) -> np.ndarray | None:
    """Dates written 20240131 or 202401, if all the numbers are such."""
    known = ~np.isnan(numbers)
    whole = numbers[known].astype(np.int64) if np.all(np.abs(numbers[known]) < 1e8) else np.zeros(1, np.int64)
    if not len(whole) or np.any(whole != numbers[known][: len(whole)]):
        return None
    whole = whole * 100 + 1 if whole.max() < 1e6 else whole
    dates = np.full(len(numbers), _NO_DATE)
    dates[known] = _days(whole // 10_000, whole // 100 % 100, whole % 100)
    return (
        dates if whole.min() > 1700e4 and whole.max() < 2200e4 and not np.isnat(dates[known]).any() else None
    )


def _field(match: re.Match[str], digits: np.ndarray, name: str, default: int = 0) -> np.ndarray:
    """One field of every cell that has the matched shape."""
    if not match.groupdict().get(name):
        return np.full(1, default)
    start = len(re.findall("[01]", match.string[: match.start(name)]))
    value = np.zeros(len(digits), np.int64)
    for position in range(start, start + len(match[name])):
        value = value * 10 + (digits[:, position] - ord("0"))
    return value


def _days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1)
    real = (
        (year > 0) & (month >= 1) & (month <= 12) & (day >= 1) & (days < (months + 1).astype("datetime64[D]"))
    )
    return np.where(real, days, _NO_DATE)


def _instants(match: re.Match[str], digits: np.ndarray, month_first: bool) -> np.ndarray:
    parts = {name: text for name, text in match.groupdict().items() if text}

    def field(name: str, default: int = 0) -> np.ndarray:
        return _field(match, digits, name, default)

    year, month, day = (
        field("year", 1970),
        field("month", MONTHS.get(parts.get("name", "").lower(), 1)),
        field("day", 1),
    )
    if len(parts.get("year", "")) == 2:
        year = year + np.where(year < _CENTURY_PIVOT, 2000, 1900)
    if "left" in parts:
        month, day = (field("left"), field("right")) if month_first else (field("right"), field("left"))
    if "quarter" in parts:
        month = 3 * field("quarter") - 2
    hour, minute, second = field("hour"), field("minute"), field("second")
    real = (minute < 60) & (second <= 60) & ((hour <= 24) | ("year" not in parts))
    if "half" in parts:
        hour = np.where(hour > 12, hour, hour % 12 + 12 * (parts["half"] in "Pp"))
    zone = (60 * field("zone_hour") + field("zone_minute")) * (-1 if parts.get("zone_sign") == "-" else 1)
    fraction = field("fraction") * 10**6 // 10 ** len(parts.get("fraction", ""))
    microseconds = ((hour * 60 + minute - zone) * 60 + second) * 10**6 + fraction
    return np.where(real, _days(year, month, day) + microseconds.astype("timedelta64[us]"), _NO_DATE)
