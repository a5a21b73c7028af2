"""Comparing two fits to the same rows."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from lsq_core.common import Array
from lsq_core.errors import InputError
from lsq_core.inference.anova import AnovaRow
from lsq_core.inference.likelihood import log_likelihood
from lsq_core.inference.statistics import Statistics
from lsq_core.minimum import Minimum
from lsq_core.problem import Problem
from lsq_core.solvers.rounding import is_lower

_EXACT, _ROUNDING = 1e-16, 1e-28  # an SSQ that counts as none, beside y's about its mean and about 0
OTHER_ROWS = "they use different rows"
_NUDGE = 0.02  # of y's spread: how far a generic curve lies from the fitted one
_IMITATION_ROUNDS = 4  # a descent is slow where a parameter has no effect, so it is resumed


@dataclass(frozen=True)
class Comparison:
    """The test of whether a larger model fits better than its extra parameters would by chance."""

    f: float  # the fall in height for each extra parameter, in units of the noise's variance
    p: float
    df: int  # the extra parameters
    df_residual: int
    is_chi_square: bool  # the noise is known, so p is that of χ² = f·df
    smaller: Minimum = field(repr=False)
    larger: Minimum = field(repr=False)

    @property
    def chi_square(self) -> float:
        return self.f * self.df


def compare(smaller: Minimum, larger: Minimum) -> Comparison:
    """The F test of R's `anova(smaller, larger)`; with known errors or counts, the likelihood-ratio χ² test.

    Args:
        smaller: A least-squares fit.
        larger: A fit to the same rows, by a model that includes the smaller one.

    Raises:
        InputError: If the fits are to different data, or neither model includes the other.

    Example:
        >>> import lsq_core as lsq
        >>> line, parabola = (lsq.fit(lsq.Problem(lsq.simulate(), model=lsq.Polynomial(k))) for k in (1, 2))
        >>> test = compare(line, parabola)
        >>> test.df, test.df_residual, test.p > 0.05
        (1, 27, True)
    """
    if not (isinstance(smaller, Minimum) and isinstance(larger, Minimum)):
        raise InputError("Compare two fits, as in lsq.compare(lsq.fit(smaller), lsq.fit(larger)).")
    if reason := obstacle(smaller, larger):
        raise InputError(f"These fits cannot be compared: {reason}.")
    smaller, larger = sorted((smaller, larger), key=lambda model: model.problem.p)
    if smaller.problem.p == larger.problem.p:
        raise InputError(
            "These fits have equally many parameters. The test needs one model to extend the other."
        )
    if not (_is_within_bounds(smaller, larger.problem) and _can_imitate(larger, smaller)):
        raise InputError("The smaller model is not a special case of the larger, so the test does not hold.")
    return compare_nested(smaller, larger)


def compare_nested(smaller: Minimum, larger: Minimum) -> Comparison:
    """For fits to the same rows, where the larger model is known to include the smaller."""
    df, statistics = _free_extras(larger, smaller) - _free_extras(smaller, larger), Statistics(larger)
    if df <= 0:
        raise InputError("Parameters that end on a bound count as fixed, which leaves no extra one to test.")
    if is_lower(smaller.ssq, larger.ssq, larger.problem):
        raise InputError(
            "The larger model fits worse than the smaller, so it is held by a bound or is not at its lowest "
            "minimum. Change its bounds or its start."
        )
    f, p = statistics.f_and_p(max(smaller.ssq - larger.ssq, 0.0), df)
    if math.isnan(f):
        raise InputError("The larger model fits perfectly, which leaves no scatter to test against.")
    return Comparison(f, p, df, larger.df, larger.problem.errors_known, smaller, larger)


def _free_extras(fit: Minimum, other: Minimum) -> int:
    """Its parameters that the other lacks, less those on a bound. One in both is no part of the question."""
    return len(set(fit.problem.names) - set(other.problem.names) - set(fit.at_bounds))


def _is_within_bounds(smaller: Minimum, larger: Problem) -> bool:
    if smaller.problem.model_names != larger.model_names:
        return True
    values = borrowed_values(larger, smaller)
    return bool(larger.parameters.bounds.contain(np.array([values[name] for name in larger.names])))


def aic(model: Minimum) -> float:
    """R's `AIC`. With known errors the noise is not estimated, and so not counted."""
    is_known = model.problem.errors_known
    if model.is_perfect and not is_known:
        return math.nan
    return 2 * (model.n - model.df + (not is_known)) - 2 * log_likelihood(model)


def obstacle(first: Minimum, second: Minimum) -> str:
    """Why two fits cannot be compared, or nothing if both are least squares on the same data."""
    a, b = first.problem, second.problem
    if not (a.loss.supports_inference and b.loss.supports_inference):
        return "AIC and the F test need both fits to be least squares"
    if a.n != b.n:
        return OTHER_ROWS
    if not np.array_equal(a.y, b.y):
        return "their values of y differ"
    if a.loss.knows_noise != b.loss.knows_noise:
        return "only one of them takes y as counts"
    if a.errors_known != b.errors_known or not np.array_equal(a.weigh(np.ones(a.n)), b.weigh(np.ones(b.n))):
        return "their weights or error bars differ"
    if not np.array_equal(np.asarray(a.uncertainty.x_errors), np.asarray(b.uncertainty.x_errors)):
        return "their error bars in x differ"
    return ""


def nested_test(first: Minimum, second: Minimum) -> AnovaRow | None:
    """The F test of R's `anova(small, large)`, or None unless one model is a special case of the other."""
    small, large = sorted((first, second), key=lambda model: model.problem.p)
    if small.df <= large.df or obstacle(small, large) or not _can_imitate(large, small):
        return None
    df, gain = small.df - large.df, max(small.ssq - large.ssq, 0.0)
    return AnovaRow.tested("Extra terms", df, gain, Statistics(large))


def _can_imitate(large: Minimum, small: Minimum) -> bool:
    """Whether the larger model fits a generic curve of the smaller one exactly."""
    nudge, plain = np.random.default_rng(0).uniform(0.5, 1, small.problem.p), small.problem.with_differences()
    # The covariance of counts is in their own noise, which y's sum of squares is not.
    reach = math.sqrt(small.problem.as_squares_at(small.values).total_ssq)
    generic = small.values + _NUDGE * reach * small.covariance_factor @ nudge
    if not np.isfinite(curve := plain.predict(generic)).all():
        return False
    unbounded = large.problem.parameters.holding(np.zeros(large.problem.p, dtype=bool), large.values)
    problem = large.problem.with_differences().with_parameters(unbounded).with_y(curve)
    exact = _EXACT * small.problem.total_ssq + _ROUNDING * small.problem.y_squares
    # Not `fit`, which refuses just what nesting often means: a term switched off, or two terms alike.
    values = _imitation_starts(large, replace(small, values=generic))
    if (problem.ssq(values) <= exact).any():
        return True
    for _ in range(_IMITATION_ROUNDS):
        values, heights = problem.solver.refit(values, list(range(problem.p)))
        if (heights <= exact).any():
            return True
        values = values[np.isfinite(heights)]
    return False


def _imitation_starts(large: Minimum, small: Minimum) -> Array:
    """The larger fit, as it is and with the smaller's namesakes; each also with one parameter at 0."""
    own = dict(zip(large.problem.names, large.values, strict=True))
    borrowed = own | borrowed_values(large.problem, small)
    switches = np.vstack([np.ones(len(own)), 1 - np.eye(len(own))])
    return np.vstack([switches * [source[name] for name in own] for source in (own, borrowed)])


def borrowed_values(problem: Problem, fit: Minimum) -> dict[str, float]:
    """Values for a problem from their namesakes in a fit: the same group's, or else the groups' median."""
    parameters, groups = fit.problem.parameters, fit.problem.groups
    values = parameters.for_model(fit.values)
    typical = values if groups is None else np.median(values[groups.places], axis=0)
    known = dict(zip(fit.problem.model_names, typical, strict=True))
    if problem.groups:
        levels = problem.groups.levels
        known |= {f"{name}[{level}]": value for name, value in known.items() for level in levels}
    known |= dict(zip(parameters.all_names, values, strict=True))
    return {name: float(known[name]) for name in problem.names if name in known}
