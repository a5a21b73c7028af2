"""The numbers behind Least Squares Explorer. `docs/python-api.md` shows how to use them."""

from lsq_core.curves import CURVES
from lsq_core.data.reading import AmbiguityError, Limits, ReadOptions, Table, read_table
from lsq_core.data.simulation import Flaws, simulate
from lsq_core.errors import InputError
from lsq_core.fitting import Fit, fit
from lsq_core.inference.answers.estimate import Estimate
from lsq_core.inference.bayes.posterior import Posterior, posterior
from lsq_core.inference.comparison import Comparison, compare
from lsq_core.inference.diagnostics import diagnose
from lsq_core.inference.groups import group_tests
from lsq_core.inference.likelihood import Likelihood
from lsq_core.inference.profiles import profile_intervals
from lsq_core.models.formula import Formula
from lsq_core.models.linear import Line, Polynomial
from lsq_core.models.losses import Absolute, Huber, Poisson, Squares
from lsq_core.problem import Problem
from lsq_core.search.grid import Grid, grid_search
from lsq_core.search.optimizers import Run, optimize

__all__ = [
    "CURVES",
    "Absolute",
    "AmbiguityError",
    "Comparison",
    "Estimate",
    "Fit",
    "Flaws",
    "Formula",
    "Grid",
    "Huber",
    "InputError",
    "Likelihood",
    "Limits",
    "Line",
    "Poisson",
    "Polynomial",
    "Posterior",
    "Problem",
    "ReadOptions",
    "Run",
    "Squares",
    "Table",
    "compare",
    "diagnose",
    "fit",
    "grid_search",
    "group_tests",
    "optimize",
    "posterior",
    "profile_intervals",
    "read_table",
    "simulate",
]
