"""The noise whose likeliest fit a loss finds. σ is always a standard deviation, at weight 1."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from lsq_core.common import Array
from lsq_core.data.uncertainty import Uncertainty

_REACH = 4  # standard deviations that a picture of the noise shows on each side
_AS_ZERO = -1e-6  # a curve that rests on an expected count of zero may dip this far below it
_POINTS = 81  # odd, so that one is at the peak


class NoiseShape(NamedTuple):
    y: Array
    density: Array  # for counts, the probability


@dataclass(frozen=True)
class Noise:
    """A residual r has the density exp(−rate·|r/σ|^power) / (area·σ). A height is Σ|r|^power."""

    name: str
    power: int
    rate: float
    area: float
    is_discrete: bool = False

    def likeliest_sigma(self, heights: Array | float, n: int) -> Array:
        return np.power(self.power * self.rate * heights / n, 1 / self.power)

    def steepness(self, sigma: Array | float) -> Array | float:
        """How far the log-likelihood falls as the height rises by 1."""
        return self.rate / sigma**self.power

    def constant(self, y: Array, uncertainty: Uncertainty) -> float:
        """The log-likelihood at a height of 0, with σ = 1."""
        return uncertainty.log_root_weights - len(y) * math.log(self.area)

    def log_densities(self, y: Array, predicted: Array, sds: Array | float) -> Array:
        return -self.rate * np.abs((y - predicted) / sds) ** self.power - np.log(self.area * sds)

    def outcomes(self, predicted: float, sd: float) -> Array:
        """Values of y that cover the noise about a prediction."""
        return predicted + sd * np.linspace(-_REACH, _REACH, _POINTS)


class _Counts(Noise):
    """A height is the deviance, and the prediction alone sets the spread."""

    def constant(self, y: Array, uncertainty: Uncertainty) -> float:
        return float(self.log_densities(y, y, 1.0).sum())

    def log_densities(self, y: Array, predicted: Array, sds: Array | float) -> Array:
        expected = np.maximum(predicted, 0)
        logs = special.xlogy(y, expected) - expected - special.gammaln(y + 1)
        return np.where(predicted >= _AS_ZERO, logs, -np.inf)

    def outcomes(self, predicted: float, sd: float) -> Array:
        expected = max(predicted, 0)
        reach = _REACH * math.sqrt(expected) + 1
        low, high = max(np.floor(expected - reach), 0), np.ceil(expected + reach)
        return np.arange(low, high + 1, np.ceil((high - low + 1) / _POINTS))


NORMAL = Noise("normal", power=2, rate=0.5, area=math.sqrt(2 * math.pi))
LAPLACE = Noise("Laplace", power=1, rate=math.sqrt(2), area=math.sqrt(2))
COUNTS = _Counts("Poisson", power=2, rate=0.5, area=1, is_discrete=True)
