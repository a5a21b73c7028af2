"""Poisson's likelihood and orthogonal distance, against R and against the definitions."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import lsq_core as lsq
from lsq_core.inference.likelihood import log_likelihood
from lsq_core.models.losses import Poisson

LAB = json.loads((Path(__file__).parents[1] / "reference/lab_values.json").read_text())


def counted(x, y, model):
    return lsq.Problem(pd.DataFrame({"x": x, "y": y}), model=model, loss=Poisson())


def test_decay_counts_match_glm():
    known = LAB["poisson_decay"]
    problem = counted(*known["data"].values(), lsq.Formula("A*exp(-k*x)"))
    fit = lsq.fit(problem)
    assert fit.values == pytest.approx([known["A"], known["k"]], rel=1e-9)
    assert fit.std_errors["k"] == pytest.approx(known["k_std_error"], rel=1e-6)
    assert (fit.ssq, log_likelihood(fit)) == pytest.approx((known["deviance"], known["log_likelihood"]))
    # R interpolates its profile with a spline.
    assert lsq.profile_intervals(problem).loc["k"].tolist() == pytest.approx(known["k_profile95"], rel=1e-5)
    assert lsq.diagnose(fit).leverage.sum() == pytest.approx(2)


SPARSE = {
    "A*exp(-k*x) + c": [12, 0.6, 0.05],
    "A*exp(-(x-mu)^2/(2*s^2)) + c": [15, 5, 0.7, 0.02],
    "A*exp(-(x-mu)^2/(2*s^2))": [15, 5, 0.4],
    "a + b*x": [8, -0.795],
    "A*exp(-k*x) + B*exp(-m*x)": [1e5, 3, 300, 0.4],
}


@pytest.mark.parametrize(("text", "truth"), SPARSE.items())
def test_counts_with_many_zeros_reach_the_likeliest_curve(text, truth):
    x, model = np.linspace(0, 10, 41), lsq.Formula(text)
    for seed in range(12):
        y = np.random.default_rng(seed).poisson(model.evaluate(truth, [x]))
        fit = lsq.fit(counted(x, y, model))

        def unlikelihood(values, y=y):
            expected = model.evaluate(values, [x])
            return -stats.poisson.logpmf(y, expected).sum() if expected.min() >= 0 else 1e9

        rival = optimize.minimize(unlikelihood, truth, method="Nelder-Mead")
        assert -log_likelihood(fit) <= rival.fun + 1e-6
        assert fit.predict().min() > -1e-7


def test_small_counts_are_unbiased():
    y = np.random.default_rng(1).poisson(0.7, 400)
    assert lsq.fit(counted(np.arange(400), y, lsq.Formula("c + 0*x"))).values[0] == pytest.approx(y.mean())


@pytest.mark.parametrize(
    ("y", "more", "cause"),
    [
        ([3, -1, 2, 5], {}, "negative"),
        ([3, 1.5, 2, 5], {}, "whole"),
        ([3, 1, 2, 5], {"errors": 1}, "own errors"),
    ],
)
def test_what_cannot_be_counts_is_refused(y, more, cause):
    with pytest.raises(lsq.InputError, match=cause):
        lsq.Problem(pd.DataFrame({"x": range(4), "y": y}), loss=Poisson(), **more)


@pytest.mark.parametrize("model", [lsq.Line(), lsq.Polynomial(1), lsq.Formula("a + b*x")])
def test_errors_in_both_match_york(model):
    known = LAB["both_errors"]
    fit = lsq.fit(lsq.Problem(pd.DataFrame(known["data"]), model=model, errors="sy", x_errors="sx"))
    assert fit.values == pytest.approx(known["estimate"], rel=1e-8)
    assert fit.std_errors.tolist() == pytest.approx(known["std_error"], rel=1e-7)
    assert fit.ssq == pytest.approx(known["chi2"], rel=1e-10)
    assert lsq.diagnose(fit).leverage.sum() == pytest.approx(2)


@pytest.mark.parametrize(
    "name", ["growth", "decay", "power", "logistic", "michaelis-menten", "gaussian", "sine"]
)
def test_a_curve_with_x_errors_is_the_fit_of_parameters_and_shifts_together(name):
    curve, random = lsq.CURVES[name], np.random.default_rng(3)
    true_x, p = np.linspace(*curve.x_range, 25), len(curve.truth)
    dx, dy = np.ptp(true_x) * random.uniform(0.003, 0.015, 25), curve.sigma / 2
    x, y = true_x + random.normal(0, dx), curve.evaluate(curve.truth, [true_x]) + random.normal(0, dy, 25)
    data = pd.DataFrame({"x": x, "y": y, "dx": dx})
    fit = lsq.fit(lsq.Problem(data, model=curve, errors=dy, x_errors="dx"))

    def misfits(unknowns):
        return np.r_[(y - curve.evaluate(unknowns[:p], [x + dx * unknowns[p:]])) / dy, unknowns[p:]]

    tight = {"xtol": 1e-14, "ftol": 1e-14, "gtol": 1e-14, "jac": "3-point"}
    whole = optimize.least_squares(misfits, np.r_[curve.truth, np.zeros(25)], **tight)
    assert fit.values == pytest.approx(whole.x[:p], rel=1e-6)
    errors = np.sqrt(np.diag(np.linalg.inv(whole.jac.T @ whole.jac)))[:p]
    assert fit.std_errors.tolist() == pytest.approx(errors, rel=1e-5)


def test_a_row_may_rest_on_the_edge_of_the_domain():
    data = pd.DataFrame({"x": [0, 1, 2, 3, 4, 5], "y": [0.1, 2.1, 2.7, 3.5, 3.9, 4.6]})
    fit = lsq.fit(lsq.Problem(data, model=lsq.Formula("a*sqrt(x) + c"), errors=0.1, x_errors=0.05))
    assert fit.params["a"] == pytest.approx(2, abs=3 * fit.std_errors["a"])


def test_x_errors_of_zero_change_nothing():
    plain, both = (lsq.fit(lsq.Problem(lsq.simulate(), errors=20, x_errors=size)) for size in (None, 0))
    assert np.r_[both.values, both.std_errors] == pytest.approx(np.r_[plain.values, plain.std_errors])


def test_the_likelihood_of_the_grid_lesson():
    known, problem = LAB["grid_lesson"], lsq.Problem(lsq.simulate())
    assert log_likelihood(lsq.fit(problem)) == pytest.approx(known["log_likelihood"])
    intervals = lsq.profile_intervals(problem, cut="likelihood").to_numpy()
    assert intervals == pytest.approx(np.array(known["likelihood_ratio95"]))


@pytest.mark.parametrize("seed", range(4))
def test_each_row_finds_the_nearest_flank_of_a_steep_wave(seed):
    random, wave, truth = np.random.default_rng(seed), lsq.CURVES["sine"], [9, 4, -1.6, 3]
    true_x = np.linspace(0, 10, 60)
    x, y = true_x + random.normal(0, 0.1, 60), wave.evaluate(truth, [true_x]) + random.normal(0, 0.05, 60)
    fit = lsq.fit(lsq.Problem(pd.DataFrame({"x": x, "y": y}), model=wave, errors=0.05, x_errors=0.1))
    shifts = np.linspace(-5, 5, 20_001)
    gaps = (y[:, None] - fit.predict((x[:, None] + 0.1 * shifts).ravel()).reshape(60, -1)) / 0.05
    assert fit.ssq == pytest.approx((gaps**2 + shifts**2).min(axis=1).sum(), rel=1e-3)


def test_a_profile_ends_at_a_bound_that_it_meets():
    problem = lsq.Problem(lsq.simulate(), bounds={"slope": (9, None)})
    assert lsq.profile_intervals(problem).loc["slope"].tolist() == pytest.approx([9, 10.4748795])
    resting = lsq.profile_intervals(lsq.Problem(lsq.simulate(), bounds={"slope": (10, None)}))
    assert resting.loc["slope"].isna().all()
