"""Whether chains have mixed: split R-hat and effective size, both on ranks.

See Vehtari, Gelman, Simpson, Carpenter and Bürkner, Bayesian Analysis 16, 2021.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from lsq_core.common import Array


class Mixing(NamedTuple):
    """By parameter."""

    r_hat: Array  # 1 when all chains, and both halves of each, tell the same story
    effective_size: Array  # how many independent draws they are worth

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, paths: Array) -> "Mixing":
        """`paths` has the shape (steps, chains, p)."""
        half = len(paths) // 2
        halves = np.concatenate([paths[:half], paths[half : 2 * half]], axis=1)
        r_hats, sizes = np.array([_judge(halves[..., k]) for k in range(paths.shape[-1])]).T
        return cls(np.where(np.isnan(r_hats), np.inf, r_hats), np.fmax(sizes, 1))


def _judge(chains: Array) -> tuple[float, float]:
    scores, folded = _scores(chains), _scores(np.abs(chains - np.median(chains)))
    return np.maximum(_r_hat(scores), _r_hat(folded)), _effective_size(scores)


def _scores(chains: Array) -> Array:
    """Normal scores of the ranks. Ties share their mean rank."""
    _, places, counts = np.unique(chains, return_inverse=True, return_counts=True)
    return special.ndtri((np.cumsum(counts) - counts / 2) / chains.size)[places].reshape(chains.shape)


def _variances(chains: Array) -> tuple[float, float]:
    """Within a chain, and pooled."""
    return chains.var(axis=0, ddof=1).mean(), chains.var(axis=0).mean() + chains.mean(axis=0).var(ddof=1)


def _r_hat(chains: Array) -> float:
    within, pooled = _variances(chains)
    return np.sqrt(pooled / within)


def _effective_size(chains: Array) -> float:
    """Autocorrelations are summed in pairs, while those stay positive and falling."""
    steps, (within, pooled) = len(chains), _variances(chains)
    power = np.square(np.abs(np.fft.rfft(chains - chains.mean(axis=0), 2 * steps, axis=0))).mean(axis=1)
    correlations = 1 - (within - np.fft.irfft(power)[: steps // 2 * 2] / steps) / pooled
    pairs = np.minimum.accumulate(correlations.reshape(-1, 2).sum(axis=1))
    return chains.size / np.maximum(2 * np.maximum(pairs, 0).sum() - 1, 1)
