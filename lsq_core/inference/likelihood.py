"""The surface read as a likelihood. Noise of unknown size takes, at each point, its likeliest size there."""

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from lsq_core.common import Array
from lsq_core.data.columns import LARGEST_VALUE
from lsq_core.errors import InputError
from lsq_core.minimum import Minimum
from lsq_core.models.losses.noise import NoiseShape
from lsq_core.problem import Problem


class Likelihood:
    """How probable the data are, under the noise that the problem's loss stands for.

    Args:
        problem: Squares stand for normal noise, the absolute loss for Laplace's, and counts for Poisson's.
        sigma: The noise's standard deviation at weight 1. Error bars and counts settle it themselves.

    Example:
        >>> import lsq_core as lsq
        >>> round(float(lsq.Likelihood(lsq.Problem(lsq.simulate()), sigma=20).at([20, 10])), 2)
        -130.37
    """

    def __init__(self, problem: Problem, sigma: float | None = None) -> None:
        noise = problem.loss.noise
        if noise is None:
            raise InputError(
                f"The {problem.loss.label} loss has no likelihood here. Use squares or the absolute loss."
            )
        if sigma is not None and problem.errors_known:
            raise InputError("Error bars or counts already give the noise's size. Leave σ out.")
        if sigma is not None and not is_spread(sigma):
            raise InputError("σ must be a finite number above zero.")
        self.problem, self.noise = problem, noise
        self.sigma = 1.0 if problem.errors_known else sigma
        self._constant = noise.constant(problem.y, problem.uncertainty)

    @np.errstate(all="ignore")
    def of_heights(self, heights: ArrayLike) -> Array:
        """The log-likelihood at heights of the surface, in any shape. NaN stays NaN."""
        heights, n = np.asarray(heights, dtype=float), self.problem.n
        if self.sigma is None:
            return self._constant - n * (np.log(self.likeliest_sigma(heights)) + 1 / self.noise.power)
        return self.of_sigmas(heights, self.sigma)

    def of_sigmas(self, heights: Array | float, sigmas: Array | float) -> Array:
        """The log-likelihood with σ at these values, in place of its own."""
        return self._constant - self.problem.n * np.log(sigmas) - self.noise.steepness(sigmas) * heights

    def at(self, values: ArrayLike) -> Array:
        """The log-likelihood for parameters of shape (p,) or (sets, p)."""
        return self.of_heights(self.problem.ssq(values))

    def likeliest_sigma(self, heights: Array | float) -> Array:
        return self.noise.likeliest_sigma(heights, self.problem.n)

    def sigma_at(self, height: float) -> float:
        """The σ in use: the given one, 1 with error bars or counts, or else the likeliest at this height."""
        return self.sigma or float(self.likeliest_sigma(height))

    def rise(self, height: float, level: float, dimensions: int = 1) -> float:
        """How far the surface rises from `height` while the log-likelihood falls by half of χ²."""
        fall = likelihood_fall(level, dimensions)
        if self.sigma is None:
            return height * math.expm1(self.noise.power * fall / self.problem.n)
        return float(fall / self.noise.steepness(self.sigma))

    def row_sds(self, values: ArrayLike) -> Array:
        """The standard deviation of each row's noise."""
        problem = self.problem
        if problem.uncertainty.x_errors is not None:
            raise InputError("With error bars in x, a row has no density in y alone. Remove them to see it.")
        if problem.loss.knows_noise:
            return np.sqrt(problem.loss.variances(problem.predict(np.asarray(values, dtype=float))))
        sigma = self.sigma_at(float(problem.ssq(values)))
        if not sigma:
            raise InputError("The curve passes through every row, so the likeliest σ is 0. Give a σ.")
        return sigma / problem.weigh(np.ones(problem.n))

    @np.errstate(all="ignore")
    def row_logs(self, values: ArrayLike) -> Array:
        """The log of each row's density, or of a count's probability. They add up to `at(values)`."""
        predicted = self.problem.predict(np.asarray(values, dtype=float))
        return self.noise.log_densities(self.problem.y, predicted, self.row_sds(values))

    @np.errstate(all="ignore")
    def shape(self, predicted: float, sd: float) -> NoiseShape:
        """The noise's density about one prediction. It is empty where the model is undefined."""
        if not math.isfinite(predicted + sd):
            return NoiseShape(np.empty(0), np.empty(0))
        y = self.noise.outcomes(predicted, sd)
        return NoiseShape(y, np.exp(self.noise.log_densities(y, np.asarray(predicted), sd)))


def is_spread(number: object) -> bool:
    """Whether it can be a standard deviation, with a square that neither overflows nor vanishes."""
    return isinstance(number, Real) and 1 / LARGEST_VALUE < float(number) < LARGEST_VALUE


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise InputError("The confidence level must lie between 0 and 1, such as 0.95.")


def likelihood_fall(level: float, dimensions: int = 1) -> float:
    """The χ² cut: how far below its summit the log-likelihood is cut. It is 1.92 for one parameter at 95%."""
    check_level(level)
    return float(special.chdtri(dimensions, 1 - level)) / 2


def log_likelihood(best: Minimum) -> float:
    """The summit, as R's `logLik`."""
    return float(Likelihood(best.problem).of_heights(best.ssq))
