"""Random values for a formula's parameters, each drawn as its part in the formula suggests."""

import numpy as np

from lsq_core.common import Array
from lsq_core.models.formula.evaluation import node_values
from lsq_core.models.formula.structure import Offset, offsets
from lsq_core.models.formula.tree import Tree
from lsq_core.models.parameters import Bounds
from lsq_core.solvers.starts.frequencies import Tuner, tune
from lsq_core.solvers.starts.magnitudes import exponent_parameters, growth_factors, likely_sizes
from lsq_core.solvers.starts.rows import Rows

_NEGATIVE_SHARE = 0.3
_ANYWHERE_SHARE = 0.3  # of the draws for a parameter with two bounds
_SPREAD = 0.25  # in powers of ten, and in the tails of Student's t beyond that
_PLACED_SHARE = 0.85  # of offsets that put their sum's zero at a row


class Draws:
    def __init__(self, tree: Tree, rows: Rows, tuners: list[Tuner], random: np.random.Generator) -> None:
        self.tree, self.rows, self.random = tree, rows, random
        self.tuners = tuners

    def fresh(self, count: int, pulls: Array) -> Array:
        """Sets of the likely sizes, with their waves tuned. Their offsets are yet to be placed."""
        tree, random = self.tree, self.random
        shape = count, len(tree.parameters)
        signs = np.where(random.random(shape) < _NEGATIVE_SHARE, -1, 1)
        values = signs * 10 ** (_SPREAD * np.clip(random.standard_t(2, shape), -20, 20))
        y_size = float(np.abs(self.rows.y).mean()) or 1.0
        sizes = likely_sizes(tree, values, self.rows.x, y_size, random)
        sizes[:, exponent_parameters(tree)] = 1
        values *= sizes
        values[:, growth_factors(tree)] = np.exp(values[:, growth_factors(tree)])
        tune(self.tuners, values, pulls, random)
        return values

    def place(self, values: Array, drawn: np.ndarray, interest: Array) -> None:
        """Moves the offsets that are newly `drawn`, so that peaks and steps fall on rows of interest."""
        for offset in offsets(self.tree):
            k = offset.parameter
            placed = (
                self._beyond(values, offset) if offset.is_singular else self._among(values, offset, interest)
            )
            is_chosen = self.random.random(len(values)) < (2 / 3 if offset.is_singular else _PLACED_SHARE)
            values[:, k] = np.where(drawn[:, k] & is_chosen & np.isfinite(placed), placed, values[:, k])

    def within(self, bounds: Bounds, values: Array) -> Array:
        """Values beyond a bound are mirrored in it, or if that is beyond the other, drawn between the two."""
        if not bounds.exist:
            return values
        mirrored = 2 * bounds.clip(values) - values
        between = bounds.lower + (bounds.upper - bounds.lower) * self.random.random(values.shape)
        # A mirror image would hug its bound wherever the range is much wider than the likely size.
        is_redrawn = bounds.crossed(mirrored) | (self.random.random(values.shape) < _ANYWHERE_SHARE)
        return np.where(is_redrawn & np.isfinite(between), between, mirrored)

    def _among(self, values: Array, offset: Offset, interest: Array) -> Array:
        count = len(values)
        rows = np.searchsorted(np.cumsum(interest), self.random.random(count))
        return self._zeroing(values, offset, rows + self.random.uniform(-0.7, 0.7, count))

    def _beyond(self, values: Array, offset: Offset) -> Array:
        """A pole, or the edge of a root's domain, lies past one end of the data."""
        ends = self.random.integers(2, size=len(values)) * (len(self.rows) - 1.0)
        near, far = (self._zeroing(values, offset, row) for row in (ends, len(self.rows) - 1 - ends))
        return near + np.copysign(values[:, offset.parameter], near - far)

    def _zeroing(self, values: Array, offset: Offset, positions: np.ndarray) -> Array:
        """The value of the offset at which its sum is zero at these fractional row numbers."""
        x, without = self.rows.at(positions), values.copy()
        without[:, offset.parameter] = 0
        at_zero, at_value = (node_values(self.tree, sets, x)[offset.node][:, 0] for sets in (without, values))
        return values[:, offset.parameter] * at_zero / (at_zero - at_value)
