"""Least squares."""

import math
from dataclasses import dataclass

import numpy as np

from lsq_core.common import Array
from lsq_core.data.uncertainty import Uncertainty
from lsq_core.models.losses.loss import Loss


@dataclass(frozen=True)
class Squares(Loss):
    """A residual costs its square. This is the default loss."""

    label = "Squares"
    height = "SSQ"
    formula = "r^2"
    supports_inference = True
    sums_squares = True

    def height_name(self, errors_known: bool) -> str:
        return "χ²" if errors_known else self.height

    def log_likelihood(self, height: float, y: Array, uncertainty: Uncertainty) -> float:
        """Of normal noise, as R's `logLik`."""
        n = len(y)
        constant = uncertainty.log_root_weights - n / 2 * math.log(2 * math.pi)
        if uncertainty.is_known:
            return constant - height / 2
        return constant - n / 2 * (math.log(height / n) + 1) if height else math.inf

    def costs(self, residuals: Array) -> Array:
        return residuals * residuals

    def total(self, residuals: Array) -> Array:
        return np.vecdot(residuals, residuals)

    def pull(self, residuals: Array) -> Array:
        return 2 * residuals

    def root_weights(self, residuals: Array) -> Array:
        return np.ones(1)
