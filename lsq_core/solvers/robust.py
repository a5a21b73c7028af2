"""The best fit under the absolute or Huber loss."""

from contextlib import suppress

from lsq_core.common import Array
from lsq_core.errors import InputError
from lsq_core.models.formula import Formula
from lsq_core.models.formula.structure import has_kinks, linear_parameters
from lsq_core.models.losses import Squares
from lsq_core.problem import Problem, Start
from lsq_core.solvers.nonlinear import checked_start, not_converged, root_at, solve_nonlinear
from lsq_core.solvers.refit import refit, refit_formula

_TOLERANCE = 1e-14
_ROUNDS = 200


def solve_robust(problem: Problem, start: Start = None) -> tuple[Array, float, Array]:
    """The values, the summed loss, and a least-squares root that serves only to size windows."""
    if problem.design:
        values, heights = refit(problem, problem.linear.values[None], list(range(problem.p)))
        return values[0], float(heights[0]), problem.linear.root
    try:
        return descend_robustly(problem, start)
    except InputError:
        with suppress(InputError):  # from afar, squares are the better guide along a curved valley
            return descend_robustly(problem, solve_nonlinear(problem.with_loss(Squares()), start)[0])
        raise


def descend_robustly(problem: Problem, start: Start) -> tuple[Array, float, Array]:
    assert isinstance(problem.model, Formula)
    first, tree = checked_start(problem, start), problem.model.tree
    values, heights, converged = refit_formula(
        problem, first[None], list(range(problem.p)), _TOLERANCE, _ROUNDS
    )
    if has_kinks(tree):  # a kink that rests on a row stops the descent, though the rest may still move
        values, heights = refit(problem, values, list(linear_parameters(tree)))
    root = root_at(problem, values[0], first)
    if not converged[0]:
        raise not_converged(problem, values[0])
    return values[0], float(heights[0]), root
