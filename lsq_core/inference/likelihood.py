"""The surface read as a likelihood. Noise of unknown size takes, at each point, its likeliest size there."""

import math

from scipy import special

from lsq_core.minimum import Minimum


def log_likelihood(best: Minimum) -> float:
    """The summit, as R's `logLik`."""
    problem = best.problem
    return problem.loss.log_likelihood(best.ssq, problem.y, problem.uncertainty)


def likelihood_rise(best: Minimum, level: float, dimensions: int = 1) -> float:
    """How far a sum of squares rises while the log-likelihood falls by half of χ² at this level."""
    chi_square = float(special.chdtri(dimensions, 1 - level))
    return chi_square if best.problem.errors_known else best.ssq * math.expm1(chi_square / best.n)
