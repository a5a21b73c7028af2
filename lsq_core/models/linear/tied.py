"""A design with coefficients that are fixed, or by group, as a bound model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lsq_core.common import Array, blocks, lazy
from lsq_core.models.grouped import GroupedModel
from lsq_core.models.groups import Groups
from lsq_core.models.linear.bound import BLOCK_ROWS, BoundDesign, LinearModel
from lsq_core.models.linear.design import Design
from lsq_core.models.linear.factorization import Factorization
from lsq_core.models.linear.tied_factorization import Part, TiedSystem
from lsq_core.models.parameters import Parameters


class TiedDesign(GroupedModel, LinearModel):
    """Its working values are each group's in turn."""

    def __init__(self, plain: BoundDesign, groups: Groups | None, parameters: Parameters) -> None:
        super().__init__(plain, len(plain.predictors), groups)
        self.design, self.parameters, self._untied = plain.design, parameters, plain
        self.is_straight = plain.is_straight
        self.is_through_zero |= parameters.fixed.get("intercept") == 0

    @lazy
    def _parts(self) -> list[Part]:
        plain, parts = self._untied, []
        stands_alone = self.groups is not None and set(self.groups.shared) <= set(self.parameters.fixed)
        for rows in [slice(None)] if self.groups is None else self.groups.rows:
            columns = [replace(column, values=column.values[rows]) for column in plain.predictors]
            y, weights = plain.y[rows], None if plain.weights is None else plain.weights[rows]
            design = plain.on(columns, y, weights).design if stands_alone else plain.design
            parts.append(Part(design, [column.values for column in columns], y, weights))
        return parts

    @lazy
    def factorization(self) -> Factorization:
        return TiedSystem(self._parts, self.places, self.parameters).factorize()

    @lazy
    def anchor(self) -> Array:
        return self.parameters.for_model(self.factorization.values)

    @lazy
    def to_working(self) -> Array:
        matrix = np.zeros((*self.places.shape, len(self.names)))
        for rows, part, places in zip(matrix, self._parts, self.places, strict=True):
            rows[:, places] = part.design.to_working
        return matrix.reshape(-1, len(self.names))

    def term_size(self, values: Array) -> float:
        return super().term_size(values[self.parameters.places])

    def whitened(self, x: Sequence[Array]) -> Array:
        self.check_table(len(x[0]), len(self.parameters))
        return self._blend(self.factorization.working_covariance_factor.T, *self.split(x))

    def _by_row(
        self, values: Array, x: Sequence[Array], codes: np.ndarray, by: Sequence[int]
    ) -> tuple[Array, Array]:
        slopes = self.design.raw(x)[list(by)] if len(by) else np.empty((0, len(codes)))
        return self._blend(self.working(values), x, codes), np.tile(slopes, (*values.shape[:-1], 1, 1))

    def _blend(self, working: Array, x: Sequence[Array], codes: np.ndarray) -> Array:
        """Each row's working columns, times its own group's `working` values."""
        by_group = working.reshape(*working.shape[:-1], *self.places.shape)
        blended = np.zeros((*working.shape[:-1], len(codes)))
        for rows in blocks(len(codes), BLOCK_ROWS):
            design = Design.by_row([part.design for part in self._parts], codes[rows])
            for term, column in enumerate(design.working([each[rows] for each in x])):
                blended[..., rows] += by_group[..., codes[rows], term] * column
        return blended
