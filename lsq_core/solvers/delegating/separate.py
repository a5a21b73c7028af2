"""Groups that share no free parameter are so many fits of their own."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from lsq_core.common import Array, lazy
from lsq_core.errors import InputError
from lsq_core.models.parameters import Start
from lsq_core.solvers.solver import Resampler, Solution, Solver
from lsq_core.solvers.starts import find_starts_of_each
from lsq_core.solvers.surface import Surface


class SeparateSolver(Solver):
    """`joint` sees all the parameters at once, for grids, profiles and samples."""

    def __init__(self, joint: Solver, choose: Callable[[Surface], Solver]) -> None:
        super().__init__(joint.surface)
        assert self.surface.groups is not None
        self.joint, self.choose, self.groups = joint, choose, self.surface.groups
        self.has_one_basin = joint.has_one_basin
        self.positions = [each[each >= 0] for each in self.surface.parameters.positions[self.groups.places]]

    @property
    def kind(self) -> type[Solver]:
        return self.joint.kind

    @lazy
    def solvers(self) -> list[Solver]:
        return self._for_each(lambda code: self.choose(self.surface.of_group(code)))

    def _search_together(self) -> None:
        """Spares each group the search that it would make alone."""
        searchers = [
            each for solver in self.solvers if (each := solver.searcher) and "starts" not in vars(each)
        ]
        with suppress(InputError):  # the group that is at fault will say so itself
            found = find_starts_of_each([each.surface for each in searchers]) if searchers else []
            for searcher, starts in zip(searchers, found, strict=True):
                vars(searcher)["starts"] = starts

    def _for_each(self, work: Callable[[int], object]) -> list:
        results = []
        for code in range(len(self.groups)):
            try:
                results.append(work(code))
            except InputError as reason:
                raise self.groups.refusal(code, reason) from None
        return results

    def automatic_start(self) -> Array:
        self._search_together()
        values = np.empty(self.surface.p)
        for solver, own in zip(self.solvers, self.positions, strict=True):
            if len(own):
                values[own] = solver.automatic_start()
        return values

    def minimize(self, start: Start = None) -> Solution:
        return self._minimize(start)

    def _minimize(self, start: Start) -> Solution:
        if start is None:
            self._search_together()
        solvers, starts, p = self.solvers, self._starts(start), self.surface.p
        solutions = self._for_each(lambda code: solvers[code].minimize(starts[code]))
        values, factor = np.empty(p), np.zeros((p, p))
        for own, solution in zip(self.positions, solutions, strict=True):
            values[own], factor[np.ix_(own, own)] = solution.values, solution.covariance_factor
        return Solution(values, sum(solution.height for solution in solutions), factor)

    def _starts(self, start: Start) -> list[Start]:
        """By group. One that a start by name leaves out finds its own lowest basin."""
        if start is None:
            return [None] * len(self.groups)
        values, parameters = self.start_values(start), self.surface.parameters
        given = parameters.named(start) if isinstance(start, Mapping | pd.Series) else range(len(values))
        return [values[own] if any(k in given for k in own) else None for own in self.positions]

    def heights(self, values: Array) -> Array:
        return self.joint.heights(values)

    def _refit(self, values: Array, free: list[int]) -> Array:
        values[:], heights = self.joint.refit(values, free)
        return heights

    def resampler(self, solution: Solution) -> Resampler:
        return self.joint.resampler(solution)

    def scatter_ssq(self, solution: Solution) -> float:
        return self.joint.scatter_ssq(solution)

    def unit_variances(self, solution: Solution, x: Sequence[Array]) -> Array:
        *x, codes = x
        variances = np.zeros(len(codes))
        for code in np.unique(codes).astype(int):
            own, rows = self.positions[code], codes == code
            part = Solution(solution.values[own], 0.0, solution.covariance_factor[np.ix_(own, own)])
            variances[rows] = self.solvers[code].unit_variances(part, [column[rows] for column in x])
        return variances
