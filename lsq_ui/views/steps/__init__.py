"""One module a step. Each gives its view, its controls and the actions of its buttons."""

from collections.abc import Callable, Mapping
from typing import Protocol

from lsq_ui.scene.settings import Scene
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control
from lsq_ui.views.step import View
from lsq_ui.views.steps import check, grid, guess, optimize, solve, uncertainty


class Step(Protocol):
    @property
    def actions(self) -> Mapping[str, Callable[[Context, list[str]], Scene]]: ...
    def show(self, context: Context) -> View: ...
    def controls(self, context: Context) -> list[Control]: ...


STEPS: dict[str, Step] = {
    "guess": guess,
    "grid": grid,
    "optimize": optimize,
    "solve": solve,
    "uncertainty": uncertainty,
    "check": check,
}
