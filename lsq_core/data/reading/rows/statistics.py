"""Which statistics of some rows another row equals, to the digits shown, and how easily data would."""

import numpy as np

_FLOAT_NOISE = 1e-9
_RARE_LEAP = 20  # about one row of data in so many lies far outside those before it
_ROUGHLY = 0.15  # a relative difference
_TOWERING = 2.5  # times the greatest, as in the step from 200 to 500


def chances_of_matching(
    row: np.ndarray,
    row_digits: np.ndarray,
    above: np.ndarray,
    digits: np.ndarray,
    may_double: bool,
    may_hold_rates: bool,
) -> dict[str, float]:
    """For each statistic that the row matches, the chance that a row of data would match it as closely.

    `row_digits` and `digits` give the worth of each cell's last digit. `may_hold_rates` lets a row of totals
    have other numbers in some columns.
    """
    statistics, unit = _statistics(above), np.fmin.reduce(digits)
    given = ~np.isnan(row) & (statistics["count"] > 0)
    expected = np.array([*statistics.values()])
    # The sheet may have worked on unrounded numbers, whose rounding errors add up like a random walk.
    slack = np.tile(unit * min(0.5, len(above) ** -0.5), (len(expected), 1))
    room = np.tile(statistics["range"], (len(expected), 1))
    room[1:] *= np.where(row < statistics["least"] - statistics["range"], _RARE_LEAP, 1)
    slack[0] *= len(above)
    # In a doubling series, each number is about the sum of those before it.
    room[0] = np.abs(statistics["sum"] - (2 * np.nan_to_num(above[-1]) if may_double else 0))
    room[0] *= np.where(np.abs(statistics["sum"]) > 2 * np.fmax.reduce(np.abs(above)), _RARE_LEAP, 1)
    miss = np.abs(row - expected) - _FLOAT_NOISE * np.abs(expected)
    closeness = np.fmax(2 * miss, np.fmax(np.fmin(unit, row_digits), _FLOAT_NOISE * room))
    chances = np.where(miss <= row_digits / 2 + slack, np.fmin(closeness / room, 1), np.inf)[:, given]
    if may_hold_rates and 2 * np.isfinite(chances[0]).sum() >= given.sum():
        chances[0] = np.fmin(chances[0], 1)
    # Columns go together, so each further match counts for less.
    joint = np.prod(np.sort(chances)[:, ::-1] ** (1 / np.arange(given.sum(), 0, -1) ** 2), axis=1)
    return {
        name: chance for name, chance in zip(statistics, joint, strict=True) if given.any() and chance <= 1
    }


def near_running(values: np.ndarray, digits: np.ndarray, statistic: str) -> np.ndarray:
    """A quick sieve: the rows, from the third on, that are near the "sum" or "mean" of all above them."""
    counts = np.cumsum(~np.isnan(values), axis=0)[1:-1]
    running, slack = np.nancumsum(values, axis=0)[1:-1], np.fmax.accumulate(digits)[2:]
    expected = running if statistic == "sum" else running / counts
    slack = slack * (1 + counts**0.5) if statistic == "sum" else slack
    is_near = np.abs(values[2:] - expected) <= slack + _FLOAT_NOISE * np.abs(expected)
    given = np.sum(~np.isnan(values[2:]), axis=1)
    return 2 + np.flatnonzero(is_near.sum(axis=1) >= np.fmax(given / 2 if statistic == "sum" else given, 1))


def is_rough_summary(row: np.ndarray, others: np.ndarray, is_odd: bool) -> bool:
    """Whether the row could sum up a table that has since gained, lost or changed a row."""
    given = ~np.isnan(row)
    row, statistics = row[given], _statistics(others[:, given])
    shares = row / statistics["sum"]  # alike in every column, and not far below 1
    are_alike = np.all(shares > (1 - _ROUGHLY) * shares.max(initial=1))
    towers = np.all(row > _TOWERING * statistics["greatest"])
    is_total = (towers or are_alike) if is_odd else (towers and are_alike)
    is_mean = is_odd and np.all(np.abs(row - statistics["mean"]) < _ROUGHLY * statistics["range"])
    return len(row) > 0 and bool(is_total or is_mean)


def _statistics(above: np.ndarray) -> dict[str, np.ndarray]:
    """By column. The sum comes first."""
    count, total, ordered = np.sum(~np.isnan(above), axis=0), np.nansum(above, axis=0), np.sort(above, axis=0)
    least, greatest, *middle = (
        ordered[place, np.arange(len(count))] for place in (0, count - 1, (count - 1) // 2, count // 2)
    )
    found = {"sum": total, "mean": total / count, "count": count, "median": np.mean(middle, axis=0)}
    found |= {"least": least, "greatest": greatest, "range": greatest - least}
    squares = np.nansum((above - found["mean"]) ** 2, axis=0)
    for kind, variance in ("sample", squares / (count - 1)), ("population", squares / count):
        found[f"{kind} deviation"] = np.sqrt(variance)
        found[f"{kind} error"] = np.sqrt(variance / count)
        found[f"{kind} variance"] = variance
    return found
