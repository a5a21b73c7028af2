"""Reads a column of dates or times, and settles the order of day, month and year."""

import re
from functools import cached_property

import numpy as np

from lsq_core.data.reading.columns.shapes import Shapes
from lsq_core.data.reading.options import AmbiguityError
from lsq_core.data.reading.report import quoted
from lsq_core.data.reading.spelling import MONTHS, match_date

_CENTURY_PIVOT = 69  # as in POSIX: 68 is 2068 and 69 is 1969
_FIRST_COMPACT_DAY, _LAST_COMPACT_DAY = 1700_01_01, 2199_12_31
_CELLS_PER_TYPO = 19  # at the fewest
_NEARLY_ALL = 0.75
_NO_DATE = np.datetime64("NaT", "us")


class DateColumn:
    def __init__(self, name: str, shapes: Shapes, lines: np.ndarray, unit: str) -> None:
        self.name, self.shapes, self.lines, self.unit = name, shapes, lines, unit
        matches = {code: match for code, text in enumerate(shapes.texts) if (match := match_date(text))}
        dated = {code: match for code, match in matches.items() if "year" in match.re.groupindex}
        self.is_clock = 2 * shapes.counts[list(dated)].sum() < shapes.counts[list(matches)].sum()
        self.matches = {code: match for code, match in matches.items() if (code in dated) != self.is_clock}
        self.unordered = {code for code, match in self.matches.items() if "left" in match.re.groupindex}

    def has(self, field: str) -> bool:
        return any(match.groupdict().get(field) for match in self.matches.values())

    def has_short_years(self) -> bool:
        return any(len(match.groupdict().get("year", "")) == 2 for match in self.matches.values())

    @cached_property
    def readings(self) -> dict[str, np.ndarray]:
        """The column's dates in each order that it does not rule out, the most usual first."""
        if not self.unordered:
            return {}
        shapes = [self.matches[code] for code in self.unordered]
        found = {order: self.values(order) for order in ("day-first", "month-first")}
        if all(len(shape["left"]) == len(shape["year"]) == 2 for shape in shapes):
            dates = self.values("year-first")
            if not any(_is_plainer(usual, dates) for usual in found.values()):
                found = {order: usual for order, usual in found.items() if not _is_jumbled(usual, dates)}
                found["year-first"] = dates
        found = {
            order: dates
            for order, dates in found.items()
            if not any(_rules_out(other, dates) for other in found.values())
        }
        if "day-first" in found and all(shape["mark"] == "." for shape in shapes):
            found.pop("month-first", None)  # nobody writes the month first with dots
        return found

    def own_order(self) -> str | None:
        return next(iter(self.readings)) if len(self.readings) == 1 else None

    def settle_order(self, elsewhere: set[str]) -> str:
        (usual, dates), *others = self.readings.items()
        differs = [(dates != other) & ~np.isnat(dates) & ~np.isnat(other) for _, other in others]
        if not np.any(differs):
            return usual
        if len(elsewhere) == 1 and elsewhere <= self.readings.keys():
            return next(iter(elsewhere))
        row = int(np.any(differs, axis=0).argmax())
        text = self.shapes.cells[row].as_py()
        meanings = {order: spell(dates[row]) for order, dates in self.readings.items()}
        raise AmbiguityError(
            f"Line {self.lines[row]:,}, column {quoted(self.name)}: {quoted(text)} could mean "
            f"{' or '.join(meanings.values())}. Choose the order of the date.",
            "date_order",
            {
                order: f"{order.replace('-', ' ').capitalize()}: {text} is {day}"
                for order, day in meanings.items()
            },
        )

    def values(self, order: str | None) -> np.ndarray:
        """Instants, with NaT wherever a cell is not a real date. A time alone falls on 1 January 1970."""
        values = np.full(len(self.lines), _NO_DATE)
        for code, rows, digits in self.shapes.groups(self.matches):
            values[rows] = _instants(self.matches[code], digits, order)
        return values


def _rules_out(dates: np.ndarray, other: np.ndarray) -> bool:
    """Whether one order reads cells that the other cannot, with only the odd typing error against it."""
    only_here, only_there = np.isnat(other) & ~np.isnat(dates), np.isnat(dates) & ~np.isnat(other)
    return only_here.sum() > _CELLS_PER_TYPO * only_there.sum()


def _course(dates: np.ndarray) -> tuple[float, float]:
    """The share of steps against the column's direction, and its span in days."""
    days = dates[~np.isnat(dates)].astype("datetime64[D]").astype(float)
    if not len(days):
        return np.inf, np.inf
    steps = np.diff(days)
    return min(np.sum(steps < 0), np.sum(steps > 0)) / len(days), np.ptp(days)


def _is_plainer(usual: np.ndarray, year_first: np.ndarray) -> bool:
    """Whether the year plainly comes last: that puts the rows in better order, or in no longer a time."""
    (disorder, span), (other_disorder, other_span) = _course(usual), _course(year_first)
    reads_as_many = np.sum(~np.isnat(usual)) >= _NEARLY_ALL * np.sum(~np.isnat(year_first))
    return reads_as_many and (span <= 2 * other_span or (disorder == 0 and other_disorder > 0))


def _is_jumbled(usual: np.ndarray, year_first: np.ndarray) -> bool:
    return _course(usual)[0] > 0 == _course(year_first)[0]


def spell(instant: np.datetime64) -> str:
    date = instant.astype("datetime64[D]").item()
    return f"{date.day} {date:%B} {date.year}" if date else "no date"


def compact_dates(numbers: np.ndarray) -> np.ndarray | None:
    """Dates written 20240131 or 202401, if all the numbers are such."""
    known = ~np.isnan(numbers)
    days = np.where(numbers < _FIRST_COMPACT_DAY, numbers * 100 + 1, numbers)[known]
    is_plausible = (numbers[known] % 1 == 0) & (days >= _FIRST_COMPACT_DAY) & (days <= _LAST_COMPACT_DAY)
    if not len(days) or not is_plausible.all():
        return None
    year, month_and_day = np.divmod(days.astype(np.int64), 10_000)
    dates = np.full(len(numbers), _NO_DATE)
    dates[known] = _days(year, *np.divmod(month_and_day, 100))
    return None if np.isnat(dates[known]).any() else dates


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
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    real = (year > 0) & (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    return np.where(real, days, _NO_DATE)


def _instants(match: re.Match[str], digits: np.ndarray, order: str | None) -> np.ndarray:
    parts = {name: text for name, text in match.groupdict().items() if text}

    def field(name: str, default: int = 0) -> np.ndarray:
        return _field(match, digits, name, default)

    year, day = field("year", 1970), field("day", 1)
    month = field("month", MONTHS.get(parts.get("name", "").lower(), 1))
    is_short = len(parts.get("year", "")) == 2
    if "left" in parts:
        day, month = field("left"), field("right")
        if order == "month-first":
            day, month = month, day
        if order == "year-first" and is_short:
            year, day = day, year
    if is_short:
        year = year + np.where(year < _CENTURY_PIVOT, 2000, 1900)
    if "quarter" in parts:
        month = 3 * field("quarter") - 2
    hour, minute, second = field("hour"), field("minute"), field("second")
    real = ((minute < 60) | ("hour" not in parts)) & (second <= 60) & ((hour <= 24) | ("year" not in parts))
    if "half" in parts:
        hour = np.where(hour > 12, hour, hour % 12 + 12 * (parts["half"] in "Pp"))
    zone = (60 * field("zone_hour") + field("zone_minute")) * (-1 if parts.get("zone_sign") == "-" else 1)
    fraction = field("fraction") * 10**6 // 10 ** len(parts.get("fraction", ""))
    microseconds = ((hour * 60 + minute - zone) * 60 + second) * 10**6 + fraction
    return np.where(real, _days(year, month, day) + microseconds.astype("timedelta64[us]"), _NO_DATE)
