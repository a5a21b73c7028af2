"""The exact minimum of the absolute loss for linear models, many at once. See `Loss.least`."""

import numpy as np

from lsq_core.checkpoints import checkpoint
from lsq_core.common import Array

_SORTED_AT_FIRST = 512
_SOLVED_DIRECTLY = 20_000
_JITTER = 1e-11  # of a typical target
_SHARE_OF_MEAN = 1e-4  # stands in for a typical target where most are zero
_NO_GAIN = 1e-10
_TIE = 1e-12


def least_absolute(columns: Array, targets: Array) -> Array:
    n = columns.shape[2]
    # A tiny jitter breaks the ties on which the method could stall; the answer is rebuilt without it.
    typical = np.partition(np.abs(targets), n // 2, axis=1)[:, n // 2, None]
    jitter = _JITTER * (typical + _SHARE_OF_MEAN * np.abs(targets).mean(axis=1, keepdims=True))
    jitter[jitter == 0] = 1  # all targets are zero, and any rows will do
    untied = targets + jitter * np.random.default_rng(1).uniform(-1, 1, n)
    if n <= _SOLVED_DIRECTLY:
        through, inverse = _simplex(columns, untied)
    else:
        through, inverse = map(np.array, zip(*map(_from_nearby_rows, columns, untied), strict=True))
    return np.vecmat(np.take_along_axis(targets, through, axis=1), inverse)


def _from_nearby_rows(columns: Array, targets: Array) -> tuple[np.ndarray, Array]:
    """What `_simplex` finds, for one fit to many rows, by Portnoy and Koenker's preprocessing.

    A sample's fit shows which rows lie well above or below the minimum, and each side is summed into
    one row. The result is exact if none of those changes sides; any that do are taken out of the sum.
    """
    k, n = columns.shape
    size = int((k * n) ** (2 / 3))
    lengths = np.sqrt(np.einsum("kn,kn->n", columns, columns))
    chance = np.minimum(size / 2 * (lengths / lengths.sum() + 1 / n), 1)  # rows with leverage are sure
    kept = np.random.default_rng(0).random(n) < chance
    sampled = targets[kept] / chance[kept]
    (through,), (inverse,) = _simplex(columns[None, :, kept] / chance[kept], sampled[None])
    residuals = targets - sampled[through] @ inverse @ columns
    distances = np.abs(residuals) / lengths
    while 4 * size < n:
        kept |= distances <= np.partition(distances, 2 * size)[2 * size]
        for _ in range(3):
            above, below = (residuals > 0) & ~kept, (residuals <= 0) & ~kept
            sides, rows = np.array([above, below], float).T, np.flatnonzero(kept)
            reduced = np.r_[residuals[rows], residuals @ sides]
            (through,), (inverse,) = _simplex(np.c_[columns[:, rows], columns @ sides][None], reduced[None])
            after = residuals - reduced[through] @ inverse @ columns
            crossed = (above & ~(after >= 0)) | (below & ~(after <= 0))
            if not crossed.any() and through.max() < len(rows):
                return rows[through], inverse
            if crossed.sum() > size:
                break
            kept |= crossed
        size *= 2
    (through,), (inverse,) = _simplex(columns[None], targets[None])
    return through, inverse


def _simplex(columns: Array, targets: Array) -> tuple[np.ndarray, Array]:
    """The k rows that the minimum passes through, and the matrix that turns their targets into d.

    The simplex method with long steps (Barrodale and Roberts, SIAM J. Numer. Anal. 10, 1973): each pivot
    lets go of one row and slides along that edge to its lowest point, a weighted median.
    """
    fits, k, n = columns.shape
    residuals = targets.copy()
    # For each edge: how the fitted values move along it, then how d does.
    edges = np.concatenate([columns, np.broadcast_to(np.eye(k), (fits, k, k))], axis=2)
    through = np.zeros((fits, k), dtype=int)
    rows, inverse = np.empty_like(through), np.empty((fits, k, k))
    running, limit = np.arange(fits), 100 + 50 * k
    for pivots in range(limit + 1):
        checkpoint()
        pulls = np.matvec(edges[:, :, :n], np.sign(residuals))
        leaving = np.full(len(running), pivots)
        if pivots >= k:
            # Letting go of a row costs 1 for each unit moved.
            going = (np.abs(pulls).max(axis=1) > 1 + _NO_GAIN) & (pivots < limit)
            if not going.all():
                done = running[~going]
                rows[done], inverse[done] = through[~going], edges[~going, :, n:]
                running, edges, residuals, through, pulls = (
                    array[going] for array in (running, edges, residuals, through, pulls)
                )
            if not len(running):
                break
            leaving = np.abs(pulls).argmax(axis=1)
        each = np.arange(len(running))
        edge, pull = edges[each, leaving], pulls[each, leaving]
        moves = edge[:, :n]
        distances = np.copysign(1, pull)[:, None] * residuals / moves
        distances[~(distances > 0)] = np.inf
        entering = _first_to_reach(distances, np.abs(moves), (np.abs(pull) - (pivots >= k)) / 2)
        edge /= edge[each, entering, None]
        residuals -= residuals[each, entering, None] * edge[:, :n]
        edges -= edges[each, :, entering, None] * edge[:, None]
        edges[each, leaving], through[each, leaving] = edge, entering
    return rows, inverse


def _first_to_reach(distances: Array, weights: Array, needed: Array) -> np.ndarray:
    """In order of distance, the row at which the weights add up to `needed`."""
    each, n, count = np.arange(len(distances))[:, None], distances.shape[1], _SORTED_AT_FIRST
    while True:
        if 4 * count < n:  # near the minimum few rows are passed, so most need no sorting
            nearest = np.argpartition(distances, count, axis=1)[:, :count]
            order = nearest[each, np.argsort(distances[each, nearest], axis=1)]
        else:
            order = np.argsort(distances, axis=1)
        reached = np.cumsum(weights[each, order], axis=1) >= needed[:, None] * (1 - _TIE)
        if order.shape[1] == n or reached[:, -1].all():
            return order[each[:, 0], reached.argmax(axis=1)]
        count *= 16
