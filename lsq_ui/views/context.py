"""What a step is given to work from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import lsq_core as lsq
from lsq_core.common import Range, lazy
from lsq_core.search.grid import evaluations
from lsq_ui.scene.settings import Scene
from lsq_ui.study.finder import StudyFinder
from lsq_ui.study.study import Study

Frames = dict[str, list[Range]]
# Model evaluations that a surface may take before a coarser one is shown first.
_WHILE_MOVING = 600_000
_AT_REST = 20_000_000


@dataclass
class Context:
    scene: Scene
    finder: StudyFinder
    moving: bool = False  # a drag is under way
    patient: bool = False  # long work is allowed
    held: Frames = field(default_factory=dict)  # the axes now on screen
    frames: Frames = field(default_factory=dict)  # the axes that this view uses
    is_coarse: bool = False

    @lazy
    def study(self) -> Study:
        return self.finder.study(self.scene)

    def at(self, scene: Scene) -> "Context":
        return Context(scene, self.finder, self.moving, self.patient, self.held)

    def frame(self, name: str, wanted: list[Range], subject: Sequence[Range] | None = None) -> list[Range]:
        """Axes hold still in a drag. After it they move only if the subject has left them or shrunk."""
        held = self.held.get(name, [])
        keeps = len(held) == len(wanted) and (
            self.moving
            or all(
                low <= needed[0] and needed[1] <= high and 0.3 < (best[1] - best[0]) / (high - low) < 3
                for (low, high), best, needed in zip(held, wanted, subject or map(_core, wanted), strict=True)
            )
        )
        self.frames[name] = held if keeps else wanted
        return self.frames[name]

    @lazy
    def order(self) -> list[int]:
        """The parameters, with the pair on the surface first."""
        names = self.study.squares_problem.names
        chosen = [names.index(name) for name in (self.scene.across, self.scene.up) if name in names]
        return list(dict.fromkeys([*chosen, *range(len(names))]))

    @property
    def pair(self) -> list[int]:
        return self.order[:2]

    def cost(self, points: int, over: Sequence[int], others: str) -> int:
        problem = self.study.problem
        return evaluations(problem, points ** len(over), others == "refit" and len(over) < problem.p)

    def affordable(self, points: int, over: Sequence[int], others: str, budget: float) -> int:
        """`points` a side, or as many as this many evaluations allow."""
        cost = self.cost(points, over, others)
        return (
            points
            if cost <= budget
            else min(max(math.floor(points * (budget / cost) ** (1 / len(over))), 4), points)
        )

    def grid(self, window: Sequence[Range], points: int, over: Sequence[int], others: str) -> lsq.Grid:
        """The grid asked for, or for now a coarser one."""
        study = self.study

        def key() -> tuple:
            return "grid", tuple(window), points, tuple(over), others

        if not self.patient and key() not in study.results:
            quick = self.affordable(points, over, others, _WHILE_MOVING if self.moving else _AT_REST)
            self.is_coarse |= quick < points
            points = quick
        return study.results.get(
            key(), lambda: lsq.grid_search(study.problem, window, points, over, others, study.fit)
        )

    def backdrop(self, window: Sequence[Range], others: str | None = None) -> lsq.Grid:
        """A surface to draw other things on, where the resolution is no one's choice."""
        others = others or self.scene.others
        points = 400 if len(self.pair) == 1 else 160 if self.study.problem.is_quadratic else 100
        return self.grid(window, self.affordable(points, self.pair, others, 1e8), self.pair, others)


def _core(wanted: Range) -> Range:
    margin = (wanted[1] - wanted[0]) * 0.04
    return wanted[0] + margin, wanted[1] - margin
