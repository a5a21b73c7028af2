"""The hand methods, for showing. The reported fit never comes from them."""

import time
from dataclasses import dataclass
from itertools import islice

import numpy as np

from lsq_core.common import Array, blocks
from lsq_core.errors import InputError
from lsq_core.problem import Problem
from lsq_core.solvers.curves.gauss_newton import gauss_newton
from lsq_core.solvers.curves.refusals import checked_tangent

_MOST_STEPS, _MOST_HALVINGS = 30, 20


@dataclass(frozen=True)
class Moments:
    """Weighted, if the problem is. Through the origin they are plain sums about zero."""

    mean_x: float
    mean_y: float
    covariance: float
    variance: float
    values: Array
    seconds: float


@dataclass(frozen=True)
class NormalEquations:
    head: Array  # the first rows of X
    gram: Array  # XᵀWX
    inverse: Array  # NaN where XᵀWX is singular in floating point
    moment: Array  # XᵀWy
    values: Array
    seconds: float


def by_moments(problem: Problem) -> Moments:
    """A line's slope as cov(x, y) / var(x), and its intercept from the means."""
    if not problem.bound.is_line or problem.parameters.bounds.exist:
        raise InputError("This formula is for one straight line, with nothing fixed or bounded.")
    began = time.perf_counter()
    x, y, centred = problem.x[0], problem.y, not problem.bound.is_through_zero
    mean_x, mean_y = (float(np.average(v, weights=problem.weights)) if centred else 0.0 for v in (x, y))
    dx, dy = problem.weigh(x - mean_x), problem.weigh(y - mean_y)
    divisor = problem.n - 1 if centred else 1
    covariance, variance = float(dx @ dy) / divisor, float(dx @ dx) / divisor
    slope = covariance / variance
    values = np.array([mean_y - slope * mean_x, slope] if centred else [slope])
    return Moments(mean_x, mean_y, covariance, variance, values, time.perf_counter() - began)


def by_normal_equations(problem: Problem) -> NormalEquations:
    """(XᵀX)⁻¹Xᵀy, taken literally."""
    if problem.bound is not problem.bound.plain or problem.parameters.bounds.exist:
        raise InputError("These normal equations are for a model with no groups, fixed values or bounds.")
    began, anywhere = time.perf_counter(), np.zeros(problem.p)
    gram, moment = np.zeros((problem.p, problem.p)), np.zeros(problem.p)
    with np.errstate(all="ignore"):
        for rows in blocks(problem.n, 16_384):
            columns = problem.derivatives(anywhere, [x[rows] for x in problem.x])
            weighted = columns if problem.weights is None else columns * problem.weights[rows]
            gram += weighted @ columns.T
            moment += weighted @ problem.y[rows]
        try:
            inverse = np.linalg.inv(gram).astype(float)
        except np.linalg.LinAlgError:
            inverse = np.full_like(gram, np.nan)
        values = inverse @ moment
    seconds = time.perf_counter() - began
    return NormalEquations(
        problem.derivatives(anywhere, [x[:6] for x in problem.x]).T, gram, inverse, moment, values, seconds
    )


@np.errstate(all="ignore")
def gauss_newton_steps(problem: Problem, start: Array) -> tuple[Array, Array]:
    """The iterates and their SSQs, the start first, for as long as the SSQ can be seen to fall."""
    if problem.parameters.bounds.exist:
        raise InputError("Gauss–Newton's steps do not keep to bounds. Remove the bounds to see them.")
    path = [checked_tangent(problem, start)]
    for point in islice(gauss_newton(problem, path[0], _MOST_HALVINGS), _MOST_STEPS):
        if not point.ssq < path[-1].ssq - path[-1].blur:
            break
        path.append(point)
    return np.array([point.values for point in path]), np.array([point.ssq for point in path])
