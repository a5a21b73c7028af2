"""Prior × likelihood, up to a constant.

Under the prior 1/σ, integrating σ out leaves height^(−n/power). So does taking σ at its likeliest, up to a
constant, and one `Likelihood` serves for both.
"""

from numbers import Integral
from typing import NamedTuple

import numpy as np

from lsq_core.common import Array, lazy
from lsq_core.errors import InputError
from lsq_core.inference.bayes.priors import Priors
from lsq_core.inference.likelihood import Likelihood
from lsq_core.minimum import Minimum
from lsq_core.models.linear.factorization import upper_triangle
from lsq_core.models.parameters import Start
from lsq_core.problem import Problem
from lsq_core.solvers.solver import summed_costs
from lsq_core.solvers.surface import PERFECT

_ROUNDING = 1e-20  # of the whole fit's SSQ


class NoAnswerError(InputError):
    """The posterior is improper, or was not found well enough to give numbers."""


class Condensed(NamedTuple):
    """A linear model's rows: at fit + covariance factor·z, the SSQ is rest + ‖targets − design·z‖²."""

    design: Array
    targets: Array
    rest: float


class Target:
    """Methods take `values` of shape (p,) or (sets, p)."""

    def __init__(
        self, problem: Problem, priors: Priors, sigma: float | None, rows: int | None, start: Start
    ) -> None:
        if problem.uncertainty.x_errors is not None:
            raise InputError(
                "With error bars in x, a posterior would need a prior for every true x. Remove them."
            )
        if rows is not None and not (isinstance(rows, Integral) and 0 <= rows <= problem.n):
            raise InputError(f"The number of rows must be a whole number from 0 to {problem.n:,}.")
        self.problem, self.priors, self.start = problem, priors, start
        self.n = problem.n if rows is None else int(rows)
        # Its solver still knows all the rows, so only its residuals are used.
        self.seen = problem if self.n == problem.n else problem.with_rows(slice(self.n))
        self.likelihood = Likelihood(self.seen, sigma)
        self.bounds = problem.parameters.bounds

    @lazy
    def best(self) -> Minimum:
        """The fit to all rows."""
        return Minimum.of(self.problem, self.start)

    @property
    def is_sigma_free(self) -> bool:
        """Whether σ is to be integrated out. With no rows it plays no part."""
        return self.likelihood.sigma is None and self.n > 0

    @lazy
    def condensed(self) -> Condensed:
        best, seen, p = self.best, self.seen, self.problem.p
        if seen is self.problem:
            return Condensed(np.eye(p), np.zeros(p), best.ssq)
        design = seen.weigh(self.problem.solver.whitened(best.solution, seen.inputs()))
        triangle = upper_triangle(np.vstack([design, seen.residuals(best.values)]))
        return Condensed(triangle[:p, :p], triangle[:p, p], float(triangle[p, p] ** 2))

    @np.errstate(all="ignore")
    def heights(self, values: Array) -> Array:
        problem = self.problem
        if self.seen is problem:
            return problem.ssq(values)
        if not self.n:
            return np.zeros(values.shape[:-1])
        if bowl := problem.solver.bowl(range(problem.p), refit_others=False):
            design, targets, rest = self.condensed
            gaps = targets - (values - bowl.bottom) @ (design @ bowl.factor).T
            return rest + np.vecdot(gaps, gaps)
        return summed_costs(self.seen, values)

    def log_prior(self, values: Array) -> Array:
        logs = self.priors.logs(values).sum(axis=-1)
        return (
            np.where(self.bounds.contain(values), logs, -np.inf) if self.problem.parameters.ranges else logs
        )

    def log_likelihood(self, values: Array) -> Array:
        """−∞ where the model is undefined."""
        heights = self.heights(values)
        return np.fmax(self.likelihood.of_heights(heights), -np.inf) if self.n else heights

    @np.errstate(all="ignore")
    def log_posterior(self, values: Array) -> Array:
        return np.fmax(self.log_prior(values) + self.log_likelihood(values), -np.inf)

    @lazy
    def loose(self) -> int:
        """How many parameters have improper priors."""
        is_boxed = np.isfinite(self.bounds.lower) & np.isfinite(self.bounds.upper)
        return int((~self.priors.are_normal & ~is_boxed).sum())

    def undetermined(self) -> NoAnswerError:
        cause = "The rows so far do not settle every parameter" if self.n else "No rows settle a parameter"
        return NoAnswerError(
            f"{cause} that has a flat prior, so the posterior is improper. Add rows or priors."
        )

    def refuse_exact_fit(self, height: float) -> None:
        """With the prior 1/σ, a curve through every row puts infinite weight at σ = 0."""
        squares = self.problem.loss.squared_scatter(height, max(self.n, 1))
        if self.is_sigma_free and squares <= PERFECT * self.problem.y_squares + self._rounding:
            raise exact_fit()

    @property
    def _rounding(self) -> float:
        return _ROUNDING * self.problem.total_ssq if self.n < self.problem.n else 0.0


def exact_fit() -> NoAnswerError:
    return NoAnswerError(
        "The model can pass through every row so far, which leaves σ unknown and the posterior improper. "
        "Add rows, or give σ."
    )
