"""The same fit to many samples: new noise about the truth, or the data's own rows drawn again."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr

from lsq_core.checkpoints import checkpoint
from lsq_core.common import EPSILON, Array, blocks, lazy
from lsq_core.data.r_random import RRandom
from lsq_core.errors import InputError
from lsq_core.inference.statistics import Statistics
from lsq_core.minimum import Minimum
from lsq_core.solvers.solver import MAX_EVALUATIONS, Resampled, Resampler

MAX_SAMPLES = 100_000
_BLOCK_VALUES = 131_072
_BEYOND_CHANCE = 0.001  # how often sound intervals are said to fall short


@dataclass(frozen=True, eq=False)
class Samples:
    """One row a sample, NaN if it cannot be fitted. Only the squared loss has standard errors."""

    fit: Minimum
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
        rounding = (
            16 * EPSILON * math.sqrt(self.fit.problem.y_squares) * self.fit.unit_errors
        )  # all there is without noise
        half_widths = math.sqrt(Statistics(self.fit).critical_rise(level)) * self.errors + rounding
        truth = self.fit.problem.nearest_equivalent(np.asarray(truth, dtype=float), self.fit.values)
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


def sample_again(fit: Minimum, draw: Callable[[int], Array], count: int) -> Samples:
    """Fit new responses at the same x.

    Args:
        fit: The fit to the data, from which each sample's begins.
        draw: `draw(m)` returns the next m responses, of shape (m, n).
        count: How many samples.

    Example:
        >>> import lsq_core as lsq
        >>> fit = lsq.fit(lsq.Problem(lsq.simulate()))
        >>> sample_again(fit, lambda m: np.tile(fit.predict() + 1, (m, 1)), 1).values.round(2)
        array([[33.1 ,  9.51]])
    """
    return _collect(fit, count, lambda resampler, size: resampler.with_responses(draw(size)))


def bootstrap(fit: Minimum, count: int, seed: float) -> Samples:
    """Fit n rows drawn with replacement: those of R's `set.seed(seed)`, then `sample(n, replace = TRUE)`.

    Args:
        fit: The fit to the data, from which each sample's begins.
        count: How many samples. A longer run with the same seed begins with the shorter one.
        seed: As for R's `set.seed`.

    Example:
        >>> import lsq_core as lsq
        >>> bootstrap(lsq.fit(lsq.Problem(lsq.simulate())), 200, seed=1).percentiles(0.9).shape
        (2, 2)
    """
    n, random = fit.n, RRandom(seed)
    return _collect(
        fit, count, lambda resampler, size: resampler.with_rows(random.sample(n, size * n).reshape(size, n))
    )


@np.errstate(all="ignore")
def _collect(fit: Minimum, count: int, solve: Callable[[Resampler, int], Resampled]) -> Samples:
    problem = fit.problem
    if not (1 <= count <= MAX_SAMPLES and count == int(count)):
        raise InputError(f"The number of samples must be a whole number from 1 to {MAX_SAMPLES:,}.")
    most = MAX_EVALUATIONS // max(problem.solver.evaluations(1, refits=True), fit.n)
    if count > most:
        raise InputError(f"With {fit.n:,} rows this model allows up to {most:,} samples. Ask for fewer.")
    resampler = problem.solver.resampler(fit.solution)
    values, errors = np.empty((2, int(count), problem.p))
    for part in blocks(len(values), _BLOCK_VALUES // (problem.n * problem.p)):
        checkpoint(part.start / count)
        values[part], heights, errors[part] = solve(resampler, part.stop - part.start)
        if not problem.errors_known:
            errors[part] *= np.sqrt(heights / fit.df)[:, None]
    failed = ~np.isfinite(values + errors).all(axis=1)
    values[failed] = errors[failed] = np.nan
    return Samples(fit, values, errors if problem.loss.supports_inference else errors * np.nan)
