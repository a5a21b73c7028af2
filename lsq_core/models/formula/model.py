"""A formula as a model: its values and derivatives, and the data that it can take."""

import copy
from collections.abc import Mapping, Sequence

import numpy as np

from lsq_core.checkpoints import checkpoint
from lsq_core.common import Array, blocks, lazy
from lsq_core.data.columns import Column
from lsq_core.errors import InputError
from lsq_core.models.bound import BoundModel, Model
from lsq_core.models.formula.evaluation import failure, fill_slopes, node_values
from lsq_core.models.formula.source import write
from lsq_core.models.formula.structure import has_kinks, linear_parameters
from lsq_core.models.formula.symmetry import nearest_equivalent, plainest
from lsq_core.models.formula.syntax.equation import needs_columns, read_equation, read_for_columns, sides
from lsq_core.models.formula.tree import Tree

_BLOCK_VALUES = 32_768


class Formula(Model):
    """The predictors are x, or x1, x2, …; with none of those, they are the chosen columns' own names.

    Every other name is a parameter. Methods take `values` of shape (p,) or (sets, p), and `x` as one array
    a predictor. Results are NaN or inf where the formula is undefined.

    Args:
        text: The right-hand side, or an equation for the chosen y. It is parsed against a whitelist, and
            never run. One in the columns' names is read only when a `Problem` brings the columns.

    Example:
        >>> Formula("a*exp(-k*x) + c").parameters
        ('a', 'k', 'c')
        >>> Formula("T = 2*pi*sqrt(L/g)").for_columns(["L (m)"], "T (s)").parameters
        ('g',)
    """

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise InputError('A formula must be text, such as "a*exp(-k*x) + c".')
        self._typed, self.text = text, " ".join(sides(text)[1].split())
        if not needs_columns(text):
            self.tree = read_equation(text)

    @lazy
    def tree(self) -> Tree:
        return read_equation(self._typed)

    def for_columns(self, predictors: Sequence[str], response: str) -> "Formula":
        """The formula as it reads beside these columns. Its `predictors` are still called x, or x1, x2, …"""
        other = copy.copy(self)
        other.tree = read_for_columns(self._typed, tuple(map(str, predictors)), str(response))
        return other

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Formula) or (type(self), self.text) != (type(other), other.text):
            return False
        mine, theirs = (vars(formula).get("tree") for formula in (self, other))
        return mine is None or theirs is None or mine.nodes == theirs.nodes

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text!r})"

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.tree.parameters

    @property
    def predictors(self) -> tuple[str, ...]:
        return self.tree.predictors

    @property
    def predictor_count(self) -> int:
        return self.tree.predictor_count

    @property
    def program(self) -> list[list]:
        """Postfix instructions for a stack machine: ["num", 1.5], ["par", i], ["x", j], ["op", name]."""
        return [[node.kind, node.value] for node in self.tree.nodes]

    def source(self, language: str = "text", names: Mapping[str, str] | None = None) -> str:
        """As "r", "python" or "text". Each replacement in `names` is one term: a name, number or call."""
        return write(self.tree, language, names or {})

    def measured_from(self, origin: float) -> "Formula":
        """The same formula of x − origin."""
        shift = f"{'-' if origin > 0 else '+'} {repr(abs(origin)).removesuffix('.0')}"
        return Formula(self.source("text", {name: f"({name} {shift})" for name in self.predictors}))

    def describe(self) -> str:
        return f": y = {self.text}"

    def bind(self, predictors: Sequence[Column], y: Array, weights: Array | None) -> "BoundFormula":
        self.check_predictors(predictors)
        return BoundFormula(self)

    def check_predictors(self, columns: Sequence[Column]) -> None:
        if self.predictor_count > len(columns):
            raise InputError(
                f"The formula uses {self.predictors[-1]}, so it needs {self.predictor_count} predictors, "
                f"not {len(columns)}. Choose more columns or change the formula."
            )
        if len(columns) > max(len(self.predictors), 1):
            meanings = ", ".join(f"x{k} for “{column.name}”" for k, column in enumerate(columns, 1))
            raise InputError(f"The formula does not use every predictor. Write {meanings}, or choose fewer.")
        for column in columns:
            if column.levels is not None:
                raise InputError(
                    f"“{column.name}” holds categories, but a formula needs numbers. "
                    "Choose another column or a linear model."
                )

    def evaluate(self, values: Array, x: Sequence[Array]) -> Array:
        """Of shape (n,) or (sets, n)."""
        return self.linearize(values, x, ())[0]

    def derivatives(self, values: Array, x: Sequence[Array]) -> Array:
        """Exact, of shape (p, n) or (sets, p, n)."""
        return self.linearize(values, x)[1]

    def linearize(
        self, values: Array, x: Sequence[Array], by: Sequence[int] | None = None
    ) -> tuple[Array, Array]:
        """The formula and its derivatives `by` some parameters (default: all), in one pass."""
        values, x = np.asarray(values, dtype=float), [np.asarray(column, dtype=float) for column in x]
        wanted = tuple(range(len(self.parameters)) if by is None else by)
        sets, n = values.shape[:-1], len(x[0])
        predicted, slopes = np.empty((*sets, n)), np.empty((*sets, len(wanted), n))
        with np.errstate(all="ignore"):
            # In blocks, because every node's result is kept for the derivatives.
            for part in blocks(sets[0], _BLOCK_VALUES // max(n, 1)) if sets else [slice(None)]:
                for rows in blocks(n, _BLOCK_VALUES):
                    checkpoint()
                    results = node_values(self.tree, values[part], [column[rows] for column in x])
                    predicted[..., rows][part] = results[-1]
                    if wanted:
                        fill_slopes(self.tree, results, wanted, slopes[..., rows][part])
        return predicted, slopes

    def trouble(self, values: Array, x: Sequence[Array]) -> str | None:
        """The first thing that is not finite, as in “takes the log of zero at x = 0”."""
        predicted, slopes = self.linearize(values, x)
        undefined, steep = ~np.isfinite(predicted), ~np.isfinite(slopes)
        if not (undefined.any() or steep.any()):
            return None
        row = int((undefined if undefined.any() else steep.any(axis=0)).argmax())
        if undefined.any():
            with np.errstate(all="ignore"):
                what = failure(self.tree, values, [column[row : row + 1] for column in x])
        else:
            what = f"has no finite slope in {self.parameters[steep[:, row].argmax()]}"
        place = ", ".join(
            f"{name} = {column[row]:.6g}" for name, column in zip(self.predictors, x, strict=False)
        )
        return f"{what} at {place}" if place else what


class BoundFormula(BoundModel):
    def __init__(self, formula: Formula) -> None:
        self.formula, self.names, self.program = formula, formula.parameters, formula.program
        self.text = formula.text
        self.linear_parameters, self.has_kinks = linear_parameters(formula.tree), has_kinks(formula.tree)

    def predict(self, values: Array, x: Sequence[Array]) -> Array:
        return self.formula.evaluate(values, x)

    def linearize(self, values: Array, x: Sequence[Array], by: Sequence[int]) -> tuple[Array, Array]:
        return self.formula.linearize(values, x, by)

    def equation(self, response: str, values: Sequence[str]) -> str:
        return ", ".join(f"{name} = {text}" for name, text in zip(self.names, values, strict=True))

    def plainest(self, values: Array) -> Array:
        return plainest(self.formula.tree, values)

    def nearest_equivalent(self, values: Array, reference: Array) -> Array:
        return nearest_equivalent(self.formula.tree, values, reference)

    def trouble(self, values: Array, x: Sequence[Array]) -> str | None:
        return self.formula.trouble(values, x)
