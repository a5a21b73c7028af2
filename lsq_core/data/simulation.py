"""Synthetic data, drawn as the lessons draw them in R: x first, then the noise."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from lsq_core.common import Array, Range, lazy
from lsq_core.data.r_random import RRandom
from lsq_core.errors import InputError

MAX_ROWS = 2_000_000


@dataclass(frozen=True)
class Flaws:
    """Ways to break the assumptions. Zero is none. `u` is x rescaled to run from 0 to 1."""

    fan: float = 0  # the noise is multiplied by exp(fan·(u − 1/2))
    tails: float = 0  # from 0 (normal) to 1 (Student's t with 2 degrees of freedom)
    bend: float = 0  # adds bend·sigma·(2u − 1)²
    outlier: float = 0  # adds outlier·sigma to the row with the largest x


@dataclass(frozen=True)
class Simulation:
    """A true curve plus noise, at x values that stay fixed from sample to sample."""

    truth: Callable[[Array], Array]
    n: int
    sigma: float
    x_range: Range
    seed: float
    spacing: str = "random"
    flaws: Flaws = Flaws()

    def __post_init__(self) -> None:
        low, high = self.x_range
        if not (1 <= self.n <= MAX_ROWS and self.n == int(self.n)):
            raise InputError(f"n must be a whole number from 1 to {MAX_ROWS:,}.")
        if not 0 <= self.sigma < math.inf:
            raise InputError("The noise (sigma) must be zero or more.")
        if not -math.inf < low < high < math.inf:
            raise InputError("The x range is empty or reversed: its first number must be below its second.")
        if self.spacing not in ("random", "even"):
            raise InputError('The spacing must be "random" or "even".')

    def _start(self) -> tuple[Array, RRandom]:
        random, (low, high) = RRandom(self.seed), self.x_range
        if self.spacing == "even":
            return np.linspace(low, high, int(self.n)), random
        return low + (high - low) * random.runif(int(self.n)), random

    @lazy
    def frame(self) -> pd.DataFrame:
        """The first sample."""
        x, draw = self.sampler()
        return pd.DataFrame(np.array([x, draw(1)[0]]).T, columns=_COLUMNS, copy=False)

    def mean(self, x: Array) -> Array:
        """The true curve, with its bend."""
        with np.errstate(all="ignore"):
            return self.truth(x) + self.bend(x)

    def bend(self, x: Any) -> Any:
        """What curvature adds to the true curve, at an array of x or as a NumPy polynomial in x."""
        low, high = self.x_range
        return self.flaws.bend * self.sigma * (2 * (x - low) / (high - low) - 1) ** 2

    def sampler(self) -> tuple[Array, Callable[[int], Array]]:
        """x, and a function that draws the next samples of y, one a row. The first is `frame`'s."""
        x, random = self._start()
        flaws, (low, high) = self.flaws, self.x_range
        position = (x - low) / (high - low)
        mean = self.mean(x)
        if not np.isfinite(mean).all():
            raise InputError(
                f"The true curve is undefined or overflows at x = {x[~np.isfinite(mean)][0]:.4g}. "
                "Change its parameters or the x range."
            )
        mean[np.argmax(x)] += flaws.outlier * self.sigma
        spread = self.sigma * np.exp(flaws.fan * (position - 0.5))

        def draw(samples: int) -> Array:
            noise = random.rnorm(samples * len(x)).reshape(samples, -1)
            if flaws.tails:
                below, above = ndtr(noise), ndtr(-noise)
                student = (below - above) / np.sqrt(2 * below * above)
                noise += flaws.tails * (student - noise)
            return mean + spread * noise

        return x, draw


_COLUMNS = pd.Index(["x", "y"])


def simulate(
    n: int = 30,
    intercept: float = 20,
    slope: float = 10,
    sigma: float = 20,
    x_range: Range = (0, 25),
    seed: float = 4,
    spacing: str = "random",
    flaws: Flaws = Flaws(),
) -> pd.DataFrame:
    """Columns x and y about a line: R's `set.seed`, `runif` (or `seq`) and `rnorm`, to the last digit.

    Args:
        n: How many rows.
        intercept: Of the true line.
        slope: Of the true line.
        sigma: The standard deviation of the noise.
        x_range: The lowest and highest x.
        seed: As for R's `set.seed`.
        spacing: "random" or "even".
        flaws: Ways to break the assumptions.

    Example:
        >>> simulate(n=2).x.round(3).tolist()
        [14.645, 0.224]
    """
    return Simulation(lambda x: intercept + slope * x, n, sigma, x_range, seed, spacing, flaws).frame
