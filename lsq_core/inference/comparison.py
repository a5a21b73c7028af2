"""Comparing two fits to the same rows, or two points on one surface."""

import math

import numpy as np

from lsq_core.common import Array
from lsq_core.fitting import AnovaRow, Fit
from lsq_core.models.formula import Formula
from lsq_core.problem import Problem
from lsq_core.solvers.refit import refit

OTHER_ROWS = "they use different rows"
_IMITATION_ROUNDS = 4  # a descent is slow where a parameter has no effect, so it is resumed


def aic(model: Fit) -> float:
    """R's `AIC`. With known errors the noise is not estimated, and so not counted."""
    problem, n = model.problem, model.n
    constant = n * math.log(2 * math.pi) - (
        0 if problem.weights is None else float(np.log(problem.weights).sum())
    )
    if problem.errors_known:
        return constant + model.ssq + 2 * problem.p
    if model.sigma == 0 or model.is_perfect:
        return math.nan
    return constant + n * (math.log(model.ssq / n) + 1) + 2 * (problem.p + 1)


def obstacle(first: Fit, second: Fit) -> str:
    """Why two fits cannot be compared, or nothing if both are least squares on the same data."""
    a, b = first.problem, second.problem
    if not (a.is_squares and b.is_squares):
        return "AIC and the F test need both fits to be least squares"
    if a.n != b.n:
        return OTHER_ROWS
    if not np.array_equal(a.y, b.y):
        return "their values of y differ"
    if a.errors_known != b.errors_known or not np.array_equal(a.weigh(np.ones(a.n)), b.weigh(np.ones(b.n))):
        return "their weights or error bars differ"
    return ""


def nearest_equivalent(values: Array, reference: Array, problem: Problem) -> Array:
    """The same curves as `values`, by the signs, turns of phase and order of terms nearest `reference`."""
    model = problem.model
    return model.nearest_equivalent(values, reference) if isinstance(model, Formula) else values


def nested_test(first: Fit, second: Fit) -> AnovaRow | None:
    """The F test of R's `anova(small, large)`, or None unless one model is a special case of the other."""
    small, large = sorted((first, second), key=lambda model: model.problem.p)
    if small.df == large.df or obstacle(small, large) or not _can_imitate(large, small):
        return None
    df, gain = small.df - large.df, max(small.ssq - large.ssq, 0.0)
    return AnovaRow("Extra terms", df, gain, gain / df, *large.test(gain, df))


def _can_imitate(large: Fit, small: Fit) -> bool:
    """Whether the larger model fits a generic curve of the smaller one exactly."""
    nudge = np.random.default_rng(0).uniform(0.5, 1, small.problem.p)
    curve = small.problem.predict(small.values + 0.02 * math.sqrt(small.total_ssq) * small.root @ nudge)
    if not np.isfinite(curve).all():
        return False
    problem = large.problem.with_y(curve)
    exact = 1e-16 * small.total_ssq + 1e-28 * small.y_squares
    if problem.design:
        return problem.linear.ssq <= exact
    # Not `fit`, which refuses just what nesting often means: a term switched off, or two terms alike.
    values = _imitation_starts(large, small)
    for _ in range(_IMITATION_ROUNDS):
        values, heights = refit(problem, values, list(range(problem.p)))
        if (heights <= exact).any():
            return True
        values = values[np.isfinite(heights)]
    return False


def _imitation_starts(large: Fit, small: Fit) -> Array:
    """The larger fit, as it is and with the smaller's namesakes; each also with one parameter at 0."""
    own = dict(zip(large.problem.names, large.values, strict=True))
    borrowed = own | dict(zip(small.problem.names, small.values, strict=True))
    switches = np.vstack([np.ones(len(own)), 1 - np.eye(len(own))])
    return np.vstack([switches * [source[name] for name in own] for source in (own, borrowed)])
