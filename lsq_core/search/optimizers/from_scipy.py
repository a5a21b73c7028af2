"""SciPy's optimizers, run to their limit and made to leave a trail."""

import warnings

import numpy as np
from scipy import optimize

from lsq_core.common import Array
from lsq_core.problem import Problem
from lsq_core.search.optimizers.objective import History, Objective, Settings

_NARROWEST = 1e-20  # of Brent's interval, so that only rounding ends its search
_FLAT = 1e-13  # of the slope at the start
_SHORTEST_EDGE = 1e-8  # of a parameter
_STILL = 1e-14  # a move of this share of a parameter is none
_SMALL_SIMPLEX = 1e-6  # beside the largest parameter
_VANISHED_HEIGHT = 1e-28  # beside the heights of the first simplex

# A line search that gives up is an outcome here, which the judge puts into words.
warnings.filterwarnings("ignore", category=RuntimeWarning, module=r"scipy\.optimize")


def brent(objective: Objective, settings: Settings) -> History:
    """R's `optimize`. The bracket is the nearest point tried on each side of the best so far."""
    history = History([])
    (low, high), best, lowest = settings.interval, None, np.inf

    def height(point: float) -> float:
        nonlocal low, high, best, lowest
        ssq = objective.ssq(np.array([point]))
        if best is None:
            best, lowest = point, ssq
        elif ssq <= lowest:
            low, high = (best, high) if point >= best else (low, best)
            best, lowest = point, ssq
        else:
            low, high = (low, point) if point >= best else (point, high)
        history.path.append(np.array([best]))
        history.shapes.append(np.array([[low], [high]]))
        return ssq

    options = {"xatol": _NARROWEST * (high - low), "maxiter": settings.max_iterations + 1}
    optimize.minimize_scalar(height, bounds=settings.interval, method="bounded", options=options)
    return history


def _with_gradient(method: str, objective: Objective, settings: Settings) -> History:
    path = [settings.start]
    # SciPy's tolerance is absolute, and so would depend on the units of y.
    flat = _FLAT * np.abs(objective.gradient(settings.start)).max()
    objective.evaluations = 0
    optimize.minimize(
        objective.ssq,
        settings.start,
        jac=objective.gradient,
        method=method,
        callback=lambda point: _record_until_still(path, point),
        options={"gtol": flat, "maxiter": settings.max_iterations},
    )
    return History(path)


def _record_until_still(path: list[Array], point: Array) -> None:
    if (np.abs(point - path[-1]) <= _STILL * np.abs(point)).all():
        raise StopIteration
    path.append(point.copy())


def bfgs(objective: Objective, settings: Settings) -> History:
    return _with_gradient("BFGS", objective, settings)


def conjugate_gradient(objective: Objective, settings: Settings) -> History:
    return _with_gradient("CG", objective, settings)


def nelder_mead(objective: Objective, settings: Settings) -> History:
    """SciPy reports only the best corner, so the simplex is rebuilt from the points it tries."""
    start, size = settings.start, len(settings.start)
    first = np.vstack([start, start + np.diag(_first_edges(objective.problem, start))])
    tried: list[tuple[float, Array]] = []
    simplex: list[tuple[float, Array]] = []
    history = History([start], [first])

    def height(point: Array) -> float:
        ssq = objective.ssq(point)
        (simplex if len(simplex) <= size else tried).append((ssq, point))
        return ssq

    def record(point: Array) -> None:
        simplex.sort(key=lambda corner: corner[0])
        if len(tried) > 2:  # reflection and contraction both failed, so the simplex shrank
            simplex[1:] = tried[2:]
        elif tried:
            simplex[-1] = min(tried, key=lambda corner: corner[0])
        tried.clear()
        corners = np.array([corner for _, corner in simplex])
        history.path.append(point)
        history.shapes.append(corners)
        if _has_settled(objective, corners, [ssq for ssq, _ in simplex], first, opening):
            raise StopIteration

    opening = float(np.nanmedian(objective.problem.ssq(first)))
    options = {"initial_simplex": first, "xatol": 0, "fatol": 0, "maxiter": settings.max_iterations + 1}
    optimize.minimize(height, start, method="Nelder-Mead", callback=record, options=options)
    return history


def _first_edges(problem: Problem, start: Array) -> Array:
    """Each moves the model a fifth of the way to the data. SciPy's are 0.00025 at zero, in any units."""
    distance = np.linalg.norm(problem.solver.residuals(start))
    edges = 0.2 * distance / np.linalg.norm(problem.solver.slopes(start), axis=1)
    sizes = np.where(start, np.abs(start), 1)
    edges = np.fmin(edges, 0.2 * problem.solver.trusted_distance(sizes))
    return np.where(edges > _SHORTEST_EDGE * np.abs(start), edges, 0.1 * sizes)


def _has_settled(
    objective: Objective, corners: Array, heights: list[float], first: Array, opening: float
) -> bool:
    """Whether a simplex is small and level to within rounding, or has shrunk to a point."""
    widths = np.ptp(corners, axis=0)
    if widths.max() > _SMALL_SIMPLEX * max(np.abs(corners).max(), np.abs(first).max()):
        return False
    blur = objective.solver.blur(corners[0]) + _VANISHED_HEIGHT * opening
    return max(heights) - min(heights) <= blur or bool((widths <= _STILL * np.abs(corners[0])).all())


def levenberg_marquardt(objective: Objective, settings: Settings) -> History:
    """MINPACK has no callback, but it takes a Jacobian at each point that it accepts."""
    path = [settings.start]

    def note(point: Array) -> None:
        if (point != path[-1]).any():
            path.append(point.copy())

    def jacobian(point: Array) -> Array:
        note(point)
        return objective.jacobian(point)

    tight = {"ftol": 1e-15, "xtol": 1e-15, "gtol": 1e-15, "max_nfev": settings.max_iterations + 1}
    result = optimize.least_squares(objective.residuals, settings.start, jacobian, method="lm", **tight)
    note(result.x)
    # Its limit also counts the steps that it rejects.
    return History(path, gave_up="limit" if result.nfev > settings.max_iterations else "")
