"""A fit within bounds is a fit without them, with the parameters that end on a bound fixed there.

So it has the digits of the solver that suits the model. Which to fix is found by an active-set method
(Lawson and Hanson, Solving Least Squares Problems, 1974, chapter 23).
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from lsq_core.common import Array, lazy
from lsq_core.errors import InputError
from lsq_core.models.parameters import Start
from lsq_core.solvers.curves.lowest import CONTENDING
from lsq_core.solvers.curves.refusals import checked_tangent, not_converged
from lsq_core.solvers.solver import Resampler, Solution, Solver
from lsq_core.solvers.surface import Surface

_CHANGES_EACH = 6  # times that a parameter may go on or off its bound


class BoundedSolver(Solver):
    """`descents` goes downhill within the bounds. Beyond them the surface has no height."""

    def __init__(self, descents: Solver, choose: Callable[[Surface], Solver]) -> None:
        super().__init__(descents.surface)
        self.descents, self.choose, self.bounds = descents, choose, self.surface.parameters.bounds
        self.has_one_basin = self.unbounded.has_one_basin

    @property
    def kind(self) -> type[Solver]:
        return self.descents.kind

    @property
    def searcher(self) -> Solver | None:
        return self.unbounded.searcher

    @lazy
    def unbounded(self) -> Solver:
        return self._holding(np.zeros(self.surface.p, dtype=bool), np.zeros(self.surface.p))

    def _holding(self, held: np.ndarray, values: Array) -> Solver:
        return self.choose(self.surface.with_parameters(self.surface.parameters.holding(held, values)))

    def automatic_start(self) -> Array:
        return self.bounds.clip((self.unbounded if self.has_one_basin else self.descents).automatic_start())

    def minimize(self, start: Start = None) -> Solution:
        return self._despite_wild_values(start) or self._minimize(start)

    def _like(self, surface: Surface) -> Solver:
        return self.choose(surface)

    @np.errstate(all="ignore")
    def _minimize(self, start: Start) -> Solution:
        if self.has_one_basin:
            free = self.unbounded.minimize()
            return free if self._is_clear(free) else self._lowest_from(self.bounds.clip(free.values)[None])
        starts = []
        if start is not None:
            start = self.bounds.clip(self.start_values(start))
        with suppress(InputError):  # a bound may be just what stops a parameter from running off
            if self._is_clear(free := self.unbounded.minimize(start)):
                return free
            starts.append(self.bounds.clip(free.values))
        starts += list(self.descents.candidates() if start is None else [start])
        return self._lowest_from(np.array(starts))

    def _is_clear(self, solution: Solution) -> bool:
        return not self.bounds.reached(solution.values).any()

    def _lowest_from(self, starts: Array) -> Solution:
        ends, heights = self.descents.refit(starts, range(self.surface.p))
        if np.isnan(heights).all():
            checked_tangent(self.surface, starts[-1])
        minima, refusals = [], []
        for k in np.argsort(heights):
            if heights[k] <= CONTENDING * np.nanmin(heights):
                try:
                    minima.append(self._settled(self.surface.plainest(ends[k])))
                except InputError as refusal:
                    refusals.append(refusal)
        if not minima:
            raise refusals[0] if refusals else not_converged(self.surface, starts[-1])
        return min(minima, key=lambda minimum: minimum.height)

    def _settled(self, values: Array) -> Solution:
        held = self.bounds.reached(values)
        for _ in range(_CHANGES_EACH * self.surface.p):
            best = self._minimum_holding(held, values)
            if (is_out := self.bounds.reached(best.values) & ~held).any():
                # Towards it, as far as the first bound on the way.
                limits, move = self.bounds.clip(best.values), best.values - values
                shares = np.where(is_out, np.nan_to_num((limits - values) / move), np.inf)
                is_first = shares == shares.min()
                values = np.where(is_first, limits, self.bounds.clip(values + shares.min() * move))
                held = held | is_first
            elif (released := self._one_to_release(held, best)) is None:
                return best
            else:
                values, held[released] = best.values, False
        raise not_converged(self.surface, values)

    def _one_to_release(self, held: np.ndarray, best: Solution) -> int | None:
        """A held parameter that would rather move inside."""
        inward = np.where(best.values <= self.bounds.lower, 1, -1)
        suspects = held.copy()
        if self.surface.loss.has_curvature and held.any():  # on a crease the slope says nothing
            suspects &= ~(inward * self.gradient(best.values) > 0)
        for k in np.flatnonzero(suspects):
            with suppress(InputError):
                freed = self._minimum_holding(held & (np.arange(len(held)) != k), best.values)
                if inward[k] * (freed.values[k] - best.values[k]) > 0 and freed.height < best.height:
                    return int(k)
        return None

    def _minimum_holding(self, held: np.ndarray, values: Array) -> Solution:
        try:
            part = self._holding(held, values).minimize(values[~held])
        except InputError as reason:
            if not held.any():
                raise
            names = ", ".join(f"“{self.surface.names[k]}” = {values[k]:g}" for k in np.flatnonzero(held))
            raise InputError(f"The fit ends on a bound, with {names}. {reason}") from None
        whole, factor = values.copy(), np.zeros((len(held), len(held)))
        whole[~held], factor[np.ix_(~held, ~held)] = part.values, part.covariance_factor
        return Solution(whole, part.height, factor)

    def heights(self, values: Array) -> Array:
        return np.where(self.bounds.contain(values), self.unbounded.heights(values), np.nan)[()]

    def _refit(self, values: Array, free: list[int]) -> Array:
        values[:, free] = self.bounds.clip(values)[:, free]
        inside, heights = self.bounds.contain(values), np.full(len(values), np.nan)
        if self.has_one_basin:
            exact, exact_heights = self.unbounded.refit(values, free)
            is_done = self.bounds.contain(exact)
            values[is_done], heights[is_done] = exact[is_done], exact_heights[is_done]
            inside &= ~is_done
        values[inside], heights[inside] = self.descents.refit(values[inside], free)
        return heights

    def resampler(self, solution: Solution) -> Resampler:
        return self.descents.resampler(solution)

    def scatter_ssq(self, solution: Solution) -> float:
        return self.descents.scatter_ssq(solution)

    def unit_variances(self, solution: Solution, x: Sequence[Array]) -> Array:
        free = ~self.bounds.reached(solution.values)
        part = Solution(
            solution.values[free], solution.height, solution.covariance_factor[np.ix_(free, free)]
        )
        solver = self.unbounded if free.all() else self._holding(~free, solution.values)
        return solver.unit_variances(part, x)
