"""Many small fits at once, by Levenberg–Marquardt with every array batched over the fits.

Each round minimizes the loss of the linearized model, restrained by a damping that follows how well the
last round's promise was kept (Nielsen, IMM-REP-1999-05).
"""

from collections.abc import Callable, Sequence

import numpy as np

from lsq_core.common import Array
from lsq_core.models.losses import Absolute, Huber, Loss
from lsq_core.solvers.robust_steps import least_absolute, least_huber

# (values of the fits still running, their places among all) → residuals (fits, n), slopes (fits, k, n)
Linearize = Callable[[Array, np.ndarray], tuple[Array, Array]]
_FIRST_DAMPING = 1e-3
_LEAST_DAMPING = 1e-14


def descend(
    linearize: Linearize,
    starts: Array,
    loss: Loss,
    tolerance: float = 1e-10,
    rounds: int = 60,
    linear: Sequence[int] = (),
) -> tuple[Array, Array, np.ndarray]:
    """The values reached, their heights (NaN where the start is undefined) and which have converged.

    A fit has converged when a step promises to lower its height by less than the share `tolerance`.
    Parameters listed as `linear` are solved for at every trial, which straightens curved valleys.
    """
    is_reweighted = not isinstance(loss, Absolute | Huber)  # those two have exact steps
    linear = list(linear) if is_reweighted else []

    def settle(trial: Array, running: np.ndarray, roots: Array) -> tuple[Array, Array]:
        if linear:
            trial[:, linear] = 0  # or the answer could cancel against a value of the wrong size
            residuals, slopes = linearize(trial, running)
            columns = slopes[:, linear] * roots[..., None, :]
            trial[:, linear] = squares_step(columns, residuals * roots, _LEAST_DAMPING)
        return linearize(trial, running)

    values, converged = starts.copy(), np.zeros(len(starts), dtype=bool)
    with np.errstate(all="ignore"):
        running: np.ndarray = np.arange(len(values))
        residuals, slopes = linearize(values, running)
        heights = loss.total(residuals)
        going = np.isfinite(heights)
        heights[~going] = np.nan
        damping, lengths = np.full(len(values), _FIRST_DAMPING), np.zeros(values.shape)
        released = np.zeros(len(values), dtype=bool)
        for _ in range(rounds):
            if not going.all():
                running, residuals, slopes = running[going], residuals[going], slopes[going]
                damping, lengths = damping[going], lengths[going]
            if not len(running):
                break
            roots = loss.root_weights(residuals) if is_reweighted else np.ones(1)
            weighted = slopes * roots[..., None, :]
            # A parameter whose effect fades stays restrained, or it would leap onto a plateau.
            lengths = np.fmax(0.5 * lengths, np.sqrt(np.vecdot(weighted, weighted)))
            lengths[:, linear] = 0
            step = _damped_step(loss, weighted, residuals * roots, damping, lengths)
            before, trial = heights[running], values[running] + step
            promise = before - loss.total(residuals - np.vecmat(step, slopes))
            trial_residuals, trial_slopes = settle(trial, running, roots)
            after = loss.total(trial_residuals)

            worse = ~(after <= before)
            trial_residuals[worse], trial_slopes[worse] = residuals[worse], slopes[worse]
            residuals, slopes = trial_residuals, trial_slopes
            values[running[~worse]], heights[running[~worse]] = trial[~worse], after[~worse]
            kept = (before - after) / promise
            damping = np.where(
                worse,
                np.fmax(8 * damping, 0.01 * damping**0.7),
                damping * np.fmax(0.1, 1 - (2 * kept - 1) ** 3),
            )
            damping = np.fmax(damping, _LEAST_DAMPING)
            going = promise > tolerance * before
            # In a very thin valley the damping alone can make the promise small: try once without it.
            slow = np.flatnonzero(~going & ~released[running])
            if len(slow) and not isinstance(loss, Absolute):
                pulls = np.matvec(slopes[slow], loss.pull(residuals[slow]) / 2)
                effects = np.matvec(inverse_factor(weighted[slow], _LEAST_DAMPING), pulls)
                held_back = slow[np.vecdot(effects, effects) > 10 * tolerance * before[slow]]
                going[held_back], released[running[held_back]], damping[held_back] = (
                    True,
                    True,
                    _LEAST_DAMPING,
                )
            converged[running] = ~going & np.isfinite(promise)
    return values, heights, converged


def _damped_step(loss: Loss, slopes: Array, residuals: Array, damping: Array, lengths: Array) -> Array:
    if not isinstance(loss, Absolute | Huber):
        return squares_step(slopes, residuals, damping, lengths)
    k = slopes.shape[1]
    whiten = inverse_factor(slopes, damping, lengths)
    if isinstance(loss, Absolute):
        # Steep walls, one on each side of each coordinate, cancel inside a box and confine the step to it.
        radius = np.sqrt(np.vecdot(residuals, residuals) * _FIRST_DAMPING / damping)
        steepness = slopes.shape[2] ** 0.5
        extra_slopes = np.broadcast_to(steepness * np.tile(np.eye(k), 2), (len(slopes), k, 2 * k))
        extra_residuals = steepness * radius[:, None] * np.repeat([-1.0, 1.0], k)
    else:
        extra_slopes = whiten * (np.sqrt(damping)[:, None] * lengths)[:, None, :]
        extra_residuals = np.zeros((len(slopes), k))
    columns = np.concatenate([whiten @ slopes, extra_slopes], axis=2)
    return np.vecmat(robust_step(loss, columns, np.hstack([residuals, extra_residuals])), whiten)


def robust_step(loss: Loss, columns: Array, targets: Array) -> Array:
    """The d that minimizes the loss of targets − d·columns, for columns that are about orthonormal."""
    assert isinstance(loss, Absolute | Huber)
    with np.errstate(all="ignore"):
        return (
            least_absolute(columns, targets)
            if isinstance(loss, Absolute)
            else least_huber(columns, targets, loss)
        )


def squares_step(
    slopes: Array, residuals: Array, damping: Array | float, lengths: Array | None = None
) -> Array:
    """The d that minimizes ‖residuals − d·slopes‖² + damping·‖lengths·d‖², for each fit."""
    whiten = inverse_factor(slopes, damping, lengths)
    return np.vecmat(np.matvec(whiten, np.matvec(slopes, residuals)), whiten)


def inverse_factor(slopes: Array, damping: Array | float, lengths: Array | None = None) -> Array:
    """L⁻¹, where L·Lᵀ = slopes·slopesᵀ + damping·lengths². It leaves out a parameter without effect."""
    gram = np.vecdot(slopes[:, :, None], slopes[:, None])
    diagonal = np.einsum("ijj->ij", gram)
    diagonal += np.reshape(damping, (-1, 1)) * (diagonal if lengths is None else lengths**2)
    return inverse_cholesky(gram)


def inverse_cholesky(gram: Array) -> Array:
    """L⁻¹ for each matrix L·Lᵀ, with a row of zeros for each pivot that is not positive.

    LAPACK would abandon the whole batch at the first such pivot.
    """
    inverse = np.zeros_like(gram)
    for j in range(gram.shape[1]):
        pivot, row = gram[:, j, j], inverse[:, j]
        if j:
            known = np.matvec(inverse[:, :j, :j], gram[:, j, :j])
            pivot = pivot - np.vecdot(known, known)
            row[:, :j] = -np.vecmat(known, inverse[:, :j, :j])
        row[:, j] = 1
        row *= np.where(pivot > 0, pivot, np.inf)[:, None] ** -0.5
    return inverse
