"""Every setting, declared once. Its control, its place in a link and its checks all come from here.

Links are a stored format: a setting's name, meaning and default may not change. See docs/links-and-tours.md.
"""

from dataclasses import dataclass, fields
from typing import Any

from lsq_ui.scene.examples import EXAMPLES
from lsq_ui.scene.settings.answers import AnswerSettings
from lsq_ui.scene.settings.bayes import BayesSettings
from lsq_ui.scene.settings.declaring import Disturbance, Setting
from lsq_ui.scene.settings.figure import FigureSettings
from lsq_ui.scene.settings.general import UPLOAD, GeneralSettings
from lsq_ui.scene.settings.lab import LabSettings
from lsq_ui.scene.settings.likelihood import LikelihoodSettings


@dataclass(frozen=True)
class Scene(BayesSettings, LikelihoodSettings, FigureSettings, AnswerSettings, LabSettings, GeneralSettings):
    """All that the page shows follows from one of these, and from the file that it names."""


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Scene)}
FITTED = tuple(name for name, setting in SETTINGS.items() if setting.disturbance is not Disturbance.VIEW)
OPENING = {name: Scene(data=name, **example.settings) for name, example in EXAMPLES.items()} | {
    UPLOAD: Scene(data=UPLOAD)
}
_MEANINGS = [name for name, setting in SETTINGS.items() if setting.disturbance is Disturbance.MEANING]
_LAPSED = {name: getattr(Scene, name) for name, setting in SETTINGS.items() if setting.lapses}


def lapsing_defaults(scene: Scene) -> dict[str, Any]:
    """An example's window and start hold only while the parameters mean what they meant in it."""
    opening = OPENING[scene.data]
    if all(getattr(scene, name) == getattr(opening, name) for name in _MEANINGS):
        return {name: getattr(opening, name) for name in _LAPSED}
    return _LAPSED


def is_simulated(scene: Scene) -> bool:
    return scene.data in EXAMPLES and EXAMPLES[scene.data].load is None


def parse_setting(name: str, texts: list[str]) -> object:
    """The checked value that these texts give the setting. Raises InputError."""
    return SETTINGS[name].kind.parse(texts)
