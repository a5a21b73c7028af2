"""The line and σ on trial in the Likelihood lens, and what they make of the data."""

from dataclasses import dataclass

import numpy as np

import lsq_core as lsq
from lsq_core.common import Array, Range, lazy
from lsq_core.inference.profiles import crossings
from lsq_core.search.grid import at_points
from lsq_ui.study.study import Study
from lsq_ui.views.context import Context
from lsq_ui.views.figures.description import padded

_ERRORS_SHOWN = 4.5  # standard errors to either side of the summit


@dataclass
class Trial:
    """Raises InputError if the fit has no likelihood."""

    context: Context

    def __post_init__(self) -> None:
        self.study = self.context.study
        self.fit, self.problem = self.study.fit, self.study.problem
        self.level = self.context.scene.level / 100
        self.held_sigma = None if self.problem.errors_known else self.context.scene.trial_sigma
        self.likelihood = lsq.Likelihood(self.problem, self.held_sigma)
        if self.problem.uncertainty.x_errors is not None:
            self.likelihood.row_sds(self.fit.values)  # which says why such rows have no density
        if self.fit.is_perfect and not self.problem.errors_known:
            raise lsq.InputError(
                "The fit is perfect, so the likelihood grows without end as σ shrinks: it has no summit."
            )
        self.values, self.height, self.is_moved = self.fit.values, self.fit.ssq, False
        point = self.context.scene.trial
        if len(point) == len(self.context.pair):
            values, height = height_at(self.context, np.array(point))
            if np.isfinite(height):
                self.values, self.height, self.is_moved = values, height, True

    @property
    def noun(self) -> str:
        if not self.study.has_curve or self.problem.groups:
            return "model"
        return "line" if self.problem.bound.is_line else "curve"

    @property
    def name(self) -> str:
        return f"Your {self.noun}"

    @property
    def sigma(self) -> float:
        return self.likelihood.sigma_at(self.height)

    @lazy
    def predicted(self) -> Array:
        return self.problem.predict(self.values)

    @lazy
    def sds(self) -> Array:
        return self.likelihood.row_sds(self.values)

    @lazy
    def row_logs(self) -> Array:
        return self.likelihood.row_logs(self.values)

    @property
    def log(self) -> float:
        return float(self.row_logs.sum())

    @property
    def summit(self) -> float:
        """Of the hill on screen, which is lower than the fit's own while σ is held."""
        return float(self.likelihood.of_heights(self.fit.ssq))

    @lazy
    def intervals(self) -> Array:
        """Where each profile meets the χ² cut, of shape (p, 2)."""
        key = "likelihood crossings", self.level, self.held_sigma
        return self.study.results.get(
            key, lambda: crossings(self.fit, self.level, "likelihood", self.held_sigma)
        )

    @property
    def wald(self) -> Array | None:
        """The t intervals, or z intervals, where the loss has them."""
        return self.fit.statistics.wald(self.level) if self.problem.loss.supports_inference else None

    @lazy
    def window(self) -> list[Range]:
        """The surface's axes, which hold the summit and the line."""
        pair = self.context.pair
        best, mine = self.fit.values[pair], self.values[pair]
        reach = _ERRORS_SHOWN * standard_errors(self.study)[pair]
        wanted = [padded(ends, share=0.05) for ends in np.c_[best - reach, best + reach, mine]]
        subject = [(min(ends), max(ends)) for ends in np.c_[best - reach / 2, best + reach / 2, mine]]
        return self.context.frame("likelihood", wanted, subject)


def best_sigma(study: Study) -> float:
    """The likeliest σ at the fit, or 1 where error bars or counts give the noise's size."""
    return study.results.get("best sigma", lambda: lsq.Likelihood(study.problem).sigma_at(study.fit.ssq))


def standard_errors(study: Study) -> Array:
    """About each parameter's standard error, under any noise."""
    return best_sigma(study) * study.fit.unit_errors


def height_at(context: Context, point: Array) -> tuple[Array, float]:
    """All the parameters and the height at a point of the surface."""
    values, heights = at_points(context.study.fit, context.pair, point[None], refit_others=True)
    return values[0], float(heights[0])
