"""A `Problem` is data, a model, weights and a loss: everything that defines one surface."""

import copy
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lsq_core.common import Array, blocks, lazy
from lsq_core.data.columns import LARGEST_VALUE, Column, Data, read_column, read_numbers
from lsq_core.errors import InputError
from lsq_core.models.design import Design, Line, Polynomial
from lsq_core.models.formula import Formula
from lsq_core.models.losses import Loss, Squares
from lsq_core.solvers.linear import LinearSolution, solve_linear
from lsq_core.solvers.starts.origin import needed_origin
from lsq_core.solvers.starts.rows import Rows
from lsq_core.solvers.starts.search import Starts, find_starts
from lsq_core.work import checkpoint

Model = Polynomial | Formula
Start: TypeAlias = Mapping[str, float] | pd.Series | ArrayLike | None
_BLOCK_VALUES = 32_768


class Problem:
    """Rows that lack a value in a column in use are dropped, as are rows of zero weight.

    `weights` names a column of relative weights, as in R's `lm`. `errors` names a column of known
    standard deviations of y instead; standard errors then follow from their size, not from the scatter.

    An exponential whose multiplier at x = 0 would be beyond floating point measures x from `origin`, about
    the first x. `model` then says so, as in `a*exp(r*(x - 2015))`.
    """

    def __init__(
        self,
        data: Data,
        x: str | Sequence[str] = "x",
        y: str = "y",
        model: Model | None = None,
        weights: str | None = None,
        errors: str | None = None,
        loss: Loss | None = None,
    ) -> None:
        self.model, self.loss = model or Line(), loss or Squares()
        if not isinstance(self.model, Model) or not isinstance(self.loss, Loss):
            raise InputError(
                "The model must be a Line, Polynomial or Formula, and the loss Squares, Absolute or Huber."
            )
        names: list = list(x) if isinstance(x, list | tuple | pd.Index) else [x]
        if not names:
            raise InputError("Choose at least one predictor.")
        predictors = [read_column(data, name) for name in names]
        response = read_numbers(data, y, "y")
        row_weights = _row_weights(data, weights, errors)

        usable = np.isfinite(response.values)
        for column in predictors:
            usable &= np.isfinite(column.values)
        if row_weights is not None:
            usable &= row_weights > 0
        self.rows = np.flatnonzero(usable)  # positions in `data`
        self.n, self.dropped = len(self.rows), len(usable) - len(self.rows)
        if self.n < 2:
            raise InputError(
                f"Too few rows: {self.n} of {len(usable):,} have all the values needed. Add more data."
            )
        *self.predictors, self.response = [
            column.take(self.rows) if self.dropped or column.levels else column
            for column in (*predictors, response)
        ]
        _refuse_extremes([*self.predictors, self.response])
        self.x = tuple(column.values for column in self.predictors)
        self.y = self.response.values
        self.weights = None if row_weights is None else row_weights[self.rows]
        self.errors_known = errors is not None

        self.design: Design | None = None
        if isinstance(self.model, Formula):
            self.model.check_predictors(self.predictors)
            self.names = self.model.parameters
        else:
            self.design = Design(self.model, self.predictors)
            self.names = self.design.names
        self.p: int = len(self.names)
        if self.n <= self.p:
            raise InputError(
                f"Too few rows: {self.n} usable, and {self.p} parameters need at least {self.p + 1}. "
                "Add data or choose a simpler model."
            )
        self.origin = 0.0
        if isinstance(self.model, Formula):
            self.origin = needed_origin(self.model, self.x, self.y, self.root_weights)
            self.model = self.model.measured_from(self.origin) if self.origin else self.model

    def with_loss(self, loss: Loss) -> "Problem":
        other = copy.copy(self)
        other.loss = loss
        vars(other).pop("starts", None)
        return other

    def with_y(self, y: Array) -> "Problem":
        other = copy.copy(self)
        other.y = y
        vars(other).pop("linear", None)
        vars(other).pop("starts", None)
        return other

    @property
    def is_squares(self) -> bool:
        return isinstance(self.loss, Squares)

    @property
    def is_line(self) -> bool:
        return self.design is not None and self.design.is_line

    @property
    def is_quadratic(self) -> bool:
        """Whether the surface is an exact bowl, which `linear` describes in full."""
        return self.design is not None and self.is_squares

    @lazy
    def linear(self) -> LinearSolution:
        """The least-squares solution of a linear model, whatever the loss."""
        assert self.design is not None
        return solve_linear(self.design, self.x, self.y, self.weights)

    @lazy
    def starts(self) -> Starts:
        """Where a formula's fit may begin."""
        assert isinstance(self.model, Formula)
        return find_starts(self.model, Rows.in_order(self.x, self.y, self.root_weights), self.loss)

    @lazy
    def root_weights(self) -> Array | None:
        return None if self.weights is None else np.sqrt(self.weights)

    def weigh(self, by_row: Array) -> Array:
        """Scale the last axis by √weight, so that plain sums of squares are weighted ones."""
        return by_row if self.root_weights is None else by_row * self.root_weights

    @property
    def program(self) -> Sequence[Sequence]:
        """The model in postfix, for a stack machine to evaluate."""
        if isinstance(self.model, Formula):
            return self.model.program
        assert self.design is not None
        return self.design.program

    def working(self, values: Array) -> Array:
        """The parameters as the model's `program` takes them."""
        if self.design is None:
            return values
        # Measured from the solution, because raw powers of large x would cancel.
        return self.linear.working_values + (values - self.linear.values) @ self.design.to_working.T

    def predict(self, values: Array, x: Sequence[Array] | None = None) -> Array:
        """The model at `x` (default: the data's), for parameters of shape (p,) or (sets, p)."""
        checkpoint()
        x = self.x if x is None else x
        if isinstance(self.model, Formula):
            return self.model.evaluate(values, x)
        assert self.design is not None
        working = self.working(values)
        predicted = np.empty((*working.shape[:-1], len(x[0])))
        for rows in blocks(len(x[0]), _BLOCK_VALUES):
            predicted[..., rows] = working @ self.design.working([column[rows] for column in x])
        return predicted

    def derivatives(self, values: Array, x: Sequence[Array] | None = None) -> Array:
        """∂model/∂parameter, of shape (p, n), or for a formula (sets, p, n)."""
        checkpoint()
        x = self.x if x is None else x
        if isinstance(self.model, Formula):
            return self.model.derivatives(values, x)
        assert self.design is not None
        return self.design.raw(x)

    def residuals(self, values: Array) -> Array:
        """Observed minus predicted, weighted."""
        with np.errstate(all="ignore"):
            return self.weigh(self.y - self.predict(values))

    def ssq(self, values: ArrayLike) -> Array:
        """The surface's height for parameters of shape (p,) or (sets, p); NaN or inf where undefined."""
        values = np.asarray(values, dtype=float)
        with np.errstate(all="ignore"):
            if self.is_quadratic:
                offset = (values - self.linear.values) @ self.linear.factor.T
                return self.linear.ssq + np.vecdot(offset, offset)
            if values.ndim == 1:
                return self.loss.total(self.residuals(values))
            heights = np.empty(len(values))
            for sets in blocks(len(values), _BLOCK_VALUES // self.n):
                heights[sets] = self.loss.total(self.residuals(values[sets]))
            return heights

    def position(self, name: str | int) -> int:
        """Where a parameter, given by name or place, stands."""
        if name in self.names:
            return self.names.index(str(name))
        if isinstance(name, int) and 0 <= name < self.p:
            return name
        raise InputError(f"The model has no parameter “{name}”. Its parameters are {', '.join(self.names)}.")

    def start_values(self, start: Start = None) -> Array:
        """A start as an array. Parameters not given get the model's own start, or 0 in a linear model."""
        try:
            if start is None or isinstance(start, Mapping | pd.Series):
                given = {
                    self.position(name): float(value)
                    for name, value in ({} if start is None else start).items()
                }
                values = np.zeros(self.p)
                if isinstance(self.model, Formula) and len(given) < self.p:
                    values = self.model.plainest(self.starts.values[0])
                values[list(given)] = list(given.values())
            else:
                values = np.array(start, dtype=float).ravel()
        except InputError:
            raise
        except (TypeError, ValueError):
            values = np.empty(0)
        if len(values) != self.p or not np.isfinite(values).all():
            raise InputError(f"The start needs one finite number for each of {', '.join(self.names)}.")
        return values

    def series(self, values: Array) -> pd.Series:
        return pd.Series(values, index=list(self.names))


def _row_weights(data: Data, weights: str | None, errors: str | None) -> Array | None:
    if weights is not None and errors is not None:
        raise InputError("Give relative weights or known errors, not both.")
    if weights is not None:
        column = read_numbers(data, weights, "weights")
        if ((column.values < 0) | (column.values > LARGEST_VALUE)).any():
            raise InputError(
                f"“{column.name}” holds a negative or infinite weight. Correct it or choose another column."
            )
        return column.values
    if errors is not None:
        column = read_numbers(data, errors, "error bars")
        if (column.values <= LARGEST_VALUE**-0.5).any():
            raise InputError(
                f"“{column.name}” holds an error bar of zero or less, "
                "which would give its row infinite weight. "
                "Correct it or choose another column."
            )
        return column.values**-2.0
    return None


def _refuse_extremes(columns: list[Column]) -> None:
    for column in columns:
        size = max(column.values.max(), -column.values.min())
        if size > LARGEST_VALUE or 0 < size < 1 / LARGEST_VALUE:
            raise InputError(
                f"“{column.name}” reaches {size:.3g}, where squares overflow or vanish. Change its units."
            )
