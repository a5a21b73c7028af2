"""Starts for groups that share parameters.

A few groups, searched alone, suggest the shared values. With those held, every group is a search of its own.
All then go downhill together, and groups that still fit badly are searched again.
"""

import numpy as np

from lsq_core.common import Array
from lsq_core.models.formula import Formula
from lsq_core.models.formula.symmetry import equivalents
from lsq_core.models.losses import Squares
from lsq_core.solvers.condensed import condensed
from lsq_core.solvers.descent import descend
from lsq_core.solvers.starts.held import search_holding
from lsq_core.solvers.starts.rows import Rows, sample_of
from lsq_core.solvers.starts.search import Starts
from lsq_core.solvers.surface import Surface

_SCOUTS = 5
_MOST_FORMS = 3  # of one curve, such as two exponentials in either order
_SAMPLE_ROWS = 8192
_TOLERANCE, _ROUNDS = 1e-6, 40
_MISFIT = 3  # times the median group's cost for each row
_MOST_REPAIRS = 3
_SAME_BASIN = 1e-4  # of a height


class SharedSearch:
    """Its tables have a row for each group, and a column for each of the formula's parameters."""

    def __init__(self, surface: Surface, formula: Formula) -> None:
        assert surface.groups is not None
        self.surface, self.formula, self.places = surface, formula, surface.groups.places
        self.rows = [Rows.of(surface.with_rows(rows)) for rows in surface.groups.rows]
        self.fixed = surface.parameters.for_model(np.full(surface.p, np.nan))[self.places]
        self.bounds = [surface.parameters.model_bounds.take(own) for own in self.places]
        self.is_shared = (self.places[0] == self.places[-1]) & np.isnan(self.fixed[0])
        self.sample = sample_of(surface, _SAMPLE_ROWS)

    @np.errstate(all="ignore")
    def run(self) -> Starts:
        pooled = self._search(
            0, np.where(np.ptp(self.fixed, axis=0) == 0, self.fixed[0], np.nan), Rows.of(self.surface)
        )
        tables = [self._each_group(shared, pooled) for shared in self._suggestions(pooled)]
        found = self._descend([*tables, np.tile(pooled, (len(self.rows), 1))])
        for _ in range(_MOST_REPAIRS):
            if not len(found.values) or (repaired := self._repaired(found.values[0])) is None:
                break
            found = found.joined(self._descend([repaired]))
        is_new = np.diff(found.heights, prepend=-np.inf) > _SAME_BASIN * found.heights
        return Starts(found.values[is_new], found.heights[is_new])

    def _search(self, code: int, held: Array, rows: Rows | None = None) -> Array:
        """The lowest start, or NaN if the formula is undefined wherever the search looked."""
        found = search_holding(
            self.formula, held, self.bounds[code], rows or self.rows[code], self.surface.loss
        )
        return found[0] if len(found) else np.full(len(held), np.nan)

    def _suggestions(self, pooled: Array) -> list[Array]:
        """Sets of shared values. The groups whose y varies most have most to say about them."""
        can_stand_alone = [code for code, rows in enumerate(self.rows) if len(rows) > len(pooled)]
        scouts = sorted(can_stand_alone, key=lambda code: -np.var(self.rows[code].y) * len(self.rows[code]))
        fits = np.array([self._search(code, self.fixed[code]) for code in scouts[:_SCOUTS]] or [pooled])
        fits = fits[np.isfinite(fits).all(axis=1)]
        if not len(fits):
            return []
        forms = np.array(
            [equivalents(self.formula.tree, self.surface.bound.plain.plainest(fit)) for fit in fits]
        )
        medians = np.quantile(forms, 0.5, axis=0, method="lower")[:, self.is_shared]
        # A form that only changes signs is found by each group's own search.
        distinct = np.sort(np.unique(np.abs(medians), axis=0, return_index=True)[1])[:_MOST_FORMS]
        suggestions = list(medians[distinct])
        if len(self.rows) <= _SCOUTS:  # too few for a median to be trusted, and few enough to try each
            suggestions += [*forms[:, 0, self.is_shared], pooled[self.is_shared]]
        bounds = self.bounds[0].take(self.is_shared)
        return list(
            {tuple(each): each for each in map(bounds.clip, suggestions) if np.isfinite(each).all()}.values()
        )

    def _holding(self, code: int, shared: Array) -> Array:
        held = self.fixed[code].copy()
        held[self.is_shared] = shared
        return held

    def _each_group(self, shared: Array, fallback: Array) -> Array:
        table = np.array([self._search(code, self._holding(code, shared)) for code in range(len(self.rows))])
        table = np.where(np.isnan(table), fallback, table)
        table[:, self.is_shared] = shared
        return table

    def _descend(self, tables: list[Array]) -> Starts:
        surface, parameters = self.surface, self.surface.parameters
        whole = np.empty((len(tables), len(parameters.positions)))
        whole[:, self.places] = tables
        linear = surface.linear_parameters if surface.loss.sums_squares else []
        ends = descend(
            lambda values, _: condensed(self.sample, values),
            parameters.bounds.clip(whole[:, parameters.places]),
            Squares(),
            _TOLERANCE,
            _ROUNDS,
            linear,
            parameters.bounds,
        )
        return Starts.ranked(ends.values, ends.heights)

    def _cost(self, code: int, values: Array) -> float:
        rows = self.rows[code]
        return float(self.surface.loss.total(rows.residuals(self.formula, values))) / len(rows)

    def _repaired(self, values: Array) -> Array | None:
        """The table with better starts for groups that fit badly, if a new search finds any."""
        before = self.surface.parameters.for_model(values)[self.places]
        table, costs = before.copy(), np.array([self._cost(*each) for each in enumerate(before)])
        usual = np.median(costs) if len(costs) > _SCOUTS else 0.0
        for code in np.flatnonzero(costs > _MISFIT * usual).tolist():
            again = self._search(code, self._holding(code, before[code, self.is_shared]))
            if self._cost(code, again) < (1 - _SAME_BASIN) * costs[code]:
                table[code] = again
        return None if np.array_equal(table, before) else table
