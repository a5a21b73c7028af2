"""A grouped surface near one point, in a few numbers for each group however many rows it has."""

from collections.abc import Sequence

import numpy as np

from lsq_core.common import Array
from lsq_core.models.linear.factorization import upper_triangle
from lsq_core.solvers.surface import Surface

_LARGE_TABLE = 1_000_000  # rows × parameters


def descends_condensed(surface: Surface) -> bool:
    """Squares lose nothing by it. A robust loss gives up its exact steps, which need every row's slopes."""
    if surface.groups is None:
        return False
    return surface.loss.sums_squares or (surface.loss.has_curvature and surface.n * surface.p > _LARGE_TABLE)


def condensed(surface: Surface, values: Array, by: Sequence[int] | None = None) -> tuple[Array, Array]:
    """As `Surface.linearize`, but the squares of these residuals sum to the height under any loss.

    They are each group's QR triangle. A robust loss enters as the weighted squares that pull as it does.
    Callers silence floating-point warnings.
    """
    if values.ndim == 2:
        if not len(values):
            return np.empty((0, 1)), np.empty((0, surface.p if by is None else len(by), 1))
        residuals, slopes = zip(*(condensed(surface, each, by) for each in values), strict=True)
        return np.array(residuals), np.array(slopes)
    groups, loss = surface.groups, surface.loss
    assert groups is not None
    wanted = np.arange(surface.p) if by is None else np.asarray(by, dtype=int)
    where = np.full(len(groups.names), -1)
    where[np.asarray(surface.parameters.places)[wanted]] = np.arange(len(wanted))
    terms = np.flatnonzero((where[groups.places] >= 0).any(axis=0))
    targets, size = where[groups.places[:, terms]], len(terms)

    row_residuals, row_slopes = surface.linearize_by_row(values, terms.tolist())
    table = np.vstack([row_slopes, row_residuals])
    if (targets < 0).any():  # a value that is held may have no finite slope
        table[:size][targets.T[:, groups.codes] < 0] = 0
    if not loss.sums_squares:
        table *= loss.root_weights(row_residuals)
    triangles = np.array([upper_triangle(table.take(rows, axis=1)) for rows in groups.rows])[:, :size]

    effects = triangles[:, :, size].ravel()
    rest = np.sqrt(np.maximum(loss.total(row_residuals) - effects @ effects, 0))
    spread = np.zeros((len(wanted) + 1, len(effects) + 1))  # its last row takes those not wanted
    spread[targets[:, :, None], np.arange(len(effects)).reshape(-1, 1, size)] = triangles[:, :, :size].mT
    return np.append(effects, rest), spread[:-1]
