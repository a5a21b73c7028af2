"""The readout's entries that several steps share."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import lsq_core as lsq
from lsq_core.common import Array
from lsq_ui.study.study import Study
from lsq_ui.text.equations import equation, equation_digits
from lsq_ui.text.numbers import digits_to_differ, number
from lsq_ui.views.step import Reading

_LONGEST = 64
_SSQ_DIGITS = 6
_COMPARED_DIGITS = 8  # as R prints the lessons' answers
_MOST_COMPARED_DIGITS = 13  # a difference beyond these is rounding
_MOST_COMPARED_IN_FULL = 3  # parameters; more would not fit in the readout


class Digits(NamedTuple):
    values: int  # at least
    ssq: int


_USUAL_DIGITS = Digits(0, _SSQ_DIGITS)


def short_equation(fit: lsq.Fit, values: Array, digits: int = 0) -> str:
    """Cut between terms if it is long. Solve's summary has every coefficient."""
    text = equation(fit.problem, values, max(digits, equation_digits(fit)))
    if len(text) <= _LONGEST:
        return text
    return re.sub(rf"^(.{{1,{_LONGEST}}}(?<! =)( \+| −|,)) .*", r"\1 …", text, flags=re.DOTALL)


def reading(
    study: Study, role: str, label: str, values: Array, ssq: float, digits: Digits = _USUAL_DIGITS
) -> Reading:
    height = f"{study.problem.height_name} {number(ssq, digits.ssq)}"
    return Reading(role, label, short_equation(study.fit, values, digits.values), height)


def compared_readings(study: Study, role: str, label: str, values: Array, ssq: float) -> list[Reading]:
    """A search's answer and then the fit, both with the digits that tell them apart."""
    fit = study.fit
    least = _COMPARED_DIGITS if len(values) <= _MOST_COMPARED_IN_FULL else equation_digits(fit)
    digits = Digits(
        _telling_digits(values, fit.values, least), _telling_digits([ssq], [fit.ssq], _SSQ_DIGITS)
    )
    return [reading(study, role, label, values, ssq, digits), *fit_readings(study, digits)]


def _telling_digits(ones: Iterable[float], others: Iterable[float], least: int) -> int:
    """Enough to show the clearest difference between these pairs."""
    needed = [digits_to_differ(*pair, least) for pair in zip(ones, others, strict=True) if pair[0] != pair[1]]
    return min((digits for digits in needed if digits <= _MOST_COMPARED_DIGITS), default=least)


def side_reading(label: str, fit: lsq.Fit | None) -> Reading:
    """A fit that is shown only for comparison, and so may be missing."""
    return Reading("other", label, short_equation(fit, fit.values) if fit else "no minimum found")


def fit_readings(study: Study, digits: Digits = _USUAL_DIGITS) -> list[Reading]:
    fit = study.fit
    label = study.presentation.readout_name or study.fit_name
    best = reading(study, "fit", label, fit.values, fit.ssq, digits)
    if fit.problem.loss.supports_inference:
        return [best]
    return [best, side_reading("Least squares", study.squares_fit)]
