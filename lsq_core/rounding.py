"""A searched fit stops within rounding of the answer. Where the answer is 0, this says 0."""

from dataclasses import replace

import numpy as np

from lsq_core.common import EPSILON
from lsq_core.comparison import is_lower
from lsq_core.fitting import Fit
from lsq_core.linear import zero_if_rounding

_ROUNDINGS = 16  # that a search leaves in each residual


def without_rounding(fit: Fit) -> Fit:
    """With 0 for any parameter or height that is only rounding. An exact bowl has none such."""
    problem = fit.problem
    if problem.is_quadratic:
        return fit
    # The curve sets the scale, because under a robust loss y may hold a value of any size.
    curve = _ROUNDINGS * problem.weigh(fit.predict())
    lengths = np.linalg.norm(problem.weigh(problem.derivatives(fit.values)), axis=1)
    values = zero_if_rounding(fit.values, fit.root, lengths, float(np.linalg.norm(curve)))
    height = float(problem.ssq(values))
    if not np.isfinite(height) or is_lower(fit.ssq, height, problem):
        values = fit.values
    return replace(fit, values=values, ssq=fit.ssq if fit.ssq > problem.loss.total(EPSILON * curve) else 0.0)
