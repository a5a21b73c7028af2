"""What the scripts need to work out the Bayes lens's posterior."""

from dataclasses import dataclass

from lsq_core import InputError
from lsq_core.inference.bayes.posterior import Posterior
from lsq_ui.views.context import Context
from lsq_ui.views.searches.belief import known_sigma, posterior_of

_DIGITS = 6  # of the shape of the proposals, which need not be exact


@dataclass(frozen=True)
class ScriptBayes:
    posterior: Posterior | None
    sigma: float | None = None  # None if it is to be integrated out
    refusal: str = ""

    @property
    def shape(self) -> list[list[float]]:
        """A factor of the covariance at the peak, row by row."""
        assert self.posterior
        return [[float(f"{each:.{_DIGITS}g}") for each in row] for row in self.posterior.summits[0].factor]


def script_bayes(context: Context) -> ScriptBayes | None:
    """None unless the lens is open."""
    if (context.scene.step, context.scene.lens) != ("uncertainty", "bayes"):
        return None
    problem = context.study.problem
    if problem.parameters.bounds.exist:
        return ScriptBayes(None, refusal="Uncertainty cannot show a fit with bounds.")
    try:
        posterior = posterior_of(context)
    except InputError as refusal:
        return ScriptBayes(None, refusal=str(refusal))
    if posterior.trouble:
        return ScriptBayes(None, refusal=posterior.trouble)
    return ScriptBayes(posterior, 1.0 if problem.errors_known else known_sigma(context))
