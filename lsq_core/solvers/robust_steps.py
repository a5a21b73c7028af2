"""Exact minima of the absolute and Huber losses for linear models, many at once.

Both take columns of shape (fits, k, n) and targets of shape (fits, n), and return the d of shape
(fits, k) that minimizes the loss of targets − d·columns. Callers silence floating-point warnings.
"""

import numpy as np

from lsq_core.common import EPSILON, Array
from lsq_core.models.losses import Huber
from lsq_core.work import checkpoint

_SORTED_AT_FIRST = 512
_SOLVED_DIRECTLY = 20_000


def least_absolute(columns: Array, targets: Array) -> Array:
    n = columns.shape[2]
    # A tiny jitter breaks the ties on which the method could stall; the answer is rebuilt without it.
    typical = np.partition(np.abs(targets), n // 2, axis=1)[:, n // 2, None]
    jitter = 1e-11 * (typical + 1e-4 * np.abs(targets).mean(axis=1, keepdims=True))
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
            going = (np.abs(pulls).max(axis=1) > 1 + 1e-10) & (pivots < limit)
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
        reached = np.cumsum(weights[each, order], axis=1) >= needed[:, None] * (1 - 1e-12)
        if order.shape[1] == n or reached[:, -1].all():
            return order[each[:, 0], reached.argmax(axis=1)]
        count *= 16


def least_huber(columns: Array, targets: Array, loss: Huber) -> Array:
    """Newton's method with a line search (Madsen and Nielsen, BIT 30, 1990).

    The loss is quadratic while no row crosses the threshold, so the last step is exact.
    """
    fits, k, _ = columns.shape
    steps, running, residuals = np.zeros((fits, k)), np.arange(fits), targets
    for _ in range(100 + 50 * k):
        checkpoint()
        # Rows beyond the threshold have no curvature. A trace of it keeps the direction defined.
        curvature = (columns * (np.abs(residuals) <= loss.threshold)[:, None]) @ columns.mT + 1e-12 * np.eye(
            k
        )
        downhill = np.matvec(columns, loss.pull(residuals) / 2)
        direction = np.linalg.solve(curvature, downhill[:, :, None])[:, :, 0]
        moves = np.vecmat(direction, columns)
        distance = _lowest_along(moves, residuals, loss)[:, None]
        steps[running] += distance * direction
        residuals = residuals - distance * moves
        going = distance[:, 0] * np.vecdot(direction, downhill) > EPSILON * loss.total(residuals)
        if k == 1 or not going.any():
            break
        running, columns, residuals = running[going], columns[going], residuals[going]
    return steps


def _lowest_along(moves: Array, residuals: Array, loss: Huber) -> Array:
    """The t that minimizes the loss of residuals − t·moves. Newton's own t = 1 is tried first."""
    fall = np.vecdot(moves, loss.pull(residuals))
    distance = np.where(fall > 0, 1.0, 0.0)
    search = (np.abs(np.vecdot(moves, loss.pull(residuals - moves))) > 1e-9 * fall) & (fall > 0)
    if not search.any():
        return distance
    moves, residuals = moves[search], residuals[search]
    # The slope is linear between the distances at which a row crosses the threshold: bisect those.
    crossings = np.hstack([(residuals - loss.threshold) / moves, (residuals + loss.threshold) / moves])
    crossings = np.sort(np.where(np.isfinite(crossings) & (crossings > 0), crossings, 0), axis=1)
    each, low, high = (
        np.arange(len(moves)),
        np.zeros(len(moves), int),
        np.full(len(moves), crossings.shape[1]),
    )
    crossings = np.hstack([np.zeros((len(moves), 1)), crossings])

    def fall_at(places: np.ndarray) -> Array:
        checkpoint()
        return np.vecdot(moves, loss.pull(residuals - crossings[each, places, None] * moves))

    while (high - low > 1).any():
        middle = (low + high) // 2
        falling = fall_at(middle) > 0
        low, high = np.where(falling, middle, low), np.where(falling, high, middle)
    before, after = fall_at(low), fall_at(high)
    share = np.where(before > after, before / (before - after), 0)
    distance[search] = crossings[each, low] + share * (crossings[each, high] - crossings[each, low])
    return distance
