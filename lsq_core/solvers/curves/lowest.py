"""The lowest minimum that the data determine, from the starts that a search found."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from lsq_core.common import Array
from lsq_core.errors import InputError
from lsq_core.solvers.solver import Solution
from lsq_core.solvers.starts import Starts, starts_despite_outliers
from lsq_core.solvers.surface import Surface

_CONTENDING = 1.05  # a start this little higher than another may yet end lower
_STILL_A_FIT = 3  # times the misfit of a curve that runs off


def lowest_minimum(surface: Surface, starts: Starts, descend_from: Callable[[Array], Solution]) -> Solution:
    """A curve can get lower for ever, as a peak that narrows onto one row does. That is no minimum.

    The next basin is then taken, unless it fits far worse: then the refusal stands, since the data ask for
    a curve that the model cannot draw.
    """
    first, others = starts.values[0], Starts(starts.values[1:], starts.heights[1:])
    try:
        minima = [descend_from(surface.plainest(first))]
        ceiling, refusal = starts.lowest * _CONTENDING, None
    except InputError as error:
        minima, ceiling, refusal = [], np.inf, error
        others = others.joined(starts_despite_outliers(surface))
    for start, height in zip(others.values, others.heights, strict=True):
        if height > ceiling:
            break
        if _misfit(surface, start) <= _STILL_A_FIT * _misfit(surface, first):
            with suppress(InputError):
                minima.append(descend_from(surface.plainest(start)))
                ceiling = min(ceiling, height * _CONTENDING)
    if refusal and not minima:
        raise refusal
    lowest = min(minima, key=lambda minimum: minimum.height)
    plain = surface.plainest(lowest.values)
    return lowest if np.array_equal(plain, lowest.values) else descend_from(plain)


def _misfit(surface: Surface, values: Array) -> float:
    """The mean size of a residual, without the worst tenth."""
    sizes = np.sort(np.abs(surface.residuals(values)))
    return float(sizes[: -max(surface.n // 10, 1)].mean())
