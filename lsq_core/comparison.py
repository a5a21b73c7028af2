"""Comparing two fits to the same rows."""

import math

import numpy as np

from lsq_core.errors import InputError
from lsq_core.fitting import AnovaRow, Fit, fit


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


def are_comparable(first: Fit, second: Fit) -> bool:
    """Whether both are least-squares fits to the same responses with the same weights."""
    a, b = first.problem, second.problem
    return (
        a.is_squares
        and b.is_squares
        and a.errors_known == b.errors_known
        and np.array_equal(a.y, b.y)
        and np.array_equal(a.weigh(a.y * 0 + 1), b.weigh(b.y * 0 + 1))
    )


def nested_test(first: Fit, second: Fit) -> AnovaRow | None:
    """The F test of R's `anova(small, large)`, or None unless one model is a special case of the other."""
    small, large = sorted((first, second), key=lambda model: model.problem.p)
    if small.df == large.df or not are_comparable(small, large) or not _can_imitate(large, small):
        return None
    df, gain = small.df - large.df, max(small.ssq - large.ssq, 0.0)
    return AnovaRow("Extra terms", df, gain, gain / df, *large.test(gain, df))


def _can_imitate(large: Fit, small: Fit) -> bool:
    """Whether the larger model fits a generic curve of the smaller one exactly."""
    nudge = np.random.default_rng(0).uniform(0.5, 1, small.problem.p)
    curve = small.problem.predict(small.values + 0.02 * math.sqrt(small.total_ssq) * small.root @ nudge)
    try:
        imitation = fit(large.problem.with_y(curve), large.values) if np.isfinite(curve).all() else None
    except InputError:
        return False
    return (
        imitation is not None and imitation.ssq <= 1e-16 * imitation.total_ssq + 1e-28 * imitation.y_squares
    )
