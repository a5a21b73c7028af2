"""Any model under any loss, by descent from a start."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np
from scipy import optimize

from lsq_core.common import Array, blocks, lazy
from lsq_core.errors import InputError
from lsq_core.models.losses import Squares
from lsq_core.models.losses.normal_equations import squares_step
from lsq_core.models.parameters import Start
from lsq_core.solvers.condensed import condensed, descends_condensed
from lsq_core.solvers.curves.gauss_newton import Tangent, gauss_newton, tangent_at
from lsq_core.solvers.curves.lowest import lowest_minimum, typical_misfit
from lsq_core.solvers.curves.refusals import checked_tangent, covariance_factor, not_converged
from lsq_core.solvers.descent import Descent, descend
from lsq_core.solvers.solver import SINGULAR, Resampled, Resampler, Solution, Solver
from lsq_core.solvers.starts import Starts, find_starts
from lsq_core.solvers.starts.rows import sample_of
from lsq_core.solvers.surface import Surface

_BLOCK_VALUES = 65_536
# The tolerance and the most rounds, for each use of the descent.
_FIT, _SAMPLE, _CELL, _APPROACH = (1e-14, 200), (1e-12, 200), (1e-9, 60), (1e-12, 300)
_APPROACH_ROWS = 4096
_MOST_STEPS, _MOST_HALVINGS = 100, 20
_KEPT_PROMISE = 0.5
_LEVEL_SAMPLE, _PERFECT_SAMPLE = 1e-6, 1e-24  # what a step may still promise, beside the SSQ and beside y's
_KINK_RESTARTS = 10
_KINK_STILL = 1e-5  # standard errors


def _descend(
    surface: Surface, values: Array, free: list[int], effort: tuple[float, int], linear: Sequence[int] = ()
) -> Descent:
    """From each row of `values`, moving only the `free` parameters, which are all that it returns."""
    is_condensed = descends_condensed(surface)

    def linearize(free_values: Array, running: np.ndarray) -> tuple[Array, Array]:
        moved = values[running]
        moved[:, free] = free_values
        return condensed(surface, moved, free) if is_condensed else surface.linearize(moved, free)

    loss = Squares() if is_condensed else surface.loss
    return descend(linearize, values[:, free], loss, *effort, linear, surface.parameters.bounds.take(free))


class CurveSolver(Solver):
    @lazy
    def starts(self) -> Starts:
        return find_starts(self.surface)

    @property
    def searcher(self) -> Solver | None:
        return self if self.surface.p else None

    def automatic_start(self) -> Array:
        return self.surface.plainest(self.starts.values[0])

    def candidates(self) -> Array:
        return self.starts.values

    @np.errstate(all="ignore")
    def _minimize(self, start: Start) -> Solution:
        if start is None:
            return lowest_minimum(self.surface, self.starts, self._descend_from)
        return self._from_afar(self.start_values(start))

    def _from_afar(self, start: Array) -> Solution:
        """Directly, or by way of least squares, which is the better guide along a curved valley."""
        checked_tangent(self.surface, start)  # an undefined start is the user's to correct
        starts, minima, refusals = [start], [], []
        with suppress(InputError):
            starts.append(SquaresCurveSolver(self.surface.with_loss(Squares())).minimize(start).values)
        for each in starts:
            try:
                minima.append(self._descend_from(each))
            except InputError as refusal:
                refusals.append(refusal)
        if not minima:
            raise refusals[0]
        # An outlier can lure the squares into another basin, where the typical row fits worse.
        direct = typical_misfit(self.surface, minima[0].values)
        local = [each for each in minima if typical_misfit(self.surface, each.values) <= direct]
        return min(local, key=lambda minimum: minimum.height)

    def _descend_from(self, start: Array) -> Solution:
        surface = self.surface
        first = checked_tangent(surface, start)
        values, heights, converged = _descend(surface, start[None], list(range(surface.p)), _FIT)
        if surface.bound.has_kinks:  # one that rests on a row stops the descent, though the rest may move
            values, heights = self.refit(values, surface.linear_parameters)
        factor = covariance_factor(surface, tangent_at(surface, values[0]), first)
        if not converged[0]:
            raise not_converged(surface, values[0])
        return Solution(values[0], float(heights[0]), factor)

    def _refit(self, values: Array, free: list[int]) -> Array:
        heights = np.empty(len(values))
        for cells in blocks(len(values), _BLOCK_VALUES // (self.surface.n * len(free))):
            values[cells, free], heights[cells] = self._refit_block(values[cells], free)
        return heights

    def _refit_block(self, values: Array, free: list[int]) -> tuple[Array, Array]:
        return _descend(self.surface, values, free, _CELL)[:2]

    def resampler(self, solution: Solution) -> Resampler:
        def with_rows(rows: np.ndarray) -> Resampled:
            # In order, so that look-ups stay in the cache.
            return self._resample(solution, np.broadcast_to(self.surface.y, rows.shape), np.sort(rows))

        return Resampler(partial(self._resample, solution), with_rows)

    def _resample(self, solution: Solution, y: Array, rows: np.ndarray | None = None) -> Resampled:
        """Fit each row of `y`, using all of the data's rows or those that `rows` lists for it."""
        surface, p = self.surface, self.surface.p

        def linearize(values: Array, running: np.ndarray) -> tuple[Array, Array]:
            residuals, slopes = surface.linearize(values, y=y[running])
            if rows is None:
                return residuals, slopes
            drawn = rows[running]
            return np.take_along_axis(residuals, drawn, 1), np.take_along_axis(slopes, drawn[:, None], 2)

        starts, bounds = np.tile(solution.values, (len(y), 1)), surface.parameters.bounds
        descent = descend(linearize, starts, surface.loss, *_SAMPLE, surface.linear_parameters, bounds)
        values = surface.nearest_equivalent(descent.values, solution.values)
        residuals, slopes = linearize(values, np.arange(len(y)))
        is_held = bounds.reached(values)
        augmented = np.concatenate([np.where(is_held[..., None], 0, slopes), residuals[:, None]], axis=1)
        if is_held.any():  # a row of its own keeps each such parameter apart from the rest
            augmented = np.concatenate([augmented, np.eye(p + 1, p) * is_held[:, None]], axis=2)
        triangles = np.asarray(np.linalg.qr(augmented.mT, mode="r"))
        factors, effects = triangles[:, :p, :p], triangles[:, :p, p]
        pivots = np.abs(np.einsum("ijj->ij", factors))
        is_determined = (pivots > SINGULAR * np.linalg.norm(factors, axis=1)).all(axis=1)
        settled = is_determined & self._have_settled(descent, effects)
        unit_errors = np.full(values.shape, np.nan)
        unit_errors[settled] = np.linalg.norm(np.linalg.inv(factors[settled]), axis=2) * ~is_held[settled]
        return Resampled(values, descent.heights, unit_errors)

    def _have_settled(self, descent: Descent, effects: Array) -> np.ndarray:
        return descent.converged


class SquaresCurveSolver(CurveSolver):
    """A sum of squares also allows Gauss–Newton steps, which are quicker and find the last digits."""

    @np.errstate(all="ignore")
    def _minimize(self, start: Start) -> Solution:
        surface, solution = self.surface, super()._minimize(start)
        if not surface.loss.knows_noise:
            return solution
        surface.loss.check_fit(surface.y, surface.predict(solution.values))
        # Fisher's information, as in R's `glm`. The residuals' own slopes give another, near it.
        plain = surface.as_squares_at(solution.values)
        tangent = tangent_at(plain, solution.values)
        return solution._replace(covariance_factor=covariance_factor(plain, tangent, tangent))

    def scatter_ssq(self, solution: Solution) -> float:
        return solution.height

    def _from_afar(self, start: Array) -> Solution:
        try:
            return self._descend_from(start)
        except InputError:
            checked_tangent(self.surface, start)
            with suppress(InputError):
                return self._descend_from(self._easier_start(start))
            raise

    def _easier_start(self, start: Array) -> Array:
        """Solving for the linear parameters at every step straightens a curved valley."""
        linear = self.surface.linear_parameters
        end = self._approach(self.refit(start[None], linear)[0][0], linear)
        # That can also flip a sign or swap two terms, which the start did not ask for.
        return self.surface.nearest_equivalent(end, start)

    def _descend_from(self, start: Array) -> Solution:
        surface = self.surface
        first = checked_tangent(surface, start)
        end = self._while_promises_hold(first)
        if not end.is_stationary:
            end = tangent_at(surface, self._approach(start))
        end = [end, *islice(gauss_newton(surface, end, _MOST_HALVINGS), _MOST_STEPS)][-1]
        factor = covariance_factor(surface, end, first)
        if not end.is_stationary:
            end = tangent_at(surface, self._along_kinks(end, factor))
            factor = covariance_factor(surface, end, first)
        return Solution(end.values, end.ssq if end.ssq > end.rounding**2 else 0.0, factor)

    def _while_promises_hold(self, here: Tangent) -> Tangent:
        """Whole steps, for as long as the tangent model shows that it can be trusted."""
        steps = islice(gauss_newton(self.surface, here, halvings=0), _MOST_STEPS)
        while not here.is_stationary and (there := next(steps, None)):
            if here.ssq - there.ssq < _KEPT_PROMISE * here.promise:
                break
            here = there
        return here

    def _approach(self, start: Array, linear: Sequence[int] = ()) -> Array:
        """Damped steps, on a sample of a long table."""
        sample = sample_of(self.surface, _APPROACH_ROWS)
        (end,) = _descend(sample, start[None], list(range(sample.p)), _APPROACH, linear).values
        return end if self.heights(end) < self.heights(start) else start

    def _along_kinks(self, stalled: Tangent, factor: Array) -> Array:
        """With `abs`, the bottom can be a crease, where no slope vanishes. Nelder–Mead needs no slopes."""
        surface = self.surface
        values, axes = stalled.values, factor * math.sqrt(stalled.ssq / surface.n)
        simplex = np.eye(surface.p + 1, surface.p, -1)
        options = {"initial_simplex": simplex, "xatol": 1e-8, "fatol": 1e-13, "maxfev": 500 * surface.p}

        def height(move: Array) -> float:
            return float(self.heights(values + axes @ move)) / stalled.ssq

        for _ in range(_KINK_RESTARTS if surface.bound.has_kinks else 0):  # a simplex can collapse early
            move = optimize.minimize(height, simplex[0], method="Nelder-Mead", options=options).x
            values = values + axes @ move
            if np.abs(move).max() < _KINK_STILL:
                return values
        raise not_converged(surface, stalled.values)

    def _refit_block(self, values: Array, free: list[int]) -> tuple[Array, Array]:
        is_bounded = self.surface.parameters.bounds.apply[free[0]]
        if len(free) > 1 or is_bounded or free[0] not in self.surface.linear_parameters:
            return super()._refit_block(values, free)
        # One step is exact. Taken from zero, it cannot cancel against a start of the wrong size.
        values[:, free] = 0
        residuals, slopes = self.surface.linearize(values, free)
        best = squares_step(slopes, residuals, 0.0)
        return best, self.surface.loss.total(residuals - best * slopes[:, 0])

    def _have_settled(self, descent: Descent, effects: Array) -> np.ndarray:
        """A fit that runs off to infinity also slows down, but keeps a slope."""
        level = _LEVEL_SAMPLE * descent.heights + _PERFECT_SAMPLE * self.surface.y_squares
        return np.vecdot(effects, effects) <= level
