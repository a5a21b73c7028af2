"""What is known of each row's noise: relative weights, or error bars in y and in x."""

from dataclasses import dataclass
from numbers import Real

import numpy as np

from lsq_core.common import Array
from lsq_core.data.columns import LARGEST_VALUE, Data, read_numbers
from lsq_core.errors import InputError


@dataclass(frozen=True)
class Uncertainty:
    weights: Array | None = None  # with known errors in y, 1/σ²
    is_known: bool = False  # the noise's size is given, and not only its pattern
    x_errors: Array | None = None

    @property
    def usable(self) -> np.ndarray | bool:
        """The rows that have all that they need."""
        has_weight = True if self.weights is None else self.weights > 0
        return has_weight if self.x_errors is None else has_weight & np.isfinite(self.x_errors)

    @property
    def log_root_weights(self) -> float:
        """What the weights add to a log-likelihood."""
        return 0.0 if self.weights is None else float(np.log(self.weights).sum()) / 2

    def take(self, rows: np.ndarray | slice) -> "Uncertainty":
        weights, x_errors = (None if each is None else each[rows] for each in (self.weights, self.x_errors))
        return Uncertainty(weights, self.is_known, x_errors)


def read_uncertainty(
    data: Data, n: int, weights: str | None, errors: str | float | None, x_errors: str | float | None
) -> Uncertainty:
    if weights is not None and errors is not None:
        raise InputError("Give relative weights or known errors, not both.")
    if errors is None:
        if x_errors is not None:
            raise InputError("Error bars in x need error bars in y to be weighed against. Give those too.")
        return Uncertainty(None if weights is None else _weights(data, weights))
    subject, in_y = _error_bars(data, n, errors)
    if (in_y <= LARGEST_VALUE**-0.5).any():
        raise InputError(
            f"{subject} an error bar of zero or less, which would give its row infinite weight. "
            "Correct it or choose another column."
        )
    if x_errors is None:
        return Uncertainty(in_y**-2.0, True)
    subject, in_x = _error_bars(data, n, x_errors)
    if (in_x < 0).any():
        raise InputError(f"{subject} a negative error bar. Correct it or choose another column.")
    return Uncertainty(in_y**-2.0, True, in_x)


def _weights(data: Data, name: str) -> Array:
    column = read_numbers(data, name, "weights")
    if ((column.values < 0) | (column.values > LARGEST_VALUE)).any():
        raise InputError(
            f"“{column.name}” holds a negative or infinite weight. Correct it or choose another column."
        )
    return column.values


def _error_bars(data: Data, n: int, given: str | float) -> tuple[str, Array]:
    """How a refusal of them begins, and one for each row."""
    if isinstance(given, Real) and given not in data:  # a frame's columns may be numbered
        return f"{given} is", np.full(n, float(given))
    if np.ndim(given):
        raise InputError('Give error bars as the name of a column or as one number, as in errors="dy".')
    column = read_numbers(data, given, "error bars")  # type: ignore[arg-type]
    return f"“{column.name}” holds", column.values
