"""R's default random numbers, so that a seed means the same here as in `set.seed`."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from lsq_core.common import Array
from lsq_core.errors import InputError

MAX_SEED = 2**31 - 1
_TO_UNIT = 2.3283064365386963e-10
_BITS_A_DRAW = 16  # all that `sample` takes from each uniform
_TRIES_AT_ONCE = 16_384  # so that they stay in the cache


@lru_cache(maxsize=512)
def _twister_key(seed: int) -> NDArray[np.uint32]:
    state, scrambled = seed % 2**32, []
    for _ in range(50 + 625):
        state = (69069 * state + 1) % 2**32
        scrambled.append(state)
    return np.array(scrambled[51:], dtype=np.uint32)


class RRandom:
    """The stream that follows `set.seed(seed)`. Like R, it drops a seed's fraction."""

    def __init__(self, seed: float) -> None:
        if not (math.isfinite(seed) and abs(seed) <= MAX_SEED):
            raise InputError(f"The seed must be a number between −{MAX_SEED:,} and {MAX_SEED:,}.")
        self._twister = np.random.MT19937(0)
        self._twister.state = {
            "bit_generator": "MT19937",
            "state": {"key": _twister_key(int(seed)), "pos": 624},
        }

    def runif(self, count: int) -> Array:
        # R nudges a draw of zero into the open interval.
        return np.maximum(self._twister.random_raw(count) * _TO_UNIT, _TO_UNIT / 2)

    def rnorm(self, count: int) -> Array:
        uniform = self.runif(2 * count)
        return ndtri((np.floor(2**27 * uniform[::2]) + uniform[1::2]) / 2**27)

    def sample(self, n: int, count: int) -> NDArray[np.int64]:
        """`sample(n, count, replace = TRUE) - 1` in R 3.6 or later: random bits, redrawn until below n."""
        bits = (n - 1).bit_length()
        draws_a_try = bits // _BITS_A_DRAW + 1
        rows, filled = np.empty(count, dtype=np.int64), 0
        while filled < count:
            # Never more tries than are still needed, so the stream is left where R leaves it.
            tries = min(count - filled, _TRIES_AT_ONCE)
            pieces = self._twister.random_raw((tries, draws_a_try)).view(np.int64) >> _BITS_A_DRAW
            joined = pieces[:, 0]
            for piece in pieces.T[1:]:
                joined = (joined << _BITS_A_DRAW) | piece
            joined &= (1 << bits) - 1
            kept = joined.compress(joined < n)
            rows[filled : filled + len(kept)] = kept
            filled += len(kept)
        return rows
