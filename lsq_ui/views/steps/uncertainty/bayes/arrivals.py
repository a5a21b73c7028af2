"""Rows arrive one at a time, and the posterior tightens."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lsq_core.checkpoints import checkpoint
from lsq_core.common import Array, lazy
from lsq_core.inference.bayes.posterior import Posterior
from lsq_ui.text.numbers import count
from lsq_ui.views.figures.description import Axis, Figure, Trace, area, line, markers, padded, pieces
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.searches.belief import posterior_of
from lsq_ui.views.steps.uncertainty.bayes.belief import Belief, draws_from, span_text
from lsq_ui.views.steps.uncertainty.bayes.pictures import axes_over, density_traces, draw_markers, fan

_STAGES = {"exact": 50, "grid": 16, "sampled": 6}  # by how much work one posterior is
_SHARES_IN_MOTION = (0.15, 0.4, 1)  # of the rows


class Stage(NamedTuple):
    rows: int
    posterior: Posterior
    ends: Array | None  # of the credible intervals


def row_counts(n: int, stages: int) -> list[int]:
    """From none to all. Where there are too many rows for a stage each, the gaps grow."""
    counts = [0]
    while counts[-1] < n:
        last, left = max(counts[-1], 1), max(stages + 1 - len(counts), 1)
        grown = round(last * (n / last) ** (1 / left)) if counts[-1] else 1
        counts.append(counts[-1] + 1 if n - counts[-1] <= left else max(grown, counts[-1] + 1))
    return counts


def _band(rows: Array, ends: Array) -> Trace:
    """Between each two stages in a row that have an answer."""
    x = np.column_stack([rows[:-1], rows[1:], rows[1:], rows[:-1]])
    y = np.column_stack([ends[:-1, 0], ends[1:, 0], ends[1:, 1], ends[:-1, 1]])
    is_known = np.isfinite(y).all(axis=1)
    return area(pieces(x[is_known]), pieces(y[is_known]), "sample", opacity=0.3)


class Arrivals:
    def __init__(self, belief: Belief) -> None:
        self.belief, self.context, self.n = belief, belief.context, belief.posterior.problem.n
        self.counts = row_counts(self.n, _STAGES[belief.posterior.method])
        if self.context.moving:
            self.counts = sorted({math.ceil(self.n * share) for share in _SHARES_IN_MOTION})

    @lazy
    def stages(self) -> list[Stage]:
        scene = self.context.scene
        key = "arrivals", scene.prior_mean, scene.prior_sd, scene.known_sigma, scene.level, *self.counts
        return self.context.study.results.get(key, lambda: [*map(self._stage, self.counts)])

    def _stage(self, rows: int) -> Stage:
        checkpoint(self.counts.index(rows) / len(self.counts))
        posterior = posterior_of(self.context, rows)
        return Stage(rows, posterior, None if posterior.trouble else posterior.ends(self.belief.level))

    def funnel(self, k: int) -> Figure:
        """A parameter's credible interval against the rows seen."""
        belief, name = self.belief, self.belief.posterior.problem.names[k]
        rows = np.array(self.counts, dtype=float)
        ends = np.array([(np.nan, np.nan) if stage.ends is None else stage.ends[k] for stage in self.stages])
        wanted = padded(belief.of_data(k), belief.of_posterior(k), share=0.5)
        (span,) = self.context.frame(f"funnel {k}", [wanted])
        traces = [_band(rows, ends), *(line(rows, edge, "sample") for edge in ends.T)]
        traces.append(markers(np.repeat(rows, 2), ends.ravel(), "sample", size=4))
        if (truth := self.context.study.truth) is not None:
            traces.append(line([0, self.n], [truth[k]] * 2, "truth"))
        alt = f"The credible interval of {name} as rows arrive, from none to {self.n:,}."
        return Figure(
            f"funnel-{k}", name, alt, Axis("rows seen", (0, self.n), "whole"), Axis("", span), traces
        )

    def film(self, scatter: Scatter, figures: list[Figure]) -> list[dict[str, Any]]:
        """For the player, each stage's traces. `figures` are the data plot and the surface."""
        axes, pair, frames = axes_over(self.belief, is_rough=True), self.context.pair, []

        def packed(figure: Figure, traces: list[Trace]) -> list[Trace]:
            return replace(figure, traces=traces).to_json(moving=True)["traces"]

        for stage in self.stages:
            checkpoint()
            draws = draws_from(stage.posterior)
            logs = stage.posterior.window(pair, axes).log_posterior
            density = density_traces(axes, logs, "sample", "Posterior")
            frames.append(
                {
                    "rows": stage.rows,
                    "points": int((self.context.study.shown < stage.rows).sum()),
                    "text": self._describe(stage),
                    "fan": packed(figures[0], fan(scatter, draws)),
                    "surface": packed(figures[1], [*density, *draw_markers(self.belief, draws)]),
                }
            )
        return frames

    def _describe(self, stage: Stage) -> str:
        seen = f"{stage.rows:,} of {count(self.n, 'row')}"
        if stage.ends is None:
            return f"{seen}. {(stage.posterior.trouble or '').split('. ')[0].rstrip('.')}."
        names = stage.posterior.problem.names
        intervals = ", ".join(f"{names[k]} {span_text(*stage.ends[k])}" for k in self.context.pair)
        return f"{seen}. {self.context.scene.level:g}% credible: {intervals}."
