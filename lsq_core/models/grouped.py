"""A model with a set of parameters for each group. Its `x` ends with one more array: each row's group."""

import copy
from abc import abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np

from lsq_core.checkpoints import checkpoint
from lsq_core.common import Array, blocks
from lsq_core.errors import InputError
from lsq_core.models.bound import BoundModel
from lsq_core.models.formula import BoundFormula
from lsq_core.models.formula.evaluation import fill_slopes, node_values
from lsq_core.models.groups import Groups

_BLOCK_VALUES = 32_768
MAX_TABLE = 20_000_000  # rows × parameters, for work that cannot go group by group


class GroupedModel(BoundModel):
    """With no groups, all rows are one group and `x` is the predictors alone."""

    def __init__(self, plain: BoundModel, predictor_count: int, groups: Groups | None) -> None:
        self._plain, self._predictor_count, self.groups = plain, predictor_count, groups
        self.names, self.program = (plain.names, plain.program) if groups is None else (groups.names, ())
        self.places = np.arange(len(self.names))[None] if groups is None else groups.places
        self.in_model = np.empty(len(self.names), dtype=int)  # which of the model's parameters each is
        self.in_model[self.places] = np.arange(len(plain.names))
        self.linear_parameters = tuple(np.unique(self.places[:, list(plain.linear_parameters)]).tolist())
        self.text, self.has_kinks, self.is_through_zero = plain.text, plain.has_kinks, plain.is_through_zero
        self.powers = [plain.powers[k] for k in self.in_model] if plain.powers else ()
        self._is_compact = False

    @abstractmethod
    def _by_row(
        self, values: Array, x: Sequence[Array], codes: np.ndarray, by: Sequence[int]
    ) -> tuple[Array, Array]:
        """The prediction, and its derivatives `by` the model's parameters in each row's own group."""

    @property
    def plain(self) -> BoundModel:
        return self._plain

    @property
    def compact(self) -> Self:
        other = copy.copy(self)
        other._is_compact = True
        return other

    def split(self, x: Sequence[Array]) -> tuple[Sequence[Array], np.ndarray]:
        if self.groups is None:
            return x, np.zeros(len(x[0]), dtype=int)
        if len(x) != self._predictor_count + 1:
            raise InputError("Each group has its own curve, so x needs a group. `problem.inputs` adds it.")
        return x[:-1], np.asarray(x[-1], dtype=int)

    def check_table(self, rows: int, parameters: int) -> None:
        if self.groups and rows * parameters > MAX_TABLE:
            raise InputError(
                f"With groups, this allows {MAX_TABLE:,} rows × parameters, not {rows:,} × {parameters}. "
                "A least-squares fit itself has no such limit. Use fewer rows or groups."
            )

    def predict(self, values: Array, x: Sequence[Array]) -> Array:
        return self._by_row(values, *self.split(x), ())[0]

    def linearize(self, values: Array, x: Sequence[Array], by: Sequence[int]) -> tuple[Array, Array]:
        x, codes = self.split(x)
        if self._is_compact:
            return self._by_row(values, x, codes, by)
        self.check_table(len(codes), len(by))
        wanted, which = np.unique(self.in_model[list(by)], return_inverse=True)
        predicted, slopes = self._by_row(values, x, codes, wanted.tolist())
        is_own = self.places[:, self.in_model[list(by)]] == by
        return predicted, np.where(is_own.T[:, codes], slopes[..., which, :], 0.0)

    def equation(self, response: str, values: Sequence[str]) -> str:
        each = [self.plain.equation(response, [values[k] for k in places]) for places in self.places]
        if self.groups is None:
            return each[0]
        return "; ".join(f"{level}: {text}" for level, text in zip(self.groups.levels, each, strict=True))

    @property
    def baselines(self) -> list[tuple[str, str]]:
        return self.plain.baselines


class GroupedFormula(GroupedModel):
    def __init__(self, plain: BoundFormula, predictor_count: int, groups: Groups) -> None:
        super().__init__(plain, predictor_count, groups)
        self.formula, self.levels = plain.formula, groups.levels

    @np.errstate(all="ignore")
    def _by_row(
        self, values: Array, x: Sequence[Array], codes: np.ndarray, by: Sequence[int]
    ) -> tuple[Array, Array]:
        """Each row is evaluated as a set of parameters with one x, so all groups take one pass."""
        tree, sets, n = self.formula.tree, np.reshape(values, (-1, len(self.names))), len(codes)
        by_group = sets[:, self.places].reshape(-1, self.places.shape[1]).T
        chosen = (codes + len(self.places) * np.arange(len(sets))[:, None]).ravel()
        columns = [np.tile(column, len(sets))[:, None] for column in x]
        predicted, slopes = np.empty((len(chosen), 1)), np.empty((len(by), len(chosen), 1))
        for rows in blocks(len(chosen), _BLOCK_VALUES):
            checkpoint()
            results = node_values(
                tree, by_group.take(chosen[rows], axis=1).T, [each[rows] for each in columns]
            )
            predicted[rows] = results[-1]
            if len(by):
                fill_slopes(tree, results, tuple(by), slopes[:, rows].swapaxes(0, 1))
        shape = (*values.shape[:-1], n)
        return predicted.reshape(shape), np.moveaxis(slopes.reshape(len(by), *shape), 0, -2)

    def plainest(self, values: Array) -> Array:
        return self._joined(values, np.array([self.plain.plainest(each) for each in values[self.places]]))

    def nearest_equivalent(self, values: Array, reference: Array) -> Array:
        each = [self.plain.nearest_equivalent(values[..., own], reference[own]) for own in self.places]
        return self._joined(values, np.stack(each, axis=-2))

    def _joined(self, values: Array, by_group: Array) -> Array:
        """A group takes its new values if all agree on the shared ones, or if it leaves those alone."""
        is_shared, before = self.places[0] == self.places[-1], values[..., self.places]
        shared = by_group[..., is_shared]
        all_agree = (shared == shared[..., :1, :]).all(axis=(-2, -1), keepdims=True)
        keeps_them = (shared == before[..., is_shared]).all(axis=-1, keepdims=True)
        joined = values.copy()
        joined[..., self.places] = np.where(all_agree | keeps_them, by_group, before)
        return joined

    def trouble(self, values: Array, x: Sequence[Array]) -> str | None:
        x, codes = self.split(x)
        for code, level in enumerate(self.levels):
            if found := self.plain.trouble(values[self.places[code]], [each[codes == code] for each in x]):
                return f"{found} in the group “{level}”"
        return None
