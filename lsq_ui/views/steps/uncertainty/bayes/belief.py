"""What every tab of the Bayes lens works from."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

import lsq_core as lsq
from lsq_core.common import Array, Range, lazy
from lsq_core.inference.bayes.posterior import Posterior
from lsq_ui.study.preconditions import require_inference
from lsq_ui.text.numbers import digits_to_differ, number
from lsq_ui.views.context import Context
from lsq_ui.views.figures.description import padded
from lsq_ui.views.searches.belief import data_widths

_DATA_REACH = 4.0  # widths of the likelihood that are shown to either side of the fit
_PRIOR_REACH = 1.3  # sds, so that the prior's handles are in sight
_TAIL = 0.5  # of a credible interval’s length, shown beyond each of its ends
_WIDEST_FRAMED, _FARTHEST_FRAMED = 15, 50  # widths of the likelihood
_MOST_CORRELATION = 0.9998
_DRAWS = 40
_SIDES = np.array([-1, 1])


@dataclass
class Belief:
    context: Context
    posterior: Posterior

    @property
    def level(self) -> float:
        return self.context.scene.level / 100

    @lazy
    def credible(self) -> Array | None:
        """The intervals, of shape (p, 2), unless the posterior is no answer."""
        return None if self.posterior.trouble else self.posterior.ends(self.level)

    @lazy
    def confidence(self) -> Array | None:
        """The frequentist lens's intervals, where it has any."""
        with suppress(lsq.InputError):
            require_inference(self.context.study)
            return self.context.study.intervals(self.level)["profile"]
        return None

    @lazy
    def draws(self) -> Array:
        return draws_from(self.posterior)

    def of_data(self, k: int, reach: float = _DATA_REACH) -> Array:
        """The stretch of a parameter that the data leave open."""
        return self.context.study.fit.values[k] + reach * self._widths[k] * _SIDES

    def of_posterior(self, k: int) -> Array:
        if self.credible is None:
            return np.empty(0)
        return self.credible[k] + _TAIL * np.ptp(self.credible[k]) * _SIDES

    @lazy
    def _widths(self) -> Array:
        return data_widths(self.context)

    def _of_prior(self, k: int, reach: float) -> Array:
        """Nothing of a prior so vague or far off that the data would be a speck beside it."""
        mean, sd = (each[k] for each in self.posterior.priors)
        distance = abs(mean - self.context.study.fit.values[k])
        is_near = sd < _WIDEST_FRAMED * self._widths[k] and distance < _FARTHEST_FRAMED * self._widths[k]
        return mean + reach * sd * _SIDES if is_near else np.empty(0)

    @lazy
    def window(self) -> list[Range]:
        """It holds the likelihood, the posterior and the prior's handles."""
        wanted, needed = [], []
        for k in self.context.pair:
            wanted.append(padded(self.of_data(k), self.of_posterior(k), self._of_prior(k, _PRIOR_REACH)))
            credible = [] if self.credible is None else self.credible[k]
            needed.append(padded(self.of_data(k, _DATA_REACH / 2), credible, self._of_prior(k, 1), share=0))
        return self.context.frame("bayes", wanted, needed)

    @lazy
    def is_too_thin_to_see(self) -> bool:
        """Whether the pair on the surface is so correlated that the posterior falls between the cells."""
        if len(self.context.pair) == 1 or not len(self.draws):
            return False
        with np.errstate(all="ignore"):
            return bool(np.abs(np.corrcoef(self.draws[:, self.context.pair].T)).min() > _MOST_CORRELATION)


def draws_from(posterior: Posterior) -> Array:
    return np.empty((0, posterior.problem.p)) if posterior.trouble else posterior.draws(_DRAWS)


def span_text(low: float, high: float) -> str:
    digits = digits_to_differ(low, high)
    return " to ".join(number(end, digits) if np.isfinite(end) else "open" for end in (low, high))
