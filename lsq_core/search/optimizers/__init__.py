"""Optimizers that record their history, and one judge of whether they arrived."""

from lsq_core.search.optimizers.objective import safe_step_size
from lsq_core.search.optimizers.run import MAX_ITERATIONS, METHODS, Run, optimize

__all__ = ["MAX_ITERATIONS", "METHODS", "Run", "optimize", "safe_step_size"]
