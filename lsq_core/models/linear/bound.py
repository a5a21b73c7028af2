"""A design matrix as a bound model."""

from abc import abstractmethod
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from lsq_core.common import Array, blocks, lazy
from lsq_core.data.columns import Column
from lsq_core.errors import InputError
from lsq_core.models.bound import BoundModel
from lsq_core.models.linear.design import Design
from lsq_core.models.linear.factorization import Factorization, factorize

BLOCK_ROWS = 32_768
_FAR_NEARER = 1e3


class LinearModel(BoundModel):
    """Its least-squares solution anchors all arithmetic, whatever the loss."""

    design: Design
    factorization: lazy[Factorization]  # of the parameters that are not fixed

    @lazy
    def anchor(self) -> Array:
        """All the model's parameters at the solution."""
        return self.factorization.values

    @abstractmethod
    def whitened(self, x: Sequence[Array]) -> Array:
        """The design at `x`, in the basis that is orthonormal on the weighted data."""

    def working(self, values: Array) -> Array:
        """Measured from the solution, since raw powers of large x would cancel, or from 0 if far nearer."""
        basis = self.to_working.T
        offsets, sizes = values - self.anchor, np.abs(basis).sum(axis=1, keepdims=True)
        is_near_zero = np.abs(offsets) @ sizes > _FAR_NEARER * np.abs(values) @ sizes
        return np.where(is_near_zero, values @ basis, self.factorization.working_values + offsets @ basis)

    def term_size(self, values: Array) -> float:
        lengths = np.linalg.norm(self.factorization.factor, axis=0)
        return float((np.abs(values) * lengths).max(initial=0))


class BoundDesign(LinearModel):
    def __init__(self, design: Design, predictors: Sequence[Column], y: Array, weights: Array | None) -> None:
        self.design, self.predictors, self.y, self.weights = design, predictors, y, weights
        self.names, self.program, self.is_line = design.names, design.program, design.is_line
        self.powers = [term.power for term in design.terms]
        self.is_straight, self.is_through_zero = design.is_line, not design.intercept
        self.linear_parameters = tuple(range(len(self.names)))

    @lazy
    def factorization(self) -> Factorization:
        return factorize(self.design, [column.values for column in self.predictors], self.y, self.weights)

    def on(self, predictors: Sequence[Column], y: Array, weights: Array | None) -> "BoundDesign":
        design = self.design
        if len(y) != len(self.y):  # so that it is centred on these rows
            with suppress(InputError):  # x does not vary here, which matters only if its slope is free
                design = Design(design.degree, design.intercept, predictors)
        return BoundDesign(design, predictors, y, weights)

    def predict(self, values: Array, x: Sequence[Array]) -> Array:
        working = self.working(values)
        predicted = np.empty((*working.shape[:-1], len(x[0])))
        for rows in blocks(len(x[0]), BLOCK_ROWS):
            predicted[..., rows] = working @ self.design.working([column[rows] for column in x])
        return predicted

    def linearize(self, values: Array, x: Sequence[Array], by: Sequence[int]) -> tuple[Array, Array]:
        slopes = self.design.raw(x)[list(by)]
        return self.predict(values, x), np.tile(slopes, (*values.shape[:-1], 1, 1))

    def equation(self, response: str, values: Sequence[str]) -> str:
        first, *later = (
            text if term.predictor is None else f"{text} {term.name}"
            for text, term in zip(values, self.design.terms, strict=True)
        )
        signed = (f" − {term[1:]}" if term.startswith("−") else f" + {term}" for term in later)
        return f"{response} = {first}{''.join(signed)}"

    def whitened(self, x: Sequence[Array]) -> Array:
        return self.factorization.working_covariance_factor.T @ self.design.working(x)

    @property
    def to_working(self) -> Array:
        return self.design.to_working

    @property
    def baselines(self) -> list[tuple[str, str]]:
        coded = {(term.predictor, term.level) for term in self.design.terms}
        return [
            (column.name, column.levels[0])
            for place, column in enumerate(self.predictors)
            if column.levels and (place, 0) not in coded
        ]
