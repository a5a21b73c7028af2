"""Well-conditioned columns for a design in which some coefficients are fixed, or shared between groups.

Centring x is no longer free: it would mix a fixed or shared coefficient with the others. So the columns that
remain are made orthogonal in the design's working basis, in rational arithmetic, where nothing cancels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from lsq_core.models.linear.design import Design


@dataclass(frozen=True)
class TiedBasis:
    """Exact matrices, with a column for each of a group's unknowns: first its own, then the shared."""

    to_raw: np.ndarray  # the model's coefficients
    to_working: np.ndarray  # the design's working ones


def tied_bases(
    designs: Sequence[Design], own: Sequence[tuple[int, ...]], shared: list[int]
) -> list[TiedBasis]:
    """By group. `own` and `shared` list free terms. Groups that share any must have one design."""
    size = len(designs[0].terms)
    unit = np.eye(size, dtype=int).astype(object)
    # A shared unknown must mean the same in every group, so its blend of shared terms is chosen once.
    blends = np.zeros((size, len(shared)), dtype=object)
    if shared:
        anyones = sorted(set().union(*own))
        whole = _orthogonal(designs[0], unit[:, anyones + shared], len(anyones) + len(shared))
        blends[shared] = whole.to_raw[shared, len(anyones) :]
    kinds = list(zip(designs, own, strict=True))
    bases = {
        (design, terms): _orthogonal(design, np.hstack([unit[:, list(terms)], blends]), len(terms))
        for design, terms in set(kinds)
    }
    return [bases[kind] for kind in kinds]


def _orthogonal(design: Design, raw: np.ndarray, leading: int) -> TiedBasis:
    """Gram–Schmidt: each of the `leading` columns is scaled, and taken out of all that follow it."""
    raw, working = raw.copy(), exact_product(design.to_working_exactly, raw)
    for j in range(leading):
        used = np.flatnonzero(working[:, j])
        scale = Fraction(np.abs(working[used, j]).max())
        raw[:, j], working[used, j] = raw[:, j] / scale, working[used, j] / scale
        column = working[used, j]
        shares = column @ working[used, j + 1 :] / (column @ column)
        for later in np.flatnonzero(shares):
            raw[:, j + 1 + later] -= shares[later] * raw[:, j]
            working[used, j + 1 + later] -= shares[later] * column
    return TiedBasis(raw, working)


def exact_product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """left·right, without the many terms that are zero."""
    product = np.zeros((len(left), *right.shape[1:]), dtype=object)
    for row, inner in zip(*np.nonzero(left), strict=True):
        product[row] += left[row, inner] * right[inner]
    return product


def as_fractions(values: np.ndarray) -> np.ndarray:
    return np.array([Fraction(value) for value in values.tolist()], dtype=object)
