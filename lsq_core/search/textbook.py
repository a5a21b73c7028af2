"""The two hand methods, for showing. The reported fit never comes from them."""

import time
from dataclasses import dataclass

import numpy as np

from lsq_core.common import Array, blocks
from lsq_core.problem import Problem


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
    assert problem.design and problem.design.is_line
    began = time.perf_counter()
    x, y, centred = problem.x[0], problem.y, problem.design.intercept
    mean_x, mean_y = (float(np.average(v, weights=problem.weights)) if centred else 0.0 for v in (x, y))
    dx, dy = problem.weigh(x - mean_x), problem.weigh(y - mean_y)
    divisor = problem.n - 1 if centred else 1
    covariance, variance = float(dx @ dy) / divisor, float(dx @ dx) / divisor
    slope = covariance / variance
    values = np.array([mean_y - slope * mean_x, slope] if centred else [slope])
    return Moments(mean_x, mean_y, covariance, variance, values, time.perf_counter() - began)


def by_normal_equations(problem: Problem) -> NormalEquations:
    """(XᵀX)⁻¹Xᵀy, taken literally."""
    assert problem.design
    began = time.perf_counter()
    gram, moment = np.zeros((problem.p, problem.p)), np.zeros(problem.p)
    with np.errstate(all="ignore"):
        for rows in blocks(problem.n, 16_384):
            columns = problem.design.raw([x[rows] for x in problem.x])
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
        problem.design.raw([x[:6] for x in problem.x]).T, gram, inverse, moment, values, seconds
    )
