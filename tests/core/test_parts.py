"""A problem's parts can be replaced, and grids, profiles and optimizers need not know."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import least_squares

import lsq_core as lsq
from lsq_core.models.losses import LOSSES
from lsq_core.models.parameters import Parameters
from lsq_core.resampling import bootstrap
from lsq_core.search.optimizers import METHODS
from tests.parts import Cauchy, Deviance

X = np.linspace(0, 10, 30)
DECAY = pd.DataFrame({"x": X, "y": 80 * np.exp(-X / 2) + 20 + np.cos(X * X), "w": 1 + X % 2})
MODELS = [lsq.Line(), lsq.Polynomial(2), lsq.CURVES["decay"]]


@pytest.fixture(params=MODELS, ids=repr)
def cauchy(request):
    data = DECAY.assign(y=DECAY.y + 300 * (np.arange(30) == 11))
    return lsq.Problem(data, model=request.param, weights="w", loss=Cauchy(5))


def test_a_new_loss_is_fitted_as_scipy_fits_it(cauchy):
    fit = lsq.fit(cauchy)
    tight = dict.fromkeys(("ftol", "xtol", "gtol"), 1e-15)
    expected = least_squares(cauchy.residuals, 1.05 * fit.values, loss="cauchy", f_scale=5, **tight)
    np.testing.assert_allclose(fit.values, expected.x, rtol=1e-6)
    assert fit.ssq == pytest.approx(2 * expected.cost, rel=1e-12)
    assert bootstrap(fit, 20, 1).fitted.mean() > 0.8
    with pytest.raises(lsq.InputError, match="only for the squared loss"):
        fit.summary()


def test_a_new_loss_has_its_own_grid(cauchy):
    fit = lsq.fit(cauchy)
    ranges = [sorted((0.9 * value, 1.1 * value)) for value in fit.values[:2]]
    grid = lsq.grid_search(cauchy, ranges, 11, over=[0, 1])
    residuals = cauchy.residuals(grid.cells(np.arange(121)))
    np.testing.assert_allclose(grid.surface.ravel(), 25 * np.log1p((residuals / 5) ** 2).sum(axis=1))
    np.testing.assert_allclose(grid.values, fit.values, rtol=1e-3)


@pytest.mark.parametrize("method", ["bfgs", "nelder-mead", "newton"])
def test_optimizers_reach_a_new_loss_s_minimum(cauchy, method):
    assert lsq.optimize(cauchy, method, 1.002 * lsq.fit(cauchy).values).converged
    assert not METHODS["lm"].suits(cauchy)


@pytest.mark.parametrize("loss", [kind.suited_to(lambda: X / 5) for kind in LOSSES.values()], ids=repr)
def test_each_loss_s_formula_is_its_cost(loss):
    residuals = 5 * np.random.default_rng(0).normal(size=50)
    by_formula = np.array([super(type(loss), loss).costs(residuals), super(type(loss), loss).pull(residuals)])
    np.testing.assert_allclose(by_formula, [loss.costs(residuals), loss.pull(residuals)], atol=1e-12)


def test_a_likelihood_is_a_loss():
    counts = np.array([31, 17, 15, 6, 8, 2, 0, 3, 0, 1.0])
    problem = lsq.Problem(
        pd.DataFrame({"x": X[:10], "y": counts}), model=lsq.CURVES["growth"], loss=Deviance()
    )
    excess = counts - lsq.fit(problem).predict()
    # Poisson's score equations: the fit keeps the total count and its mean x.
    np.testing.assert_allclose([excess.sum(), excess @ X[:10]], 0, atol=1e-5)


@pytest.mark.parametrize(
    ("model", "fixed", "same"),
    [
        (lsq.CURVES["decay"], {"c": 20}, "a*exp(-k*x) + 20"),
        (lsq.Polynomial(2), {"intercept": 90}, "90 + a*x + b*x^2"),
    ],
)
def test_a_fixed_parameter_is_a_number_in_the_formula(model, fixed, same):
    free, typed = lsq.Problem(DECAY, model=model), lsq.Problem(DECAY, model=lsq.Formula(same))
    held = free.with_parameters(Parameters(free.names, fixed))
    for result in (lambda problem: lsq.fit(problem).summary().coefficients, lsq.profile_intervals):
        np.testing.assert_allclose(result(held), result(typed), rtol=1e-6)
    np.testing.assert_allclose(
        *(lsq.grid_search(each, [(1, 90), (0, 1)], 5).surface for each in (held, typed))
    )
    assert lsq.optimize(held, "lm", 1.1 * lsq.fit(typed).values).converged
