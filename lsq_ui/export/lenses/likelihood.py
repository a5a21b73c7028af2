"""What a script needs in order to repeat the Likelihood lens."""

from contextlib import suppress
from dataclasses import dataclass

from lsq_core import InputError
from lsq_core.common import Array
from lsq_ui.export.starts import ScriptStart, rounded
from lsq_ui.views.context import Context
from lsq_ui.views.searches.trial import Trial, standard_errors


@dataclass(frozen=True)
class ScriptLikelihood:
    trial: Trial

    @property
    def sizes(self) -> Array:
        return ScriptStart(self.trial.fit).sizes

    @property
    def strides(self) -> Array:
        """The first steps along each profile."""
        return rounded(standard_errors(self.trial.study), 2)

    @property
    def noise(self) -> str:
        return self.trial.likelihood.noise.name

    @property
    def is_bowl(self) -> bool:
        """Whether the profiles are parabolas, so that no search is needed."""
        return self.trial.problem.solver.is_exact


def script_likelihood(context: Context) -> ScriptLikelihood | None:
    """None unless the scene shows that lens."""
    if (context.scene.step, context.scene.lens) == ("uncertainty", "likelihood"):
        with suppress(InputError):  # as on the page, the fit stands without it
            return ScriptLikelihood(Trial(context))
    return None
