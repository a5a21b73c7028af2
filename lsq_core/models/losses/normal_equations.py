"""Damped least squares for many small fits at once. Slopes have the shape (fits, k, n)."""

from contextlib import suppress

import numpy as np
from scipy.linalg.lapack import dtrtri

from lsq_core.common import Array

_MANY = 16  # parameters, as in a fit by group; beyond this, BLAS and LAPACK are quicker than a loop


def squares_step(
    slopes: Array, residuals: Array, damping: Array | float, lengths: Array | None = None
) -> Array:
    """The d that minimizes ‖residuals − d·slopes‖² + damping·‖lengths·d‖², for each fit."""
    whiten = inverse_factor(slopes, damping, lengths)
    return np.vecmat(np.matvec(whiten, np.matvec(slopes, residuals)), whiten)


def inverse_factor(slopes: Array, damping: Array | float, lengths: Array | None = None) -> Array:
    """L⁻¹, where L·Lᵀ = slopes·slopesᵀ + damping·lengths². It leaves out a parameter without effect."""
    gram = slopes @ slopes.mT if slopes.shape[1] > _MANY else np.vecdot(slopes[:, :, None], slopes[:, None])
    diagonal = np.einsum("ijj->ij", gram)
    diagonal += np.reshape(damping, (-1, 1)) * (diagonal if lengths is None else lengths**2)
    return inverse_cholesky(gram)


def inverse_cholesky(gram: Array) -> Array:
    """L⁻¹ for each matrix L·Lᵀ, with a row of zeros for each pivot that is not positive.

    LAPACK would abandon the whole batch at the first such pivot.
    """
    if gram.shape[1] > _MANY and len(gram):
        with suppress(np.linalg.LinAlgError):
            return np.array([dtrtri(each, lower=True)[0] for each in np.linalg.cholesky(gram)])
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
