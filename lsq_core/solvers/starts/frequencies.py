"""Sets a formula's waves turning at the rates that a periodogram of the residuals suggests."""

import math

import numpy as np
from scipy import fft

from lsq_core.common import Array
from lsq_core.models.formula.evaluation import node_values
from lsq_core.models.formula.structure import Wave
from lsq_core.models.formula.tree import Tree
from lsq_core.solvers.starts.rows import Rows

_FEWEST_CYCLES, _MOST_CYCLES = 0.3, 8192
_PER_CYCLE = 8  # frequencies tried within a basin's width
_CELLS_PER_CYCLE = 12
_NEGLIGIBLE = 1e-30
_OFF_THE_LATTICE = 0.02  # of a gap: rounding in x, which leaves aliases all but equal
# Shares of the draws: by the periodogram's peaks, by half of those (for sin²), and evenly in the log.
_SHARES = (0.6, 0.1, 0.2)
_BEAT_SHARE = 0.3
_SHARPNESS = 6  # a peak half as tall is drawn 64 times less often


class Tuner:
    """Counts a wave's frequency in cycles across the data."""

    def __init__(self, tree: Tree, wave: Wave, rows: Rows) -> None:
        self.tree, self.wave = tree, wave
        alone = np.full((2, len(tree.parameters)), _NEGLIGIBLE)
        alone[:, wave.parameter] = [1, 2]
        angles = np.broadcast_to(node_values(tree, alone, rows.x)[wave.angle], (2, len(rows)))
        spans = np.ptp(angles, axis=1)
        self.power = np.log2(spans[1] / spans[0])  # 1 for a frequency, −1 for a period
        self.is_usable = bool(np.isfinite(self.power) and self.power)
        self.share = (angles[0] - angles[0].min()) / spans[0]  # of the way across, by row
        self.ends = [column[[angles[0].argmin(), angles[0].argmax()]] for column in rows.x]
        self.most_cycles, self.nyquist = _limits(self.share) if self.is_usable else (0.0, math.inf)

    def cycles(self, values: Array) -> Array:
        angles = node_values(self.tree, values, self.ends)[self.wave.angle]
        return np.abs(angles[:, 1] - angles[:, 0]) / math.tau

    def peaks(self, pulls: Array, shape: tuple[int, ...], random: np.random.Generator) -> Array:
        """Cycles, drawn by the strength of the periodogram of `pulls`."""
        cells = fft.next_fast_len(math.ceil(_CELLS_PER_CYCLE * self.most_cycles), real=True)
        gridded = np.bincount(np.rint(self.share * cells).astype(int), pulls - pulls.mean())
        tried = math.ceil(_PER_CYCLE * self.most_cycles - 0.5)
        strength = np.abs(fft.rfft(gridded, _PER_CYCLE * cells)[1:tried])
        edges = np.cumsum((strength / strength.max()) ** _SHARPNESS)
        return (np.searchsorted(edges, edges[-1] * random.random(shape)) + 1) / _PER_CYCLE


def tune(tuners: list[Tuner], values: Array, pulls: Array, random: np.random.Generator) -> None:
    """Changes most sets of `values` in place. `pulls` are what a fit has yet to explain, by row."""
    if not tuners:
        return
    count = len(values)
    # A product of two waves shows as their sum and their difference.
    first, second = tuners[0].peaks(pulls, (2, count), random)
    beats = [(first + second) / 2, np.abs(first - second) / 2]
    is_beat = random.random(count) < _BEAT_SHARE * (len(tuners) > 1)
    for place, tuner in enumerate(tuners):
        peaks = tuner.peaks(pulls, (count,), random) if place else first
        anywhere = _FEWEST_CYCLES * (tuner.most_cycles / _FEWEST_CYCLES) ** (random.random(count) ** 0.7)
        way = np.searchsorted(np.cumsum(_SHARES), random.random(count))
        cycles = tuner.cycles(values)
        wanted = np.where(is_beat, beats[place % 2], np.choose(way, [peaks, peaks / 2, anywhere, cycles]))
        values[:, tuner.wave.parameter] *= (wanted / cycles) ** (1 / tuner.power)


def _limits(shares: Array) -> tuple[float, float]:
    """The most cycles worth trying, and the most that rows on a lattice can tell from fewer."""
    gaps = np.diff(np.sort(shares))
    gaps = np.sort(gaps[gaps > 1e-12])
    # Waves shorter than two gaps are aliases of longer ones. Data in bursts have small typical gaps.
    most = min(max(len(gaps), 1 / gaps[3 * len(gaps) // 4], 2) / 2, 10 * len(gaps), _MOST_CYCLES)
    steps = gaps / np.median(gaps[gaps < 1.5 * gaps[0]])
    is_lattice = np.abs(steps - np.rint(steps)).max() < _OFF_THE_LATTICE
    return most, np.rint(steps).sum() / 2 if is_lattice else math.inf
