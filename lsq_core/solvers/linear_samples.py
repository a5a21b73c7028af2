"""A linear model fitted to many samples.

Each is solved for its offsets z from the original fit, values + covariance_factor·z. In those coordinates the
original columns are orthonormal, so the samples' normal equations are well conditioned.
"""

import numpy as np

from lsq_core.common import Array, blocks, lazy
from lsq_core.models.losses.normal_equations import inverse_cholesky
from lsq_core.solvers.solver import SINGULAR, Resampled, Solution
from lsq_core.solvers.surface import Surface

_BLOCK_ROWS = 32_768
_MAX_PRODUCTS = 8_000_000


class LinearSamples:
    def __init__(self, surface: Surface, solution: Solution, basis: Array) -> None:
        """`basis` holds the orthonormal columns, in the shape (p, n)."""
        self.surface, self.solution, self.basis = surface, solution, basis
        self.predicted = surface.predict(solution.values)
        self.residuals = surface.weigh(surface.y - self.predicted)

    def squares_with_responses(self, y: Array) -> Resampled:
        residuals = self.surface.weigh(y - self.predicted)
        offsets = residuals @ self.basis.T
        left = residuals - offsets @ self.basis
        return self._from_offsets(offsets, np.vecdot(left, left), np.eye(self.surface.p))

    def squares_with_rows(self, rows: np.ndarray) -> Resampled:
        """Least squares needs only how often each row was drawn."""
        (samples, n), p = rows.shape, self.surface.p
        places = rows + n * np.arange(samples)[:, None]
        gram = self._gram(np.bincount(places.ravel(), minlength=samples * n).reshape(samples, n))
        inverse = _checked_inverse(gram[:, :p, :p])
        effects = np.matvec(inverse, gram[:, :p, p])
        heights = np.maximum(gram[:, p, p] - np.vecdot(effects, effects), 0)
        return self._from_offsets(np.vecmat(effects, inverse), heights, inverse)

    def exactly_with_responses(self, y: Array) -> Resampled:
        columns = np.broadcast_to(self.basis, (len(y), *self.basis.shape))
        return self._exactly(columns, self.surface.weigh(y - self.predicted))

    def exactly_with_rows(self, rows: np.ndarray) -> Resampled:
        rows = np.sort(rows)  # so that look-ups stay in the cache
        return self._exactly(np.ascontiguousarray(self.basis[:, rows].swapaxes(0, 1)), self.residuals[rows])

    def _exactly(self, columns: Array, residuals: Array) -> Resampled:
        loss = self.surface.loss
        inverse, offsets = _checked_inverse(columns @ columns.mT), np.zeros(columns.shape[:2])
        usable = np.isfinite(inverse).all(axis=(1, 2))
        steps = loss.least(inverse[usable] @ columns[usable], residuals[usable])
        offsets[usable] = np.vecmat(steps, inverse[usable])
        return self._from_offsets(offsets, loss.total(residuals - np.vecmat(offsets, columns)), inverse)

    def _from_offsets(self, offsets: Array, heights: Array, inverse: Array) -> Resampled:
        """`inverse` is L⁻¹ of the normal equations for the offsets."""
        values, _, factor = self.solution
        return Resampled(values + offsets @ factor.T, heights, np.linalg.norm(inverse @ factor.T, axis=-2))

    @lazy
    def _augmented(self) -> Array:
        return np.vstack([self.basis, self.residuals])

    @lazy
    def _products(self) -> Array:
        """What each row adds to the normal equations, of shape (n, (p + 1)²)."""
        return (self._augmented[:, None] * self._augmented).reshape(-1, self.surface.n).T

    def _gram(self, counts: np.ndarray) -> Array:
        columns, n = self._augmented.shape
        if n <= 2 * _BLOCK_ROWS and n * columns**2 <= _MAX_PRODUCTS:
            return (counts.astype(float) @ self._products).reshape(-1, columns, columns)
        gram = np.zeros((len(counts), columns, columns))
        for part in blocks(n, _BLOCK_ROWS):
            gram += (counts[:, None, part] * self._augmented[:, part]) @ self._augmented[:, part].T
        return gram


def _checked_inverse(gram: Array) -> Array:
    """L⁻¹ of each matrix L·Lᵀ, or NaN where a sample cannot separate the parameters."""
    inverse = inverse_cholesky(gram)
    # The original columns have length 1, so one that has all but vanished counts as inseparable too.
    inflation = np.einsum("ijj->ij", inverse) ** 2 * np.maximum(np.einsum("ijj->ij", gram), 1)
    inverse[~((inflation > 0) & (inflation < 1 / SINGULAR)).all(axis=1)] = np.nan
    return inverse
