"""The posterior of many parameters, by Metropolis–Hastings chains that step together.

Steps alternate between a random walk and a leap to a fresh draw from a wide Student t. Both take their shape
from the warm-up, which is then thrown away.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from lsq_core.checkpoints import checkpoint
from lsq_core.common import Array
from lsq_core.inference.bayes.answer import Answer
from lsq_core.inference.bayes.mixing import Mixing
from lsq_core.inference.bayes.summits import Summit
from lsq_core.inference.bayes.target import NoAnswerError, Target

BEST_STRIDE = 2.38  # standard deviations over √p, for a random walk on a bell
_CHAINS = 24
_WARM_UPS = (60, 60, 100, 140)  # steps
_STEPS = 800
_MOST_BATCHES = 4  # of that many steps
POINTS = _CHAINS * (sum(_WARM_UPS) + _MOST_BATCHES * _STEPS)
_SCATTER = 2  # of the starts, in the summit's widths
_LEAP_DF = 4
_KEPT_SHAPE = 0.02  # the share of the old covariance in the new, which keeps it from collapsing
_DRAWS_PER_PARAMETER = 10  # that the old covariance counts as, besides
_MOST_R_HAT = 1.01
_LEAST_SIZE = 1000
_BINS = 256
_UNSEEN_TAIL = 0.0005


class Chains:
    """They move in coordinates z, where the parameters are origin + factor·z."""

    def __init__(self, target: Target, summits: list[Summit], seed: int) -> None:
        self.target, self.random, self.p = target, np.random.default_rng(seed), target.problem.p
        self.origin, self.factor = summits[0].values, summits[0].factor
        homes = [summits[chain % len(summits)] for chain in range(_CHAINS)]
        tops = np.array([home.values for home in homes])
        offsets = np.array([home.factor @ self.random.normal(0, _SCATTER, self.p) for home in homes])
        is_possible = np.isfinite(target.log_posterior(tops + offsets))
        self.values = tops + offsets * is_possible[:, None]
        for steps in _WARM_UPS:
            self._reshape(self._run(steps)[steps // 2 :].reshape(-1, self.p))
        self.paths = np.empty((0, _CHAINS, self.p))
        for _ in range(_MOST_BATCHES):
            self.paths = np.concatenate([self.paths, self._run(_STEPS)])
            self.mixing = Mixing.of(self.paths)
            if self.have_mixed:
                break

    @property
    def have_mixed(self) -> bool:
        return self.mixing.r_hat.max() < _MOST_R_HAT and self.mixing.effective_size.min() > _LEAST_SIZE

    def _whitened(self, values: Array) -> Array:
        return np.asarray(np.linalg.solve(self.factor, (values - self.origin).T).T, dtype=float)

    def _reshape(self, draws: Array) -> None:
        kept = _KEPT_SHAPE + _DRAWS_PER_PARAMETER * self.p / (len(draws) + _DRAWS_PER_PARAMETER * self.p)
        covariance = (1 - kept) * np.cov(self._whitened(draws).T) + kept * np.eye(self.p)
        self.origin, self.factor = draws.mean(axis=0), self.factor @ np.linalg.cholesky(covariance)

    def _log_leap(self, z: Array) -> Array:
        return -(_LEAP_DF + self.p) / 2 * np.log1p(np.vecdot(z, z) / _LEAP_DF)

    @np.errstate(invalid="ignore")
    def _run(self, steps: int) -> Array:
        random, z, logs = self.random, self._whitened(self.values), self.target.log_posterior(self.values)
        paths = np.empty((steps, _CHAINS, self.p))
        for step in range(steps):
            checkpoint()
            normals = random.standard_normal(z.shape)
            if step % 2:
                proposed = normals * np.sqrt(_LEAP_DF / random.chisquare(_LEAP_DF, (_CHAINS, 1)))
                handicap = self._log_leap(proposed) - self._log_leap(z)
            else:
                proposed, handicap = z + BEST_STRIDE / math.sqrt(self.p) * normals, np.zeros(1)
            values = self.origin + proposed @ self.factor.T
            new_logs = self.target.log_posterior(values)
            moves = new_logs - logs - handicap > -random.standard_exponential(_CHAINS)
            z[moves], logs[moves], self.values[moves] = proposed[moves], new_logs[moves], values[moves]
            paths[step] = self.values
        return paths


class Sampled(Answer):
    def __init__(self, chains: Chains) -> None:
        r_hat, size = chains.mixing.r_hat.max(), chains.mixing.effective_size.min()
        figures = f"R-hat is up to {r_hat:.3f}, and the draws are worth {size:,.0f} independent ones"
        if not chains.have_mixed:
            raise NoAnswerError(
                f"The chains have not mixed: {figures}. An answer needs under {_MOST_R_HAT} and over "
                f"{_LEAST_SIZE:,}. The posterior may be improper or have several peaks. Add priors."
            )
        self.how = f"Sampled around the highest peak, by {_CHAINS} chains: {figures}."
        self.sample = chains.paths.reshape(-1, chains.p)
        self.size = size
        self.mean, self.sd = self.sample.mean(axis=0), self.sample.std(axis=0, ddof=1)

    def quantiles(self, k: int, shares: Sequence[float]) -> Array:
        return np.quantile(self.sample[:, k], shares)

    def density(self, k: int, values: Array) -> Array:
        """A smoothed histogram, reflected at its ends so that it stays level up to a bound."""
        low, lower, upper, high = self.quantiles(k, [_UNSEEN_TAIL, 0.25, 0.75, 1 - _UNSEEN_TAIL])
        counts, edges = np.histogram(self.sample[:, k], _BINS, (low, high))
        width = edges[1] - edges[0]
        bandwidth = (upper - lower) / 2 * self.size**-0.2
        smooth = gaussian_filter1d(counts / (len(self.sample) * width), bandwidth / width)
        return np.interp(values, edges[1:] - width / 2, smooth) * ((low <= values) & (values <= high))

    def draws(self, count: int, random: np.random.Generator) -> Array:
        return self.sample[random.integers(len(self.sample), size=count)]
