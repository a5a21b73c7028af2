"""Many groups going downhill at once, each on its own rows."""

from collections.abc import Sequence

import numpy as np

from lsq_core.common import Array
from lsq_core.models.formula import Formula
from lsq_core.models.formula.structure import linear_parameters
from lsq_core.models.losses import Loss
from lsq_core.models.parameters import Bounds
from lsq_core.solvers.descent import descend
from lsq_core.solvers.starts.race import Counted
from lsq_core.solvers.starts.rows import Rows, Stack, spread_rows

_MOST_ROWS = 64
_TOLERANCE, _ROUNDS = 1e-3, 10


def _few(rows: Rows) -> Rows:
    chosen = np.arange(len(rows))[spread_rows(len(rows), _MOST_ROWS)]
    return rows.take(chosen, np.ones(len(chosen)))


class Abreast:
    def __init__(self, formula: Formula, loss: Loss, groups: Sequence[Rows]) -> None:
        self.tree, self.loss = formula.tree, Counted(loss, np.ones(1))
        self.stack, self.count = Stack([_few(rows) for rows in groups]), len(groups)

    def best_of(self, starts: Array, free: list[int], bounds: Bounds) -> Array:
        """Each group's lowest end from these starts. `bounds` have a row for each group."""
        count = self.count
        codes, values = np.repeat(np.arange(count), len(starts)), np.tile(starts, (count, 1))
        values = bounds.take(codes).clip(values)

        def linearize(moved: Array, running: np.ndarray) -> tuple[Array, Array]:
            whole = values[running]
            whole[:, free] = moved
            return self.stack.linearize(self.tree, whole, codes[running], free)

        linear = [j for j, k in enumerate(free) if k in linear_parameters(self.tree)]
        limits = Bounds(*(ends[:, free] for ends in bounds.take(codes)))
        ends = descend(linearize, values[:, free], self.loss, _TOLERANCE, _ROUNDS, linear, limits)
        values[:, free] = ends.values
        lowest = np.nan_to_num(ends.heights, nan=np.inf).reshape(count, -1).argmin(axis=1)
        return values.reshape(count, len(starts), -1)[np.arange(count), lowest]
