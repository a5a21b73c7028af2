"""Errors in x as well as y: each row's distance from the nearest point of the curve, in error bars.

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


class Nearest(NamedTuple):
    shifts: Array  # in error bars of x
    residuals: Array
    sensitivity: Array  # how fast a residual falls as the curve there rises by an error bar of y


def nearest_on_line(gaps: Array, slopes: Array) -> Nearest:
    """`gaps` are at the measured x, and `slopes` are in error bars of y for one of x."""
    shrink = 1 / np.hypot(1, slopes)
    return Nearest(gaps * slopes * shrink**2, gaps * shrink, shrink)


def nearest_on_curve(gaps_at: Callable[[Array], Array], n: int) -> Nearest:
    """`gaps_at` gives each row's ρ for its u.

    Where the curve turns, a row has a near point on each flank. The surface would jump if it kept to the
    farther, so both sides are then searched.
    """
    nearest, is_bent = _newton(gaps_at, np.zeros(n))
    for side in (-1, 1) if is_bent.any() else ():
        other, _ = _newton(gaps_at, _scan(gaps_at, side * _SCAN, n))
        nearest = Nearest(*np.where(np.abs(other.residuals) < np.abs(nearest.residuals), other, nearest))
    return nearest


def _scan(gaps_at: Callable[[Array], Array], nodes: Array, n: int) -> Array:
    """The shifts to the nearest point of the chords between these nodes."""
    gaps = np.array([gaps_at(np.full(n, node)) for node in nodes])
    starts, runs, rises = nodes[:-1, None], np.diff(nodes)[:, None], np.diff(gaps, axis=0)
    along = np.clip(-(starts * runs + gaps[:-1] * rises) / (runs**2 + rises**2), 0, 1)
    shifts = starts + along * runs
    distances = np.nan_to_num(np.hypot(shifts, gaps[:-1] + along * rises), nan=np.inf)
    return np.nan_to_num(shifts[distances.argmin(axis=0), np.arange(n)])


def _newton(gaps_at: Callable[[Array], Array], shifts: Array) -> tuple[Nearest, np.ndarray]:
    """For all rows at once: a point nearer than its neighbours, and whether the curve turns within reach."""
    gaps, reach = gaps_at(shifts), np.ones(len(shifts))  # the share of a step that is tried
    for _ in range(_ROUNDS):
        slopes, bends = _shape(gaps_at, shifts, gaps)
        tangent, distances = 1 + slopes**2, np.hypot(gaps, shifts)
        pulls = gaps * slopes - shifts
        steps = reach * pulls / np.fmax(tangent + gaps * bends, _LEAST_CURVATURE * tangent)
        if not (np.abs(steps) * np.sqrt(tangent) > _STILL * (1 + distances)).any():
            break
        trial_gaps = gaps_at(shifts + steps)
        is_nearer = np.hypot(trial_gaps, shifts + steps) <= distances * (1 + _LEVEL)
        shifts, gaps = np.where(is_nearer, shifts + steps, shifts), np.where(is_nearer, trial_gaps, gaps)
        reach = np.where(is_nearer, np.minimum(2 * reach, 1), reach / 4)
    is_held = np.abs(pulls) > _HELD * (1 + distances) * np.sqrt(tangent)
    distances = np.hypot(gaps, shifts)
    sensitivity = np.where(is_held & (distances > 0), np.abs(gaps) / distances, tangent**-0.5)
    residuals = np.copysign(distances, np.where(is_held, gaps, gaps + slopes * shifts))
    return Nearest(shifts, residuals, sensitivity), np.abs(bends) * distances > _BENT * np.sqrt(tangent)


def _shape(gaps_at: Callable[[Array], Array], shifts: Array, gaps: Array) -> tuple[Array, Array]:
    """−dρ/du and d²ρ/du². At the edge of the model's domain the slope is taken from one side."""
    before, after = (gaps_at(shifts - _PROBE) - gaps) / _PROBE, (gaps - gaps_at(shifts + _PROBE)) / _PROBE
    slopes = np.where(np.isnan(before), after, np.where(np.isnan(after), before, (before + after) / 2))
    return np.nan_to_num(slopes), np.nan_to_num((before - after) / _PROBE)
