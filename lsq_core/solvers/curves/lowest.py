"""The lowest minimum that the data determine, from the starts that a search found."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from lsq_core.common import Array
from lsq_core.errors import InputError
from lsq_core.models.losses.loss import usual_reach
from lsq_core.solvers.curves.refusals import not_converged
from lsq_core.solvers.solver import Solution
from lsq_core.solvers.starts import Starts, starts_despite_outliers
from lsq_core.solvers.starts.rows import Rows
from lsq_core.solvers.surface import Surface

CONTENDING = 1.05  # a start this little higher than another may yet end lower
_BY_CHANCE = 4  # over √df: how much more misfit than a curve that runs off is still as good a fit
_LOOSE = 100  # a standard error, beside its parameter
_LEVER = 1 - 1e-4


def lowest_minimum(surface: Surface, starts: Starts, descend_from: Callable[[Array], Solution]) -> Solution:
    """A curve can get lower for ever, as a peak that narrows onto one row does. That is no minimum.

    The next basin is then taken, unless it fits the typical row clearly worse: then the refusal stands,
    since the data ask for a curve that the model cannot draw.
    """
    first, others = starts.values[0], Starts(starts.values[1:], starts.heights[1:])
    try:
        minima = [_determined_minimum(surface, first, descend_from)]
        ceiling, refusal = starts.lowest * CONTENDING, None
        if _has_outliers(surface, minima[0]):
            others = others.joined(starts_despite_outliers(surface, [Rows.unspiked]))
    except InputError as error:
        minima, ceiling, refusal = [], np.inf, error
        others = others.joined(starts_despite_outliers(surface, [Rows.smoothed, Rows.unspiked]))
    for start, height in zip(others.values, others.heights, strict=True):
        if height > ceiling:
            break
        if typical_misfit(surface, start) <= (
            1 + _BY_CHANCE / max(surface.n - surface.p, 1) ** 0.5
        ) * typical_misfit(surface, first):
            with suppress(InputError):
                minima.append(_determined_minimum(surface, start, descend_from))
                ceiling = min(ceiling, height * CONTENDING)
    if refusal and not minima:
        raise refusal
    return min(minima, key=lambda minimum: minimum.height)


def _determined_minimum(
    surface: Surface, start: Array, descend_from: Callable[[Array], Solution]
) -> Solution:
    """The minimum below `start`, in its plainest form, or a refusal if it is only on the way to a needle."""
    minimum = descend_from(surface.plainest(start))
    if _is_needle(surface, minimum):
        raise not_converged(surface, minimum.values)
    plain = surface.plainest(minimum.values)
    return minimum if np.array_equal(plain, minimum.values) else descend_from(plain)


def _is_needle(surface: Surface, minimum: Solution) -> bool:
    """A descent slows to a halt on its way to a needle: one row has the curve to itself, in any shape."""
    values, height, factor = minimum
    scatter = np.sqrt(surface.loss.squared_scatter(height, surface.n) / surface.n)
    is_loose = scatter * np.linalg.norm(factor, axis=1) > _LOOSE * np.abs(values)
    if not is_loose[surface.parameters.other_than(surface.linear_parameters)].any():
        return False
    leverages = (np.square(factor.T @ part.linearize(values)[1]).sum(axis=0) for part in surface.in_blocks())
    return any(leverage.max() > _LEVER for leverage in leverages)


def _has_outliers(surface: Surface, minimum: Solution) -> bool:
    residuals = surface.residuals(minimum.values)
    return bool(np.abs(residuals).max() > 2 * usual_reach(residuals))


def typical_misfit(surface: Surface, values: Array) -> float:
    """The mean size of a residual, without the worst tenth."""
    sizes = np.sort(np.abs(surface.residuals(values)))
    return float(sizes[: -max(surface.n // 10, 1)].mean())
