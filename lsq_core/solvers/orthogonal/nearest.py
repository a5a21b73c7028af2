"""Each row's distance from the nearest point of the curve, in error bars.

A row's x may shift by u error bars at a cost of u², which leaves a gap of ρ error bars in y. Its residual is
the least √(ρ² + u²). For a line this is York's fit. Callers silence floating-point warnings.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lsq_core.common import Array

_PROBE = 1e-4  # of an error bar in x: the step of the curve's numerical slope
_ROUNDS = 60
_STILL = 1e-8  # a move this small, beside the distance, is none
_LEVEL = 1e-13  # of a squared distance: rounding
_LEAST_CURVATURE = 0.2  # of the tangent's, so that a Newton step goes downhill
_BENT = 0.3  # the share by which the slope may change within a row's distance, for one near point
_SCAN = np.array([0, 0.3, 0.6, 1, 1.4, 1.8, 2.3, 3, 4, 5.5, 8])  # error bars in x
_HELD = 1e-4  # a pull that remains, beside the distance: the row rests on the edge of the model's domain


Rows = np.ndarray | slice
Gaps = Callable[[Array, Rows], Array]  # ρ for each u and its row


class Nearest(NamedTuple):
    shifts: Array  # in error bars of x
    residuals: Array
    sensitivity: Array  # how fast a residual falls as the curve there rises by an error bar of y


def nearest_on_line(gaps: Array, slopes: Array) -> Nearest:
    """`gaps` are at the measured x, and `slopes` are in error bars of y for one of x."""
    shrink = 1 / np.hypot(1, slopes)
    return Nearest(gaps * slopes * shrink**2, gaps * shrink, shrink)


def nearest_on_curve(gaps_at: Gaps, n: int) -> Nearest:
    """Where the curve turns, a row has a near point on each flank. The surface would jump if it kept to the
    farther, so both sides are then searched.
    """
    rows = np.arange(n)
    nearest, is_bent = _newton(gaps_at, np.zeros(n), rows)
    if not is_bent.any():
        return nearest
    starts = np.array([_scan(gaps_at, side * _SCAN, rows) for side in (-1, 1)])
    sides, rows = np.nonzero(starts)  # a start at 0 has been tried
    found = np.array([nearest] * len(starts))
    found[sides, :, rows] = np.transpose(_newton(gaps_at, starts[sides, rows], rows)[0])
    for other in map(Nearest._make, found):
        nearest = Nearest(*np.where(np.abs(other.residuals) < np.abs(nearest.residuals), other, nearest))
    return nearest


def _scan(gaps_at: Gaps, nodes: Array, rows: np.ndarray) -> Array:
    """The shifts to the nearest point of the chords between these nodes."""
    gaps = gaps_at(np.repeat(nodes, len(rows)), np.tile(rows, len(nodes))).reshape(len(nodes), -1)
    starts, runs, rises = nodes[:-1, None], np.diff(nodes)[:, None], np.diff(gaps, axis=0)
    along = np.clip(-(starts * runs + gaps[:-1] * rises) / (runs**2 + rises**2), 0, 1)
    shifts = starts + along * runs
    distances = np.nan_to_num(np.hypot(shifts, gaps[:-1] + along * rises), nan=np.inf)
    return np.nan_to_num(shifts[distances.argmin(axis=0), rows])


def _newton(gaps_at: Gaps, shifts: Array, rows: np.ndarray) -> tuple[Nearest, np.ndarray]:
    """For each start: a point nearer than its neighbours, and whether the curve turns within reach."""
    shifts = _settled(gaps_at, shifts, rows)
    gaps = gaps_at(shifts, rows)
    slopes, bends = _shape(gaps_at, shifts, rows, gaps)
    tangent, distances = 1 + slopes**2, np.hypot(gaps, shifts)
    is_held = np.abs(gaps * slopes - shifts) > _HELD * (1 + distances) * np.sqrt(tangent)
    sensitivity = np.where(is_held & (distances > 0), np.abs(gaps) / distances, tangent**-0.5)
    residuals = np.copysign(distances, np.where(is_held, gaps, gaps + slopes * shifts))
    return Nearest(shifts, residuals, sensitivity), np.abs(bends) * distances > _BENT * np.sqrt(tangent)


def _settled(gaps_at: Gaps, shifts: Array, rows: np.ndarray) -> Array:
    """Newton's steps. A few rows need many, so each drops out once it is still."""
    ends, moving = shifts.copy(), np.arange(len(shifts))
    gaps, reach = gaps_at(shifts, rows), np.ones(len(shifts))  # the share of a step that is tried
    for _ in range(_ROUNDS):
        slopes, bends = _shape(gaps_at, shifts, rows, gaps)
        tangent, distances = 1 + slopes**2, np.hypot(gaps, shifts)
        steps = reach * (gaps * slopes - shifts) / np.fmax(tangent + gaps * bends, _LEAST_CURVATURE * tangent)
        trial_gaps = gaps_at(shifts + steps, rows)
        is_nearer = np.hypot(trial_gaps, shifts + steps) <= distances * (1 + _LEVEL)
        shifts, gaps = np.where(is_nearer, shifts + steps, shifts), np.where(is_nearer, trial_gaps, gaps)
        reach = np.where(is_nearer, np.minimum(2 * reach, 1), reach / 4)
        ends[moving] = shifts
        goes_on = np.abs(steps) * np.sqrt(tangent) > _STILL * (1 + distances)
        if not goes_on.any():
            break
        moving, rows, shifts, gaps, reach = (each[goes_on] for each in (moving, rows, shifts, gaps, reach))
    return ends


def _shape(gaps_at: Gaps, shifts: Array, rows: np.ndarray, gaps: Array) -> tuple[Array, Array]:
    """−dρ/du and d²ρ/du². At the edge of the model's domain the slope is taken from one side."""
    probes = gaps_at(np.concatenate([shifts - _PROBE, shifts + _PROBE]), np.concatenate([rows, rows]))
    before, after = (probes[: len(rows)] - gaps) / _PROBE, (gaps - probes[len(rows) :]) / _PROBE
    slopes, bends = (before + after) / 2, (before - after) / _PROBE
    if np.isfinite(bends).all():
        return slopes, bends
    slopes = np.where(np.isnan(before), after, np.where(np.isnan(after), before, slopes))
    return np.nan_to_num(slopes), np.nan_to_num(bends)
