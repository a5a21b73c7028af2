"""Nonlinear least squares: a trust region finds the basin, and Gauss–Newton steps find its last digits.

The trust region is Moré's Levenberg–Marquardt (Lecture Notes in Math. 630, 1978), with exact derivatives.
It compares SSQs, which rounding blurs at half the digits. From there on steps are judged by the
residuals' projection on the tangent plane, which vanishes at a minimum and keeps all its digits.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.linalg.lapack import dgeqrf, dgesvd, dtrtri, dtrtrs
from scipy.optimize import minimize

from lsq_core.common import EPSILON, Array, blocks
from lsq_core.errors import InputError
from lsq_core.models.formula import Formula
from lsq_core.problem import Problem, Start
from lsq_core.solvers.starts.rows import spread_rows

_BLOCK_ROWS = 8192
_SAMPLE_ROWS = 4096
_MAX_STEPS = 3000
_MAX_TABLE_STEPS = 30
_INSEPARABLE = 1e-11  # least singular value of the Jacobian, its columns scaled to length 1


@dataclass(frozen=True)
class _Tangent:
    """The linearized model: SSQ(values + d) ≈ ssq − ‖effects‖² + ‖effects − factor·d‖²."""

    values: Array
    ssq: float  # inf where the model or a derivative is undefined
    factor: Array
    effects: Array
    lengths: Array  # of the Jacobian's columns
    rounding: float  # the length of the residuals' rounding error

    @property
    def offset(self) -> float:
        return math.sqrt(self.effects @ self.effects)

    @property
    def blur(self) -> float:
        """Changes in the SSQ below this may be rounding."""
        return self.rounding * (2 * math.sqrt(self.ssq) + self.rounding)

    @property
    def is_stationary(self) -> bool:
        return self.offset**2 <= 1e-10 * self.ssq + 100 * self.blur

    def newton_step(self) -> Array:
        step, singular = dtrtrs(self.factor, self.effects)
        return step * np.nan if singular else step


class _Rows:
    """A problem's rows, or an even sample of them."""

    def __init__(self, problem: Problem, count: int | None = None) -> None:
        assert isinstance(problem.model, Formula)
        rows = spread_rows(problem.n, count or problem.n)
        self.formula, self.x, self.y = problem.model, [column[rows] for column in problem.x], problem.y[rows]
        self.root_weights = None if problem.root_weights is None else problem.root_weights[rows]
        self.y_length = float(np.linalg.norm(problem.weigh(problem.y)[rows]))

    def tangent(self, values: Array) -> _Tangent:
        p, triangle = len(values), None
        for rows in blocks(len(self.y), _BLOCK_ROWS):
            predicted, slopes = self.formula.linearize(values, [column[rows] for column in self.x])
            block = np.concatenate([slopes, [self.y[rows] - predicted]])
            if self.root_weights is not None:
                block *= self.root_weights[rows]
            if triangle is not None:
                block = np.hstack([triangle.T, block])
            triangle = dgeqrf(block.T, overwrite_a=True)[0][: p + 1] * _upper(p + 1)
        assert triangle is not None
        squares = np.vecdot(triangle.T, triangle.T)
        ssq, lengths = float(squares[p]) if math.isfinite(squares.sum()) else math.inf, np.sqrt(squares[:p])
        rounding = EPSILON * (self.y_length + float(lengths @ np.abs(values)))
        return _Tangent(values, ssq, triangle[:p, :p], triangle[:p, p], lengths, rounding)


@cache
def _upper(size: int) -> Array:
    return np.triu(np.ones((size, size)))


def solve_nonlinear(problem: Problem, start: Start = None) -> tuple[Array, float, Array]:
    """The values, SSQ and root of the minimum that lies downhill from `start`."""
    first = checked_start(problem, start)
    with np.errstate(all="ignore"):
        rows, values, steps = _Rows(problem), first, _MAX_STEPS
        if problem.n > 2 * _SAMPLE_ROWS:
            sample = _Rows(problem, _SAMPLE_ROWS)
            rough = _trust_region(sample, sample.tangent(first), steps)
            if rough.is_stationary and problem.ssq(rough.values) < problem.ssq(first):
                values = rough.values
            steps = max(60, steps * _SAMPLE_ROWS // problem.n)
        end = _trust_region(rows, rows.tangent(values), steps)
        if end.is_stationary:
            end = _polish(rows, end)
        root = _root(problem, end, first)
        if not end.is_stationary:
            end = rows.tangent(_along_kinks(problem, end, root))
            root = _root(problem, end, first)
    return end.values, end.ssq if end.ssq > end.rounding**2 else 0.0, root


def _trust_region(rows: _Rows, here: _Tangent, steps: int) -> _Tangent:
    scales = np.where(here.lengths > 0, here.lengths, 1)
    radius = float(np.linalg.norm(scales * here.values)) or math.sqrt(here.ssq)
    for _ in range(steps if here.ssq < math.inf else 0):
        scales = np.maximum(scales, here.lengths)
        left, singular, right, _ = dgesvd(here.factor / scales)
        effects = here.effects @ left
        move = _within(singular, effects, radius)
        fitted, length = singular * move, math.sqrt(move @ move)
        promise = float(fitted @ (2 * effects - fitted))
        if not promise > here.blur:
            break
        trial = rows.tangent(here.values + move @ right / scales)
        kept = (here.ssq - trial.ssq) / promise
        radius = length / 4 if kept < 0.25 else max(radius, 2 * length) if kept > 0.75 else radius
        if kept > 0:
            here = trial
    return here


def _within(singular: Array, effects: Array, radius: float) -> Array:
    """The best step no longer than about `radius`, along the singular vectors."""
    pulls, curvatures = singular * effects, singular**2
    damping = (EPSILON * singular[0]) ** 2 + 1e-300
    for _ in range(30):
        move = pulls / (curvatures + damping)
        length = math.sqrt(move @ move)
        if not length > 1.05 * radius:
            break
        # Newton's method on 1/length, which is nearly linear in the damping.
        damping += (length / radius - 1) * length**2 / (move @ (move / (curvatures + damping)))
    return move


def _polish(rows: _Rows, here: _Tangent) -> _Tangent:
    for _ in range(100):
        step = here.newton_step()
        if not (np.abs(step) > 1e-12 * np.abs(here.values)).any():
            break
        trial = rows.tangent(here.values + step)
        if not (trial.offset < here.offset and trial.ssq <= here.ssq + 10 * here.blur):
            break
        here = trial
    return here


def _along_kinks(problem: Problem, stalled: _Tangent, root: Array) -> Array:
    """With `abs`, the bottom can be a crease, where no slope vanishes. Nelder–Mead needs no slopes."""
    assert isinstance(problem.model, Formula)
    if any(node.value == "abs" for node in problem.model.tree.nodes):
        values, axes = stalled.values, root * math.sqrt(stalled.ssq / problem.n)
        simplex = np.eye(problem.p + 1, problem.p, -1)
        for _ in range(10):  # a simplex can collapse early, so restart until it stays put
            found = minimize(
                lambda z, centre: problem.ssq(centre + axes @ z) / stalled.ssq,
                simplex[0],
                args=(values,),
                method="Nelder-Mead",
                options={
                    "initial_simplex": simplex,
                    "xatol": 1e-8,
                    "fatol": 1e-13,
                    "maxfev": 500 * problem.p,
                },
            )
            values = values + axes @ found.x
            if np.abs(found.x).max() < 1e-5:
                return values
    raise not_converged(problem, stalled.values)


def gauss_newton_steps(problem: Problem, start: Array) -> tuple[Array, Array]:
    """The textbook iterates and their SSQs, the start first. A step is halved until the SSQ falls."""
    with np.errstate(all="ignore"):
        rows = _Rows(problem)
        path = [rows.tangent(checked_start(problem, start))]
        while len(path) <= _MAX_TABLE_STEPS and path[-1].offset ** 2 > path[-1].blur:
            here, step = path[-1], path[-1].newton_step()
            trials = (rows.tangent(here.values + step / 2**halvings) for halvings in range(20))
            lower = next((trial for trial in trials if trial.ssq < here.ssq), None)
            if lower is None:
                break
            path.append(lower)
    return np.array([point.values for point in path]), np.array([point.ssq for point in path])


def checked_start(problem: Problem, start: Start) -> Array:
    assert isinstance(problem.model, Formula)
    values = problem.start_values(start)
    with np.errstate(all="ignore"):
        if _Rows(problem).tangent(values).ssq < math.inf:
            return values
    trouble = problem.model.trouble(values, problem.x) or "overflows when squared"
    raise InputError(
        f"At the start ({_listed(problem, values)}) the model {trouble}. "
        "Change the start or the model, or leave out such rows."
    )


def root_at(problem: Problem, values: Array, start: Array) -> Array:
    """R⁻¹ of the weighted Jacobian, or a refusal if the data do not settle every parameter there."""
    with np.errstate(all="ignore"):
        return _root(problem, _Rows(problem).tangent(values), start)


def _root(problem: Problem, end: _Tangent, start: Array) -> Array:
    if end.ssq == math.inf:
        raise not_converged(problem, end.values)
    idle = _idle(problem, end)
    tangled = idle if idle.any() else _tangled(end)
    if not tangled.any():
        return dtrtri(end.factor)[0]
    names = _names(problem, tangled)
    if idle.any():
        raise InputError(
            f"The data cannot determine {names}: where the search ended ({_listed(problem, end.values)}), "
            f"the curve no longer depends on {'it' if idle.sum() == 1 else 'them'}. "
            "Try another start or a simpler model."
        )
    ran_off = not end.is_stationary or (np.abs(end.values) > 1e6 * np.abs(start))[tangled].all()
    if ran_off and not _tangled(_Rows(problem).tangent(start)).any():
        raise not_converged(problem, end.values)
    raise InputError(
        f"The data cannot separate {names}: a change in one can be undone by the rest. "
        "Remove one or replace it with a number, or try another start."
    )


def _tangled(point: _Tangent) -> np.ndarray:
    """The parameters that can move together without moving the curve."""
    _, singular, right, _ = dgesvd(point.factor / np.where(point.lengths > 0, point.lengths, 1))
    return (np.abs(right[singular < _INSEPARABLE]) > 1e-4).any(axis=0)


def _idle(problem: Problem, point: _Tangent) -> np.ndarray:
    """The parameters on a plateau, such as a rate so large that exp has already vanished."""
    nudge = 1e6 * point.rounding  # a change in the curve that is tiny, but well above rounding
    idle = ~(point.lengths > 0)
    # Small effects are real for a parameter near zero, and then the derivative predicts them.
    for k in np.flatnonzero(~idle & (point.lengths * np.abs(point.values) < 100 * nudge)):
        moved = point.values + np.outer([-1, 1], np.eye(problem.p)[k]) * nudge / point.lengths[k]
        changes = np.linalg.norm(problem.residuals(moved) - problem.residuals(point.values), axis=1)
        idle[k] = not (np.abs(changes - nudge) <= nudge / 2).all()
    return idle


def not_converged(problem: Problem, values: Array) -> InputError:
    return InputError(
        f"The fit did not converge: the search ended at {_listed(problem, values)} without finding a bottom. "
        "A parameter may be running off to infinity, or to where the model is undefined. "
        "Try another start or a simpler model."
    )


def _listed(problem: Problem, values: Array) -> str:
    return ", ".join(f"{name} = {value:.4g}" for name, value in zip(problem.names, values, strict=True))


def _names(problem: Problem, chosen: np.ndarray) -> str:
    *others, last = (f"“{problem.names[k]}”" for k in np.flatnonzero(chosen))
    return f"{', '.join(others)} and {last}" if others else last
