"""The parameters that a fit may move, and how they become the model's own.

Grids, profiles and optimizers see only these, so they need not know that some of a model's are fixed.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lsq_core.common import Array, Range
from lsq_core.errors import InputError

Start: TypeAlias = Mapping[str, float] | pd.Series | ArrayLike | None


_MOST_LISTED = 12


class Bounds(NamedTuple):
    """By parameter, infinite where there is no limit. Methods take values of shape (p,) or (sets, p)."""

    lower: Array
    upper: Array

    @classmethod
    def none(cls, count: int) -> "Bounds":
        return cls(np.full(count, -np.inf), np.full(count, np.inf))

    @property
    def apply(self) -> np.ndarray:
        """To which parameters."""
        return np.isfinite(self.lower) | np.isfinite(self.upper)

    @property
    def exist(self) -> bool:
        return bool(self.apply.any())

    def take(self, chosen: Sequence[int] | np.ndarray) -> "Bounds":
        return Bounds(self.lower[chosen], self.upper[chosen])

    def clip(self, values: Array) -> Array:
        return np.clip(values, self.lower, self.upper)

    def crossed(self, values: Array) -> np.ndarray:
        return (values < self.lower) | (values > self.upper)

    def reached(self, values: Array) -> np.ndarray:
        """Which are on a bound, or beyond it."""
        return (values <= self.lower) | (values >= self.upper)

    def contain(self, values: Array) -> np.ndarray:
        return np.asarray(~self.crossed(values).any(axis=-1))


class Parameters:
    def __init__(
        self,
        model_names: Sequence[str],
        fixed: Mapping[str, float] | None = None,
        bounds: Mapping[str, Range] | None = None,
    ) -> None:
        self.all_names, self.fixed, self.ranges = tuple(model_names), dict(fixed or {}), dict(bounds or {})
        self.places = [k for k, name in enumerate(model_names) if name not in self.fixed]  # in the model
        self.names = tuple(model_names[k] for k in self.places)
        self.positions = np.full(len(model_names), -1)  # of the model's among these; −1 if fixed
        self.positions[self.places] = np.arange(len(self.places))
        self.held = np.array([self.fixed.get(name, np.nan) for name in model_names])  # NaN if free
        self.model_bounds = Bounds(
            *np.array([self.ranges.get(name, (-np.inf, np.inf)) for name in model_names]).T
        )
        self.bounds = self.model_bounds.take(self.places)

    def holding(self, held: np.ndarray, values: Array) -> "Parameters":
        """With no bounds, and with these fixed too."""
        more = {self.names[k]: float(values[k]) for k in np.flatnonzero(held)}
        return Parameters(self.all_names, self.fixed | more)

    def renamed(self, names: Mapping[str, str]) -> "Parameters":
        """Those that `names` lists, each under its key."""
        fixed = {new: self.fixed[old] for new, old in names.items() if old in self.fixed}
        bounds = {new: self.ranges[old] for new, old in names.items() if old in self.ranges}
        return Parameters(list(names), fixed, bounds)

    def __len__(self) -> int:
        return len(self.names)

    def for_model(self, values: Array) -> Array:
        """All the model's parameters, from values of shape (p,) or (sets, p)."""
        if not self.fixed:
            return values
        everything = np.tile(self.held, (*values.shape[:-1], 1))
        everything[..., self.places] = values
        return everything

    def through_model(self, change: Callable[..., Array], values: Array, *more: Array) -> Array:
        """`change` as the model makes it to its own parameters, unless a fixed value or bound forbids it."""
        changed = change(*map(self.for_model, (values, *more)))
        moved = changed[..., self.places]
        is_allowed = (changed == self.for_model(moved)).all(axis=-1) & self.bounds.contain(moved)
        return np.where(is_allowed[..., None], moved, values)

    def position(self, name: str | int) -> int:
        """Where a parameter, given by name or place, stands."""
        if name in self.names:
            return self.names.index(str(name))
        if isinstance(name, int) and 0 <= name < len(self):
            return name
        if name in self.fixed:
            raise InputError(f"“{name}” is fixed. The free parameters are {', '.join(self.names)}.")
        raise InputError(f"The model has no parameter “{name}”. Its parameters are {', '.join(self.names)}.")

    def other_than(self, chosen: Sequence[int]) -> list[int]:
        return [k for k in range(len(self)) if k not in chosen]

    def named(self, start: Mapping[str, float] | pd.Series) -> dict[int, float]:
        """By position. “Km” stands for every group's, unless one has its own. A fixed one needs no start."""
        for_all: dict[int, float] = {}
        given: dict[int, float] = {}
        for name, value in start.items():
            each = [] if name in self.all_names else [n for n in self.all_names if n.startswith(f"{name}[")]
            for_all |= {self.position(own): float(value) for own in each if own not in self.fixed}
            if not each and name not in self.fixed:
                given[self.position(name)] = float(value)
        return for_all | given

    def read_start(self, start: Start, automatic: Callable[[], Array]) -> Array:
        """A start as an array. Parameters that it does not give come from the `automatic` one."""
        try:
            if start is None or isinstance(start, Mapping | pd.Series):
                given = {} if start is None else self.named(start)
                values = automatic().copy() if len(given) < len(self) else np.empty(len(self))
                values[list(given)] = list(given.values())
            else:
                values = np.array(start, dtype=float).ravel()
        except InputError:
            raise
        except (TypeError, ValueError):
            values = np.empty(0)
        if len(values) != len(self) or not np.isfinite(values).all():
            raise InputError(f"The start needs one finite number for each of {', '.join(self.names)}.")
        return values

    def series(self, values: Array) -> pd.Series:
        return pd.Series(values, index=list(self.names))

    def listed(self, values: Array) -> str:
        each = [f"{name} = {value:.4g}" for name, value in zip(self.names, values, strict=True)]
        if len(each) > _MOST_LISTED:
            each[_MOST_LISTED:] = ["…"]
        return ", ".join(each)
