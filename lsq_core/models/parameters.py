"""The parameters that a fit may move, and how they become the model's own.

Grids, profiles and optimizers see only these, so they need not know that some of a model's are fixed.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lsq_core.common import Array
from lsq_core.errors import InputError

Start: TypeAlias = Mapping[str, float] | pd.Series | ArrayLike | None


class Parameters:
    def __init__(self, model_names: Sequence[str], fixed: Mapping[str, float] | None = None) -> None:
        self.fixed = dict(fixed or {})
        self.places = [k for k, name in enumerate(model_names) if name not in self.fixed]  # in the model
        self.names = tuple(model_names[k] for k in self.places)
        self._template = np.array([self.fixed.get(name, 0.0) for name in model_names])

    def __len__(self) -> int:
        return len(self.names)

    def for_model(self, values: Array) -> Array:
        """All the model's parameters, from values of shape (p,) or (sets, p)."""
        if not self.fixed:
            return values
        everything = np.tile(self._template, (*values.shape[:-1], 1))
        everything[..., self.places] = values
        return everything

    def through_model(self, change: Callable[..., Array], values: Array, *more: Array) -> Array:
        """`change` as the model makes it to its own parameters, unless that would move a fixed one."""
        changed = change(*map(self.for_model, (values, *more)))
        moved = changed[..., self.places]
        return np.where((changed == self.for_model(moved)).all(axis=-1, keepdims=True), moved, values)

    def position(self, name: str | int) -> int:
        """Where a parameter, given by name or place, stands."""
        if name in self.names:
            return self.names.index(str(name))
        if isinstance(name, int) and 0 <= name < len(self):
            return name
        raise InputError(f"The model has no parameter “{name}”. Its parameters are {', '.join(self.names)}.")

    def other_than(self, chosen: Sequence[int]) -> list[int]:
        return [k for k in range(len(self)) if k not in chosen]

    def read_start(self, start: Start, automatic: Callable[[], Array]) -> Array:
        """A start as an array. Parameters that it does not give come from the `automatic` one."""
        try:
            if start is None or isinstance(start, Mapping | pd.Series):
                named = {} if start is None else start
                given = {self.position(name): float(value) for name, value in named.items()}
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
        return ", ".join(f"{name} = {value:.4g}" for name, value in zip(self.names, values, strict=True))
