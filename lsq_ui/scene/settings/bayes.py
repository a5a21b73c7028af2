"""The choice of lens in Uncertainty, and the settings of the Bayes lens."""

from dataclasses import dataclass, replace

from lsq_core.data.columns import MAX_LEVELS
from lsq_ui.scene.kinds import Choice, Flag, NamedNumbers, Number
from lsq_ui.scene.settings.declaring import setting

LENS_LABELS = {"frequentist": "Frequentist", "likelihood": "Likelihood", "bayes": "Bayes"}
SPREAD = Number(1e-100, 1e100)
_BY_PARAMETER = NamedNumbers(2 * MAX_LEVELS)


@dataclass(frozen=True)
class BayesSettings:
    lens: str = setting("frequentist", "Lens", Choice(LENS_LABELS))

    # A parameter with no sd has a flat prior, and one with no mean is centred on zero.
    prior_mean: tuple[tuple[str, float], ...] = setting((), "Prior mean", _BY_PARAMETER, lapses=True)
    prior_sd: tuple[tuple[str, float], ...] = setting((), "Prior sd", _BY_PARAMETER, lapses=True)
    known_sigma: float | None = setting(None, "Known σ", replace(SPREAD, optional=True), lapses=True)

    stride: float = setting(1.0, "Step size", Number(1e-6, 1e6))
    tilted: bool = setting(True, "Tilt steps like the posterior", Flag())
