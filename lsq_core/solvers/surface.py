"""Data, a model, parameters and a loss: the parts that define one surface."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from lsq_core.checkpoints import checkpoint
from lsq_core.common import EPSILON, Array, blocks, lazy
from lsq_core.data.columns import Column
from lsq_core.data.uncertainty import Uncertainty
from lsq_core.errors import InputError
from lsq_core.models.arrangement import arranged
from lsq_core.models.bound import Model
from lsq_core.models.groups import Groups
from lsq_core.models.losses import Loss, Squares
from lsq_core.models.parameters import Parameters
from lsq_core.solvers.orthogonal.nearest import Nearest
from lsq_core.solvers.orthogonal.rows import SlidingRows

PERFECT = (4 * EPSILON) ** 2  # a sum of squares this small beside y's own is only rounding
_BLOCK_ROWS = 8192


class Surface:
    """Methods take `values` of shape (p,) or (sets, p). A surface never changes: `with_…` makes another."""

    def __init__(
        self, predictors: Sequence[Column], y: Array, model: Model, loss: Loss, uncertainty: Uncertainty
    ) -> None:
        loss.check(y, uncertainty)
        if uncertainty.x_errors is not None and (len(predictors) > 1 or predictors[0].levels is not None):
            raise InputError("Error bars in x need one x that holds numbers. Remove them, or the other x.")
        self.predictors, self.y, self.uncertainty = predictors, y, uncertainty
        self.x = tuple(column.values for column in predictors)
        self.model, self.loss = model, loss
        self.bound = model.bind(predictors, y, self.weights)
        self.parameters = Parameters(self.bound.names)
        self.groups: Groups | None = None

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def p(self) -> int:
        return len(self.parameters)

    @property
    def names(self) -> tuple[str, ...]:
        return self.parameters.names

    @property
    def model_names(self) -> tuple[str, ...]:
        """The model's own parameters, before groups and fixing."""
        return self.bound.plain.names

    @property
    def weights(self) -> Array | None:
        return self.uncertainty.weights

    @property
    def errors_known(self) -> bool:
        return self.uncertainty.is_known or self.loss.knows_noise

    @property
    def is_of_differences(self) -> bool:
        """Whether a residual is y − predicted, times a weight that does not depend on the parameters."""
        return self.loss.is_of_differences and self.uncertainty.x_errors is None

    def with_loss(self, loss: Loss) -> Self:
        loss.check(self.y, self.uncertainty)
        return self._with(loss=loss)

    def with_parameters(self, parameters: Parameters) -> Self:
        return self._with(parameters=parameters)._rebound()

    def with_y(self, y: Array) -> Self:
        return self._with(y=y)._rebound()

    def with_differences(self) -> Self:
        """Plain weighted squares of y − predicted."""
        return self._with(loss=Squares(), uncertainty=Uncertainty(self.weights))

    def with_rows(self, rows: np.ndarray | slice) -> Self:
        x = tuple(column[rows] for column in self.x)
        groups = self.groups and self.groups.take(rows)
        return self._with(x=x, y=self.y[rows], uncertainty=self.uncertainty.take(rows), groups=groups)

    def in_blocks(self) -> Iterator[Self]:
        """Its rows, few enough at a time that a table of their slopes is small."""
        return iter([self]) if self.n <= _BLOCK_ROWS else map(self.with_rows, blocks(self.n, _BLOCK_ROWS))

    def of_group(self, code: int) -> Self:
        """One group's rows alone, under the model's own names."""
        groups = self.groups
        assert groups is not None
        names = {name: groups.name_of(name, groups.levels[code]) for name in groups.model_names}
        alone = self._with(groups=None).with_rows(groups.rows[code])
        return alone.with_parameters(self.parameters.renamed(names))

    def _rebound(self) -> Self:
        """Binds the model afresh, on a surface that nobody has seen yet."""
        self.predictors = [
            replace(column, values=x) for column, x in zip(self.predictors, self.x, strict=True)
        ]
        plain = self.bound.plain.on(self.predictors, self.y, self.weights)
        self.bound = arranged(plain, len(self.x), self.groups, self.parameters)
        return self

    def inputs(self, x: Sequence[Array] | None = None, group: object = None) -> tuple[Array, ...]:
        """What the model takes: the predictors, by default the data's, and with groups each row's code."""
        columns, groups = self.x if x is None else tuple(x), self.groups
        if groups is None:
            if group is not None:
                raise InputError(f"There is no group “{group}”: this fit has no groups.")
            return columns
        if x is None and group is None:
            return *columns, groups.codes
        has_one_curve = group is None and groups.shared == groups.model_names
        return *columns, np.full(len(columns[0]), 0 if has_one_curve else groups.code_of(group))

    def _with(self, **parts: object) -> Self:
        other = copy.copy(self)
        for name in [name for name in vars(other) if isinstance(getattr(type(self), name, None), lazy)]:
            delattr(other, name)
        vars(other).update(parts)
        return other

    @lazy
    def root_weights(self) -> Array | None:
        return None if self.weights is None else np.sqrt(self.weights)

    def weigh(self, by_row: Array) -> Array:
        """Scale the last axis by √weight, so that plain sums of squares are weighted ones."""
        return by_row if self.root_weights is None else by_row * self.root_weights

    @lazy
    def y_squares(self) -> float:
        weighted = self.weigh(self.y)
        return float(weighted @ weighted)

    @lazy
    def total_ssq(self) -> float:
        """About the mean of y, or about zero for a model without an intercept, as in R."""
        if self.bound.is_through_zero:
            return self.y_squares
        centred = self.weigh(self.y - np.average(self.y, weights=self.weights))
        total = float(centred @ centred)
        return total if total > PERFECT * self.y_squares else 0.0

    @lazy
    def linear_parameters(self) -> list[int]:
        """Those in which the residuals are linear, once the others are given."""
        linear = self.bound.linear_parameters if self.is_of_differences else ()
        return [k for k, place in enumerate(self.parameters.places) if place in linear]

    def predict(self, values: Array, x: Sequence[Array] | None = None) -> Array:
        """The model at `x` as `inputs` gives it, or by default at the data's."""
        checkpoint()
        return self.bound.predict(self.parameters.for_model(values), self.inputs() if x is None else x)

    def derivatives(self, values: Array, x: Sequence[Array] | None = None) -> Array:
        """∂model/∂parameter, of shape (…, p, n)."""
        checkpoint()
        x = self.inputs() if x is None else x
        return self.bound.linearize(self.parameters.for_model(values), x, self.parameters.places)[1]

    def residuals(self, values: Array) -> Array:
        """As the loss takes them, and weighted."""
        with np.errstate(all="ignore"):
            if self.uncertainty.x_errors is not None:
                return self._nearest(values, self.y).residuals
            return self.weigh(self.loss.residuals(self.y, self.predict(values)))

    def linearize(
        self, values: Array, by: Sequence[int] | None = None, y: Array | None = None
    ) -> tuple[Array, Array]:
        """The residuals, and how fast they fall `by` some parameters (default: all).

        `y` replaces the data's, and may have a row for each set. Callers silence floating-point warnings.
        """
        places, y = self.parameters.places, self.y if y is None else y
        return self._linearize(values, places if by is None else [places[k] for k in by], y)

    def linearize_by_row(self, values: Array, by: Sequence[int]) -> tuple[Array, Array]:
        """Likewise, `by` some of the model's own parameters, as they are in each row's group."""
        return self._with(bound=self.bound.compact)._linearize(values, by, self.y)

    def _linearize(self, values: Array, wanted: Sequence[int], y: Array) -> tuple[Array, Array]:
        if self.uncertainty.x_errors is not None:
            nearest = self._nearest(values, y)
            slopes = self._sliding.slopes(self.parameters.for_model(values), nearest.shifts, wanted)
            return nearest.residuals, self.weigh(slopes * nearest.sensitivity[..., None, :])
        predicted, slopes = self.bound.linearize(self.parameters.for_model(values), self.inputs(), wanted)
        if (sensitivity := self.loss.sensitivity(y, predicted)) is not None:
            slopes = slopes * sensitivity[..., None, :]
        return self.weigh(self.loss.residuals(y, predicted)), self.weigh(slopes)

    @lazy
    def _sliding(self) -> SlidingRows:
        assert self.uncertainty.x_errors is not None
        return SlidingRows(self.bound, self.inputs(), self.uncertainty.x_errors, self.weigh(np.ones(self.n)))

    def _nearest(self, values: Array, y: Array) -> Nearest:
        return self._sliding.nearest(self.parameters.for_model(values), y)

    @np.errstate(all="ignore")
    def as_squares_at(self, values: Array) -> Self:
        """Plain weighted squares with this surface's slope at `values`, and its information there.

        So a minimum is one of both, and has the covariance and leverages of that plain fit.
        """
        if self.is_of_differences:
            return self
        if self.uncertainty.x_errors is None:
            weights = 1 / self.loss.variances(self.predict(values))
            return self._with(loss=Squares(), uncertainty=Uncertainty(weights, True))
        nearest = self._nearest(values, self.y)
        x, roots = self._sliding.shifted(nearest.shifts), self.weigh(np.maximum(nearest.sensitivity, EPSILON))
        y = self.predict(values, x) + nearest.residuals / roots
        return self._with(x=x[:1], y=y, uncertainty=Uncertainty(roots**2, True))

    def residual_errors(self, values: Array) -> Array | None:
        """Each row's standard deviation of y about the model, where that is known."""
        weights = self.as_squares_at(values).weights
        return weights**-0.5 if self.errors_known and weights is not None else None

    def plainest(self, values: Array) -> Array:
        return self.parameters.through_model(self.bound.plainest, values)

    def nearest_equivalent(self, values: Array, reference: Array) -> Array:
        return self.parameters.through_model(self.bound.nearest_equivalent, values, reference)
