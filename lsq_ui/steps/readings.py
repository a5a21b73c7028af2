"""The readout's entries that several steps share."""

import re

from lsq_core.common import Array
from lsq_ui.context import Reading
from lsq_ui.study import Study
from lsq_ui.text import equation, equation_digits, height_name, number

_LONGEST = 90


def reading(study: Study, role: str, label: str, values: Array, ssq: float) -> Reading:
    problem = study.problem
    text = equation(problem, values, equation_digits(study.fit))
    if len(text) > _LONGEST:  # cut between terms; Solve has the whole table
        text = re.sub(rf"^(.{{1,{_LONGEST}}}( \+| −|,)) .*", r"\1 …", text, flags=re.DOTALL)
    return Reading(role, label, text, f"{height_name(problem)} {number(ssq, 6)}")


def fit_readings(study: Study) -> list[Reading]:
    fit = study.fit
    if fit.problem.is_squares:
        return [reading(study, "fit", "Exact" if fit.problem.design else "Best fit", fit.values, fit.ssq)]
    squares = study.squares_fit
    return [
        reading(study, "fit", f"{study.scene.loss.capitalize()} loss", fit.values, fit.ssq),
        Reading("other", "Least squares", equation(fit.problem, squares.values, equation_digits(squares))),
    ]
