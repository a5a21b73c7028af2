"""The settings of the Likelihood lens."""

from dataclasses import dataclass

from lsq_ui.scene.kinds import Choice, Number, Numbers
from lsq_ui.scene.settings.declaring import setting


@dataclass(frozen=True)
class LikelihoodSettings:
    trial: tuple[float, ...] = setting((), "Your line", Numbers(2), lapses=True)  # none is the summit
    # None is the likeliest for each line.
    trial_sigma: float | None = setting(None, "Your σ", Number(1e-100, 1e100, optional=True), lapses=True)
    relief: str = setting("hill", "Surface", Choice({"bowl": "Bowl", "hill": "Hill"}))
