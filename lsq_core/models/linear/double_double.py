"""About 32 digits from pairs of doubles (Dekker, Numer. Math. 18, 1971), on any platform."""

import numpy as np

from lsq_core.common import Array

Number = Array | float
Pair = tuple[Number, Number]  # the value is the exact sum of the two


def two_sum(a: Number, b: Number) -> Pair:
    total = a + b
    b_kept = total - a
    return total, (a - (total - b_kept)) + (b - b_kept)


def _halves(a: Number) -> Pair:
    stretched = a * (2.0**27 + 1)
    high = stretched - (stretched - a)
    return high, a - high


def add(a: Pair, b: Pair) -> Pair:
    total, error = two_sum(a[0], b[0])
    return two_sum(total, error + (a[1] + b[1]))


def multiply(a: Pair, b: Pair) -> Pair:
    product = a[0] * b[0]
    (a_high, a_low), (b_high, b_low) = _halves(a[0]), _halves(b[0])
    error = ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low
    return product, error + (a[0] * b[1] + a[1] * b[0])


def total(a: Pair) -> Pair:
    """Sum over the last axis. Leading bits are cut at one place, so that they add without rounding."""
    high = np.asarray(a[0])
    _, exponent = np.frexp(np.abs(high).max(axis=-1, keepdims=True) * 2 * high.shape[-1])
    cut = np.ldexp(1.0, exponent)
    leading = (cut + high) - cut
    return two_sum(leading.sum(axis=-1), ((high - leading) + a[1]).sum(axis=-1))
