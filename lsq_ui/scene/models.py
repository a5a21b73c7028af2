"""The menu of models."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from lsq_core import Formula, Line, Polynomial
from lsq_core.curves import CURVES
from lsq_core.models.bound import Model


class ModelSettings(Protocol):
    """The settings of a scene that shape its model."""

    @property
    def origin(self) -> bool: ...
    @property
    def degree(self) -> int: ...
    @property
    def formula(self) -> str: ...


@dataclass(frozen=True)
class ModelEntry:
    label: str
    build: Callable[[ModelSettings], Model]
    settings: tuple[str, ...] = ()  # those that shape it, and so get a control
    folded: tuple[str, ...] = ()  # those whose control is under "More"
    name: str = ""  # in a report, where the label is an invitation


def _curve(name: str) -> ModelEntry:
    return ModelEntry(CURVES[name].label, lambda scene: CURVES[name], folded=("initial",))


MODELS = {
    "line": ModelEntry("Straight line", lambda scene: Line(not scene.origin), ("origin",)),
    "polynomial": ModelEntry(
        "Polynomial", lambda scene: Polynomial(scene.degree, not scene.origin), ("degree", "origin")
    ),
    **{name: _curve(name) for name in CURVES},
    "formula": ModelEntry(
        "Type a formula…", lambda scene: Formula(scene.formula), ("formula", "initial"), name="Typed formula"
    ),
}
