"""A posterior as users meet it, found in the best way that the problem allows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lsq_core.common import Array, lazy
from lsq_core.errors import InputError
from lsq_core.inference.answers.estimate import Estimate
from lsq_core.inference.answers.table import aligned
from lsq_core.inference.bayes import chains, grid
from lsq_core.inference.bayes.answer import Answer
from lsq_core.inference.bayes.exact import Exact
from lsq_core.inference.bayes.mixing import Mixing
from lsq_core.inference.bayes.priors import Beliefs, Priors
from lsq_core.inference.bayes.summits import Summit, find_summits
from lsq_core.inference.bayes.target import NoAnswerError, Target
from lsq_core.inference.likelihood import check_level
from lsq_core.models.parameters import Start
from lsq_core.problem import Problem
from lsq_core.solvers.solver import MAX_EVALUATIONS

_LEVEL = 0.95
_MOST_ON_A_GRID = 2


class Window(NamedTuple):
    """Logs up to a constant, of shape (first axis, second axis). The first two add up to the third."""

    log_prior: Array
    log_likelihood: Array
    log_posterior: Array
    others: str  # what was done with any other parameters, as a sentence


class Posterior:
    """Prints as a table. If `trouble` is set, asking for a number raises an InputError with that text."""

    def __init__(self, target: Target, method: str | None, seed: int) -> None:
        problem = target.problem
        methods = ["exact"] if problem.solver.is_exact else []
        methods += ["grid", "sampled"] if problem.p <= _MOST_ON_A_GRID else ["sampled"]
        if method not in (None, *methods):
            raise InputError(f"For this problem the method must be {' or '.join(map(repr, methods))}.")
        self.target, self.problem, self.priors = target, problem, target.priors
        self.method = method or methods[0]
        self.mixing: Mixing | None = None  # of sampled chains, whether they have mixed or not
        self.trouble: str | None = None
        try:
            self._found = self._find(seed)
        except NoAnswerError as reason:
            self.trouble = str(reason)

    def _find(self, seed: int) -> Answer:
        if self.method == "exact":
            return self._exact
        target, points = self.target, grid.POINTS if self.method == "grid" else chains.POINTS
        if target.n * points > MAX_EVALUATIONS and not self.problem.solver.is_exact:
            raise InputError(
                f"This posterior has no closed form, and takes at most {MAX_EVALUATIONS // points:,} rows. "
                "Use fewer rows, or a linear model under squares with no bounds."
            )
        if self.method == "grid":
            return grid.Gridded(target, self.summits)
        run = chains.Chains(target, self.summits, seed)
        self.mixing = run.mixing
        return chains.Sampled(run)

    @lazy
    def _exact(self) -> Exact:
        return Exact(self.target)

    @lazy
    def summits(self) -> list[Summit]:
        is_known = self.method == "exact" and not self.trouble
        return [self._exact.summit] if is_known else find_summits(self.target)

    @property
    def answer(self) -> Answer:
        if self.trouble:
            raise NoAnswerError(self.trouble)
        return self._found

    def __repr__(self) -> str:
        if self.trouble:
            return f"No answer. {self.trouble}\n{self.about_sigma}"
        rows = [["parameter", "prior", "mean ± sd", f"{_LEVEL:.0%} credible interval"]]
        for k, (low, high) in enumerate(self.ends(_LEVEL)):
            mean, sd = self.priors.means[k], self.priors.sds[k]
            prior = f"normal({mean:g}, {sd:g})" if np.isfinite(sd) else "flat"
            estimate = Estimate(value=self.answer.mean[k], std_error=self.answer.sd[k])
            summary = str(estimate) if np.isfinite(self.answer.sd[k]) else "tails too long"
            rows.append([self.problem.names[k], prior, summary, estimate.range_text((low, high))])
        return "\n".join([*aligned(rows), "", self.about_sigma, self.how])

    @property
    def how(self) -> str:
        """How it was found, or why it was not."""
        return self.trouble or self.answer.how

    @property
    def about_sigma(self) -> str:
        problem, sigma = self.problem, self.target.likelihood.sigma
        if problem.loss.knows_noise:
            return "Counts set their own noise, so there is no σ."
        if problem.errors_known:
            return "σ is known from the error bars."
        name = "σ" if problem.weights is None else "σ at weight 1"
        if sigma is None:
            return f"{name} is unknown: it has the prior 1/σ, and is integrated out."
        return f"{name} is taken as {sigma:.4g}."

    @property
    def mean(self) -> pd.Series:
        return self.problem.parameters.series(self.answer.mean)

    @property
    def sd(self) -> pd.Series:
        return self.problem.parameters.series(self.answer.sd)

    @property
    def mode(self) -> Array:
        """The highest point. Under the absolute loss, a point close to it."""
        return self._exact.mode if self.answer and self.method == "exact" else self.summits[0].values

    def ends(self, level: float = 0.95) -> Array:
        """Of the credible intervals, of shape (p, 2)."""
        check_level(level)
        tails = [(1 - level) / 2, (1 + level) / 2]
        return np.array([self.answer.quantiles(k, tails) for k in range(self.problem.p)])

    def intervals(self, level: float = 0.95) -> pd.DataFrame:
        """Credible intervals with equal tails: `low` and `high` by parameter."""
        return pd.DataFrame(self.ends(level), index=list(self.problem.names), columns=["low", "high"])

    def density(self, parameter: str | int, values: ArrayLike) -> Array:
        """One parameter's marginal density at these values."""
        k = self.problem.parameters.position(parameter)
        return self.answer.density(k, np.asarray(values, dtype=float))

    def draws(self, count: int, seed: int = 1) -> Array:
        """Sets of parameters, of shape (count, p). `problem.predict` makes curves of them."""
        return self.answer.draws(count, np.random.default_rng(seed))

    def ridge(self) -> dict[str, float]:
        """Each normal prior's λ = σ²/sd². The `mode` minimizes the height + Σ λ·(value − prior mean)².

        An unknown σ is taken at its likeliest there.
        """
        if not self.problem.loss.sums_squares:
            raise InputError("Ridge regression is a penalty on squares. Switch to that loss.")
        target = self.target
        if not target.n:
            return {}
        sigma = target.likelihood.sigma_at(float(target.heights(self.mode)))
        each = zip(self.problem.names, self.priors.sds, strict=True)
        return {name: float(sigma / sd) ** 2 for name, sd in each if np.isfinite(sd)}

    @np.errstate(all="ignore")
    def window(self, over: Sequence[str | int], axes: Sequence[ArrayLike]) -> Window:
        """Prior, likelihood and posterior along one or two parameters. It works despite `trouble`."""
        target, parameters = self.target, self.problem.parameters
        shown = [parameters.position(each) for each in over]
        if not 1 <= len(set(shown)) == len(shown) == len(axes) <= 2:
            raise InputError("A window needs one or two different parameters, and an axis for each.")
        ticks = [np.asarray(axis, dtype=float) for axis in axes]
        mesh = np.stack(np.meshgrid(*ticks, indexing="ij"), axis=-1)
        log_prior = Priors(*(each[shown] for each in self.priors)).logs(mesh).sum(axis=-1)
        others = parameters.other_than(shown)
        if others and not self.trouble and (logs := self.answer.log_joint(shown, mesh)) is not None:
            return Window(log_prior, logs - log_prior, logs, "The other parameters are integrated out.")

        cells = mesh.reshape(-1, len(shown))
        points, note = self._others_at(shown, cells) if others else (np.empty_like(cells), "")
        points[:, shown] = cells
        logs = target.log_likelihood(points) + self.priors.logs(points)[:, others].sum(axis=1)
        logs = logs.reshape(log_prior.shape)
        log_prior[~target.bounds.take(shown).contain(mesh)] = -np.inf
        return Window(log_prior, logs, np.fmax(log_prior + logs, -np.inf), note)

    def _others_at(self, shown: list[int], cells: Array) -> tuple[Array, str]:
        """For a bell, following its ridge gives the same picture as integrating."""
        try:
            values, factor, _ = self.summits[0]
        except NoAnswerError:
            held = np.tile(self.target.best.values, (len(cells), 1))
            return held, "The other parameters are held at the fit to all rows."
        basis, triangle = np.linalg.qr(factor[shown].T)
        follow = np.linalg.solve(triangle, (factor @ basis).T)
        return self.target.bounds.clip(values + (cells - values[shown]) @ follow), (
            "The other parameters follow the posterior's ridge in a straight line, "
            "which approximates integrating them out."
        )


def posterior(
    problem: Problem,
    priors: Beliefs = None,
    sigma: float | None = None,
    *,
    rows: int | None = None,
    start: Start = None,
    method: str | None = None,
    seed: int = 1,
) -> Posterior:
    """What the data and the priors together say of the parameters.

    Args:
        problem: The data and model, under squares, the absolute loss or counts. Bounds cut the priors off.
        priors: Normal priors as (mean, sd) by name. Other parameters have flat ones.
        sigma: The noise's standard deviation. Unless it is given, or known from error bars or counts, it has
            the prior 1/σ and is integrated out.
        rows: Use only this many of the first rows.
        start: Where a curve's fit begins, as for `fit`.
        method: "exact", "grid" or "sampled". The default is the first of these that the problem allows.
        seed: For sampling.

    Example:
        >>> import lsq_core as lsq
        >>> lsq.posterior(lsq.Problem(lsq.simulate())).intervals(0.95).loc["slope"].round(2).tolist()
        [8.55, 10.47]
    """
    if not isinstance(problem, Problem):
        raise InputError('posterior takes a Problem, as in lsq.posterior(lsq.Problem(data, x="x", y="y")).')
    return Posterior(
        Target(problem, Priors.read(problem.parameters, priors), sigma, rows, start), method, seed
    )


def likelihood_widths(problem: Problem, sigma: float | None = None, start: Start = None) -> Array:
    """Roughly each parameter's sd by the data alone, without the work of a whole posterior."""
    target = Target(problem, Priors.read(problem.parameters, None), sigma, None, start)
    if problem.solver.is_exact:
        return Exact(target).scales[0]
    return np.linalg.norm(find_summits(target)[0].factor, axis=1)
