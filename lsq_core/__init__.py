"""The numbers behind Least Squares Explorer. `docs/python-api.md` shows how to use them."""

from lsq_core.curves import CURVES
from lsq_core.design import Line, Polynomial
from lsq_core.diagnostics import diagnose
from lsq_core.errors import InputError
from lsq_core.fitting import Fit, fit
from lsq_core.formula import Formula
from lsq_core.grid import Grid, grid_search
from lsq_core.losses import Absolute, Huber, Squares
from lsq_core.optimizers import Run, optimize
from lsq_core.problem import Problem
from lsq_core.profiles import profile_intervals
from lsq_core.reading import Limits, ReadOptions, Table, read_table
from lsq_core.simulation import Flaws, simulate

__all__ = [
    "CURVES",
    "Absolute",
    "Fit",
    "Flaws",
    "Formula",
    "Grid",
    "Huber",
    "InputError",
    "Limits",
    "Line",
    "Polynomial",
    "Problem",
    "ReadOptions",
    "Run",
    "Squares",
    "Table",
    "diagnose",
    "fit",
    "grid_search",
    "optimize",
    "profile_intervals",
    "read_table",
    "simulate",
]
