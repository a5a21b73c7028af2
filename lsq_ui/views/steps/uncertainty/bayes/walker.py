"""One Metropolis walker over the posterior, to be watched."""

import math
from typing import Any

import numpy as np

from lsq_core.common import Array
from lsq_core.inference.bayes.posterior import Posterior
from lsq_core.inference.bayes.walker import VERDICTS, Walk, walk
from lsq_ui.views.figures.description import Axis, Figure, Trace, area, line, pack, padded
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.steps.uncertainty.bayes.belief import Belief

STEPS = 2_000
_STEPS_IN_MOTION = 150  # the start of the same walk
_START_OFFSET = -2.5  # widths from the summit, so that the walker has to find its way in
_PATH_HEIGHT = 1.12  # over one parameter, the path climbs to here as time passes


def _start(posterior: Posterior) -> Array:
    top, factor, _ = posterior.summits[0]
    aside = top + _START_OFFSET * factor.sum(axis=1) / math.sqrt(len(top))
    return aside if np.isfinite(posterior.target.log_posterior(aside)) else top


class Walker:
    def __init__(self, belief: Belief) -> None:
        self.belief, self.context = belief, belief.context
        scene, posterior = self.context.scene, belief.posterior
        self.steps = _STEPS_IN_MOTION if self.context.moving else STEPS
        key = (
            "walk",
            scene.prior_mean,
            scene.prior_sd,
            scene.known_sigma,
            scene.stride,
            scene.tilted,
            self.steps,
        )
        self.walk: Walk = self.context.study.results.get(
            key, lambda: walk(posterior, _start(posterior), scene.stride, self.steps, tilted=scene.tilted)
        )

    @property
    def has_mixed(self) -> bool:
        return not self.context.moving and self.walk.verdict == "mixed"

    @property
    def verdict(self) -> str:
        if self.context.moving:
            return f"These are the first {self.steps} steps. Let go to see whether the walker mixes."
        return VERDICTS[self.walk.verdict]

    @property
    def ends(self) -> Array | None:
        """The intervals by the walk alone, only if it has mixed."""
        tails = [(1 - self.belief.level) / 2, (1 + self.belief.level) / 2]
        return np.quantile(self.walk.path[self.walk.warm_up :], tails, axis=0).T if self.has_mixed else None

    def _places(self, values: Array) -> tuple[Array, Array]:
        """In the surface's plot."""
        pair = self.context.pair
        up = values[:, pair[1]] if len(pair) == 2 else np.arange(len(values)) * _PATH_HEIGHT / STEPS
        return values[:, pair[0]], up

    def path(self) -> Trace:
        x, y = self._places(self.walk.path)
        has_moved = np.r_[True, self.walk.accepted] | (len(self.context.pair) == 1)
        return line(x[has_moved], y[has_moved], "walker", "Walker", width=1, opacity=0.7)

    def trace_plot(self, k: int) -> Figure:
        belief, name, values = self.belief, self.belief.posterior.problem.names[k], self.walk.path[:, k]
        (span,) = self.context.frame(f"trace {k}", [padded(values, belief.of_posterior(k))])
        traces = [line(np.arange(len(values)), values, "walker-trace", width=1)]
        if belief.credible is not None:
            traces.insert(
                0, area([0, STEPS, STEPS, 0], np.repeat(belief.credible[k], 2), "sample", opacity=0.25)
            )
        alt = f"The walker’s {name} at each of {self.steps:,} steps. {self.verdict}"
        return Figure(f"trace-{k}", name, alt, Axis("step", (0, STEPS), "whole"), Axis("", span), traces)

    def replay(self, scatter: Scatter) -> dict[str, Any]:
        """The proposals. The path is the start, and then those that were accepted."""
        study, proposed = self.context.study, np.vstack([self.walk.path[:1], self.walk.proposals])
        problem, (x, y) = study.problem, self._places(proposed)
        curves = None
        if study.has_curve and not (problem.groups or study.fit.is_fragile):
            working = problem.bound.working(problem.parameters.for_model(proposed))
            curves = {
                "program": problem.bound.program,
                "along": pack(scatter.along),
                "working": pack(working),
            }
        return {
            "x": pack(x),
            "y": pack(y),
            "accepted": pack(np.r_[True, self.walk.accepted], "u1"),
            "chances": pack(np.r_[1, self.walk.chances], "f4"),
            "curves": curves,
        }
