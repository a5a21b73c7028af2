"""A model's rows, each free to slide along its error bar in x."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lsq_core.checkpoints import checkpoint
from lsq_core.common import Array
from lsq_core.models.bound import BoundModel
from lsq_core.solvers.orthogonal.nearest import Nearest, Rows, nearest_on_curve, nearest_on_line

_ALL = slice(None)


@dataclass(frozen=True)
class SlidingRows:
    """Methods take all the model's `values`, of shape (p,) or (sets, p). Shifts are in error bars."""

    bound: BoundModel
    inputs: tuple[Array, ...]  # x first
    x_errors: Array
    root_weights: Array

    def shifted(self, shifts: Array | float, rows: Rows = _ALL) -> tuple[Array, ...]:
        x, *others = (column[rows] for column in self.inputs)
        return x + shifts * self.x_errors[rows], *others

    def nearest(self, values: Array, y: Array) -> Nearest:
        def gaps_at(shifts: Array | float, rows: Rows = _ALL) -> Array:
            checkpoint()
            predicted = self.bound.predict(values, self.shifted(shifts, rows))
            return (y[..., rows] - predicted) * self.root_weights[rows]

        n = len(self.x_errors)
        if self.bound.is_straight:
            gaps = gaps_at(0.0)
            return nearest_on_line(gaps, gaps - gaps_at(1.0))
        if values.ndim == 1:
            return nearest_on_curve(gaps_at, n)
        each = map(self.nearest, values, np.broadcast_to(y, (len(values), n)))
        return Nearest(*np.reshape(list(each), (len(values), 3, n)).swapaxes(0, 1))

    def slopes(self, values: Array, shifts: Array, wanted: Sequence[int]) -> Array:
        """The model's, by the `wanted` parameters, at the shifted rows."""

        def slopes_at(shifts: Array | float) -> Array:
            return self.bound.linearize(values, self.shifted(shifts), wanted)[1]

        if values.ndim == 1:
            return slopes_at(shifts)
        if self.bound.is_straight:
            here = slopes_at(0.0)
            return here + shifts[:, None] * (slopes_at(1.0) - here)
        each = [self.slopes(*pair, wanted) for pair in zip(values, shifts, strict=True)]
        return np.reshape(each, (len(values), len(wanted), len(self.x_errors)))
