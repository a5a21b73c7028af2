"""Why the end of a descent is no answer, in words that say what to do."""

import math

import numpy as np
from scipy.linalg.lapack import dgesvd, dtrtri

from lsq_core.common import Array
from lsq_core.errors import InputError
from lsq_core.solvers.curves.gauss_newton import Tangent, tangent_at
from lsq_core.solvers.solver import SINGULAR
from lsq_core.solvers.surface import Surface

_EXTREME = 1e120  # a parameter whose slope can hardly be squared
_RUN_OFF = 1e6  # times its start
_INVOLVED = 1e-4  # a parameter's share in a direction that leaves the curve as it is
_NUDGE = 1e6  # roundings: a change in the curve that is tiny, but well above them


def checked_tangent(surface: Surface, start: Array) -> Tangent:
    """The tangent at a start, or a refusal that says what is undefined there."""
    tangent = tangent_at(surface, start)
    if tangent.ssq < math.inf:
        return tangent
    trouble = surface.bound.trouble(surface.parameters.for_model(start), surface.inputs())
    raise InputError(
        f"At the start ({surface.parameters.listed(start)}) the model {trouble or 'overflows when squared'}. "
        "Change the start or the model, or leave out such rows."
    )


def covariance_factor(surface: Surface, end: Tangent, start: Tangent) -> Array:
    """R⁻¹ of the weighted Jacobian, or a refusal if the data do not settle every parameter there."""
    if end.ssq == math.inf:
        raise not_converged(surface, end.values)
    if (idle := _idle(surface, end)).any():
        raise InputError(
            f"The data cannot determine {_names(surface, idle)}: where the search ended "
            f"({surface.parameters.listed(end.values)}), the curve no longer depends on "
            f"{'it' if idle.sum() == 1 else 'them'}. Try another start or a simpler model."
        )
    if not (tangled := _tangled(end)).any():
        return dtrtri(end.factor)[0]
    ran_off = not end.is_stationary or (np.abs(end.values) > _RUN_OFF * np.abs(start.values))[tangled].all()
    if ran_off and not _tangled(start).any():
        raise not_converged(surface, end.values)
    raise InputError(
        f"The data cannot separate {_names(surface, tangled)}: a change in one can be undone by the rest. "
        "Remove one or replace it with a number, or try another start."
    )


def not_converged(surface: Surface, values: Array) -> InputError:
    sizes = np.abs(values)
    is_extreme = (sizes > _EXTREME) | ((sizes > 0) & (sizes < 1 / _EXTREME))
    if is_extreme.any() and any(np.abs(x).min() > np.ptp(x) for x in surface.x):
        return InputError(
            f"The search ended at {surface.parameters.listed(values)}, at the limit of floating point. "
            "That happens when x is far from 0. Measure x from near its first value, as in years since then."
        )
    return InputError(
        f"The fit did not converge: the search ended at {surface.parameters.listed(values)} without finding "
        "a bottom. A parameter may be running off to infinity, or to where the model is undefined. "
        "Try another start or a simpler model."
    )


def _tangled(point: Tangent) -> np.ndarray:
    """The parameters that can move together without moving the curve."""
    _, singular, right, _ = dgesvd(point.factor / np.where(point.lengths > 0, point.lengths, 1))
    return (np.abs(right[singular < SINGULAR]) > _INVOLVED).any(axis=0)


def _idle(surface: Surface, point: Tangent) -> np.ndarray:
    """The parameters on a plateau, such as a rate so large that exp has already vanished."""
    nudge = _NUDGE * point.rounding
    idle = ~(point.lengths > 0)
    # Small effects are real for a parameter near zero, and then the derivative predicts them.
    for k in np.flatnonzero(~idle & (point.lengths * np.abs(point.values) < 100 * nudge)):
        moved = point.values + np.outer([-1, 1], np.eye(surface.p)[k]) * nudge / point.lengths[k]
        changes = np.linalg.norm(surface.residuals(moved) - surface.residuals(point.values), axis=1)
        idle[k] = not (np.abs(changes - nudge) <= nudge / 2).all()
    return idle


def _names(surface: Surface, chosen: np.ndarray) -> str:
    *others, last = (f"“{surface.names[k]}”" for k in np.flatnonzero(chosen))
    return f"{', '.join(others)} and {last}" if others else last
