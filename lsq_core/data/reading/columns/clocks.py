"""Times with no date: whether 1:30 counts hours or minutes, and whether the clock passes midnight."""

import re

import numpy as np
import pandas as pd

from lsq_core.data.reading.columns.dates import DateColumn
from lsq_core.data.reading.options import AmbiguityError, ReadOptions
from lsq_core.data.reading.report import Report, quoted

EPOCH = np.datetime64(0, "us")
_HOUR, _DAY = 3_600, 86_400
_MORNING, _EVENING = 6 * _HOUR, 18 * _HOUR
_MOST_SLIPS = 0.1  # the share of small steps back in rows that are in order of time
_NAMES = {
    "hours": re.compile(
        r"(?i)\b(hh?\W?m+|hh?|hrs?|hours?|std|clock|uhr\w*|heure|hora|utc|gmt|local|of day)\b"
    ),
    "minutes": re.compile(r"(?i)\b(mm?\W?s+|min(ute)?[sn]?|s|sec(ond)?s?|stop(watch|puhr)|lap|pace|split)\b"),
}


def read_clock(
    column: DateColumn, times: np.ndarray, days: np.ndarray | None, options: ReadOptions, report: Report
) -> np.ndarray:
    """`times` are read hours first, on 1 January 1970. `days` are the dates on their left, if any."""
    name, known = quoted(column.name), ~np.isnat(times)
    times = _with_hours_omitted(column, times)
    seconds = (times[known] - EPOCH) / np.timedelta64(1, "s")
    if days is not None and np.isnat(days[known]).any():
        days = _carried_down(days, times)
    unit = "hours"
    if not column.has("half") and not column.has("zone_hour") and not np.any(seconds % 60):
        unit = options.clock or _leading_unit(column, seconds, is_dated=days is not None)
        report.assumed["clock"] = unit
    if unit == "minutes":
        report.notes.append(f"{name} was read as minutes:seconds.")
        return EPOCH + (times - EPOCH) // 60
    if days is not None:
        report.notes.append(f"The times in {name} were joined to the dates on their left.")
        return days + (times - EPOCH)
    if column.has("hour"):
        report.notes.append(f"{name} was read as hours:minutes{':seconds' if column.has('second') else ''}.")
    turns, verdict = _turns(seconds)
    if turns.any() and column.has("hour"):
        row = np.flatnonzero(known)[np.flatnonzero(np.diff(turns))[0] + 1]
        passes = options.midnight or verdict
        if not passes:
            raise AmbiguityError(
                f"Line {column.lines[row]:,}, column {name}: the time goes back to "
                f"{quoted(column.shapes.cells[row].as_py())}. Choose whether the clock has come round.",
                "midnight",
                {
                    "passes": "It is later: the clock came round",
                    "same-day": "It is earlier: the times start again",
                },
            )
        report.assumed["midnight"] = passes
        if passes == "passes":
            report.notes.append(f"The clock in {name} comes round, first at line {column.lines[row]:,}.")
            times[known] += turns.astype("timedelta64[s]")
    return times


def _goes_back(times: np.ndarray) -> bool:
    return bool(np.any(np.diff(times[~np.isnat(times)]) < np.timedelta64(0, "s")))


def _with_hours_omitted(column: DateColumn, times: np.ndarray) -> np.ndarray:
    """A stopwatch shows 59:00 and then 1:00:00."""
    short = [code for code, match in column.matches.items() if not match["second"]]
    if len(short) == len(column.matches):
        return times
    minutes_first = np.where(np.isin(column.shapes.codes, short), EPOCH + (times - EPOCH) // 60, times)
    return minutes_first if _goes_back(times) and not _goes_back(minutes_first) else times


def _carried_down(days: np.ndarray, times: np.ndarray) -> np.ndarray | None:
    """The days, where each is written once. If they are only written now and then, None."""
    carried = pd.Series(days).ffill().to_numpy()
    if not np.isnat(carried[0]) and not _goes_back(carried + (times - EPOCH)):
        return carried
    return days if np.isnat(days).mean() <= 0.5 else None


def _leading_unit(column: DateColumn, seconds: np.ndarray, is_dated: bool) -> str:
    if column.has("second"):
        return "hours"
    for unit, pattern in _NAMES.items():
        if pattern.search(f"{column.name} {column.unit}".replace("_", " ")):
            return unit
    # A stopwatch starts near zero. Readings by the clock start in the day, and follow at a steady pace.
    steps = np.abs(np.diff(seconds))
    step = np.median(steps) if len(steps) else np.inf
    is_steady = np.mean(steps == step) >= 0.5 if len(steps) > 1 else False
    by_day = is_steady and seconds.min() >= max(_MORNING, 3 * step) and seconds.max() <= _DAY
    by_night = _turns(seconds)[1] == "passes" and seconds.max() >= _EVENING and seconds[0] > 0
    if is_dated or by_day or by_night:
        return "hours"
    row = int(np.argmax(column.values(None) > EPOCH))  # 0:00 is the same either way
    text = column.shapes.cells[row].as_py()
    first, _, second = text.partition(":")
    raise AmbiguityError(
        f"Line {column.lines[row]:,}, column {quoted(column.name)}: {quoted(text)} could be hours and "
        "minutes, or minutes and seconds. Choose which.",
        "clock",
        {"hours": f"{text} is {first} h {second} min", "minutes": f"{text} is {first} min {second} s"},
    )


def _turns(seconds: np.ndarray) -> tuple[np.ndarray, str | None]:
    """The seconds to add to each time if the clock comes round, and the `midnight` that fits, if any."""
    steps = np.diff(seconds)
    if np.count_nonzero(steps < 0) > max(int(np.sum(steps > 0)), 1):  # the newest row is first
        turns, verdict = _turns(seconds[::-1])
        return turns[::-1], verdict
    dial = _DAY // 2 if seconds.min() >= _HOUR and 11 * _HOUR <= seconds.max() < 13 * _HOUR else _DAY
    falls, slips = steps <= -dial / 4, (steps < 0) & (steps > -dial / 4)
    turns = dial * np.cumsum(np.r_[0, falls]) * (seconds.max() <= _DAY)
    if not turns.any() or slips.mean() > _MOST_SLIPS:  # the rows are not in order of time
        return turns, "same-day"
    gap = (steps[falls] + dial).max()
    is_steady = gap <= 2 * steps.max() and gap < dial / 2
    is_one_night = seconds[-1] + turns[-1] - seconds[0] < dial and gap < dial / 2
    return turns, "passes" if is_steady or is_one_night else None
