"""Many groups going downhill at once, each on its own rows."""

from collections.abc import Sequence

import numpy as np

from lsq_core.common import Array
from lsq_core.models.formula import Formula
from lsq_core.models.formula.evaluation import fill_slopes, node_values
from lsq_core.models.formula.structure import linear_parameters
from lsq_core.models.losses import Loss
from lsq_core.models.parameters import Bounds
from lsq_core.solvers.descent import descend
from lsq_core.solvers.starts.race import Counted
from lsq_core.solvers.starts.rows import Rows, spread_rows

_MOST_ROWS = 64
_TOLERANCE, _ROUNDS = 1e-3, 10


class Abreast:
    """Every group has equally many rows here: a long one is sampled, and a short one repeats its own."""

    def __init__(self, formula: Formula, loss: Loss, groups: Sequence[Rows]) -> None:
        self.tree, self.loss = formula.tree, Counted(loss, np.ones(1))
        length = min(max(map(len, groups)), _MOST_ROWS)
        tables = [np.array([*rows.x, rows.y, rows.root_weights]) for rows in groups]
        chosen = [np.resize(np.arange(len(rows))[spread_rows(len(rows), length)], length) for rows in groups]
        *self.x, self.y, self.roots = np.stack([each[:, own] for each, own in zip(tables, chosen, strict=True)], axis=1)

    def best_of(self, starts: Array, free: list[int], bounds: Bounds) -> Array:
        """Each group's lowest end from these starts. `bounds` have a row for each group."""
        count = len(self.y)
        codes, values = np.repeat(np.arange(count), len(starts)), np.tile(starts, (count, 1))
        values = bounds.take(codes).clip(values)

        def linearize(moved: Array, running: np.ndarray) -> tuple[Array, Array]:
            own, whole = codes[running], values[running]
            whole[:, free] = moved
            results = node_values(self.tree, whole, [column[own] for column in self.x])
            slopes = np.empty((len(own), len(free), self.y.shape[1]))
            fill_slopes(self.tree, results, tuple(free), slopes)
            return (self.y[own] - results[-1]) * self.roots[own], slopes * self.roots[own, None]

        linear = [j for j, k in enumerate(free) if k in linear_parameters(self.tree)]
        limits = Bounds(*(ends[:, free] for ends in bounds.take(codes)))
        ends = descend(linearize, values[:, free], self.loss, _TOLERANCE, _ROUNDS, linear, limits)
        values[:, free] = ends.values
        lowest = np.nan_to_num(ends.heights, nan=np.inf).reshape(count, -1).argmin(axis=1)
        return values.reshape(count, len(starts), -1)[np.arange(count), lowest]
