"""Levenberg–Marquardt, for many fits at once, with every array batched over the fits.

Each round minimizes the loss of the linearized model. A damping restrains the step, and follows how well
the last round's promise was kept.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from lsq_core.common import Array
from lsq_core.models.losses import Loss
from lsq_core.models.losses.normal_equations import inverse_factor, squares_step
from lsq_core.models.parameters import Bounds

# (values of the fits still running, their places among all) → residuals (fits, n), slopes (fits, k, n)
Linearize = Callable[[Array, np.ndarray], tuple[Array, Array]]

_FIRST_DAMPING = 1e-3
_LEAST_DAMPING = 1e-14
_GROWTH = 8  # of the damping, after a step that went uphill
_FASTEST_FALL = 0.1  # likewise, after one that kept its promise
_MOST_HOLDS = 3  # times that one step is solved again, with more parameters on their bounds
_MEMORY = 0.5  # the share of a parameter's former effect that still restrains it


class Descent(NamedTuple):
    values: Array
    heights: Array  # NaN where the start is undefined
    converged: np.ndarray


@np.errstate(all="ignore")
def descend(
    linearize: Linearize,
    starts: Array,
    loss: Loss,
    tolerance: float,
    rounds: int,
    linear: Sequence[int] = (),
    bounds: Bounds | None = None,
) -> Descent:
    """A fit has converged when a step promises to lower its height by less than the share `tolerance`.

    Parameters listed as `linear` are solved for at every trial, which straightens curved valleys.
    `bounds`, which the starts must respect, are the same for all fits or have a row for each.
    """
    linear = [] if loss.has_exact_steps else list(linear)
    limits = None
    if bounds is not None and bounds.exist:
        limits = Bounds(*(np.broadcast_to(ends, starts.shape) for ends in bounds))
        linear = [k for k in linear if not limits.apply[:, k].any()]
    values, running = starts.copy(), np.arange(len(starts))
    residuals, slopes = linearize(values, running)
    heights = loss.total(residuals)
    going = np.isfinite(heights)
    heights[~going] = np.nan
    damping, lengths = np.full(len(values), _FIRST_DAMPING), np.zeros(values.shape)
    converged, released = np.zeros((2, len(values)), dtype=bool)
    for _ in range(rounds):
        if not going.all():
            running, residuals, slopes = running[going], residuals[going], slopes[going]
            damping, lengths = damping[going], lengths[going]
        if not len(running):
            break
        roots = np.ones(1) if loss.has_exact_steps else loss.root_weights(residuals)
        weighted = slopes * roots[..., None, :]
        # A parameter whose effect fades stays restrained, or it would leap onto a plateau.
        lengths = np.fmax(_MEMORY * lengths, np.sqrt(np.vecdot(weighted, weighted)))
        lengths[:, linear] = 0
        before, here = heights[running], values[running]
        if limits is None:
            step = loss.step(weighted, residuals * roots, damping, lengths)
            trial, is_cut_short = here + step, np.False_
        else:
            own = limits.take(running)
            trial, is_held = _trial_within(own, here, loss, weighted, residuals * roots, damping, lengths)
            step, weighted = trial - here, np.where(is_held[..., None], 0, weighted)
            is_cut_short = (own.reached(trial) & (step != 0)).any(axis=1)
        promise = before - loss.total(residuals - np.vecmat(step, slopes))
        if linear:
            trial[:, linear] = 0  # or the answer could cancel against a value of the wrong size
            targets, columns = linearize(trial, running)
            columns = columns[:, linear] * roots[..., None, :]
            trial[:, linear] = squares_step(columns, targets * roots, _LEAST_DAMPING)
        trial_residuals, trial_slopes = linearize(trial, running)
        after = loss.total(trial_residuals)

        worse = ~(after <= before)
        trial_residuals[worse], trial_slopes[worse] = residuals[worse], slopes[worse]
        residuals, slopes = trial_residuals, trial_slopes
        values[running[~worse]], heights[running[~worse]] = trial[~worse], after[~worse]
        damping = _next_damping(damping, worse, (before - after) / promise)
        going = (promise > tolerance * before) | is_cut_short
        # In a very thin valley the damping alone can make the promise small: try once without it.
        slow = np.flatnonzero(~going & ~released[running])
        if len(slow) and loss.has_curvature:
            pulls = np.matvec(slopes[slow], loss.pull(residuals[slow]) / 2)
            effects = np.matvec(inverse_factor(weighted[slow], _LEAST_DAMPING), pulls)
            held_back = slow[np.vecdot(effects, effects) > 10 * tolerance * before[slow]]
            going[held_back] = released[running[held_back]] = True
            damping[held_back] = _LEAST_DAMPING
        converged[running] = ~going & np.isfinite(promise)
    return Descent(values, heights, converged)


def _trial_within(
    bounds: Bounds, here: Array, loss: Loss, slopes: Array, residuals: Array, damping: Array, lengths: Array
) -> tuple[Array, np.ndarray]:
    """Where a step ends, and which parameters a bound holds. The others make up for those."""
    is_held, trial = np.zeros(here.shape, dtype=bool), here
    if loss.has_curvature:
        downhill = np.matvec(slopes, loss.pull(residuals) if loss.has_exact_steps else residuals)
        is_held = np.where(downhill > 0, here >= bounds.upper, here <= bounds.lower)
    for _ in range(_MOST_HOLDS):
        left = residuals - np.vecmat(np.where(is_held, trial - here, 0), slopes)
        step = loss.step(np.where(is_held[..., None], 0, slopes), left, damping, lengths)
        trial = np.where(is_held, trial, here + step)
        is_out, trial = bounds.crossed(trial), bounds.clip(trial)
        if not is_out.any():
            break
        is_held = is_held | is_out
    return trial, is_held


def _next_damping(damping: Array, worse: np.ndarray, kept: Array) -> Array:
    """`kept` is the share of its promise that each step kept."""
    # From next to nothing, eightfold steps would take many rounds to restrain anything, so it leaps.
    leap = 0.01 * damping**0.7
    raised = np.fmax(_GROWTH * damping, leap)
    lowered = damping * np.fmax(_FASTEST_FALL, 1 - (2 * kept - 1) ** 3)
    return np.fmax(np.where(worse, raised, lowered), _LEAST_DAMPING)
