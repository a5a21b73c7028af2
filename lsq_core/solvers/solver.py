"""What every solver offers: the fit, heights, slopes, re-fits with some parameters held, and resampling."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import ClassVar, NamedTuple

import numpy as np

from lsq_core.common import EPSILON, Array, blocks
from lsq_core.errors import InputError
from lsq_core.models.losses.loss import usual_reach
from lsq_core.models.parameters import Start
from lsq_core.solvers.bowl import Bowl
from lsq_core.solvers.condensed import condensed
from lsq_core.solvers.rounding import without_rounding
from lsq_core.solvers.surface import Surface

MAX_EVALUATIONS = 2_000_000_000  # of the model at a row, for one grid or one set of samples
REFIT_COST = 30  # evaluations that re-fitting once is counted as
SINGULAR = 1e-11  # the least share of a column that the others must leave unexplained
_BLOCK_VALUES = 32_768
_WILD = 1e4  # times the usual distance of y from its median


class Solution(NamedTuple):
    values: Array
    height: float
    covariance_factor: Array  # times its transpose, (JᵀWJ)⁻¹


class Resampled(NamedTuple):
    """One row a sample, NaN where it cannot be fitted."""

    values: Array
    heights: Array
    unit_errors: Array  # see `Minimum.unit_errors`


class Resampler(NamedTuple):
    with_responses: Callable[[Array], Resampled]  # takes new y at the same x, of shape (samples, n)
    with_rows: Callable[[np.ndarray], Resampled]  # takes the rows drawn, of shape (samples, n)


def summed_costs(surface: Surface, values: Array) -> Array:
    """Heights, by reading every row."""
    if values.ndim == 1:
        return surface.loss.total(surface.residuals(values))
    heights = np.empty(len(values))
    for sets in blocks(len(values), _BLOCK_VALUES // surface.n):
        heights[sets] = surface.loss.total(surface.residuals(values[sets]))
    return heights


class Solver(ABC):
    is_exact: ClassVar[bool] = False  # the surface is a bowl in closed form, and costs the same for any n
    has_one_basin = False  # so no start is needed
    curvature: Array | None = None  # of the surface, where it is the same everywhere

    def __init__(self, surface: Surface) -> None:
        self.surface = surface

    @abstractmethod
    def _minimize(self, start: Start) -> Solution: ...

    @abstractmethod
    def _refit(self, values: Array, free: list[int]) -> Array:
        """Moves `values` in place and returns their heights."""

    @abstractmethod
    def resampler(self, solution: Solution) -> Resampler:
        """Fits samples like the data, each from this solution. Callers silence floating-point warnings."""

    @property
    def kind(self) -> type["Solver"]:
        """The solver that does the work. One for groups or bounds passes it on."""
        return type(self)

    @property
    def searcher(self) -> "Solver | None":
        """The solver that searches for `starts` when a fit is given none."""
        return None

    def automatic_start(self) -> Array:
        return np.zeros(self.surface.p)

    def candidates(self) -> Array:
        """A start for each of the few lowest basins."""
        return self.automatic_start()[None]

    def start_values(self, start: Start = None) -> Array:
        return self.surface.parameters.read_start(start, self.automatic_start)

    def minimize(self, start: Start = None) -> Solution:
        """The minimum downhill from `start`, or with none the lowest."""
        if not self.surface.p:  # as in a group whose values are all fixed or on bounds
            return Solution(np.empty(0), float(self.heights(np.empty(0))), np.empty((0, 0)))
        values, height, covariance_factor = self._despite_wild_values(start) or self._minimize(start)
        return Solution(*without_rounding(self.surface, values, height, covariance_factor), covariance_factor)

    def _despite_wild_values(self, start: Start) -> Solution | None:
        """A meter's 9.9e37 would round all other rows away. If its pull is the same from nearer, move it."""
        surface, pull = self.surface, self.surface.loss.pull
        if surface.loss.sums_squares:  # a square's pull never stops growing
            return None
        middle = np.median(surface.y)
        reach = _WILD * np.quantile(np.abs(surface.y - middle), 0.75, method="lower")
        is_wild = np.abs(surface.y - middle) > reach
        if not (reach and is_wild.any()):
            return None
        tamed = surface.with_y(np.clip(surface.y, middle - reach, middle + reach))
        with suppress(InputError):
            solution = self._like(tamed)._minimize(start)
            near, far = (each.residuals(solution.values) for each in (tamed, surface))
            if np.array_equal(pull(near[is_wild]), pull(far[is_wild])):
                return solution._replace(height=float(surface.loss.total(far)))
        return None

    def _like(self, surface: Surface) -> "Solver":
        return type(self)(surface)

    def heights(self, values: Array) -> Array:
        """For values of shape (p,) or (sets, p). Callers silence floating-point warnings."""
        return summed_costs(self.surface, values)

    def refit(self, values: Array, free: Sequence[int]) -> tuple[Array, Array]:
        """Each row of `values` with its `free` parameters re-fitted from there, and its height or NaN."""
        values = np.array(values, dtype=float)
        with np.errstate(all="ignore"):
            heights = self._refit(values, list(free)) if free else self.heights(values)
        return values, np.where(np.isfinite(heights), heights, np.nan)

    def bowl(self, over: Sequence[int], refit_others: bool) -> Bowl | None:
        """The surface along these parameters, where it is an exact bowl."""
        return None

    def evaluations(self, points: int, refits: bool) -> int:
        """How many times the model is evaluated at a row, to find this many heights."""
        return self.surface.n * points * (REFIT_COST if refits else 1)

    def residuals(self, values: Array) -> Array:
        """The residuals, or fewer numbers with the same sum of squares."""
        return self.surface.residuals(values)

    def slopes(self, values: Array) -> Array:
        """How fast `residuals` fall, one row a parameter. Callers silence floating-point warnings."""
        return self.surface.linearize(values)[1]

    def gradient(self, values: Array) -> Array:
        if self.surface.groups:
            residuals, slopes = condensed(self.surface, values)
            return -2 * slopes @ residuals
        residuals, slopes = self.surface.linearize(values)
        return -slopes @ self.surface.loss.pull(residuals)

    def blur(self, values: Array) -> float:
        """Changes of height below this may be rounding."""
        surface = self.surface
        pulls = surface.loss.pull(surface.residuals(values))
        return 4 * EPSILON * float(np.abs(pulls) @ np.abs(surface.weigh(surface.y)))

    def trusted_distance(self, values: Array) -> Array:
        """About how far each parameter can move before the model's slopes mislead."""
        return np.abs(values)

    def scatter_ssq(self, solution: Solution) -> float:
        """A sum of squared residuals that says how widely to look around a fit."""
        residuals = self.surface.residuals(solution.values)
        # An outlier would send the view so far out that a curve overflows.
        return min(float(residuals @ residuals), len(residuals) * usual_reach(residuals) ** 2)

    def sequential_sums(self) -> list[tuple[str, int, float]]:
        """Each term's name, degrees of freedom and sum of squares, where the SSQ divides among terms."""
        return []

    def whitened(self, solution: Solution, x: Sequence[Array]) -> Array:
        """The model's derivatives at `x`, along each column of the covariance factor."""
        return solution.covariance_factor.T @ self.surface.derivatives(solution.values, x)

    def unit_variances(self, solution: Solution, x: Sequence[Array]) -> Array:
        """The variance of the fitted value at `x`, for noise of size 1."""
        spread = self.whitened(solution, x)
        return np.einsum("ij,ij->j", spread, spread)
