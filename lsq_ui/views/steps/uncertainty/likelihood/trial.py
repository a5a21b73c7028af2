"""The line and σ on trial, what they make of the data, and the actions that move the line."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize

import lsq_core as lsq
from lsq_core.common import Array, Range, lazy
from lsq_core.inference.profiles import crossings
from lsq_core.search.grid import at_points
from lsq_ui.scene.changes import changed
from lsq_ui.scene.kinds import Numbers
from lsq_ui.scene.settings import Scene
from lsq_ui.study.study import Study
from lsq_ui.text.numbers import digits_to_differ
from lsq_ui.views.context import Context
from lsq_ui.views.figures.description import padded

_ERRORS_SHOWN = 4.5  # standard errors to either side of the summit
_FINEST_MOVE = 1e-4  # of a standard error; a link keeps no more digits than show this
_PROBE = 1e-8  # the square of the step, in standard errors, by which the handles' slopes are found
_HUGE_MISS = 1e100  # stands for a handle at which the model is undefined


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
            values, height = _at(self.context, np.array(point))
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


def _at(context: Context, point: Array) -> tuple[Array, float]:
    """All the parameters and the height at a point of the surface."""
    values, heights = at_points(context.study.fit, context.pair, point[None], refit_others=True)
    return values[0], float(heights[0])


def _moved_to(context: Context, point: Array) -> Scene:
    finest = _FINEST_MOVE * standard_errors(context.study)[context.pair]
    rounded = tuple(
        float(f"{value:.{digits_to_differ(value, value + step)}g}")
        for value, step in zip(point, finest, strict=True)
    )
    if not np.isfinite(_at(context, np.array(rounded))[1]):
        raise lsq.InputError("The model is undefined there.")
    return changed(context.scene, trial=rounded)


def move_point(context: Context, texts: list[str]) -> Scene:
    size = len(context.pair)
    return _moved_to(context, np.array(Numbers(size, size).parse(texts)))


def has_handles(study: Study) -> bool:
    """Whether a handle for each parameter settles the curve."""
    return study.has_curve and not study.problem.groups and study.problem.p <= 2


def move_handles(context: Context, texts: list[str]) -> Scene:
    """The curve through these points, or as near as it can come. They are each x, then each y."""
    trial = Trial(context)
    if not has_handles(trial.study):
        raise lsq.InputError("This model has no handles. Move its point on the surface.")
    problem, errors = trial.problem, standard_errors(trial.study)
    x, y = np.reshape(Numbers(2 * problem.p, 2 * problem.p).parse(texts), (2, -1))
    inputs = problem.inputs([x])

    @np.errstate(all="ignore")
    def misses(moves: Array) -> Array:
        gaps = problem.predict(trial.values + errors * moves, inputs) - y
        return np.nan_to_num(gaps, nan=_HUGE_MISS, posinf=_HUGE_MISS, neginf=-_HUGE_MISS)

    # Asked for its full output, it does not warn of a handle that is out of the curve's reach.
    moves = optimize.leastsq(misses, np.zeros(problem.p), epsfcn=_PROBE, full_output=True)[0]
    return _moved_to(context, (trial.values + errors * moves)[context.pair])
