"""The rows that a search looks at: all of them in order of x, or a sample that stands for them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lsq_core.checkpoints import checkpoint
from lsq_core.common import Array
from lsq_core.models.formula import Formula
from lsq_core.models.formula.evaluation import fill_slopes, node_values
from lsq_core.models.formula.tree import Tree
from lsq_core.solvers.surface import Surface

_MOST_ROWS = 65_536
_LEAST_FROM_A_GROUP = 256
_STRETCHES = (16, 128, 1024)  # in rows
_BY_CHANCE = 16  # a stretch's squared z-score


def spread_rows(n: int, count: int) -> np.ndarray | slice:
    """At most `count` rows, one from each stretch of the data, uneven so that no wave can alias."""
    if n <= count:
        return slice(None)
    edges = np.arange(count + 1) * n // count
    return np.random.default_rng(0).integers(edges[:-1], edges[1:])


def sample_of(surface: Surface, count: int) -> Surface:
    """About `count` of its rows, with enough from every group."""
    if surface.groups is None:
        return surface.with_rows(spread_rows(surface.n, count))
    each = max(count // len(surface.groups), _LEAST_FROM_A_GROUP)
    return surface.with_rows(
        np.concatenate([rows[spread_rows(len(rows), each)] for rows in surface.groups.rows])
    )


def interest_in(costs: Array, pulls: Array) -> Array:
    """Shares by row: half are even, and half go to large costs and to stretches that pull one way."""
    n = len(costs)
    sums, stretches = np.cumulative_sum(pulls - pulls.mean(), include_initial=True), np.zeros(n)
    for width in (width for width in _STRETCHES if 8 * width < n):
        scores = np.square(sums[width:] - sums[:-width]) / (width * pulls.var())
        stretches[width // 2 :][: len(scores)] += np.maximum(scores - _BY_CHANCE, 0)
    parts = [part / part.sum() for part in (costs, stretches) if 0 < part.sum() < np.inf]
    return (1 / n + (np.mean(parts, axis=0) if parts else np.full(n, 1 / n))) / 2


@dataclass(frozen=True)
class Rows:
    x: list[Array]
    y: Array
    root_weights: Array
    counts: Array  # how many of the data's rows each stands for

    @staticmethod
    def chosen_from(n: int) -> np.ndarray | slice:
        return spread_rows(n, _MOST_ROWS)

    @classmethod
    def of(cls, surface: Surface) -> "Rows":
        sample = surface.with_rows(cls.chosen_from(surface.n))
        ones = np.ones(sample.n)
        # Without their own weights, the search would not see small counts.
        roots = sample.loss.variances(sample.y + 1) ** -0.5 if sample.loss.knows_noise else sample.weigh(ones)
        unsorted = cls(list(sample.x), sample.y, roots, ones)
        return unsorted.take(np.argsort(sample.x[0], kind="stable"), ones)

    def __len__(self) -> int:
        return len(self.y)

    def residuals(self, formula: Formula, values: Array) -> Array:
        return (self.y - formula.evaluate(values, self.x)) * self.root_weights

    def take(self, chosen: np.ndarray, counts: Array) -> "Rows":
        return Rows([column[chosen] for column in self.x], self.y[chosen], self.root_weights[chosen], counts)

    def sample(self, count: int, interest: Array, random: np.random.Generator) -> "Rows":
        """About `count` rows, drawn by their share of the `interest`, so that a narrow peak is among them."""
        if len(self) <= count:
            return self
        chances = np.minimum(count * interest, 1)
        chances[[0, -1]] = 1  # where a formula is most often undefined, and has most leverage
        edges = np.cumsum(chances)
        marks = np.arange(int(edges[-1]))
        drawn = np.searchsorted(edges, marks + random.random(len(marks)))
        chosen, repeats = np.unique(drawn, return_counts=True)
        return self.take(chosen, repeats / chances[chosen])

    def binned(self, count: int, interest: Array, trust: Array) -> "Rows":
        """Means of neighbours keep the shape and shed the noise. Bins narrow where `interest` is high."""
        if len(self) <= count:
            return self
        inner = np.searchsorted(np.cumsum(interest), np.arange(1, count) / count)
        firsts = np.unique(np.r_[0, 1, inner, len(self) - 1].clip(max=len(self) - 1))
        counts = np.diff(firsts, append=len(self)).astype(float)
        weights = np.square(self.root_weights * trust)
        totals = np.add.reduceat(weights, firsts)
        *x, y = (np.add.reduceat(weights * column, firsts) / totals for column in (*self.x, self.y))
        return Rows(x, y, np.sqrt(np.add.reduceat(self.root_weights**2, firsts) / counts), counts)

    def smoothed(self) -> "Rows":
        """Each y is replaced by the median of itself and its neighbours."""
        return replace(self, y=self._running_median(1))

    def unspiked(self) -> "Rows":
        """Without the few rows that stand farthest from their neighbours."""
        spikes = np.abs(self.y - self._running_median(min(2 + len(self) // 20, 4)))
        among_tallest = np.sort(spikes)[-1 - max(len(self) // 12, 1)]
        kept = np.flatnonzero(spikes <= max(among_tallest, spikes.max() / 4))
        return self.take(kept, self.counts[kept])

    def _running_median(self, reach: int) -> Array:
        return np.median(sliding_window_view(np.pad(self.y, reach, mode="reflect"), 2 * reach + 1), axis=1)

    def at(self, positions: Array) -> list[Array]:
        """x at fractional row numbers, of shape (positions, 1)."""
        return [np.interp(positions, np.arange(len(self)), column)[:, None] for column in self.x]


class Stack:
    """Several groups' rows side by side, so that one pass evaluates them all. A short one repeats its own."""

    def __init__(self, groups: Sequence[Rows]) -> None:
        length, tables = max(map(len, groups)), []
        for rows in groups:
            chosen = np.arange(length) % len(rows)
            roots = rows.root_weights * np.sqrt(rows.counts / np.bincount(chosen))
            tables.append(np.array([*rows.x, rows.y, roots])[:, chosen])
        *self.x, self.y, self.roots = np.stack(tables, axis=1)

    def linearize(
        self, tree: Tree, values: Array, codes: np.ndarray, by: Sequence[int]
    ) -> tuple[Array, Array]:
        """Residuals and slopes, for sets of values that each belong to the group of their code."""
        checkpoint()
        own = codes if len(self.y) > 1 else 0
        results, roots = node_values(tree, values, [column[own] for column in self.x]), self.roots[own]
        slopes = np.empty((len(values), len(by), self.y.shape[1]))
        fill_slopes(tree, results, tuple(by), slopes)
        return (self.y[own] - results[-1]) * roots, slopes * roots[..., None, :]
