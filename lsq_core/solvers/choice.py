"""The one place that asks what kind of model, parameters and loss a surface has."""

from lsq_core.models.linear.bound import LinearModel
from lsq_core.solvers.condensed import descends_condensed
from lsq_core.solvers.curves.solver import CurveSolver, SquaresCurveSolver
from lsq_core.solvers.delegating.bounded import BoundedSolver
from lsq_core.solvers.delegating.separate import SeparateSolver
from lsq_core.solvers.linear import BowlSolver, LinearSolver
from lsq_core.solvers.solver import Solver
from lsq_core.solvers.surface import Surface


def choose_solver(surface: Surface) -> Solver:
    joint = _joint_solver(surface)
    if joint.is_exact or surface.groups is None or set(surface.groups.shared) & set(surface.names):
        return joint
    return SeparateSolver(joint, choose_solver)


def _joint_solver(surface: Surface) -> Solver:
    loss = surface.loss
    descents = SquaresCurveSolver(surface) if loss.sums_squares else CurveSolver(surface)
    if surface.parameters.bounds.exist:
        return BoundedSolver(descents, choose_solver)
    if isinstance(surface.bound, LinearModel) and surface.is_of_differences and surface.p:
        if loss.sums_squares:
            return BowlSolver(surface)
        if loss.has_exact_steps and not descends_condensed(surface):
            return LinearSolver(surface)
    return descents
