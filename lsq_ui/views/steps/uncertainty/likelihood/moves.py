"""The actions that move the line: by its point on the surface, or by its handles."""

import numpy as np
from scipy import optimize

import lsq_core as lsq
from lsq_core.common import Array
from lsq_ui.scene.changes import changed
from lsq_ui.scene.kinds import Numbers
from lsq_ui.scene.settings import Scene
from lsq_ui.study.study import Study
from lsq_ui.text.numbers import digits_to_differ
from lsq_ui.views.context import Context
from lsq_ui.views.searches.trial import Trial, height_at, standard_errors

_FINEST_MOVE = 1e-4  # of a standard error; a link keeps no more digits than show this
_PROBE = 1e-8  # the square of the step, in standard errors, by which the handles' slopes are found
_HUGE_MISS = 1e100  # stands for a handle at which the model is undefined


def _moved_to(context: Context, point: Array) -> Scene:
    finest = _FINEST_MOVE * standard_errors(context.study)[context.pair]
    rounded = tuple(
        float(f"{value:.{digits_to_differ(value, value + step)}g}")
        for value, step in zip(point, finest, strict=True)
    )
    if not np.isfinite(height_at(context, np.array(rounded))[1]):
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
