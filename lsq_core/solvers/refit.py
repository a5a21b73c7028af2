"""The lowest point over some parameters while the rest are held, for many cells at once."""

import numpy as np

from lsq_core.common import Array, blocks
from lsq_core.models.formula import Formula
from lsq_core.models.formula.structure import is_linear_in
from lsq_core.problem import Problem
from lsq_core.solvers.descent import descend, robust_step, squares_step

_BLOCK_VALUES = 65_536


def refit(problem: Problem, values: Array, free: list[int]) -> tuple[Array, Array]:
    """Each row of `values` with its `free` parameters re-fitted from there, and its height or NaN."""
    values = np.array(values, dtype=float)
    with np.errstate(all="ignore"):
        if not free:
            heights = problem.ssq(values)
        elif isinstance(problem.model, Formula):
            heights = np.empty(len(values))
            for cells in blocks(len(values), _BLOCK_VALUES // (problem.n * len(free))):
                values[cells, free], heights[cells], _ = refit_formula(problem, values[cells], free)
        else:
            heights = _refit_linear(problem, values, free)
    return values, np.where(np.isfinite(heights), heights, np.nan)


def refit_formula(
    problem: Problem, cells: Array, free: list[int], tolerance: float = 1e-9, rounds: int = 60
) -> tuple[Array, Array, np.ndarray]:
    """One batch: the free parameters' values, the heights and which have converged."""
    formula = problem.model
    assert isinstance(formula, Formula)

    def linearize(free_values: Array, running: np.ndarray) -> tuple[Array, Array]:
        values = cells[running]
        values[:, free] = free_values
        predicted, slopes = formula.linearize(values, problem.x, free)
        return problem.weigh(problem.y - predicted), problem.weigh(slopes)

    if problem.is_squares and len(free) == 1 and is_linear_in(formula.tree, free):
        # One step is exact. Taken from zero, it cannot cancel against a start of the wrong size.
        residuals, slopes = linearize(np.zeros((len(cells), 1)), np.arange(len(cells)))
        best = squares_step(slopes, residuals, 0.0)
        return best, problem.loss.total(residuals - best * slopes[:, 0]), np.ones(len(cells), dtype=bool)
    return descend(linearize, cells[:, free], problem.loss, tolerance, rounds)


def _refit_linear(problem: Problem, values: Array, free: list[int]) -> Array:
    """Moves `values` in place and returns their heights."""
    solution = problem.linear
    # Row j of `directions` moves the free parameters so that the fitted values move by column j of Q.
    basis, triangle = np.linalg.qr(solution.factor[:, free])
    directions = np.linalg.inv(triangle).T
    values[:, free] -= (values - solution.values) @ solution.factor.T @ basis @ directions
    if problem.is_squares:
        return problem.ssq(values)
    assert problem.design is not None
    columns = problem.weigh((solution.working_root @ basis).T @ problem.design.working(problem.x))
    heights = np.empty(len(values))
    for cells in blocks(len(values), _BLOCK_VALUES // columns.size):
        residuals = problem.residuals(values[cells])
        steps = robust_step(
            problem.loss, np.broadcast_to(columns, (len(residuals), *columns.shape)), residuals
        )
        values[cells, free] += steps @ directions
        heights[cells] = problem.loss.total(residuals - steps @ columns)
    return heights
