"""What a fit's statistics mean, in words that claim no more than the data show."""

import math
from dataclasses import dataclass

import numpy as np

import lsq_core as lsq
from lsq_core.data.columns import split_unit
from lsq_core.inference.comparison import Comparison
from lsq_core.inference.groups import group_tests
from lsq_ui.study.study import Study
from lsq_ui.text.numbers import digits_to_differ, number
from lsq_ui.views.context import Context

_UNUSUAL = 0.05  # a probability below this is called evidence
_STRONG = 0.001
_TOO_GOOD = 0.975  # the chance of a higher χ², above which the errors look too large
_SMALL_COUNT, _MOST_SMALL_SHARE = 5, 0.2  # Cochran's rule for trusting χ²
_MOST_R2_DIGITS = 9
_MOST_TESTED_AT_ONCE = 12  # parameters


@dataclass(frozen=True)
class Goodness:
    figures: list[tuple[str, str]]  # label and value
    meaning: str
    source: str  # where the ± come from
    is_doubtful: bool = False


@dataclass(frozen=True)
class GroupTest:
    question: str
    answer: str
    evidence: str = ""  # the statistic and its probability


def _probability(p: float) -> str:
    if p < _STRONG**2:
        return "< 0.000001"
    # Near the threshold, rounding must not seem to contradict the words.
    return f"= {number(p, 4 if abs(p - _UNUSUAL) < _STRONG else 2)}"


def goodness_of(study: Study) -> Goodness:
    fit, problem = study.fit, study.problem
    if not problem.loss.supports_inference:
        source = f"The {problem.loss.label} loss gives no ±. Choose Squares for those."
        return Goodness([(problem.height_name, number(fit.ssq))], "", source)
    if problem.loss.knows_noise:
        return _of_counts(fit)
    return _of_error_bars(fit) if problem.errors_known else _of_scatter(fit, study.selected.y.name)


def _freedom(fit: lsq.Fit) -> tuple[str, str]:
    return "Degrees of freedom", f"{fit.df:,}"


def _of_scatter(fit: lsq.Fit, y_name: str) -> Goodness:
    statistics, is_weighted = fit.statistics, fit.problem.weights is not None
    figures = []
    if not math.isnan(r_squared := statistics.r_squared):
        digits = min(digits_to_differ(r_squared, 1), _MOST_R2_DIGITS)
        figures.append(
            ("R², about zero" if fit.problem.bound.is_through_zero else "R²", number(r_squared, digits))
        )
    if fit.is_perfect:
        source = "The curve passes through every point, so there is no scatter to give a ±."
        return Goodness([*figures, _freedom(fit)], "", source)
    scatter = f"{number(statistics.sigma, 2)} {split_unit(y_name)[1]}".strip()
    figures += [("Scatter at weight 1" if is_weighted else "Scatter", scatter), _freedom(fit)]
    return Goodness(figures, "", "Each ± is one standard error, from the scatter of the points.")


def _of_error_bars(fit: lsq.Fit) -> Goodness:
    p = fit.statistics.chi_square_p
    figures = [("Reduced χ²", number(fit.ssq / fit.df, 3)), _freedom(fit)]
    if p < _UNUSUAL:
        meaning = "more than their bars allow: the model may be wrong, or the bars and each ± too small"
    elif p > _TOO_GOOD:
        meaning = "less than their bars suggest: the bars, and so each ±, may be too large"
    else:
        meaning = "about as much as their bars predict"
    bars = "y" if fit.problem.uncertainty.x_errors is None else "x and y"
    source = f"Each ± is one standard error, from the error bars in {bars} and not from the scatter."
    return _judged(figures, "χ²", p, f"The points scatter {meaning}.", source)


def _of_counts(fit: lsq.Fit) -> Goodness:
    figures = [("Reduced deviance", number(fit.ssq / fit.df, 3)), _freedom(fit)]
    source = "Each ± is one standard error, from counting statistics and not from the scatter."
    if np.mean(fit.predict() < _SMALL_COUNT) > _MOST_SMALL_SHARE:
        meaning = (
            f"Many expected counts are below {_SMALL_COUNT}, where the deviance has no reliable "
            "probability. Judge the model by its residuals."
        )
        return Goodness(figures, meaning, source)
    p = fit.statistics.chi_square_p
    if p < _UNUSUAL:
        meaning = "more than counting explains: the model may be wrong, or each ± too small"
    elif p > _TOO_GOOD:
        meaning = "less than raw, independent counts usually do"
    else:
        meaning = "about as much as counting predicts"
    return _judged(figures, "deviance", p, f"The counts scatter {meaning}.", source)


def _judged(figures: list[tuple[str, str]], height: str, p: float, meaning: str, source: str) -> Goodness:
    chance = f"If model and errors are right, the chance of so high a {height} is p {_probability(p)}."
    return Goodness(figures, f"{meaning} {chance}", source, not _UNUSUAL <= p <= _TOO_GOOD)


def tests_of_groups(context: Context) -> list[GroupTest]:
    """Each test is another fit. Where those are slow, the fit is shown first and they follow."""
    study, problem = context.study, context.study.problem
    if (groups := problem.groups) is None or not problem.loss.supports_inference:
        return []
    is_slow = problem.p > _MOST_TESTED_AT_ONCE and not problem.solver.is_exact
    if is_slow and not context.patient and "group tests" not in study.results:
        context.is_coarse = True
        return [GroupTest("", "Working out the tests…")]
    return study.results.get("group tests", lambda: _tests(study.fit, len(groups.levels)))


def _tests(fit: lsq.Fit, levels: int) -> list[GroupTest]:
    found, many = group_tests(fit), "two" if levels == 2 else str(levels)
    shape = "line" if fit.problem.bound.is_straight else "curve"
    differ = "The groups differ" if levels == 2 else "At least one group differs"
    made = [_in_words(f"One {shape} or {many}?", found.one_curve, differ)]
    for name, test in found.by_parameter.items():
        made.append(_in_words(f"Does {name} differ?", test, "Yes"))
    return made


def _in_words(question: str, test: Comparison | str, yes: str) -> GroupTest:
    if isinstance(test, str):
        return GroupTest(question, test)
    if test.p >= _UNUSUAL:
        answer = "No clear evidence of a difference, which does not rule one out."
    else:
        answer = f"{yes}, on {'strong' if test.p < _STRONG else 'some'} evidence."
    if test.is_chi_square:
        statistic = f"χ²({test.df}) = {number(test.chi_square, 3)}"
    else:
        statistic = f"F({test.df}, {test.df_residual}) = {number(test.f, 3)}"
    return GroupTest(question, answer, f"{statistic}, p {_probability(test.p)}")
