"""Where to search: a first window in round numbers, then narrower or wider ones."""

import math
from collections.abc import Sequence

import numpy as np

from lsq_core.common import HIGHEST, TINY, Array, Range
from lsq_core.errors import InputError
from lsq_core.minimum import Minimum
from lsq_core.search.grid import Grid
from lsq_core.solvers.rounding import is_lower

MAX_DIGITS = 15.0
_NO_SCATTER = 1e-22  # an SSQ beside y's own
_NO_SIZE = 1e-9  # a parameter's effect beside y
_FINEST = 1e-13  # a step beside the numbers that it separates
_ON_A_CELL = 1e-4  # of the gap between cells
_FAR_WIDER = 10  # times a first window
_EXACT_DIGITS = 9  # more than any table shows
_CLEARLY_LOWER = 1e-6  # beyond what a fit's own tolerance leaves


def round_up(size: float) -> float:
    """The least of 1, 2 or 5 times a power of ten that is at least `size`."""
    if not TINY < size < HIGHEST:
        raise InputError(
            "A parameter is too large or too small to search around. Change the units of x or y."
        )
    power = math.floor(math.log10(size))
    return next(value for lead in (1, 2, 5, 10) if (value := float(f"{lead}e{power}")) >= size * (1 - 1e-9))


def _multiple(count: int, step: float) -> float:
    return float(f"{count * step:.15g}")


def round_outward(low: float, high: float) -> Range:
    step = round_up(max((high - low) / 20, _FINEST * max(abs(low), abs(high)), 1e-290))
    first = math.floor(low / step)
    return _multiple(first, step), _multiple(max(math.ceil(high / step), first + 1), step)


def contains(window: Sequence[Range], values: Array) -> bool:
    return all(low <= value <= high for (low, high), value in zip(window, values, strict=True))


def is_far_wider(window: Sequence[Range], best: Minimum, over: Sequence[int]) -> bool:
    """Whether the basin is lost in this window: a sliver of it, along any axis."""
    widths = np.ptp(window, axis=1)
    return bool((widths > _FAR_WIDER * np.ptp(first_window(best, over), axis=1)).any())


def _spread(best: Minimum, errors: float) -> Array:
    """This many standard errors; where there is no scatter, a share of each parameter's own size."""
    problem, sizes = best.problem, np.abs(best.values)
    ssq = problem.solver.scatter_ssq(best.solution)
    if ssq <= _NO_SCATTER * problem.y_squares:
        return np.where(sizes > _NO_SIZE * best.unit_errors * problem.y_squares**0.5, sizes / 4, 1)
    noise = 1.0 if problem.errors_known and problem.loss.supports_inference else math.sqrt(ssq / best.df)
    # One on a bound has no error.
    return np.where(
        best.unit_errors > 0, errors * noise * best.unit_errors, np.where(sizes > 0, sizes / 4, 1)
    )


def first_window(best: Minimum, over: Sequence[int], points: int = 200) -> list[Range]:
    """Round numbers about five standard errors either way, with no cell on the exact answer."""
    halves = _spread(best, 5)[list(over)]
    if halves.max() < 1.1 * halves.min():  # equal widths keep a round bowl round
        halves[:] = halves.max()
    window = []
    for centre, half in zip(best.values[list(over)].tolist(), halves.tolist(), strict=True):
        step = round_up(max(half / 5, 10 * _FINEST * abs(centre)))
        steps = max(math.ceil(2 * half / step), 4)
        first = round(centre / step - steps / 2)
        for extra in range(6):
            low, high = _multiple(first, step), _multiple(first + steps + extra, step)
            place = (centre - low) / (high - low) * (points - 1)
            if abs(place - round(place)) > _ON_A_CELL:
                break
        window.append((low, high))
    return window


def guessing_window(best: Minimum, over: Sequence[int]) -> list[Range]:
    """Wide enough for any curve that looks plausible, and lopsided so that its middle is no hint."""
    halves = 0.5 * math.sqrt(best.problem.total_ssq) * best.unit_errors
    halves = np.minimum(halves, 0.6 * best.problem.solver.trusted_distance(best.values))
    halves = np.maximum(halves, _spread(best, 6))
    return [
        round_outward(best.values[k] - halves[k] * below, best.values[k] + halves[k] * (2 - below))
        for k, below in zip(over, (1.2, 1.3), strict=False)
    ]


def refined_window(grid: Grid, best: Minimum) -> list[Range]:
    """About a tenth as wide. In a thin valley the best cell is far from the minimum, so both are kept."""
    window = []
    for (low, high), k in zip(grid.window, grid.over, strict=True):
        exact, width = float(best.values[k]), high - low
        if width < 100 * _FINEST * max(abs(exact), float(_spread(best, 1)[k]) * 1e-3):
            raise InputError("The window is as small as floating point allows. Reset it to start again.")
        cell = min(max(float(grid.values[k]), exact - width / 4), exact + width / 4)
        window.append(round_outward(min(cell, exact) - width / 25, max(cell, exact) + width / 25))
    return window


def widened_window(grid: Grid, best: Minimum) -> list[Range]:
    """Holds the old window and the minimum, with room to spare."""
    window = []
    for (low, high), k in zip(grid.window, grid.over, strict=True):
        low, high = min(low, best.values[k]), max(high, best.values[k])
        window.append(round_outward(low - (high - low) / 3, high + (high - low) / 3))
    return window


def correct_digits(values: Array, best: Minimum) -> float:
    """Significant digits that agree with the exact fit, in the worst parameter."""
    values = best.problem.nearest_equivalent(values, best.values)
    size = np.maximum(np.abs(best.values), _spread(best, 1e-3) * 1e-3)
    worst = float((np.abs(values - best.values) / size).max())
    if math.isnan(worst):
        return 0.0
    return min(max(-math.log10(worst), 0.0), MAX_DIGITS) if worst else MAX_DIGITS


def is_clearly_lower(height: float, best: Minimum) -> bool:
    """Whether a search that came down to this height has found a lower basin than the fit's."""
    return is_lower(height, best.ssq * (1 - _CLEARLY_LOWER), best.problem)


def standing(grid: Grid, best: Minimum) -> str:
    """How a grid stands to the fit: "lower" than it, "exact", or it is "outside" or "between" the cells."""
    if is_clearly_lower(grid.ssq, best):
        return "lower"
    if correct_digits(grid.values, best) >= _EXACT_DIGITS:
        return "exact"
    minima = best.values, best.problem.nearest_equivalent(best.values, grid.values)
    return "between" if any(contains(grid.window, each[list(grid.over)]) for each in minima) else "outside"


def default_zoom(best: Minimum) -> float:
    """The profiles' top over their bottom: about 2.4 standard errors either way, and 1.2 at n = 30."""
    return 1 + float(f"{5.6 / best.df:.1g}")
