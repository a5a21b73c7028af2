"""A `Problem` is a table's columns made into a surface, with the solver that suits it."""

import copy
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lsq_core.common import Array, lazy
from lsq_core.data.columns import LARGEST_VALUE, Column, Data, read_column, read_numbers
from lsq_core.data.uncertainty import read_uncertainty
from lsq_core.errors import InputError, TooFewRows
from lsq_core.models.bound import Model
from lsq_core.models.calls import check_call
from lsq_core.models.constraints import Constraints
from lsq_core.models.groups import Groups, groups_of, read_group_column
from lsq_core.models.linear import Line
from lsq_core.models.losses import Loss, Squares
from lsq_core.models.parameters import Parameters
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
        fixed: Values by name, for parameters that are not to be fitted.
        bounds: (lower, upper) by name, with None for no limit.
        by: A column of up to 50 groups, each with its own curve. Parameters are then named as in
            “Km[treated]”. In `fixed` and `bounds`, such a name means one group's, and “Km” every group's.
        shared: The parameters that have one value for all groups.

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
        fixed: Mapping[str, float] | None = None,
        bounds: Mapping[str, tuple[float | None, float | None]] | None = None,
        by: str | None = None,
        shared: Collection[str] | None = None,
    ) -> None:
        model, loss = model or Line(), loss or Squares()
        check_call(data, x, y, model, loss)
        names: list = list(x) if isinstance(x, list | tuple | pd.Index) else [x]
        if not names:
            raise InputError("Choose at least one predictor.")
        predictors = [read_column(data, name) for name in names]
        response = read_numbers(data, y, "y")
        model = model.for_columns([column.name for column in predictors], response.name)
        uncertainty = read_uncertainty(data, len(response.values), weights, errors, x_errors)
        constraints = Constraints.read(fixed, bounds, shared)
        grouping = [] if by is None else [read_group_column(data, by)]
        if grouping and by in (*names, y):
            raise InputError(f"“{by}” cannot be both the groups and x or y. Choose another column for one.")

        usable = np.isfinite(response.values)
        for column in predictors + grouping:
            usable &= np.isfinite(column.values)
        usable &= uncertainty.usable
        self.rows = np.flatnonzero(usable)  # positions in `data`
        self.dropped = len(usable) - len(self.rows)
        if len(self.rows) < 2:
            raise TooFewRows(
                f"Too few rows: {len(self.rows)} of {len(usable):,} have all the values needed. "
                "Add more data."
            )
        *predictors, self.response = [
            column.take(self.rows) if self.dropped or column.levels else column
            for column in (*predictors, response)
        ]
        _refuse_extremes([*predictors, self.response])
        super().__init__(predictors, self.response.values, model, loss, uncertainty.take(self.rows))
        self._constrain(constraints, groups_of(grouping[0], self.rows) if grouping else None)
        self.model, self.origin = with_needed_origin(self)
        if self.origin:
            self.bound = self.model.bind(predictors, self.y, self.weights)
            self._rebound()

    def sharing(self, shared: Collection[str]) -> Self:
        """The same groups, with these parameters shared and the rest separate."""
        other = self._with()
        other._constrain(replace(self.constraints, shared=tuple(shared)), self.groups)
        return other

    def _constrain(self, constraints: Constraints, groups: Groups | None) -> None:
        self.constraints = constraints
        self.groups, self.parameters = constraints.arrange(self.model_names, groups)
        if self.groups:
            _refuse_small_groups(self.groups, self.parameters, self.x)
        if self.n <= self.p:
            raise TooFewRows(
                f"Too few rows: {self.n} usable, and {self.p} parameters need at least {self.p + 1}. "
                "Add data or choose a simpler model."
            )
        if self.groups or self.parameters.fixed:
            self._rebound()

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


def _refuse_small_groups(groups: Groups, parameters: Parameters, x: Sequence[Array]) -> None:
    is_own = (parameters.positions[groups.places] >= 0) & ~np.isin(groups.model_names, groups.shared)
    for level, rows, needed in zip(groups.levels, groups.rows, is_own.sum(axis=1), strict=True):
        if len(rows) < needed:
            raise InputError(
                f"The group “{level}” has too few rows: {len(rows)} usable, for {needed} parameters "
                "of its own. Add rows, share or fix a parameter, or leave the group out."
            )
        if len(x) == 1 and (count := len(np.unique(x[0][rows]))) < needed:
            raise InputError(
                f"The group “{level}” has too few different x values: {count}, for {needed} parameters "
                "of its own. Add rows at other x, share or fix a parameter, or leave the group out."
            )


def _refuse_extremes(columns: list[Column]) -> None:
    for column in columns:
        size = max(column.values.max(), -column.values.min())
        if size > LARGEST_VALUE or 0 < size < 1 / LARGEST_VALUE:
            raise InputError(
                f"“{column.name}” reaches {size:.3g}, where squares overflow or vanish. Change its units."
            )
