"""A `Problem` is a table's columns made into a surface, with the solver that suits it."""

import copy
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lsq_core.common import Array, lazy
from lsq_core.data.columns import LARGEST_VALUE, Column, Data, read_column, read_numbers
from lsq_core.data.uncertainty import read_uncertainty
from lsq_core.errors import InputError
from lsq_core.models.bound import Model
from lsq_core.models.linear import Line
from lsq_core.models.losses import Loss, Squares
from lsq_core.solvers.choice import choose_solver
from lsq_core.solvers.solver import Solver
from lsq_core.solvers.starts.origin import with_needed_origin
from lsq_core.solvers.surface import Surface


class Problem(Surface):
    """Data, a model and a loss. Rows that lack a value in use are dropped, as are rows of zero weight.

    An exponential whose multiplier at x = 0 would be beyond floating point measures x from `origin`, about
    the first x. `model` then says so, as in `a*exp(r*(x - 2015))`.

    Args:
        data: A table.
        x: A column or a list of them. Text columns are categories, and dates are days since the first.
        y: The column to predict.
        model: A `Line` (the default), `Polynomial` or `Formula`, or one of `CURVES`.
        weights: A column of relative weights, as in R's `lm`.
        errors: Known standard deviations of y, in place of `weights`: a column, or one number for every row.
            Standard errors then follow from their size, not from the scatter.
        loss: `Squares` (the default), `Absolute`, `Huber`, or `Poisson` for counts.
        x_errors: Known standard deviations of x, given likewise. The fit is then by orthogonal distance.

    Example:
        >>> import lsq_core as lsq
        >>> problem = lsq.Problem(lsq.simulate(), x="x", y="y")
        >>> problem.n, problem.names, round(problem.ssq([20, 10]))
        (30, ('intercept', 'slope'), 10347)
    """

    def __init__(
        self,
        data: Data,
        x: str | Sequence[str] = "x",
        y: str = "y",
        model: Model | None = None,
        weights: str | None = None,
        errors: str | float | None = None,
        loss: Loss | None = None,
        *,
        x_errors: str | float | None = None,
    ) -> None:
        model, loss = model or Line(), loss or Squares()
        if not isinstance(model, Model) or not isinstance(loss, Loss):
            raise InputError(
                "The model must be a Line, Polynomial or Formula, and the loss Squares, Absolute or Huber."
            )
        names: list = list(x) if isinstance(x, list | tuple | pd.Index) else [x]
        if not names:
            raise InputError("Choose at least one predictor.")
        predictors = [read_column(data, name) for name in names]
        response = read_numbers(data, y, "y")
        uncertainty = read_uncertainty(data, len(response.values), weights, errors, x_errors)

        usable = np.isfinite(response.values)
        for column in predictors:
            usable &= np.isfinite(column.values)
        usable &= uncertainty.usable
        self.rows = np.flatnonzero(usable)  # positions in `data`
        self.dropped = len(usable) - len(self.rows)
        if len(self.rows) < 2:
            raise InputError(
                f"Too few rows: {len(self.rows)} of {len(usable):,} have all the values needed. "
                "Add more data."
            )
        *predictors, self.response = [
            column.take(self.rows) if self.dropped or column.levels else column
            for column in (*predictors, response)
        ]
        _refuse_extremes([*predictors, self.response])
        super().__init__(predictors, self.response.values, model, loss, uncertainty.take(self.rows))
        if self.n <= self.p:
            raise InputError(
                f"Too few rows: {self.n} usable, and {self.p} parameters need at least {self.p + 1}. "
                "Add data or choose a simpler model."
            )
        self.model, self.origin = with_needed_origin(self)
        if self.origin:
            self.bound = self.model.bind(predictors, self.y, self.weights)

    @lazy
    def solver(self) -> Solver:
        return choose_solver(copy.copy(self))  # a cycle would keep a long table in memory until a collection

    @property
    def height_name(self) -> str:
        return self.loss.height_name(self.errors_known)

    @np.errstate(all="ignore")
    def ssq(self, values: ArrayLike) -> Array:
        """The surface's height for parameters of shape (p,) or (sets, p); NaN or inf where undefined."""
        return self.solver.heights(np.asarray(values, dtype=float))


def _refuse_extremes(columns: list[Column]) -> None:
    for column in columns:
        size = max(column.values.max(), -column.values.min())
        if size > LARGEST_VALUE or 0 < size < 1 / LARGEST_VALUE:
            raise InputError(
                f"“{column.name}” reaches {size:.3g}, where squares overflow or vanish. Change its units."
            )
