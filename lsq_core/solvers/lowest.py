"""The lowest minimum that the data determine, from the starts that a search found."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from lsq_core.common import Array
from lsq_core.errors import InputError
from lsq_core.models.formula import Formula
from lsq_core.problem import Problem
from lsq_core.solvers.starts.rows import Rows
from lsq_core.solvers.starts.search import Starts, starts_despite_outliers

Minimum = tuple[Array, float, Array]  # values, height and root; see `Fit`

_CONTENDING = 1.05  # a start this little higher than another may yet end lower
_STILL_A_FIT = 3  # times the misfit of a curve that runs off


def solve_globally(problem: Problem, solve: Callable[[Problem, Array], Minimum]) -> Minimum:
    """A curve can get lower for ever, as a peak that narrows onto one row does. That is no minimum.

    The next basin is then taken, unless it fits far worse: then the refusal stands, since the data ask for
    a curve that the model cannot draw.
    """
    assert isinstance(problem.model, Formula)
    formula, starts = problem.model, problem.starts
    others = Starts(starts.values[1:], starts.heights[1:])
    try:
        minima = [solve(problem, formula.plainest(starts.values[0]))]
        ceiling, refusal = starts.lowest * _CONTENDING, None
    except InputError as error:
        minima, ceiling, refusal = [], np.inf, error
        rows = Rows.in_order(problem.x, problem.y, problem.root_weights)
        others = others.joined(starts_despite_outliers(formula, rows, problem.loss))
    for start, height in zip(others.values, others.heights, strict=True):
        if height > ceiling:
            break
        if _misfit(problem, start) <= _STILL_A_FIT * _misfit(problem, starts.values[0]):
            with suppress(InputError):
                minima.append(solve(problem, formula.plainest(start)))
                ceiling = min(ceiling, height * _CONTENDING)
    if refusal and not minima:
        raise refusal
    lowest = min(minima, key=lambda minimum: minimum[1])
    plain = formula.plainest(lowest[0])
    return lowest if np.array_equal(plain, lowest[0]) else solve(problem, plain)


def _misfit(problem: Problem, values: Array) -> float:
    """The mean size of a residual, without the worst tenth."""
    sizes = np.sort(np.abs(problem.residuals(values)))
    return float(sizes[: -max(problem.n // 10, 1)].mean())
