"""Poisson's likelihood for counts, as a sum of squared deviance residuals.

Their sum is the deviance, 2Σ(y log(y/μ) − y + μ), whose minimum is the likeliest curve μ.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from lsq_core.common import Array
from lsq_core.data.uncertainty import Uncertainty
from lsq_core.errors import InputError
from lsq_core.models.losses.noise import COUNTS
from lsq_core.models.losses.squares import Squares

# Below this expected count a residual goes on along its tangent. That makes a steep wall at zero, so that a
# search can start beyond it, and a curve can rest on it where nothing was counted.
_FLOOR = 1e-9
_SERIES_BELOW = 1e-3
_SERIES = (1 / 15, -1 / 10, 1 / 6, -1 / 3, 1)


@dataclass(frozen=True)
class Poisson(Squares):
    """For counts. Zeros are fine, and small counts do not pull the curve down as error bars of √y would.

    Example:
        >>> import pandas as pd
        >>> import lsq_core as lsq
        >>> counts = pd.DataFrame({"x": [1, 2, 3, 4], "y": [0, 5, 6, 9]})
        >>> problem = lsq.Problem(counts, model=lsq.Line(intercept=False), loss=Poisson())
        >>> round(float(lsq.fit(problem).params["slope"]), 6)
        2.0
    """

    label = "Counts (Poisson)"
    height = "Deviance"
    noise = COUNTS
    is_of_differences = False
    knows_noise = True

    def height_name(self, errors_known: bool) -> str:
        return self.height

    def check(self, y: Array, uncertainty: Uncertainty) -> None:
        if uncertainty.weights is not None:
            raise InputError("Counts carry their own errors. Remove the error bars or weights.")
        if (y < 0).any():
            raise InputError(
                f"A count cannot be negative, but y holds {y.min():g}. Correct it, or if a background "
                "was subtracted, fit the raw counts with the background as a parameter."
            )
        if (is_broken := y != np.round(y)).any():
            raise InputError(
                f"Counts are whole numbers, but y holds {y[is_broken][0]:.10g}. "
                "Fit the raw counts, not a rate or a mean, or give error bars."
            )

    def residuals(self, y: Array, predicted: Array) -> Array:
        expected = np.maximum(predicted, _FLOOR)
        stretch, root = _stretch(y, expected), np.sqrt(expected)
        return ((y - expected) * stretch + (expected - predicted) / stretch) / root

    def sensitivity(self, y: Array, predicted: Array) -> Array:
        expected = np.maximum(predicted, _FLOOR)
        return 1 / (_stretch(y, expected) * np.sqrt(expected))

    def variances(self, predicted: Array) -> Array:
        return np.maximum(predicted, _FLOOR)

    def check_fit(self, y: Array, predicted: Array) -> None:
        if (y[predicted < _FLOOR] > 0).any():
            raise InputError(
                "This curve expects no counts at all where some were counted. "
                "Add a background to the model, or leave out those rows."
            )


def _stretch(y: Array, expected: Array) -> Array:
    """The deviance residual over Pearson's. Its closed form cancels where y is near what is expected."""
    excess = (y - expected) / expected
    is_near = np.abs(excess) < _SERIES_BELOW
    far = np.where(is_near, 1.0, excess)
    closed = 2 * (special.xlog1py(1 + far, far) - far) / far / far
    return np.sqrt(np.where(is_near, np.polyval(_SERIES, excess), closed))
