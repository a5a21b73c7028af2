"""A model's equation, with as many digits as it needs."""

import math
from collections.abc import Sequence

import numpy as np

import lsq_core as lsq
from lsq_core.common import Array
from lsq_ui.text.numbers import MOST_DIGITS, number


def equation_digits(fit: lsq.Fit) -> int:
    """Four, or more where large terms cancel, so that the equation as printed draws the same curve."""
    return min(max(math.ceil(math.log10(fit.cancellation + 1)) + 2, 4), MOST_DIGITS)


def equation(problem: lsq.Problem, values: Array | Sequence[float], digits: int = 4) -> str:
    """“y = 2 + 3 x” for a linear model, and “a = 2, b = 3” for a curve."""
    everything = problem.parameters.for_model(np.asarray(values))
    return problem.bound.equation(problem.response.name, [number(value, digits) for value in everything])
