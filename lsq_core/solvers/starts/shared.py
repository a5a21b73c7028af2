"""Starts for groups that share parameters.

A few scouts among the groups are searched alone, and suggest the shared values. With those held, every group
goes downhill from the scouts' fits, and one that ends badly gets a search of its own. Then all go on as one.
"""

import numpy as np

from lsq_core.common import Array
from lsq_core.models.formula import Formula
from lsq_core.models.formula.symmetry import equivalents, is_upside_down, plainest, upright
from lsq_core.models.losses import Squares
from lsq_core.models.parameters import Bounds
from lsq_core.solvers.condensed import condensed
from lsq_core.solvers.descent import descend
from lsq_core.solvers.starts.abreast import Abreast
from lsq_core.solvers.starts.held import Quest, search_holding
from lsq_core.solvers.starts.rows import Rows, sample_of
from lsq_core.solvers.starts.search import Starts
from lsq_core.solvers.surface import Surface

_SCOUTS = 3
_MOST_FORMS = 3  # of one curve, such as two exponentials in either order
_MOST_TABLES, _HOPEFUL = 4, 3  # that descend together, if they start at most this many times the lowest
_SAMPLE_ROWS = 8192
_TOLERANCE, _ROUNDS = 1e-5, 30
_MISFIT = 2  # times the usual cost of a row
_UNEXPLAINED = 0.1  # the share of a group's spread that a curve in the right basin is trusted to leave
_MOST_REPAIRS = 3
_SAME_BASIN = 1e-3  # of a height


class SharedSearch:
    """Its tables have a row for each group, and a column for each of the formula's parameters."""

    def __init__(self, surface: Surface, formula: Formula) -> None:
        assert surface.groups is not None
        self.surface, self.formula, self.places = surface, formula, surface.groups.places
        self.rows = [Rows.of(surface.with_rows(rows)) for rows in surface.groups.rows]
        self.sizes = np.array([len(rows) for rows in surface.groups.rows])
        self.fixed = surface.parameters.held[self.places]
        self.bounds = surface.parameters.model_bounds.take(self.places)
        self.is_shared = (self.places[0] == self.places[-1]) & np.isnan(self.fixed[0])
        self.own = np.flatnonzero(np.isnan(self.fixed).any(axis=0) & ~self.is_shared).tolist()
        flat = [(rows.y - np.median(rows.y)) * rows.root_weights for rows in self.rows]
        self.spreads = np.array([surface.loss.total(each) / len(each) for each in flat])
        # The groups whose y varies most have most to say.
        ranked = np.argsort(-self.spreads * self.sizes)
        self.scouts = ranked[self.sizes[ranked] > len(formula.parameters)][:_SCOUTS]

    @np.errstate(all="ignore")
    def run(self) -> Array:
        """Values of the surface's parameters, the lowest first."""
        fixed_alike = np.where(np.ptp(self.fixed, axis=0) == 0, self.fixed[0], np.nan)
        widest = Bounds(self.bounds.lower.min(axis=0), self.bounds.upper.max(axis=0))
        quests = [Quest(Rows.of(self.surface), fixed_alike, widest)]
        quests += [self._quest(code, self.fixed[code]) for code in self.scouts if self.own]
        pooled, *scouted = search_holding(self.formula, quests, self.surface.loss)
        if not self.own:
            return self._as_values(np.repeat(pooled[:, None], len(self.rows), axis=1))
        tree = self.formula.tree
        fits = [
            upright(tree, starts[0], quest.held, quest.bounds)
            for starts, quest in zip((pooled, *scouted), quests, strict=True)
            if len(starts)
        ]
        if not fits:
            return np.empty((0, self.surface.p))
        found = self._descend(self._tables(np.array(fits)))
        for _ in range(_MOST_REPAIRS if len(found.values) else 0):
            table = self.surface.parameters.for_model(found.values[0])[self.places]
            costs = self._costs(table)
            usual = np.median(costs) if len(costs) > _SCOUTS else 0.0
            if not self._repair(table, np.flatnonzero(costs > _MISFIT * usual)):
                break
            found = found.joined(self._descend(table[None]))
        return found.values[np.diff(found.heights, prepend=-np.inf) > _SAME_BASIN * found.heights]

    def _quest(self, code: int, held: Array) -> Quest:
        return Quest(self.rows[code], held, Bounds(self.bounds.lower[code], self.bounds.upper[code]))

    def _tables(self, fits: Array) -> Array:
        """The hopeful ones, from fits to all rows and to each scout."""
        tree = self.formula.tree
        forms = np.array([equivalents(tree, plainest(tree, fit)) for fit in fits])
        # Upside down, a shared “top” would be the bottom. Only a constraint leaves a fit in that form.
        if not is_upside_down(tree, fits).any():
            forms = forms[:, ~is_upside_down(tree, forms[-1])]
        # A form that only changes signs is as good as another.
        distinct = np.unique(np.abs(forms[-1][:, self.is_shared]), axis=0, return_index=True)[1]
        forms = forms[:, np.sort(distinct)[:_MOST_FORMS]]
        suggestions = list(forms.swapaxes(0, 1)[:, :, self.is_shared])
        abreast, tables = Abreast(self.formula, self.surface.loss, self.rows), []
        is_fixed = ~np.isnan(self.fixed)
        limits = Bounds(*(np.where(is_fixed, self.fixed, ends) for ends in self.bounds))
        for form, each in enumerate(suggestions):
            if len(self.rows) > _SCOUTS:  # with fewer, a median cannot be trusted, and each can be tried
                each = (
                    [each[0], np.quantile(each[1:], 0.5, axis=0, method="lower")] if len(each) > 1 else each
                )
            for shared in each:
                starts = forms[:, form].copy()
                starts[:, self.is_shared] = shared
                tables.append(abreast.best_of(starts, self.own, limits))

        costs = np.array([self._costs(table) for table in tables])
        # Only the scouts are known to be in their basins, so they also judge the shared values.
        judges = self.scouts if len(self.scouts) else np.arange(len(self.rows))
        best = int((costs[:, judges] @ self.sizes[judges]).argmin())
        is_bad = ~(
            costs[best] < np.fmin(_MISFIT * np.median(costs[best, judges]), _UNEXPLAINED * self.spreads)
        )
        if self._repair(tables[best], np.flatnonzero(is_bad)):
            costs[best] = self._costs(tables[best])
        heights = costs @ self.sizes
        order = np.argsort(heights)[:_MOST_TABLES]
        return np.array(tables)[order[heights[order] <= _HOPEFUL * heights.min()]]

    def _as_values(self, tables: Array) -> Array:
        parameters = self.surface.parameters
        whole = np.empty((len(tables), len(parameters.all_names)))
        whole[:, self.places] = tables
        return parameters.bounds.clip(whole[:, parameters.places])

    def _descend(self, tables: Array) -> Starts:
        surface, sample = self.surface, sample_of(self.surface, _SAMPLE_ROWS)
        linear = surface.linear_parameters if surface.loss.sums_squares else []
        ends = descend(
            lambda values, _: condensed(sample, values),
            self._as_values(tables),
            Squares(),
            _TOLERANCE,
            _ROUNDS,
            linear,
            surface.parameters.bounds,
        )
        return Starts.ranked(ends.values, ends.heights)

    def _cost(self, code: int, values: Array) -> float:
        """Of a row, on average."""
        cost = float(self.surface.loss.total(self.rows[code].residuals(self.formula, values)))
        return cost / len(self.rows[code]) if np.isfinite(cost) else np.inf

    def _costs(self, table: Array) -> Array:
        return np.array([self._cost(code, values) for code, values in enumerate(table)])

    def _repair(self, table: Array, codes: np.ndarray) -> bool:
        """Searches these groups with the shared values held. If that helps any, the table is changed."""
        has_helped = False
        quests = [
            self._quest(code, np.where(self.is_shared, table[code], self.fixed[code])) for code in codes
        ]
        for code, starts in zip(codes, search_holding(self.formula, quests, self.surface.loss), strict=True):
            for again in starts[:1]:
                if self._cost(code, again) < (1 - _SAME_BASIN) * self._cost(code, table[code]):
                    table[code], has_helped = again, True
        return has_helped
