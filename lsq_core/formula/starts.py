"""A start for any formula: a seeded random search scaled to the data, then a short race downhill.

Linear parameters are never guessed. Each candidate gets their best values by one linear solve (variable
projection: Golub and Pereyra, SIAM J. Numer. Anal. 10, 1973).
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from lsq_core.common import Array, blocks
from lsq_core.descent import descend, squares_step
from lsq_core.formula.structure import linear_parameters, units
from lsq_core.losses import Squares

if TYPE_CHECKING:
    from lsq_core.formula import Formula

_SEARCH_ROWS = 100
_CANDIDATES = 400  # for each parameter that is not linear
_RACERS = 8  # likewise


def spread_rows(n: int, count: int) -> np.ndarray | slice:
    """At most `count` rows, one from each stretch of the data, uneven so that no wave can alias."""
    if n <= count:
        return slice(None)
    edges = np.arange(count + 1) * n // count
    return np.random.default_rng(0).integers(edges[:-1], edges[1:])


def search_start(formula: "Formula", x: Sequence[Array], y: Array) -> Array:
    rows = spread_rows(len(y), _SEARCH_ROWS)
    guessed = len(formula.parameters) - len(linear_parameters(formula.tree))
    with np.errstate(all="ignore"):
        candidates = _candidates(formula, x, y, 1 + _CANDIDATES * guessed)
        few_x = [column[rows] for column in x]
        candidates, heights = settle_linear(formula, candidates, few_x, y[rows])
        if len(y) > _SEARCH_ROWS:
            # The rows left out are most likely to be undefined at the ends of x.
            ends = [end for column in x for end in (column.argmin(), column.argmax())]
            at_ends = formula.evaluate(candidates, [column[ends] for column in x])
            heights[~np.isfinite(at_ends).all(axis=1)] = np.inf
        if np.isinf(heights).all():
            return np.ones(len(formula.parameters))  # the fit says what is undefined
        return race(formula, candidates[np.argsort(heights)[: 1 + _RACERS * guessed]], x, y)


def settle_linear(formula: "Formula", candidates: Array, x: Sequence[Array], y: Array) -> tuple[Array, Array]:
    """The candidates with their linear parameters at their best, and their SSQs (inf where undefined)."""
    linear = list(linear_parameters(formula.tree))
    candidates, heights = candidates.copy(), np.empty(len(candidates))
    candidates[:, linear] = 0
    with np.errstate(all="ignore"):
        for sets in blocks(len(candidates), 16_384 // len(y)):
            predicted, slopes = formula.linearize(candidates[sets], x, linear)
            residuals = y - predicted
            if linear:
                candidates[sets, linear] = step = squares_step(slopes, residuals, 1e-13)
                residuals -= np.vecmat(step, slopes)
            heights[sets] = np.vecdot(residuals, residuals)
    return candidates, np.where(np.isfinite(heights), heights, np.inf)


def race(formula: "Formula", racers: Array, x: Sequence[Array], y: Array, most_rows: int = 400) -> Array:
    """Send each start downhill on a sample of the rows, and return the one that ends lowest."""
    rows = spread_rows(len(y), most_rows)
    few_x, few_y = [column[rows] for column in x], y[rows]

    def linearize(values: Array, _: np.ndarray) -> tuple[Array, Array]:
        predicted, slopes = formula.linearize(values, few_x)
        return few_y - predicted, slopes

    ends, heights, _ = descend(linearize, racers, Squares(), tolerance=1e-6, rounds=30)
    if np.isnan(heights).all():
        return racers[0]
    # Mirror images and aliases tie. The plainest has the fewest minus signs, then the smallest numbers.
    tied = ends[heights <= np.nanmin(heights) * (1 + 1e-4) + 1e-20 * (few_y @ few_y)]
    sizes = np.abs(tied) / (np.abs(tied).max(axis=0) + 1e-300)
    return tied[np.argmin((tied < 0).sum(axis=1) + 2 * sizes.sum(axis=1))]


def _candidates(formula: "Formula", x: Sequence[Array], y: Array, count: int) -> Array:
    powers = units(formula.tree, len(x))
    columns = [*x, y]
    sizes = np.array([np.abs(column).max() or 1.0 for column in columns])
    spans = np.array([np.ptp(column) for column in columns])
    spans = np.where(spans > 0, spans, sizes)
    factors, choice, place = _draws(count, len(powers))
    candidates = factors * np.where(choice < 0.8, (spans**powers).prod(axis=1), (sizes**powers).prod(axis=1))
    for k, own in enumerate(powers):
        if np.abs(own).sum() == own.max() == 1:  # it may be a place on that axis, such as a peak's
            column = columns[own.argmax()]
            near = column[(place[:, k] * len(column)).astype(int)] + 0.02 * candidates[:, k]
            candidates[:, k] = np.where(choice[:, k] < 0.4, near, candidates[:, k])
            candidates[:, k] *= np.where(choice[:, k] < 0.05, -1, 1)
    return np.where(choice > 0.95, factors, candidates)  # constants in a formula may hide units


@lru_cache(maxsize=32)
def _draws(count: int, p: int) -> tuple[Array, Array, Array]:
    """Factors of either sign, most within 30-fold of 1, and two uniform numbers for each."""
    random = np.random.default_rng(0)
    choice, place, sign = random.random((3, count, p))
    return np.where(sign < 0.35, -1, 1) * 10 ** random.normal(0, 1, (count, p)), choice, place
