"""The same fit to many samples: new noise about the truth, or the data's own rows drawn again.

A linear model's samples are solved for their offsets z from the original fit, values + root·z. In those
coordinates the original columns are orthonormal, so the samples' normal equations are well conditioned.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr

from lsq_core.common import EPSILON, Array, blocks, lazy
from lsq_core.data.r_random import RRandom
from lsq_core.errors import InputError
from lsq_core.fitting import Fit
from lsq_core.inference.comparison import nearest_equivalent
from lsq_core.models.formula import Formula
from lsq_core.models.formula.structure import linear_parameters
from lsq_core.search.grid import MAX_EVALUATIONS, REFIT_COST
from lsq_core.solvers.descent import descend, inverse_cholesky, robust_step
from lsq_core.work import checkpoint

MAX_SAMPLES = 100_000
_BLOCK_VALUES = 131_072
_MAX_PRODUCTS = 8_000_000
_BEYOND_CHANCE = 0.001  # how often sound intervals are said to fall short
_SINGULAR = 1e-11  # a pivot's least share of its column

# For some samples: their values, their SSQs, and their reaches (see `Fit.reach`).
Solved = tuple[Array, Array, Array]


@dataclass(frozen=True, eq=False)
class Samples:
    """One row a sample, NaN if it cannot be fitted. Only the squared loss has standard errors."""

    fit: Fit
    values: Array
    errors: Array

    @lazy
    def fitted(self) -> np.ndarray:
        return ~np.isnan(self.values[:, 0])

    @property
    def failed(self) -> int:
        return int((~self.fitted).sum())

    def caught(self, truth: ArrayLike, level: float = 0.95) -> np.ndarray:
        """Whether each sample's own Wald interval holds the truth, by parameter. False for failed samples."""
        if not self.fit.problem.is_squares:
            raise InputError("Intervals hold only for the squared loss. Switch to it.")
        rounding = 16 * EPSILON * math.sqrt(self.fit.y_squares) * self.fit.reach  # all there is without noise
        half_widths = math.sqrt(self.fit.critical_rise(level)) * self.errors + rounding
        truth = nearest_equivalent(np.asarray(truth, dtype=float), self.fit.values, self.fit.problem)
        return np.abs(self.values - truth) <= half_widths

    def fall_short(self, truth: ArrayLike, level: float = 0.95) -> np.ndarray:
        """By parameter, whether fewer intervals hold the truth than chance can explain at this level."""
        return bdtr(self.caught(truth, level).sum(axis=0), self.fitted.sum(), level) < _BEYOND_CHANCE

    @property
    def extremes(self) -> Array:
        """The least and greatest of each parameter, of shape (p, 2)."""
        return np.column_stack([np.fmin.reduce(self.values), np.fmax.reduce(self.values)])

    def has_tails(self, level: float = 0.95) -> bool:
        """Whether there are enough samples for one to lie beyond each end of their middle share."""
        return round(self.fitted.sum() * (1 - level), 6) >= 2

    def percentiles(self, level: float = 0.95) -> Array:
        """The middle share `level` of the fitted samples, of shape (p, 2), as from R's `quantile`."""
        if not 0 < level < 1:
            raise InputError("The level must lie between 0 and 1, such as 0.95.")
        if not self.fitted.any():
            return np.full((self.values.shape[1], 2), np.nan)
        return np.quantile(self.values[self.fitted], [(1 - level) / 2, (1 + level) / 2], axis=0).T


def sample_again(fit: Fit, draw: Callable[[int], Array], count: int) -> Samples:
    """Fit new responses at the same x. `draw(m)` returns the next m, of shape (m, n)."""
    sampler = _Sampler(fit, count)
    return sampler.collect(lambda size: sampler.solve(draw(size)))


def bootstrap(fit: Fit, count: int, seed: float) -> Samples:
    """Fit n rows drawn with replacement: those of R's `set.seed(seed)`, then `sample(n, replace = TRUE)`.

    A longer run with the same seed begins with the shorter one.
    """
    sampler, n, random = _Sampler(fit, count), fit.n, RRandom(seed)

    def solve(size: int) -> Solved:
        rows = random.sample(n, size * n).reshape(size, n)
        if fit.problem.is_quadratic:
            return sampler.solve_counted(_counts(rows))
        rows.sort()  # so that look-ups stay in the cache
        return sampler.solve(np.broadcast_to(fit.problem.y, rows.shape), rows)

    return sampler.collect(solve)


def _counts(rows: np.ndarray) -> Iterator[tuple[slice, Array]]:
    """How often each row is drawn in each sample. A long sample comes in blocks that stay in the cache."""
    size, n = rows.shape
    rows += n * np.arange(size)[:, None]
    counts = np.bincount(rows.ravel(), minlength=size * n).reshape(size, n)
    for part in blocks(n, _BLOCK_VALUES // 4 if n > _BLOCK_VALUES // 2 else n):
        yield part, counts[:, part].astype(float)


class _Sampler:
    def __init__(self, fit: Fit, count: int) -> None:
        if not (1 <= count <= MAX_SAMPLES and count == int(count)):
            raise InputError(f"The number of samples must be a whole number from 1 to {MAX_SAMPLES:,}.")
        most = MAX_EVALUATIONS // (fit.n * (1 if fit.problem.is_quadratic else REFIT_COST))
        if count > most:
            raise InputError(f"With {fit.n:,} rows this model allows up to {most:,} samples. Ask for fewer.")
        self.fit, self.problem, self.count = fit, fit.problem, int(count)

    def collect(self, solve: Callable[[int], Solved]) -> Samples:
        fit, problem = self.fit, self.problem
        values, errors = np.empty((2, self.count, problem.p))
        with np.errstate(all="ignore"):
            for part in blocks(self.count, _BLOCK_VALUES // (problem.n * problem.p)):
                checkpoint(part.start / self.count)
                values[part], ssq, errors[part] = solve(part.stop - part.start)
                if not problem.errors_known:
                    errors[part] *= np.sqrt(ssq / fit.df)[:, None]
        failed = ~np.isfinite(values + errors).all(axis=1)
        values[failed] = errors[failed] = np.nan
        return Samples(fit, values, errors if problem.is_squares else errors * np.nan)

    @lazy
    def basis(self) -> Array:
        """A linear model's orthonormal columns, of shape (p, n)."""
        problem = self.problem
        assert problem.design is not None
        return problem.weigh(problem.linear.working_root.T @ problem.design.working(problem.x))

    @lazy
    def predicted(self) -> Array:
        return self.fit.predict()

    def solve(self, y: Array, rows: np.ndarray | None = None) -> Solved:
        """Fit each row of `y`, using all of the data's rows or those that `rows` lists for it."""
        problem = self.problem
        if isinstance(problem.model, Formula):
            return self._solve_formula(problem.model, y, rows)
        residuals = problem.weigh(y - self.predicted)
        if problem.is_squares:
            offsets = residuals @ self.basis.T
            return self._from_offsets(
                offsets, problem.loss.total(residuals - offsets @ self.basis), np.eye(problem.p)
            )
        residuals, columns = _drawn(residuals, np.broadcast_to(self.basis, (len(y), *self.basis.shape)), rows)
        inverse, offsets = _checked_inverse(columns @ columns.mT), np.zeros((len(y), problem.p))
        usable = np.isfinite(inverse).all(axis=(1, 2))
        steps = robust_step(problem.loss, inverse[usable] @ columns[usable], residuals[usable])
        offsets[usable] = np.vecmat(steps, inverse[usable])
        return self._from_offsets(offsets, np.zeros(len(y)), inverse)

    def _from_offsets(self, offsets: Array, ssq: Array, inverse: Array) -> Solved:
        """`inverse` is L⁻¹ of the normal equations for the offsets."""
        root = self.fit.root
        return self.fit.values + offsets @ root.T, ssq, np.linalg.norm(inverse @ root.T, axis=-2)

    def _solve_formula(self, formula: Formula, y: Array, rows: np.ndarray | None) -> Solved:
        problem, p = self.problem, self.problem.p

        def linearize(values: Array, running: np.ndarray) -> tuple[Array, Array]:
            predicted, slopes = formula.linearize(values, problem.x)
            drawn = None if rows is None else rows[running]
            return _drawn(problem.weigh(y[running] - predicted), problem.weigh(slopes), drawn)

        starts, linear = np.tile(self.fit.values, (len(y), 1)), linear_parameters(formula.tree)
        values, heights, settled = descend(linearize, starts, problem.loss, 1e-12, 200, linear)
        values = formula.nearest_equivalent(values, self.fit.values)
        residuals, slopes = linearize(values, np.arange(len(y)))
        augmented = np.concatenate([slopes, residuals[:, None]], axis=1)
        triangles = np.asarray(np.linalg.qr(augmented.mT, mode="r"))
        factors, effects = triangles[:, :p, :p], triangles[:, :p, p]
        if problem.is_squares:  # a fit that runs off to infinity also slows down, but keeps a slope
            settled = np.vecdot(effects, effects) <= 1e-6 * heights + 1e-24 * self.fit.y_squares
        pivots = np.abs(np.einsum("ijj->ij", factors))
        settled &= (pivots > _SINGULAR * np.linalg.norm(factors, axis=1)).all(axis=1)
        reaches = np.full(values.shape, np.nan)
        reaches[settled] = np.linalg.norm(np.linalg.inv(factors[settled]), axis=2)
        return values, heights, reaches

    @lazy
    def augmented(self) -> Array:
        """The basis, then the residuals."""
        return np.vstack([self.basis, self.problem.residuals(self.fit.values)])

    @lazy
    def products(self) -> Array:
        """What each row adds to the normal equations, of shape (n, (p + 1)²)."""
        return (self.augmented[:, None] * self.augmented).reshape(-1, self.problem.n).T

    def _gram(self, part: slice, counts: Array) -> Array:
        n, columns = self.problem.n, self.problem.p + 1
        if counts.shape[1] == n and n * columns**2 <= _MAX_PRODUCTS:
            return (counts @ self.products).reshape(-1, columns, columns)
        return (counts[:, None] * self.augmented[:, part]) @ self.augmented[:, part].T

    def solve_counted(self, counted: Iterable[tuple[slice, Array]]) -> Solved:
        """Linear least squares needs only how often each row was drawn."""
        p, gram = self.problem.p, np.sum([self._gram(*block) for block in counted], axis=0)
        inverse = _checked_inverse(gram[:, :p, :p])
        effects = np.matvec(inverse, gram[:, :p, p])
        ssq = np.maximum(gram[:, p, p] - np.vecdot(effects, effects), 0)
        return self._from_offsets(np.vecmat(effects, inverse), ssq, inverse)


def _drawn(residuals: Array, slopes: Array, rows: np.ndarray | None) -> tuple[Array, Array]:
    if rows is None:
        return residuals, slopes
    return np.take_along_axis(residuals, rows, 1), np.take_along_axis(slopes, rows[:, None], 2)


def _checked_inverse(gram: Array) -> Array:
    """L⁻¹ of each matrix L·Lᵀ, or NaN where a sample cannot separate the parameters."""
    inverse = inverse_cholesky(gram)
    # The original columns have length 1, so one that has all but vanished counts as inseparable too.
    inflation = np.einsum("ijj->ij", inverse) ** 2 * np.maximum(np.einsum("ijj->ij", gram), 1)
    inverse[~((inflation > 0) & (inflation < 1 / _SINGULAR)).all(axis=1)] = np.nan
    return inverse
