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

    def of_data(self, k: int) -> Array:
        """The stretch of a parameter that the data leave open."""
        return self.context.study.fit.values[k] + _DATA_REACH * self._widths[k] * _SIDES

    def of_posterior(self, k: int) -> Array:
        if self.credible is None:
            return np.empty(0)
        return self.credible[k] + _TAIL * np.ptp(self.credible[k]) * _SIDES

    @lazy
    def _widths(self) -> Array:
        return data_widths(self.context)

    @lazy
    def window(self) -> list[Range]:
        """It holds the likelihood, the posterior and the prior's handles."""
        priors, wanted, needed = self.posterior.priors, [], []
        for k in self.context.pair:
            prior = priors.means[k] + _PRIOR_REACH * priors.sds[k] * _SIDES  # a flat one's is passed over
            wanted.append(padded(self.of_data(k), self.of_posterior(k), prior))
            handles = priors.means[k] + priors.sds[k] * _SIDES
            inner = self.context.study.fit.values[k] + _DATA_REACH / 2 * self._widths[k] * _SIDES
            needed.append(padded(inner, handles, [] if self.credible is None else self.credible[k], share=0))
        return self.context.frame("bayes", wanted, needed)


def draws_from(posterior: Posterior) -> Array:
    return np.empty((0, posterior.problem.p)) if posterior.trouble else posterior.draws(_DRAWS)


def span_text(low: float, high: float) -> str:
    digits = digits_to_differ(low, high)
    return " to ".join(number(end, digits) if np.isfinite(end) else "open" for end in (low, high))
