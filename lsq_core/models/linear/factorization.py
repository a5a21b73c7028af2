"""Linear least squares by Householder QR, refined in double-double where digits would be lost.

The refinement is Björck's corrected seminormal equations (Linear Algebra Appl. 88/89, 1987), repeated,
with residuals and their products carried to 32 digits.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.linalg.lapack import dgeqrf, dtrtri

from lsq_core.checkpoints import checkpoint
from lsq_core.common import EPSILON, Array, blocks
from lsq_core.errors import InputError
from lsq_core.models.linear import double_double as dd
from lsq_core.models.linear.design import Design

_BLOCK_ROWS = 8192
COLLINEAR = 1e-10  # share of a column's length that the earlier columns leave unexplained
MOST_REFINEMENTS = 8
_TOLERATED_ERROR = 2e-13
_NEARLY_PERFECT = 1e-8  # an SSQ this small beside y's own has lost half its digits
_PARTNER = 1e-6  # the share of a collinear column that another must explain to be named
_NEGLIGIBLE_TERM = 1e-11  # beside y


@dataclass(frozen=True)
class Factorization:
    """SSQ(b) = ssq + ‖factor·(b − values)‖², so after this nothing depends on n."""

    values: Array
    ssq: float
    factor: Array  # R of the raw design matrix
    covariance_factor: Array  # R⁻¹; times its transpose, (XᵀWX)⁻¹
    effects: Array  # Qᵀy; their squares are the sequential sums of squares
    working_values: Array
    working_covariance_factor: Array


def factorize(design: Design, x: Sequence[Array], y: Array, weights: Array | None) -> Factorization:
    p = len(design.terms)
    triangle = triangle_of(design, x, y, weights)
    factor, effects, ssq = triangle[:p, :p], triangle[:p, p], float(triangle[p, p] ** 2)
    lengths = np.sqrt((triangle * triangle).sum(axis=0))
    _refuse_collinear(design, factor, lengths[:p])
    inverse = dtrtri(factor)[0]
    working = inverse @ effects
    values = design.to_raw @ working

    # First-order bound on each coefficient's rounding error (Wedin), carried through T.
    size = np.abs(inverse)
    error = EPSILON * size @ (lengths[p] + lengths[:p] @ np.abs(working) + ssq**0.5 * (lengths[:p] @ size))
    loses_digits = (np.abs(design.to_raw) @ error > _TOLERATED_ERROR * np.abs(values)).any()
    if loses_digits or ssq < _NEARLY_PERFECT * lengths[p] ** 2:
        working, remainder, ssq = _refine(design, x, y, weights, inverse, working, lengths[p])
        values, effects = design.to_raw_exactly(working, remainder), factor @ working
    if ssq <= (EPSILON * lengths[p]) ** 2:
        ssq = 0.0  # what is left is the rounding of y itself
    raw_factor, covariance_factor = factor @ design.to_working, design.to_raw @ inverse
    values = zero_if_rounding(values, covariance_factor, np.linalg.norm(raw_factor, axis=0), lengths[p])
    effects = np.where(np.abs(effects) > EPSILON * lengths[p], effects, 0.0)
    return Factorization(values, ssq, raw_factor, covariance_factor, effects, working, inverse)


def zero_if_rounding(
    values: Array, covariance_factor: Array, column_lengths: Array, y_length: float
) -> Array:
    """Exactly 0 for a coefficient that the rounding of y could explain, and that the curve does not need."""
    is_negligible = np.abs(values) * column_lengths <= _NEGLIGIBLE_TERM * y_length
    return np.where(could_be_rounding(values, covariance_factor, y_length) & is_negligible, 0.0, values)


def could_be_rounding(values: Array, covariance_factor: Array, y_length: float) -> np.ndarray:
    return np.abs(values) <= EPSILON * y_length * np.hypot.reduce(np.abs(covariance_factor), axis=1)


def triangle_of(design: Design, x: Sequence[Array], y: Array, weights: Array | None) -> Array:
    """R of [Z | y], a block of rows at a time."""
    triangle = None
    for rows in blocks(len(y), _BLOCK_ROWS):
        checkpoint()
        block = design.working([column[rows] for column in x], spare_rows=1)
        block[-1] = y[rows]
        if weights is not None:
            block *= np.sqrt(weights[rows])
        if triangle is not None:
            block = np.hstack([triangle.T, block])
        triangle = upper_triangle(block)
    assert triangle is not None
    return triangle


def upper_triangle(columns: Array) -> Array:
    """R of the matrix with these columns, which it overwrites. It is square even if they are short."""
    size, length = columns.shape
    if length < size:
        columns = np.hstack([columns, np.zeros((size, size - length))])
    return dgeqrf(columns.T, overwrite_a=True)[0][:size] * _upper(size)


@cache
def _upper(size: int) -> Array:
    return np.triu(np.ones((size, size)))


def _refuse_collinear(design: Design, factor: Array, lengths: Array) -> None:
    dependent = np.abs(factor.diagonal()) <= COLLINEAR * lengths
    if not dependent.any():
        return
    last = int(dependent.argmax())
    term = design.terms[last]
    shares = np.abs(np.linalg.solve(factor[:last, :last], factor[:last, last])) * lengths[:last]
    partners = [t for t, share in zip(design.terms, shares, strict=False) if share > _PARTNER * lengths[last]]
    if term.power > 1 and all(t.predictor in (None, term.predictor) for t in partners):
        raise InputError(
            f"The data have too few different x values to estimate “{term.name}”. Lower the degree."
        )
    names = ", ".join(f"“{t.name}”" for t in partners)
    raise InputError(
        f"“{term.name}” is collinear with {names}: the data cannot "
        "tell their effects apart. Remove one of them."
    )


def _refine(
    design: Design,
    x: Sequence[Array],
    y: Array,
    weights: Array | None,
    inverse: Array,
    working: Array,
    y_length: float,
) -> tuple[Array, Array, float]:
    high, low = working, np.zeros_like(working)
    for _ in range(MOST_REFINEMENTS):
        gradient, ssq = exact_gradient(design, x, y, weights, high, low)
        descent = inverse.T @ np.add(*gradient)
        step = inverse @ descent
        high, low = map(np.asarray, dd.add((high, low), (step, 0.0)))
        if is_refined(descent, step, high, design.to_raw, y_length):
            break
    return high, low, max(ssq - float(descent @ descent), 0.0)


def exact_gradient(
    design: Design, x: Sequence[Array], y: Array, weights: Array | None, high: Array, low: Array
) -> tuple[dd.Pair, float]:
    """ZᵀWr and the SSQ, at the working values high + low."""
    gradient: dd.Pair = (0.0, 0.0)
    ssq = 0.0
    for rows in blocks(len(y), _BLOCK_ROWS // 2):
        checkpoint()
        columns = design.working_exactly([column[rows] for column in x])
        residuals: dd.Pair = (y[rows], 0.0)
        products = dd.multiply(columns, (-high[:, None], -low[:, None]))
        for part in zip(np.asarray(products[0]), np.asarray(products[1]), strict=True):
            residuals = dd.add(residuals, part)
        weighted = residuals if weights is None else dd.multiply(residuals, (weights[rows], 0.0))
        ssq += float(np.dot(weighted[0], residuals[0]))
        gradient = dd.add(gradient, dd.total(dd.multiply(columns, weighted)))
    return gradient, ssq


def is_refined(descent: Array, step: Array, working: Array, to_raw: Array, y_length: float) -> bool:
    """Each round shrinks the error by about the factor that the last step bore to the solution."""
    length = float(np.linalg.norm(descent))
    shrink = max(length / (y_length or 1), 1e-12)
    has_all_digits = (shrink * np.abs(to_raw) @ np.abs(step) <= EPSILON * np.abs(to_raw @ working)).all()
    return bool(has_all_digits or length <= EPSILON**1.7 * y_length)
