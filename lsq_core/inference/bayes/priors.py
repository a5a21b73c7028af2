"""Independent normal priors on some parameters. The others are flat."""

from collections.abc import Mapping
from numbers import Real
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from lsq_core.common import Array
from lsq_core.data.columns import LARGEST_VALUE
from lsq_core.errors import InputError
from lsq_core.inference.likelihood import is_spread
from lsq_core.models.parameters import Parameters

Beliefs: TypeAlias = Mapping[str, tuple[float, float]] | None


class Priors(NamedTuple):
    """By parameter. A flat prior has an infinite sd."""

    means: Array
    sds: Array

    @classmethod
    def read(cls, parameters: Parameters, beliefs: Beliefs) -> "Priors":
        """“Km” stands for every group's, unless one has its own."""
        if not isinstance(beliefs, Mapping | None):
            raise InputError('Give priors by name, as in {"slope": (8, 0.5)}.')
        priors = cls(np.zeros(len(parameters)), np.full(len(parameters), np.inf))
        pairs = {name: _checked(name, pair) for name, pair in (beliefs or {}).items()}
        for name in pairs.keys() & parameters.fixed.keys():
            raise InputError(f"“{name}” is fixed, so it takes no prior. Free it, or leave its prior out.")
        for part, by_parameter in enumerate(priors):
            given = parameters.named({name: pair[part] for name, pair in pairs.items()})
            by_parameter[list(given)] = list(given.values())
        return priors

    @property
    def are_normal(self) -> np.ndarray:
        return np.isfinite(self.sds)

    def logs(self, values: Array) -> Array:
        """Each parameter's log prior, which is 0 at its top."""
        return -0.5 * np.square((values - self.means) / self.sds)

    def density(self, k: int, values: Array) -> Array:
        """Of one parameter, without regard to bounds. A flat prior's is 0."""
        return np.exp(-0.5 * np.square((values - self.means[k]) / self.sds[k])) / (
            self.sds[k] * np.sqrt(2 * np.pi)
        )


def _checked(name: str, pair: object) -> tuple[float, float]:
    if isinstance(pair, tuple | list | np.ndarray | pd.Series) and len(pair) == 2:
        mean, sd = pair
        if isinstance(mean, Real) and abs(float(mean)) < LARGEST_VALUE and is_spread(sd):
            return float(mean), float(sd)
    raise InputError(
        f"The prior of “{name}” must be (mean, sd), both finite and with sd above zero. "
        "Leave it out for a flat prior, or fix the parameter to hold it at one value."
    )
