"""What every way of finding a posterior offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from lsq_core.common import Array


class Answer(ABC):
    """Parameters are given by position."""

    how: str  # a sentence
    mean: Array  # NaN where the tails are too heavy for one
    sd: Array  # likewise infinite

    @abstractmethod
    def quantiles(self, k: int, shares: Sequence[float]) -> Array: ...

    @abstractmethod
    def density(self, k: int, values: Array) -> Array:
        """Of one parameter, with the others integrated out."""

    @abstractmethod
    def draws(self, count: int, random: np.random.Generator) -> Array:
        """Of shape (count, p)."""

    def log_joint(self, shown: list[int], points: Array) -> Array | None:
        """Some parameters' log density up to a constant, where it has a closed form."""
        return None
