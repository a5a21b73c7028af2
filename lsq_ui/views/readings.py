"""The readout's entries that several steps share."""

import re

import lsq_core as lsq
from lsq_core.common import Array
from lsq_ui.study.study import Study
from lsq_ui.text.equations import equation, equation_digits
from lsq_ui.text.numbers import number
from lsq_ui.views.step import Reading

_LONGEST = 64


def short_equation(fit: lsq.Fit, values: Array) -> str:
    """Cut between terms if it is long. Solve's summary has every coefficient."""
    text = equation(fit.problem, values, equation_digits(fit))
    if len(text) <= _LONGEST:
        return text
    return re.sub(rf"^(.{{1,{_LONGEST}}}(?<! =)( \+| −|,)) .*", r"\1 …", text, flags=re.DOTALL)


def reading(study: Study, role: str, label: str, values: Array, ssq: float) -> Reading:
    return Reading(
        role, label, short_equation(study.fit, values), f"{study.problem.height_name} {number(ssq, 6)}"
    )


def side_reading(label: str, fit: lsq.Fit | None) -> Reading:
    """A fit that is shown only for comparison, and so may be missing."""
    return Reading("other", label, short_equation(fit, fit.values) if fit else "no minimum found")


def fit_readings(study: Study) -> list[Reading]:
    fit = study.fit
    label = study.presentation.readout_name or study.fit_name
    best = reading(study, "fit", label, fit.values, fit.ssq)
    if fit.problem.loss.supports_inference:
        return [best]
    return [best, side_reading("Least squares", study.squares_fit)]
