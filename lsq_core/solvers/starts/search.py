"""The lowest basins of a formula's surface, under the problem's own weights and loss.

Each pass draws many sets of parameters, screens them, and races the best downhill. Later passes keep the
best fit so far and draw one part of it again, such as one peak of several, where its residuals are large.
Linear parameters are never guessed: each set gets their best values by a linear solve.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from lsq_core.common import Array
from lsq_core.models.formula import Formula
from lsq_core.models.formula.structure import has_kinks, nonlinear_parameters, parameters_under
from lsq_core.models.losses import Loss
from lsq_core.models.losses.loss import usual_reach
from lsq_core.models.losses.normal_equations import inverse_factor
from lsq_core.models.parameters import Bounds
from lsq_core.solvers.starts.draws import Draws
from lsq_core.solvers.starts.race import Course, Heat, race
from lsq_core.solvers.starts.rows import Rows, interest_in

_FINAL_ROWS, _RACING_ROWS, _SCREENING_ROWS = 2_048, 200, 64
_BINNED_FROM = 400
_DRAWS = 120  # for each parameter that is not linear
_RACERS = 4  # likewise, and that many more
_FINALISTS = 5
_MOST_PASSES = 8
_GAIN = 1e-3  # of the usual height; less is no progress
_AGREEMENT = 1e-2  # likewise; racers that end this close have found the same thing
_ALIKE = 0.9  # the cosine between two sets' residuals above which only one of them races
_SAME_BASIN = 0.6  # the distance between two curves, in about their standard errors


@dataclass(frozen=True)
class Starts:
    """Where races ended and how high, the lowest first."""

    values: Array
    heights: Array

    @classmethod
    def ranked(cls, values: Array, heights: Array) -> "Starts":
        order = np.argsort(heights)[: np.isfinite(heights).sum()]
        return cls(values[order], heights[order])

    def joined(self, other: "Starts") -> "Starts":
        return Starts.ranked(np.vstack([self.values, other.values]), np.r_[self.heights, other.heights])

    @property
    def lowest(self) -> float:
        return self.heights.min(initial=np.inf)


def search_basins(formula: Formula, rows: Rows, loss: Loss) -> Starts:
    """One start for each of the few lowest basins; none if the formula is undefined wherever it looked."""
    return search_each(formula, [rows], loss, Bounds.none(len(formula.parameters)))[0]


@np.errstate(all="ignore")
def search_each(formula: Formula, groups: Sequence[Rows], loss: Loss, bounds: Bounds) -> list[Starts]:
    """A search of its own for each group. They keep step, so that their races can run as one."""
    courses = [(Course(formula, loss, rows, bounds), rows) for rows in groups]
    if not nonlinear_parameters(formula.tree):
        zeros = np.zeros((1, len(formula.parameters)))
        return [Starts(*course.screen(zeros, rows, rows.y)[:2]) for course, rows in courses]
    searches = [_Search(course, rows).run() for course, rows in courses]
    heats, found = {code: next(search) for code, search in enumerate(searches)}, {}
    while heats:
        for code, ends in zip(list(heats), race(list(heats.values())), strict=True):
            try:
                heats[code] = searches[code].send(ends)
            except StopIteration as finish:
                found[code] = finish.value
                del heats[code]
    return [found[code] for code in range(len(groups))]


# A search yields each heat that it wants raced, and is sent where its racers ended.
_Racing: TypeAlias = Generator[Heat, Array, Starts]


class _Search:
    def __init__(self, course: Course, rows: Rows) -> None:
        self.course, self.rows, self.formula, self.loss = course, rows, course.formula, course.loss
        tree = self.formula.tree
        self.guessed = nonlinear_parameters(tree)
        self.random = np.random.default_rng(0)
        self.draws = Draws(tree, rows, course.tuners, self.random)
        self.final_rows = rows.sample(_FINAL_ROWS, np.full(len(rows), 1 / len(rows)), self.random)
        parts = sorted({tuple(sorted(under.intersection(self.guessed))) for under in parameters_under(tree)})
        self.parts = np.array([[k in part for k in range(len(tree.parameters))] for part in parts if part])

    def run(self) -> _Racing:
        found = yield from self._pass(None)
        is_simple = len(self.guessed) <= 2 and not self.course.tuners  # a trend can hide a wave at first
        agree = (found.heights <= found.lowest + _AGREEMENT * self._usual_height(found)).sum() > len(
            found.heights
        ) / 2
        patience = 0 if is_simple and agree else 1 if len(self.guessed) <= 3 else 2
        idle = 0
        for _ in range(_MOST_PASSES):
            if idle == patience:
                break
            ended = yield from self._pass(found.values[0] if len(found.values) else None)
            idle = 0 if ended.lowest < found.lowest - _GAIN * self._usual_height(found) else idle + 1
            found = found.joined(ended)
        if has_kinks(self.formula.tree) and len(found.values):
            found = found.joined((yield from self._hop(found.values[:1])))
        return self._distinct(found)

    def _usual_height(self, found: Starts) -> float:
        """The lowest without its outliers' share, beside which all basins would look alike."""
        if not len(found.values):
            return 0.0
        residuals = self.rows.residuals(self.formula, found.values[0])
        reach = usual_reach(residuals)
        return float(self.loss.total(np.clip(residuals, -reach, reach)))

    def _race(self, racers: Array, rows: Rows) -> _Racing:
        ends = yield Heat(self.course, racers, rows)
        return Starts.ranked(ends, self.loss.total(self.rows.residuals(self.formula, ends)))

    def _distinct(self, found: Starts) -> Starts:
        residuals = self.final_rows.residuals(self.formula, found.values)

        def are_like(first: int) -> np.ndarray:
            distances = np.abs(residuals - residuals[first]).mean(axis=1)
            return distances < _SAME_BASIN * np.median(np.abs(residuals[first])) / residuals.shape[1] ** 0.5

        chosen = _unlike(len(residuals), are_like, _FINALISTS)
        return Starts(found.values[chosen], found.heights[chosen])

    def _unexplained(self, rows: Rows, best: Array | None) -> Array:
        if best is None:
            return (rows.y - np.median(rows.y)) * rows.root_weights
        return rows.residuals(self.formula, best)

    def _pass(self, best: Array | None) -> _Racing:
        """Draws all the parameters; or, given the `best` so far, each of its parts in turn."""
        rows, count = self.rows, _DRAWS * len(self.guessed)
        residuals = self._unexplained(rows, best)
        interest = interest_in(self.loss.costs(residuals), self.loss.pull(residuals))
        values = self.draws.fresh(count, self.loss.pull(residuals) * rows.root_weights)
        part = np.arange(count) % len(self.parts)
        drawn = np.ones(values.shape, dtype=bool) if best is None else self.parts[part]
        if best is not None:
            values = np.where(drawn, values, best)
        self.draws.place(values, drawn, interest)
        values = self.draws.within(self.course.bounds, values)

        few = self._thinned(_SCREENING_ROWS, interest, residuals)
        values, heights, left = self.course.screen(values, few, self._unexplained(few, best))
        order = np.argsort(heights)[: np.isfinite(heights).sum()]
        wanted = _RACERS * (1 + len(self.guessed))
        # The lowest race, or the lowest for each part. So do some that are unlike them.
        lowest = np.arange(len(order))[: wanted // 3]
        if best is not None:
            lowest = np.unique(part[order], return_index=True)[1]
        pulls = self.loss.pull(left[order]) * np.sqrt(few.counts)
        pulls /= np.linalg.norm(pulls, axis=1, keepdims=True)
        others = _unlike(len(order), lambda first: pulls @ pulls[first] > _ALIKE, wanted)
        racers = list(dict.fromkeys([*lowest, *others]))[: max(wanted, len(lowest))]
        return (
            yield from self._race(values[order[racers]], self._thinned(_RACING_ROWS, interest, residuals))
        )

    def _thinned(self, count: int, interest: Array, residuals: Array) -> Rows:
        rows = self.rows
        if len(rows) > _BINNED_FROM and len(rows.x) == 1 and not self.course.tuners:
            return rows.binned(2 * count, interest, self.loss.root_weights(residuals))
        # Bins would flatten a wave. A sample keeps its noise, so that of a long table is larger.
        return rows.sample(count * min(max(len(rows) // _BINNED_FROM, 1), 10), interest, self.random)

    def _hop(self, best: Array) -> _Racing:
        """A kink has a little basin between each pair of rows, so try places within a few standard errors."""
        rows = self.final_rows
        best = yield Heat(self.course, best, rows)
        (residuals,) = rows.residuals(self.formula, best)
        (whiten,) = inverse_factor(self.formula.derivatives(best, rows.x) * rows.root_weights, 1e-12)
        steps = self.random.normal(size=(_DRAWS * len(self.guessed) // 3, len(whiten))) @ whiten
        nearby = self.course.bounds.clip(np.vstack([best, best + 3 * np.median(np.abs(residuals)) * steps]))
        values, heights, _ = self.course.screen(nearby, rows, residuals)
        return (yield from self._race(values[np.argsort(heights)[:_RACERS]], rows))


def _unlike(count: int, are_like: Callable[[int], np.ndarray], most: int) -> list[int]:
    """The first of `count` things, then the first that is not like it, and so on."""
    chosen: list[int] = []
    is_open = np.ones(count, dtype=bool)
    while len(chosen) < most and is_open.any():
        chosen.append(int(is_open.argmax()))
        is_open &= ~are_like(chosen[-1])
        is_open[chosen[-1]] = False
    return chosen
