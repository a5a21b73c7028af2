"""The choice of lens in Uncertainty, and the settings of the Bayes lens."""

from dataclasses import dataclass

from lsq_ui.scene.kinds import Choice
from lsq_ui.scene.settings.declaring import setting

LENS_LABELS = {"frequentist": "Frequentist", "likelihood": "Likelihood", "bayes": "Bayes"}


@dataclass(frozen=True)
class BayesSettings:
    lens: str = setting("frequentist", "Lens", Choice(LENS_LABELS))
