"""The best fit under the absolute or Huber loss."""

from contextlib import suppress

import numpy as np

from lsq_core.common import Array
from lsq_core.errors import InputError
from lsq_core.losses import Squares
from lsq_core.nonlinear import checked_start, not_converged, root_at, solve_nonlinear
from lsq_core.problem import Problem, Start
from lsq_core.refit import refit, refit_formula


def solve_robust(problem: Problem, start: Start = None) -> tuple[Array, float, Array]:
    """The values, the summed loss, and a least-squares root that serves only to size windows."""
    everything = list(range(problem.p))
    if problem.design:
        values, heights = refit(problem, problem.linear.values[None], everything)
        return values[0], float(heights[0]), problem.linear.root

    starts = [checked_start(problem, start)]
    with suppress(InputError):  # an outlier can spoil the squares and leave this loss a minimum
        starts.append(solve_nonlinear(problem.with_loss(Squares()), starts[0])[0])
    values, heights, converged = refit_formula(problem, np.array(starts), everything, 1e-14, 500)
    best = int(np.nanargmin(heights))
    root = root_at(problem, values[best], starts[0])
    if not converged[best]:
        raise not_converged(problem, values[best])
    return values[best], float(heights[best]), root
