"""The one place that asks what kind of model and loss a surface has."""

from lsq_core.models.linear.bound import BoundDesign
from lsq_core.solvers.curves.solver import CurveSolver, SquaresCurveSolver
from lsq_core.solvers.linear import BowlSolver, LinearSolver
from lsq_core.solvers.solver import Solver
from lsq_core.solvers.surface import Surface


def choose_solver(surface: Surface) -> Solver:
    model, loss = surface.bound, surface.loss
    if isinstance(model, BoundDesign) and len(surface.linear_parameters) == len(model.names):
        if loss.sums_squares:
            return BowlSolver(surface)
        if loss.has_exact_steps:
            return LinearSolver(surface)
    return SquaresCurveSolver(surface) if loss.sums_squares else CurveSolver(surface)
