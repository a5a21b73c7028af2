"""Least squares."""

from dataclasses import dataclass

import numpy as np

from lsq_core.common import Array
from lsq_core.models.losses.loss import Loss
from lsq_core.models.losses.noise import NORMAL


@dataclass(frozen=True)
class Squares(Loss):
    """A residual costs its square. This is the default loss."""

    label = "Squares"
    height = "SSQ"
    formula = "r^2"
    noise = NORMAL
    supports_inference = True
    sums_squares = True

    def height_name(self, errors_known: bool) -> str:
        return "χ²" if errors_known else self.height

    def costs(self, residuals: Array) -> Array:
        return residuals * residuals

    def total(self, residuals: Array) -> Array:
        return np.vecdot(residuals, residuals)

    def pull(self, residuals: Array) -> Array:
        return 2 * residuals

    def root_weights(self, residuals: Array) -> Array:
        return np.ones(1)
