"""Comparing two fits to the same rows."""

import math

import numpy as np

from lsq_core.common import Array
from lsq_core.inference.anova import AnovaRow
from lsq_core.inference.statistics import Statistics
from lsq_core.minimum import Minimum

_EXACT, _ROUNDING = 1e-16, 1e-28  # an SSQ that counts as none, beside y's about its mean and about 0
OTHER_ROWS = "they use different rows"
_IMITATION_ROUNDS = 4  # a descent is slow where a parameter has no effect, so it is resumed


def aic(model: Minimum) -> float:
    """R's `AIC`. With known errors the noise is not estimated, and so not counted."""
    problem, n = model.problem, model.n
    constant = n * math.log(2 * math.pi) - (
        0 if problem.weights is None else float(np.log(problem.weights).sum())
    )
    if problem.errors_known:
        return constant + model.ssq + 2 * problem.p
    if model.is_perfect:
        return math.nan
    return constant + n * (math.log(model.ssq / n) + 1) + 2 * (problem.p + 1)


def obstacle(first: Minimum, second: Minimum) -> str:
    """Why two fits cannot be compared, or nothing if both are least squares on the same data."""
    a, b = first.problem, second.problem
    if not (a.loss.supports_inference and b.loss.supports_inference):
        return "AIC and the F test need both fits to be least squares"
    if a.n != b.n:
        return OTHER_ROWS
    if not np.array_equal(a.y, b.y):
        return "their values of y differ"
    if a.errors_known != b.errors_known or not np.array_equal(a.weigh(np.ones(a.n)), b.weigh(np.ones(b.n))):
        return "their weights or error bars differ"
    return ""


def nested_test(first: Minimum, second: Minimum) -> AnovaRow | None:
    """The F test of R's `anova(small, large)`, or None unless one model is a special case of the other."""
    small, large = sorted((first, second), key=lambda model: model.problem.p)
    if small.df == large.df or obstacle(small, large) or not _can_imitate(large, small):
        return None
    df, gain = small.df - large.df, max(small.ssq - large.ssq, 0.0)
    return AnovaRow.tested("Extra terms", df, gain, Statistics(large))


def _can_imitate(large: Minimum, small: Minimum) -> bool:
    """Whether the larger model fits a generic curve of the smaller one exactly."""
    nudge = np.random.default_rng(0).uniform(0.5, 1, small.problem.p)
    curve = small.problem.predict(
        small.values + 0.02 * math.sqrt(small.problem.total_ssq) * small.covariance_factor @ nudge
    )
    if not np.isfinite(curve).all():
        return False
    problem = large.problem.with_y(curve)
    exact = _EXACT * small.problem.total_ssq + _ROUNDING * small.problem.y_squares
    # Not `fit`, which refuses just what nesting often means: a term switched off, or two terms alike.
    values = _imitation_starts(large, small)
    for _ in range(_IMITATION_ROUNDS):
        values, heights = problem.solver.refit(values, list(range(problem.p)))
        if (heights <= exact).any():
            return True
        values = values[np.isfinite(heights)]
    return False


def _imitation_starts(large: Minimum, small: Minimum) -> Array:
    """The larger fit, as it is and with the smaller's namesakes; each also with one parameter at 0."""
    own = dict(zip(large.problem.names, large.values, strict=True))
    borrowed = own | dict(zip(small.problem.names, small.values, strict=True))
    switches = np.vstack([np.ones(len(own)), 1 - np.eye(len(own))])
    return np.vstack([switches * [source[name] for name in own] for source in (own, borrowed)])
