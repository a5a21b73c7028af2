"""The menu of curves. Each finds its start on a grid of shapes, with x rescaled to about 0…1."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import fft

from lsq_core.columns import Column
from lsq_core.common import Array, Range
from lsq_core.errors import InputError
from lsq_core.formula import Formula
from lsq_core.formula.starts import race, settle_linear, spread_rows

_MAX_ROWS = 65_536
_BINS = 256
_RACERS = 3
_WAVE_ROWS = 2048
_MAX_EXPONENT = 250  # a multiplier of exp(±this) can still be squared
_RATES = np.outer([1, -1], np.geomspace(0.1, 150, 16)).ravel()
_WAVE = Formula("a*sin(w*x) + b*cos(w*x) + c")


@dataclass(eq=False, repr=False)
class Curve(Formula):
    """A formula with a start of its own, and defaults for simulating it."""

    label: str
    text: str
    starter: Callable[[Formula, Array, Array], Sequence[float]]
    truth: tuple[float, ...]
    truth_ranges: tuple[Range, ...]
    x_range: Range
    sigma: float

    def __post_init__(self) -> None:
        super().__init__(self.text)

    def check_predictors(self, columns: Sequence[Column]) -> None:
        if len(columns) > 1:
            raise InputError("This curve takes one x. Untick the other predictors, or choose another model.")
        super().check_predictors(columns)

    def find_start(self, x: Sequence[Array], y: Array) -> Array:
        rows = spread_rows(len(y), _MAX_ROWS)
        order = np.argsort(x[0][rows])
        sorted_x, sorted_y = (np.asarray(column[rows][order], dtype=float) for column in (x[0], y))
        if sorted_x[0] == sorted_x[-1]:
            raise InputError(
                f"x is {sorted_x[0]:g} in every row, so no curve can be fitted. Choose a column that varies."
            )
        with np.errstate(all="ignore"):
            return np.array(self.starter(self, sorted_x, sorted_y))


def _best(formula: Formula, shapes: Sequence[Sequence[float]], x: Array, y: Array) -> list[float]:
    """The fit that the best few shapes lead to. Their linear parameters may hold anything."""
    if len(x) > _BINS:  # means of neighbours keep the shape and shed the noise
        edges = np.arange(_BINS + 1) * len(x) // _BINS
        x, y = (np.add.reduceat(column, edges[:-1]) / np.diff(edges) for column in (x, y))
    candidates, heights = settle_linear(formula, np.array(shapes, dtype=float), [x], y)
    return race(formula, candidates[np.argsort(heights)[:_RACERS]], [x], y).tolist()


def _rescaled(x: Array) -> tuple[Array, float, float]:
    """Sorted x as u from 0 to 1, with x = first + span·u."""
    first, span = float(x[0]), float(x[-1] - x[0])
    return (x - first) / span, first, span


def _places(u: Array, count: int) -> Array:
    """Half of them evenly spaced, half where the data are."""
    shares = (np.arange(count) + 0.5) / count
    return np.concatenate([shares[::2], u[(shares[1::2] * len(u)).astype(int)]])


def _multiplier(size: float, exponent: float) -> float:
    if abs(exponent) > _MAX_EXPONENT:
        raise InputError(
            f"x is so far from 0 that the curve's multiplier is near 1e{exponent / math.log(10):+.0f}, "
            "too extreme for floating point. Measure x from its first value, such as years since the first."
        )
    return size * math.exp(exponent)


def _growth(curve: Formula, x: Array, y: Array) -> Sequence[float]:
    u, first, span = _rescaled(x)
    size, rate = _best(curve, [(0, rate) for rate in _RATES], u, y)
    return _multiplier(size, -rate * first / span), rate / span


def _decay(curve: Formula, x: Array, y: Array) -> Sequence[float]:
    u, first, span = _rescaled(x)
    size, rate, level = _best(curve, [(0, rate, 0) for rate in _RATES], u, y)
    return _multiplier(size, rate * first / span), rate / span, level


def _power(curve: Formula, x: Array, y: Array) -> Sequence[float]:
    if x[0] < 0:
        raise InputError(
            f"A power curve is undefined at x = {x[0]:g}. Leave out the rows where x is negative."
        )
    width = math.log(x[-1] / x[x > 0][0]) or 1.0
    size, power = _best(curve, [(0, rate / width) for rate in _RATES], x / x[-1], y)
    return _multiplier(size, -power * math.log(x[-1])), power


def _logistic(curve: Formula, x: Array, y: Array) -> Sequence[float]:
    u, first, span = _rescaled(x)
    shapes = product([0], [3, -3, 10, -10, 35, -35], [-0.2, *_places(u, 10), 1.2])
    top, rate, middle = _best(curve, list(shapes), u, y)
    return top, rate / span, first + span * middle


def _saturation(curve: Formula, x: Array, y: Array) -> Sequence[float]:
    far = float(max(x[0], x[-1], key=abs))
    u = x / far
    # Negative constants beyond the data give curves that bend upward.
    halves = [*np.geomspace(np.abs(u[u != 0]).min() / 10, 30, 24), -1.2, -2, -5, -30]
    top, half = _best(curve, [(0, half) for half in halves], u, y)
    return top, half * far


def _peak(curve: Formula, x: Array, y: Array) -> Sequence[float]:
    u, first, span = _rescaled(x)
    broad = [product([0], _places(u, count), [0.9 / count], [0]) for count in (3, 8, 16, 32)]
    narrow = product([0], u[[y.argmin(), y.argmax()]], [0.002, 0.005, 0.012, 0.03], [0])
    height, middle, width, level = _best(
        curve, [shape for shapes in (*broad, narrow) for shape in shapes], u, y
    )
    return height, first + span * middle, span * abs(width), level


def _sine(_: Formula, x: Array, y: Array) -> Sequence[float]:
    """Grid, then polish. At a given frequency the rest is a linear fit."""
    u, first, span = _rescaled(x)
    rows = spread_rows(len(u), _WAVE_ROWS)
    frequencies = _likely_frequencies(u, y, count=max(12, 4096 // len(u)))
    shapes, heights = settle_linear(_WAVE, np.outer(frequencies, [0, 1, 0, 0]), [u[rows]], y[rows])
    walled = np.concatenate([[np.inf], heights, [np.inf]])
    basins = np.flatnonzero((heights <= walled[:-2]) & (heights <= walled[2:]))
    racers = shapes[basins[np.argsort(heights[basins])[:_RACERS]]]
    sine, frequency, cosine, level = race(_WAVE, racers, [u], y, _WAVE_ROWS).tolist()
    sine, frequency = sine * math.copysign(1, frequency), abs(frequency) / span
    phase = math.remainder(math.atan2(cosine, sine) - frequency * first, math.tau)
    return math.hypot(sine, cosine), frequency, phase, level


def _likely_frequencies(u: Array, y: Array, count: int) -> Array:
    """In order: the strongest in the periodogram, and all below two cycles, where a periodogram misleads."""
    per_cycle = 8  # frequencies tried within a basin's width
    gaps = np.diff(u)
    gaps = np.sort(gaps[gaps > 1e-12])
    # Waves shorter than two gaps are aliases of longer ones. Data in bursts have small typical gaps.
    most_cycles = min(max(len(gaps), 1 / gaps[3 * len(gaps) // 4]) / 2, 10 * len(gaps), 8192)
    cells = fft.next_fast_len(math.ceil(12 * most_cycles), real=True)
    gridded = np.bincount(np.rint(u * cells).astype(int), y - y.mean())
    power = np.abs(fft.rfft(gridded, per_cycle * cells)[1 : math.ceil(per_cycle * most_cycles - 0.5)])
    power[: 2 * per_cycle] = np.inf
    return (np.sort(np.argsort(-power)[: count + 2 * per_cycle]) + 1) * math.tau / per_cycle


CURVES = {
    "growth": Curve(
        "Exponential growth", "a*exp(r*x)", _growth, (5, 0.3), ((1, 20), (0.05, 0.5)), (0, 10), 5
    ),
    "decay": Curve(
        "Exponential decay",
        "a*exp(-k*x) + c",
        _decay,
        (80, 0.5, 20),
        ((20, 150), (0.2, 2), (0, 50)),
        (0, 10),
        4,
    ),
    "power": Curve("Power", "a*x^b", _power, (3, 1.5), ((1, 10), (0.25, 3)), (1, 10), 5),
    "logistic": Curve(
        "Logistic",
        "K/(1+exp(-r*(x-x0)))",
        _logistic,
        (100, 0.6, 10),
        ((40, 200), (0.2, 2), (4, 16)),
        (0, 20),
        5,
    ),
    "michaelis-menten": Curve(
        "Michaelis–Menten", "Vmax*x/(Km+x)", _saturation, (100, 4), ((40, 200), (0.5, 15)), (0, 25), 5
    ),
    "gaussian": Curve(
        "Gaussian peak",
        "A*exp(-(x-mu)^2/(2*s^2)) + c",
        _peak,
        (50, 10, 2, 10),
        ((20, 100), (5, 15), (1, 4), (0, 50)),
        (0, 20),
        3,
    ),
    "sine": Curve(
        "Sine wave",
        "A*sin(w*x+phi) + c",
        _sine,
        (3, 2, 0.5, 5),
        ((1, 10), (0.5, 5), (-3, 3), (0, 10)),
        (0, 10),
        0.8,
    ),
}
