"""Losses that the product does not have, to show that a new one needs nothing but itself."""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from lsq_core.models.losses import Loss
from lsq_core.models.losses.loss import robust_spread


@dataclass(frozen=True)
class Cauchy(Loss):
    scale: float
    label, height = "Cauchy", "Cauchy loss"

    @classmethod
    def suited_to(cls, pilot):
        return cls(2.385 * robust_spread(pilot()))

    @property
    def formula(self):
        return f"{self.scale**2}*log(1 + (r/{self.scale})^2)"


class Deviance(Loss):
    """Poisson's likelihood, as the sum of squared deviance residuals."""

    label, height, formula = "Counts", "deviance", "r^2"
    is_of_differences = False

    def residuals(self, y, predicted):
        return np.sign(y - predicted) * np.sqrt(2 * (xlogy(y, y / predicted) - y + predicted))

    def sensitivity(self, y, predicted):
        return (y / predicted - 1) / self.residuals(y, predicted)
