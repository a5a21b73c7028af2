"""Solvers for models that are linear in their parameters. Both work from the design's QR factorization."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from lsq_core.common import EPSILON, Array, blocks, lazy
from lsq_core.models.linear.bound import LinearModel
from lsq_core.models.parameters import Start
from lsq_core.solvers.bowl import Bowl
from lsq_core.solvers.linear_samples import LinearSamples
from lsq_core.solvers.solver import Resampler, Solution, Solver
from lsq_core.solvers.surface import Surface

_BLOCK_VALUES = 65_536


class LinearSolver(Solver):
    """For a loss with exact steps: one of them reaches the minimum from anywhere."""

    has_one_basin = True

    def __init__(self, surface: Surface) -> None:
        super().__init__(surface)
        self.model = cast(LinearModel, surface.bound)

    def _minimize(self, start: Start) -> Solution:
        qr = self.model.factorization
        (values,), (height,) = self.refit(qr.values[None], range(self.surface.p))
        return Solution(values, float(height), qr.covariance_factor)

    def _refit(self, values: Array, free: list[int]) -> Array:
        surface, qr = self.surface, self.model.factorization
        # Row j of `directions` moves the free parameters so that the fitted values move by column j of Q.
        basis, triangle = np.linalg.qr(qr.factor[:, free])
        directions = np.linalg.inv(triangle).T
        values[:, free] -= (values - qr.values) @ qr.factor.T @ basis @ directions  # to least squares
        columns = basis.T @ surface.weigh(self.model.whitened(surface.inputs()))
        heights = np.empty(len(values))
        for cells in blocks(len(values), _BLOCK_VALUES // columns.size):
            residuals = surface.residuals(values[cells])
            steps = surface.loss.least(np.broadcast_to(columns, (len(residuals), *columns.shape)), residuals)
            values[cells, free] += steps @ directions
            heights[cells] = surface.loss.total(residuals - steps @ columns)
        return heights

    def residuals(self, values: Array) -> Array:
        qr = self.model.factorization
        return np.append(qr.factor @ (qr.values - values), qr.ssq**0.5)

    def slopes(self, values: Array) -> Array:
        return np.c_[self.model.factorization.factor.T, np.zeros(self.surface.p)]

    def resampler(self, solution: Solution) -> Resampler:
        samples = self._samples(solution)
        return Resampler(samples.exactly_with_responses, samples.exactly_with_rows)

    def whitened(self, solution: Solution, x: Sequence[Array]) -> Array:
        return self.model.whitened(x)

    def trusted_distance(self, values: Array) -> Array:
        return np.full(len(values), np.inf)

    def scatter_ssq(self, solution: Solution) -> float:
        """With any outliers, so that the least-squares fit is in view too."""
        residuals = self.residuals(solution.values)
        return float(residuals @ residuals)

    def _samples(self, solution: Solution) -> LinearSamples:
        return LinearSamples(
            self.surface, solution, self.surface.weigh(self.model.whitened(self.surface.inputs()))
        )


class BowlSolver(LinearSolver):
    """For least squares: SSQ(b) = SSQ_min + ‖R·(b − b̂)‖², so after the factorization nothing reads a row."""

    is_exact = True

    def minimize(self, start: Start = None) -> Solution:
        qr = self.model.factorization
        return Solution(qr.values, qr.ssq, qr.covariance_factor)

    def heights(self, values: Array) -> Array:
        qr = self.model.factorization
        offsets = (values - qr.values).dot(qr.factor.T)
        return qr.ssq + np.vecdot(offsets, offsets)

    def _refit(self, values: Array, free: list[int]) -> Array:
        held = self.surface.parameters.other_than(free)
        qr = self.model.factorization
        if not held:
            values[:] = qr.values
            return np.full(len(values), qr.ssq)
        bowl, offsets = self.bowl(held, refit_others=True), values[:, held] - qr.values[held]
        values[:, free] = (qr.values + offsets @ bowl.follow.T)[:, free]
        return qr.ssq + np.square(offsets @ bowl.factor.T).sum(axis=1)

    def bowl(self, over: Sequence[int], refit_others: bool) -> Bowl:
        return Bowl.along(self.model, self.surface.parameters.places, over, refit_others)

    def evaluations(self, points: int, refits: bool) -> int:
        return 0

    def resampler(self, solution: Solution) -> Resampler:
        samples = self._samples(solution)
        return Resampler(samples.squares_with_responses, samples.squares_with_rows)

    def sequential_sums(self) -> list[tuple[str, int, float]]:
        if self.model is not self.model.plain:  # its terms no longer come in the design's order
            return []
        groups: dict[tuple[int, str], list[float]] = {}
        for term, effect in zip(self.model.design.terms, self.model.factorization.effects, strict=True):
            if term.predictor is not None:
                groups.setdefault((term.predictor, term.group), []).append(effect**2)
        return [(name, len(parts), sum(parts)) for (_, name), parts in groups.items()]

    @lazy
    def curvature(self) -> Array:
        factor = self.model.factorization.factor
        return 2 * factor.T @ factor

    def gradient(self, values: Array) -> Array:
        return self.curvature.dot(values - self.model.factorization.values)

    def blur(self, values: Array) -> float:
        return 4 * EPSILON * self.model.factorization.ssq
