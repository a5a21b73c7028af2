"""The table of optimizers, and the verdict on a run."""

import math
import re
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lsq_core.common import Array, Range
from lsq_core.errors import InputError
from lsq_core.fitting import Fit, fit
from lsq_core.losses import Absolute
from lsq_core.optimizers import from_scipy, plain
from lsq_core.optimizers.objective import History, Objective, Settings, objective_of, safe_step_size
from lsq_core.problem import Problem, Start

MAX_ITERATIONS = 50_000
TOLERANCE = 1e-6


@dataclass(frozen=True)
class Method:
    label: str
    search: Callable[[Objective, Settings], History]
    suits: Callable[[Problem], bool] = lambda problem: True
    needs: str = ""


METHODS = {
    "brent": Method("Brent", from_scipy.brent, lambda problem: problem.p == 1, "a model with one parameter"),
    "bfgs": Method("BFGS", from_scipy.bfgs),
    "nelder-mead": Method("Nelder–Mead", from_scipy.nelder_mead),
    "cg": Method("Conjugate gradient", from_scipy.conjugate_gradient),
    "lm": Method(
        "Levenberg–Marquardt",
        from_scipy.levenberg_marquardt,
        lambda problem: problem.is_squares,
        "the squared loss",
    ),
    "gradient-descent": Method("Gradient descent", plain.gradient_descent),
    "newton": Method(
        "Newton",
        plain.newton,
        lambda problem: not isinstance(problem.loss, Absolute),
        "a loss with curvature",
    ),
}

REASONS = {
    "converged": "Reached the minimum.",
    "local": "Trapped in a local minimum.",
    "diverged": "Diverged: steps kept growing.",
    "undefined": "Stepped to where the model is undefined.",
    "limit": "Ran out of iterations.",
    "unfinished": "Not finished yet.",  # for a caller that shows the start of a longer run
    "stalled": "Stalled short of the minimum.",
    "edge": "Stopped at the interval's end; the minimum is outside.",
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
        return self.problem.series(self.values)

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
    best: Fit | None = None,
) -> Run:
    """Run one optimizer. Brent searches `interval`; the others leave from `start`.

    `best` is the lowest minimum known, which tells a local one from it. By default it is the model's own fit.
    """
    key = _method_key(method)
    if not METHODS[key].suits(problem):
        raise InputError(f"{METHODS[key].label} needs {METHODS[key].needs}. Choose another optimizer.")
    values = problem.start_values(start)
    if not -1e100 < interval[0] < interval[1] < 1e100:
        raise InputError("The interval is empty or reversed: it must run from low to high.")
    if step_size is not None and not 0 < step_size < math.inf:
        raise InputError("The step size must be above zero.")
    if max_iterations not in range(1, MAX_ITERATIONS + 1):
        raise InputError(f"The iteration limit must be a whole number from 1 to {MAX_ITERATIONS:,}.")
    if not problem.ssq(values) < 1e300:
        raise InputError("The model is undefined or overflows at this start. Choose another.")
    settings = Settings(values, interval, step_size or safe_step_size(problem, values), int(max_iterations))

    objective = objective_of(problem)
    began = time.perf_counter()
    with np.errstate(all="ignore"):
        history = METHODS[key].search(objective, settings)
    seconds = time.perf_counter() - began

    path = np.array(history.path)
    heights = problem.ssq(path)
    lost = ~(heights < 1e300)
    if lost[-1] and lost.all():
        raise InputError("The model is undefined wherever the search looked. Narrow the interval.")
    path, heights = path[~lost], heights[~lost]
    shapes = [shape for shape, gone in zip(history.shapes, lost, strict=False) if not gone]
    status = _judge(problem, path, heights, bool(lost[-1]), best)
    if status == "stalled" and len(path) > settings.max_iterations:
        status = "limit"
    elif status == "stalled" and key == "brent" and np.isclose(path[-1], interval, rtol=1e-6).any():
        status = "edge"
    return Run(problem, key, path, heights, shapes, objective.evaluations, status, seconds)


def _method_key(name: str) -> str:
    def letters(text: str) -> str:
        return re.sub("[^a-z]", "", str(text).lower())

    for key, method in METHODS.items():
        if letters(name) in (letters(key), letters(method.label)):
            return key
    raise InputError(f"There is no optimizer “{name}”. Choose from {', '.join(METHODS)}.")


def _judge(problem: Problem, path: Array, heights: Array, left_domain: bool, best: Fit | None) -> str:
    """By the distance to a minimum found with care, never by the optimizer's own flag."""
    best = best or _fit_or_none(problem, None)
    if best and _is_at(best, path[-1], heights[-1]):
        return "converged"
    if heights[-1] > heights[0] * (1 + 1e-9):
        return "diverged"
    if left_domain:
        return "undefined"
    nearest = None if problem.design else _fit_or_none(problem, path[-1])
    if nearest and _is_at(nearest, path[-1], heights[-1]):
        lower_exists = best and nearest.ssq > best.ssq * (1 + 1e-9) + 1e-24 * best.y_squares
        return "local" if lower_exists else "converged"
    return "stalled"


def _fit_or_none(problem: Problem, start: Start) -> Fit | None:
    try:
        return fit(problem, start)
    except InputError:
        return None


def _is_at(minimum: Fit, values: Array, height: float) -> bool:
    if isinstance(minimum.problem.loss, Absolute):  # its minimum may be a whole flat patch
        return bool(height <= minimum.ssq * (1 + 1e-9) + 1e-12 * minimum.y_squares**0.5)
    # A parameter near zero is held to what the SSQ's own rounding can resolve.
    resolution = 0.1 * math.sqrt(minimum.ssq + 1e-10 * minimum.y_squares) * minimum.reach
    allowed = TOLERANCE * np.maximum(np.abs(minimum.values), resolution) + 1e-14 * (not minimum.y_squares)
    return bool((np.abs(values - minimum.values) <= allowed).all())
