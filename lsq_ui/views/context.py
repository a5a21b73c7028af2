"""What a step is given to work from."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from lsq_core.common import Range, lazy
from lsq_ui.scene.settings import Scene
from lsq_ui.study.finder import StudyFinder
from lsq_ui.study.study import Study

Frames = dict[str, list[Range]]
# Axes are kept while the ones wanted are between these multiples of their span.
_NARROWEST, _WIDEST = 0.3, 3
_MARGIN = 0.04  # of a wanted range, which the axes on screen need not cover


@dataclass(frozen=True)
class Refusal:
    """An entry that was not taken. It stays in its box, to be corrected."""

    texts: list[str]
    reason: str


@dataclass
class Context:
    """One request’s scene, its study, and the axes on screen."""

    scene: Scene
    finder: StudyFinder
    moving: bool = False  # a drag is under way
    patient: bool = False  # long work is allowed
    held: Frames = field(default_factory=dict)  # the axes now on screen
    frames: Frames = field(default_factory=dict)  # the axes that this view uses
    is_coarse: bool = False
    refusals: dict[str, Refusal] = field(default_factory=dict)  # by the name of the edit

    @lazy
    def study(self) -> Study:
        return self.finder.study(self.scene)

    def at(self, scene: Scene) -> "Context":
        """The same request, about another scene."""
        return Context(scene, self.finder, self.moving, self.patient, self.held)

    def frame(self, name: str, wanted: list[Range], subject: Sequence[Range] | None = None) -> list[Range]:
        """Axes hold still in a drag. After it they move only if the subject has left them or shrunk."""
        held = self.held.get(name, [])
        needed = subject or [*map(_without_margin, wanted)]
        keeps = len(held) == len(wanted) and (self.moving or all(map(_still_suits, held, wanted, needed)))
        self.frames[name] = held if keeps else wanted
        return self.frames[name]

    @lazy
    def order(self) -> list[int]:
        """The parameters, with the pair on the surface first. With groups, the first group's come next."""
        problem, wanted = self.study.squares_problem, [self.scene.across, self.scene.up]
        if groups := problem.groups:
            wanted += [groups.name_of(name, groups.levels[0]) for name in problem.model_names]
        names = problem.names
        chosen = [names.index(name) for name in wanted if name in names]
        return list(dict.fromkeys([*chosen, *range(len(names))]))

    @property
    def pair(self) -> list[int]:
        """The one or two parameters on the surface."""
        return self.order[:2]


def _still_suits(held: Range, wanted: Range, needed: Range) -> bool:
    low, high = held
    covers = low <= needed[0] and needed[1] <= high
    return covers and _NARROWEST < (wanted[1] - wanted[0]) / (high - low) < _WIDEST


def _without_margin(wanted: Range) -> Range:
    margin = (wanted[1] - wanted[0]) * _MARGIN
    return wanted[0] + margin, wanted[1] - margin
