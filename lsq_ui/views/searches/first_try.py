"""Where the first guess and the optimizers' start may lie: plainly off the fit, and yet in sight of it."""

import numpy as np

from lsq_core.common import HIGHEST, Array
from lsq_ui.study.study import Study
from lsq_ui.views.figures.description import padded

SHARES_OF_THE_WAY = tuple(0.5**halvings for halvings in range(36))  # enough for timestamps as x
_PLACES = 101  # along x
_ENDS = 15  # of those at each end of x, where a curve may run off the plot
_STOPS = 16  # on the way to the fit
_MARGIN = 0.1  # of the plot
_FARTHEST_AT_ENDS = 2  # heights of the plot
_HIGHEST_RIDGE = 3  # times the height where the way begins


def is_in_sight(study: Study, values: Array) -> bool:
    """Whether these parameters draw a curve on the data plot, with no pole between them and the fit's."""
    with np.errstate(all="ignore"):
        return _is_on_plot(study, values) and _has_way_down(study, values)


def _is_on_plot(study: Study, values: Array) -> bool:
    problem = study.problem
    if not study.has_curve or problem.groups:
        return True
    x = study.selected.x[0].values
    along = problem.inputs([np.linspace(x.min(), x.max(), _PLACES)])
    curve, fitted = (problem.predict(each, along) for each in (values, study.fit.values))
    low, high = padded(study.selected.y.values, fitted, share=_MARGIN)
    beyond = np.where(np.isfinite(fitted), np.maximum(low - curve, curve - high), 0) / (high - low)
    return bool((beyond[_ENDS:-_ENDS] <= 0).all() and (beyond <= _FARTHEST_AT_ENDS).all())


def _has_way_down(study: Study, values: Array) -> bool:
    solver = study.problem.solver
    way = np.linspace(values, study.fit.values, 1 if solver.has_one_basin else _STOPS)
    heights = solver.refit(way, [])[1]
    return bool(heights[0] < HIGHEST and (heights <= _HIGHEST_RIDGE * heights[0]).all())
