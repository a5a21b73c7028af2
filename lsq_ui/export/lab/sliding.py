"""With errors in x, a script slides each point along the curve, more simply than the core does."""

import numpy as np

from lsq_core.common import Array
from lsq_core.minimum import Minimum

SLIDES = 100
_PROBE = 1e-4  # of an error bar in x
_AGREEMENT = 1e-8


@np.errstate(all="ignore")
def slides_to_nearest(fit: Minimum) -> bool:
    """Whether the way of `misfit.jinja` ends on the same points as the fit."""
    problem = fit.problem
    if (x_errors := problem.uncertainty.x_errors) is None or problem.bound.is_straight:
        return True
    x, *groups = problem.inputs()

    def gap(shift: Array) -> Array:
        return problem.weigh(problem.y - problem.predict(fit.values, [x + shift * x_errors, *groups]))

    shift = np.zeros(problem.n)
    for _ in range(SLIDES):
        slope = (gap(shift - _PROBE) - gap(shift + _PROBE)) / (2 * _PROBE)
        shift += (gap(shift) * slope - shift) / (1 + slope**2) / 2
    distances = np.abs(problem.residuals(fit.values))
    return np.allclose(np.hypot(gap(shift), shift), distances, _AGREEMENT, _AGREEMENT)
