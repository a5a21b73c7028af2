"""Where a posterior without a closed form is highest, and how wide it is there."""

from typing import NamedTuple

import numpy as np
from scipy import optimize

from lsq_core.common import Array
from lsq_core.errors import InputError
from lsq_core.inference.bayes.target import NoAnswerError, Target, exact_fit

_ROUNDS = 12  # of re-estimating σ, and the weights that stand for a robust loss
_SETTLED = 1e-8  # a gain of log density that ends them
_WIDEST = 1e3  # times a parameter's size: the width given to a direction that nothing settles
_STRETCHES = 2.0 ** np.arange(1, 25)
_SHOULDER = 1  # in log density below the top; a bell is there at √2 widths
_NEGLIGIBLE = 12  # in log mass, below the highest summit


class Summit(NamedTuple):
    values: Array
    factor: Array  # times its transpose, the covariance of the bell that touches it
    log_mass: float  # of that bell


def find_summits(target: Target) -> list[Summit]:
    """Uphill from the fit and from the priors' means, which may disagree. The heaviest comes first."""
    priors = target.priors
    if target.n < target.loose:
        raise target.undetermined()
    if target.is_sigma_free and target.n <= target.problem.p:
        raise exact_fit()
    try:
        fitted = target.best.values
    except InputError:
        if not priors.are_normal.any():
            raise
        fitted = target.problem.solver.start_values(target.start)  # priors may settle what data do not
    starts = [fitted]
    if priors.are_normal.any():
        starts.append(target.bounds.clip(np.where(priors.are_normal, priors.means, fitted)))
    for start in starts:
        target.refuse_exact_fit(float(target.heights(start)))
    summits = [_climb(target, start) for start in starts if np.isfinite(target.log_posterior(start))]
    if not summits:
        raise NoAnswerError("The model is undefined at the priors' means, and the data alone give no fit.")
    summits.sort(key=lambda summit: -summit.log_mass)
    return [summit for summit in summits if summit.log_mass >= summits[0].log_mass - _NEGLIGIBLE]


@np.errstate(all="ignore")
def _climb(target: Target, values: Array) -> Summit:
    top = float(target.log_posterior(values))
    for _ in range(_ROUNDS):
        squares = _Penalized(target, values)
        moved = optimize.least_squares(
            squares.residuals, values, squares.jacobian, target.bounds, x_scale="jac"
        ).x
        target.refuse_exact_fit(float(target.heights(moved)))
        gain = float(target.log_posterior(moved)) - top
        if not gain > _SETTLED:
            break
        values, top = moved, top + gain
    sizes = np.where(values == 0, 1, np.abs(values))
    spans = target.bounds.upper - target.bounds.lower
    jacobian = squares.jacobian(values)
    widest = np.fmin(_WIDEST * np.fmax(sizes, _finite(1 / np.linalg.norm(jacobian, axis=0))), spans)
    triangle = np.asarray(np.linalg.qr(np.vstack([jacobian, np.diag(1 / widest)]), mode="r"))
    factor = np.linalg.inv(triangle)
    factor *= [_stretch(target, values, axis, top) for axis in factor.T]
    return Summit(values, factor, top + float(np.log(np.abs(factor.diagonal())).sum()))


def _stretch(target: Target, values: Array, axis: Array, top: float) -> float:
    """How much wider the hill is than its bell, as where a wall of zero counts presses on the summit."""
    logs = np.fmax(*(target.log_posterior(values + side * np.outer(_STRETCHES, axis)) for side in (-1, 1)))
    is_on_top = np.logical_and.accumulate(logs > top - _SHOULDER)
    return float(_STRETCHES[is_on_top].max(initial=1))


def _finite(numbers: Array) -> Array:
    return np.nan_to_num(numbers, posinf=0, neginf=0)


class _Penalized:
    """Residuals of rows and priors. Half their sum of squares slopes as −log posterior at `values`."""

    def __init__(self, target: Target, values: Array) -> None:
        self.target, self.seen, self.priors = target, target.seen, target.priors
        if target.n:
            likelihood = target.likelihood
            steepness = likelihood.noise.steepness(likelihood.sigma_at(float(target.heights(values))))
            self.roots = np.sqrt(2 * steepness) * self.seen.loss.root_weights(self.seen.residuals(values))

    def residuals(self, values: Array) -> Array:
        of_priors = (self.priors.means - values) / self.priors.sds
        return np.append(self.roots * self.seen.residuals(values), of_priors) if self.target.n else of_priors

    def jacobian(self, values: Array) -> Array:
        slopes = np.diag(1 / self.priors.sds)
        if self.target.n:
            slopes = np.hstack([self.roots * self.seen.linearize(values)[1], slopes])
        return -_finite(slopes.T)
