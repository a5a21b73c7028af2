"""The table of optimizers, and one run of any of them."""

import math
import re
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lsq_core.common import HIGHEST, Array, Range
from lsq_core.errors import InputError
from lsq_core.minimum import Minimum
from lsq_core.models.parameters import Start
from lsq_core.problem import Problem
from lsq_core.search.optimizers import from_scipy, plain
from lsq_core.search.optimizers.objective import History, Objective, Settings, safe_step_size
from lsq_core.search.optimizers.verdict import REASONS, judge

MAX_ITERATIONS = 50_000


@dataclass(frozen=True)
class Method:
    label: str
    search: Callable[[Objective, Settings], History]
    suits: Callable[[Problem], bool] = lambda problem: True
    needs: str = ""
    takes_interval: bool = False  # in place of a start


METHODS = {
    "brent": Method(
        "Brent",
        from_scipy.brent,
        lambda problem: problem.p == 1,
        "a model with one parameter",
        takes_interval=True,
    ),
    "bfgs": Method("BFGS", from_scipy.bfgs),
    "nelder-mead": Method("Nelder–Mead", from_scipy.nelder_mead),
    "cg": Method("Conjugate gradient", from_scipy.conjugate_gradient),
    "lm": Method(
        "Levenberg–Marquardt",
        from_scipy.levenberg_marquardt,
        lambda problem: problem.loss.sums_squares,
        "the squared loss",
    ),
    "gradient-descent": Method("Gradient descent", plain.gradient_descent),
    "newton": Method(
        "Newton",
        plain.newton,
        lambda problem: problem.loss.has_curvature,
        "a loss with curvature",
    ),
}


@dataclass(frozen=True, eq=False)
class Run:
    problem: Problem
    method: str
    path: Array  # one row an iteration, the start first
    ssq_path: Array
    shapes: list[Array]  # for each row of the path, Nelder–Mead's simplex or Brent's bracket
    evaluations: int  # of the SSQ and of its derivatives
    status: str
    seconds: float

    @property
    def values(self) -> Array:
        return self.path[-1]

    @property
    def params(self) -> pd.Series:
        """Where it stopped, which is an answer only if it converged."""
        return self.problem.parameters.series(self.values)

    @property
    def ssq(self) -> float:
        return float(self.ssq_path[-1])

    @property
    def iterations(self) -> int:
        return len(self.path) - 1

    @property
    def converged(self) -> bool:
        return self.status == "converged"

    @property
    def failed(self) -> bool:
        return self.status not in ("converged", "unfinished")

    @property
    def reason(self) -> str:
        return REASONS[self.status]


def optimize(
    problem: Problem,
    method: str = "bfgs",
    start: Start = None,
    *,
    interval: Range = (-10_000, 10_000),
    step_size: float | None = None,
    max_iterations: int = 2_500,
    best: Minimum | None = None,
) -> Run:
    """Run one optimizer, and keep its path.

    Args:
        problem: The data, model and loss.
        method: "brent", "bfgs", "nelder-mead", "cg", "lm", "gradient-descent" or "newton".
        start: Values by name or in order. By default zeros, or for a curve its automatic start.
        interval: Where Brent searches, in place of a start.
        step_size: Gradient descent's. By default half of the one at which it would diverge.
        max_iterations: The run stops there, if it has not before.
        best: The lowest minimum known, which tells a local one from it. By default the problem's own fit.

    Example:
        >>> import lsq_core as lsq
        >>> lsq.optimize(lsq.Problem(lsq.simulate()), "newton", start=(0, 0)).reason
        'Reached the minimum.'
    """
    key = _method_key(method)
    if problem.parameters.bounds.exist:
        raise InputError(
            "These optimizers do not keep to bounds. Remove the bounds, or use the fit, which does."
        )
    if not METHODS[key].suits(problem):
        raise InputError(f"{METHODS[key].label} needs {METHODS[key].needs}. Choose another optimizer.")
    values = problem.solver.start_values(start)
    if not -1e100 < interval[0] < interval[1] < 1e100:
        raise InputError("The interval is empty or reversed: it must run from low to high.")
    if step_size is not None and not 0 < step_size < math.inf:
        raise InputError("The step size must be above zero.")
    if max_iterations not in range(1, MAX_ITERATIONS + 1):
        raise InputError(f"The iteration limit must be a whole number from 1 to {MAX_ITERATIONS:,}.")
    if not problem.ssq(values) < HIGHEST:
        raise InputError("The model is undefined or overflows at this start. Choose another.")
    settings = Settings(values, interval, step_size or safe_step_size(problem, values), int(max_iterations))

    objective = Objective(problem, values)
    began = time.perf_counter()
    with np.errstate(all="ignore"):
        history = METHODS[key].search(objective, settings)
    seconds = time.perf_counter() - began

    path = np.array(history.path)
    heights = problem.ssq(path)
    lost = ~(heights < HIGHEST)
    if lost.all():
        raise InputError("The model is undefined wherever the search looked. Narrow the interval.")
    gave_up = "limit" if len(path) > settings.max_iterations else history.gave_up
    confined_to = interval if METHODS[key].takes_interval else None
    status = judge(Objective(problem, values), path, heights, gave_up, best, confined_to)
    path, heights = path[~lost], heights[~lost]
    shapes = [shape for shape, gone in zip(history.shapes, lost, strict=False) if not gone]
    return Run(problem, key, path, heights, shapes, objective.evaluations, status, seconds)


def _method_key(name: str) -> str:
    def letters(text: str) -> str:
        return re.sub("[^a-z]", "", str(text).lower())

    for key, method in METHODS.items():
        if letters(name) in (letters(key), letters(method.label)):
            return key
    raise InputError(f"There is no optimizer “{name}”. Choose from {', '.join(METHODS)}.")
