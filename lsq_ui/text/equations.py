"""A model in words: its equation, its height and its baselines."""

import math
from collections.abc import Sequence

import lsq_core as lsq
from lsq_core.common import Array
from lsq_ui.text.numbers import MOST_DIGITS, number


def equation_digits(fit: lsq.Fit) -> int:
    """Four, or more where large terms cancel, so that the equation as printed draws the same curve."""
    cancelling = fit.term_size / fit.total_ssq**0.5 if fit.total_ssq else 0
    return min(max(math.ceil(math.log10(cancelling + 1)) + 2, 4), MOST_DIGITS)


def equation(problem: lsq.Problem, values: Array | Sequence[float], digits: int = 4) -> str:
    """“y = 2 + 3 x” for a linear model, and “a = 2, b = 3” for a curve."""
    texts = [number(value, digits) for value in values]
    if problem.design is None:
        return ", ".join(f"{name} = {text}" for name, text in zip(problem.names, texts, strict=True))
    terms = [
        text if term.predictor is None else f"{text} {term.name}"
        for text, term in zip(texts, problem.design.terms, strict=True)
    ]
    later = "".join(f" − {term[1:]}" if term.startswith("−") else f" + {term}" for term in terms[1:])
    return f"{problem.response.name} = {terms[0]}{later}"


def height_name(problem: lsq.Problem) -> str:
    """What the surface's height is called."""
    if problem.is_squares:
        return "χ²" if problem.errors_known else "SSQ"
    return "Σ|e|" if isinstance(problem.loss, lsq.Absolute) else "Huber loss"


def baselines(problem: lsq.Problem) -> list[tuple[str, str]]:
    """Each predictor whose first category has no coefficient, and that category."""
    first_terms = {term.predictor: term for term in reversed(problem.design.terms)} if problem.design else {}
    return [
        (column.name, column.levels[0])
        for index, column in enumerate(problem.predictors)
        if column.levels and first_terms[index].level
    ]
