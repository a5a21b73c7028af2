"""Rows in groups, each with its own curve. A model's parameter is shared by all, or separate for each."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lsq_core.common import Array, lazy
from lsq_core.data.columns import MAX_LEVELS, Column, Data, read_column
from lsq_core.errors import InputError


@dataclass(frozen=True, eq=False)
class Groups:
    name: str
    levels: tuple[str, ...]
    codes: np.ndarray  # each row's place in `levels`
    model_names: tuple[str, ...] = ()
    shared: tuple[str, ...] = ()  # those with one value for all groups, whether fitted or fixed

    def __len__(self) -> int:
        return len(self.levels)

    def sharing(self, model_names: Sequence[str], shared: Collection[str]) -> "Groups":
        return replace(
            self, model_names=tuple(model_names), shared=tuple(name for name in model_names if name in shared)
        )

    def take(self, rows: np.ndarray | slice) -> "Groups":
        return replace(self, codes=self.codes[rows])

    def name_of(self, parameter: str, level: str) -> str:
        """What a model's parameter is called in one group: “Km[treated]”, or “Km” if it is shared."""
        return parameter if parameter in self.shared else f"{parameter}[{level}]"

    @lazy
    def names(self) -> tuple[str, ...]:
        """In the model's order, and within each parameter in the groups'."""
        each = (self.name_of(name, level) for name in self.model_names for level in self.levels)
        return tuple(dict.fromkeys(each))

    @lazy
    def places(self) -> np.ndarray:
        """Where each group's parameters stand in `names`, of shape (groups, the model's parameters)."""
        is_separate = ~np.isin(self.model_names, self.shared)
        widths = np.where(is_separate, len(self), 1)
        return np.cumsum(widths) - widths + np.outer(np.arange(len(self)), is_separate)

    @lazy
    def rows(self) -> list[np.ndarray]:
        """By group."""
        ends = np.cumsum(np.bincount(self.codes, minlength=len(self)))
        return np.split(np.argsort(self.codes, kind="stable"), ends[:-1])

    def code_of(self, group: object) -> int:
        """A numbered group may be given as a number."""
        for text in (str(group), _level_text(group)):
            if text in self.levels:
                return self.levels.index(text)
        known = ", ".join(f"“{level}”" for level in self.levels)
        if group is None:
            raise InputError(f'Each group has its own curve. Choose one, as in group="{self.levels[0]}".')
        raise InputError(f"“{self.name}” has no group “{group}”. Choose from {known}.")

    def refusal(self, code: int, reason: object) -> InputError:
        return InputError(f"In the group “{self.levels[code]}”: {reason}")


def _level_text(value: object) -> str:
    return str(value).removesuffix(".0")


def read_group_column(data: Data, name: str) -> Column:
    """As categories, even if it holds numbers or dates."""
    if not isinstance(name, str | int):
        raise InputError('Groups come from one column, given by its name, as in by="state".')
    column = read_column(data, name)
    if column.levels is not None:
        return column
    is_given = np.isfinite(column.values)
    values, firsts, found = np.unique(column.values[is_given], return_index=True, return_inverse=True)
    if len(values) > MAX_LEVELS:
        raise InputError(
            f"“{column.name}” holds {len(values):,} different values; there may be up to {MAX_LEVELS} "
            "groups. Choose another column."
        )
    levels = [_level_text(value + 0.0) for value in values.tolist()]
    if column.first_date and isinstance(series := data[name], pd.Series):
        levels = [str(time).removesuffix(" 00:00:00") for time in series[is_given].iloc[firsts]]
    codes: Array = np.full(len(is_given), np.nan)
    codes[is_given] = found
    return Column(column.name, codes, tuple(levels))


def groups_of(column: Column, rows: np.ndarray) -> Groups:
    """The groups of the usable `rows`. Every level must have some, or its curve would go missing unseen."""
    groups = Groups(column.name, column.levels or (), column.values[rows].astype(int))
    for level, own in zip(groups.levels, groups.rows, strict=True):
        if not len(own):
            raise InputError(
                f"The group “{level}” is empty: none of its rows has all the values needed. "
                "Fill them in, or leave the group out."
            )
    if len(groups) < 2:
        raise InputError(
            f"“{column.name}” has only one group, “{groups.levels[0]}”, so there is nothing to compare. "
            "Choose another column, or fit without groups."
        )
    return groups
