"""Fit my data: one workspace for someone who wants an answer."""

from lsq_ui.views.context import Context
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.readings import fit_readings
from lsq_ui.views.step import Area, Step, View


def show(context: Context) -> View:
    scatter = Scatter(context)
    scatter.add_fit()
    return View(scatter.figure(), Area(), Area(), fit_readings(context.study))


STEP = Step(show, lambda context: [])
