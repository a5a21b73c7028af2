"""Checks what a user fixes, bounds and shares, and turns it into a problem's parameters."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, TypeVar

import pandas as pd

from lsq_core.common import Range
from lsq_core.errors import InputError
from lsq_core.models.groups import Groups
from lsq_core.models.parameters import Parameters

T = TypeVar("T")


@dataclass(frozen=True)
class Constraints:
    """A key is a model's parameter, for every group, or one group's, as in “Km[treated]”, which prevails."""

    fixed: Mapping[str, float] = field(default_factory=dict)
    bounds: Mapping[str, Range] = field(default_factory=dict)
    shared: tuple[str, ...] = ()

    @classmethod
    def read(cls, fixed: Any, bounds: Any, shared: Any) -> "Constraints":
        values = _by_name(fixed, 'Give fixed values by name, as in fixed={"bottom": 0}.')
        ranges = _by_name(bounds, 'Give bounds by name, as in bounds={"hill": (0, None)}.')
        if not (shared is None or isinstance(shared, Iterable)):
            raise InputError('List the shared parameters by name, as in shared=["Km"].')
        return cls(
            {name: _fixed_value(name, value) for name, value in values.items()},
            {name: _range(name, ends) for name, ends in ranges.items()},
            () if shared is None else (shared,) if isinstance(shared, str) else tuple(shared),
        )

    def arrange(self, model_names: Sequence[str], groups: Groups | None) -> tuple[Groups | None, Parameters]:
        if self.shared and groups is None:
            raise InputError('Parameters are shared between groups. Name their column too, as in by="state".')
        for name in self.shared:
            if name not in model_names:
                raise _unknown(name, "share", model_names, None)
        if groups is not None:
            groups = groups.sharing(model_names, {*self.shared, *self._fixed_for_all(groups)})
        fixed = _spread(self.fixed, "fix", model_names, groups)
        bounds = _spread(self.bounds, "bound", model_names, groups)
        for name, value in fixed.items():
            low, high = bounds.pop(name, (-math.inf, math.inf))
            if not low <= value <= high:
                side = (
                    f"below its lower bound of {low:g}"
                    if value < low
                    else f"above its upper bound of {high:g}"
                )
                raise InputError(f"“{name}” is fixed at {value:g}, {side}. Change the value or the bound.")
        parameters = Parameters(model_names if groups is None else groups.names, fixed, bounds)
        if not len(parameters):
            raise InputError("Every parameter is fixed, so there is nothing to fit. Free at least one.")
        return groups, parameters

    def _fixed_for_all(self, groups: Groups) -> list[str]:
        """Those that no group singles out."""
        keys = {*self.fixed, *self.bounds}
        return [name for name in self.fixed if not any(f"{name}[{level}]" in keys for level in groups.levels)]


def _by_name(given: Any, advice: str) -> dict:
    if not (given is None or isinstance(given, Mapping | pd.Series)):
        raise InputError(advice)
    return {} if given is None else dict(given.items())


def _fixed_value(name: str, value: Any) -> float:
    if not (isinstance(value, Real) and math.isfinite(value)):
        raise InputError(f"“{name}” must be fixed at a finite number, not {value!r}.")
    return float(value)


def _range(name: str, ends: Any) -> Range:
    ends = list(ends) if isinstance(ends, Iterable) else []
    if len(ends) != 2 or not all(
        end is None or (isinstance(end, Real) and not math.isnan(end)) for end in ends
    ):
        raise InputError(
            f"The bounds of “{name}” must be two numbers, or None for no limit, as in (0, None)."
        )
    low, high = (
        limit if end is None else float(end) for end, limit in zip(ends, (-math.inf, math.inf), strict=True)
    )
    if low > high:
        raise InputError(
            f"The bounds of “{name}” contradict each other: the lower, {low:g}, is above the upper, "
            f"{high:g}. Swap or change them."
        )
    if low == high:
        raise InputError(f"Both bounds of “{name}” are {low:g}. Move them apart, or fix it instead.")
    return low, high


def _spread(
    given: Mapping[str, T], verb: str, model_names: Sequence[str], groups: Groups | None
) -> dict[str, T]:
    """By the names that the parameters have in the fit."""
    for name in given:
        if name not in model_names and (groups is None or name not in groups.names):
            raise _unknown(name, verb, model_names, groups)
    if groups is None:
        return {name: given[name] for name in model_names if name in given}
    spread = {}
    for name in model_names:
        for level in groups.levels:
            own = groups.name_of(name, level)
            if own in given or name in given:
                spread[own] = given[own if own in given else name]
    return spread


def _unknown(name: object, verb: str, model_names: Sequence[str], groups: Groups | None) -> InputError:
    parameter, bracket, level = str(name).removesuffix("]").partition("[")
    if groups is not None and bracket and parameter in model_names:
        groups.code_of(level)
        return InputError(f"“{parameter}” is shared, so it has no value of its own in “{level}” to {verb}.")
    return InputError(
        f"The model has no parameter “{name}” to {verb}. Its parameters are {', '.join(model_names)}."
    )
