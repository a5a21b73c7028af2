"""Fixed and bounded parameters, against R, SciPy and exact arithmetic."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize

import lsq_core as lsq
from lsq_core import resampling
from lsq_core.search import textbook

R = json.loads((Path(__file__).parents[1] / "reference" / "lab_values.json").read_text())
DECAY = lsq.CURVES["decay"]


def sample(seed=0, n=40):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, n)
    return pd.DataFrame({"x": x, "y": random.poisson(80 * np.exp(-0.5 * x) + 20), "g": np.arange(n) % 2})


def tight_bounds(problem, seed):
    """About half of them cut the free minimum off."""
    free, random = lsq.fit(problem), np.random.default_rng(seed)
    scale = free.unit_errors * np.std(problem.residuals(free.values))
    lower = free.values + scale * random.uniform(-2.5, 0.7, problem.p)
    return lower, lower + 2 * scale


@pytest.mark.parametrize(("case", "fixed"), [("free", None), ("bottom_fixed_at_0", {"bottom": 0})])
def test_dose_response_matches_r(case, fixed):
    model, expected = lsq.Formula("bottom + (top - bottom)/(1 + (EC50/x)^hill)"), R["dose_response"][case]
    fit = lsq.fit(
        lsq.Problem(pd.DataFrame(R["dose_response"]["data"]), "conc", "density", model, fixed=fixed)
    )
    assert (list(fit.params.index), fit.df) == (expected["names"], expected["df"])
    assert_allclose(fit.params, expected["estimate"], rtol=1e-5)
    assert_allclose(fit.std_errors, expected["std_error"], rtol=1e-5)


def test_a_fixed_coefficient_keeps_the_exact_solver_and_its_digits():
    data = sample().assign(x=lambda data: data.x + 2000)
    fit = lsq.fit(lsq.Problem(data, model=lsq.Polynomial(5), fixed={"intercept": 0}))
    same = lsq.fit(lsq.Problem(data, model=lsq.Polynomial(5, intercept=False)))
    assert fit.problem.solver.is_exact
    assert_allclose(fit.summary().coefficients, same.summary().coefficients, rtol=1e-11)
    assert_allclose(fit.predict(), same.predict(), rtol=1e-11)
    assert fit.summary().r_squared == pytest.approx(same.summary().r_squared)


def test_a_large_fixed_term_loses_no_digits():
    x = np.arange(200.0, 212)
    data = pd.DataFrame({"x": x, "y": 7 - 3 * x + 5 * x**2 + 2 * x**4})
    fit = lsq.fit(lsq.Problem(data, model=lsq.Polynomial(4), fixed={"x^4": 2}))
    assert_allclose(fit.values, [7, -3, 5, 0], rtol=1e-12)


def test_fixing_resolves_what_the_data_cannot():
    data = sample().assign(twice=lambda data: 2 * data.x)
    fit = lsq.fit(lsq.Problem(data, ["x", "twice"], fixed={"twice": 1}))
    assert fit.params["x"] == pytest.approx(lsq.fit(lsq.Problem(data)).params["slope"] - 2)
    product = lsq.fit(lsq.Problem(data, model=lsq.Formula("a*b*exp(-k*x) + c"), fixed={"b": -2}))
    assert product.params["a"] == pytest.approx(lsq.fit(lsq.Problem(data, model=DECAY)).params["a"] / -2)


@pytest.mark.parametrize(
    ("limit", "starts"),
    [
        ({"fixed": {"s": 0.3}}, (5, 16)),
        ({"bounds": {"mu": (14, 20)}}, (16,)),
        ({"bounds": {"s": (0, 0.5)}}, (5, 16)),
    ],
)
def test_the_search_finds_the_basin_that_the_limits_ask_for(limit, starts):
    x = np.linspace(0, 20, 200)
    y = 3 * np.exp(-((x - 5) ** 2) / 2) + 7 * np.exp(-((x - 16) ** 2) / 0.18) * 0.65
    data, model = pd.DataFrame({"x": x, "y": y}), lsq.Formula("A*exp(-(x-mu)^2/(2*s^2))")
    assert lsq.fit(lsq.Problem(data, model=model)).params["mu"] == pytest.approx(5)
    problem = lsq.Problem(data, model=model, **limit)
    rivals = [lsq.fit(problem, {"A": 4, "mu": mu, "s": 0.3}).ssq for mu in starts]
    assert lsq.fit(problem).ssq == pytest.approx(min(rivals))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "options",
    [
        {"model": lsq.Polynomial(3)},
        {"model": DECAY},
        {"model": DECAY, "by": "g"},
        {"model": DECAY, "by": "g", "shared": ["k"]},
        {"model": lsq.Line(), "by": "g", "shared": ["intercept"]},
        {"model": DECAY, "loss": lsq.Poisson()},
        {"model": DECAY, "errors": 4, "x_errors": 0.1},
        {"model": lsq.Line(), "errors": 4, "x_errors": 0.1},
        {"model": DECAY, "loss": lsq.Huber(3)},
        {"model": lsq.Polynomial(2), "loss": lsq.Huber(3)},
    ],
)
def test_a_bounded_fit_equals_scipys(options, seed):
    free = lsq.Problem(sample(seed), **options)
    lower, upper = tight_bounds(free, seed)
    bounds = dict(zip(free.names, zip(lower, upper, strict=True), strict=True))
    fit = lsq.fit(lsq.Problem(sample(seed), bounds=bounds, **options))
    robust = {} if free.loss.sums_squares else {"loss": "huber", "f_scale": 3}
    theirs = optimize.least_squares(
        free.residuals,
        (lower + upper) / 2,
        "3-point",
        (lower, upper),
        x_scale=upper - lower,
        ftol=1e-15,
        xtol=1e-15,
        gtol=1e-15,
        **robust,
    )
    assert fit.ssq == pytest.approx(2 * theirs.cost, rel=1e-9)
    assert_allclose((fit.values - theirs.x) / (upper - lower), 0, atol=1e-4)
    assert fit.df == free.n - np.sum((fit.values > lower) & (fit.values < upper))


@pytest.mark.parametrize("seed", range(6))
def test_a_bounded_absolute_fit_equals_the_linear_program(seed):
    data = sample(seed)
    free = lsq.Problem(data, model=lsq.Polynomial(2), loss=lsq.Absolute())
    ranges = list(zip(*tight_bounds(free, seed), strict=True))
    fit = lsq.fit(
        lsq.Problem(data, model=free.model, loss=free.loss, bounds=dict(zip(free.names, ranges, strict=True)))
    )
    columns = np.hstack([np.vander(data.x, 3, increasing=True), np.eye(40), -np.eye(40)])
    theirs = optimize.linprog([0] * 3 + [1] * 80, A_eq=columns, b_eq=data.y, bounds=ranges + [(0, None)] * 80)
    assert fit.ssq == pytest.approx(theirs.fun, rel=1e-9)


@pytest.mark.parametrize(("model", "name"), [(lsq.Polynomial(2), "intercept"), (DECAY, "c")])
def test_a_bound_is_a_fixed_value_if_it_is_reached_and_else_nothing(model, name):
    def fit(**limits):
        return lsq.fit(lsq.Problem(sample(), model=model, **limits))

    idle, free = fit(bounds={name: (0, None)}), fit()
    assert_array_equal(idle.summary().coefficients, free.summary().coefficients)
    assert_array_equal(idle.bands([1, 2]), free.bands([1, 2]))
    assert idle.at_bounds == {}

    reached, fixed = fit(bounds={name: (None, 15)}), fit(fixed={name: 15})
    assert (reached.at_bounds, reached.params[name], reached.df) == ({name: "upper"}, 15, fixed.df)
    assert reached.conf_int().loc[name].isna().all()
    assert_allclose(reached.summary().coefficients.drop(name), fixed.summary().coefficients, rtol=1e-7)
    assert_allclose(reached.bands([1, 2]), fixed.bands([1, 2]), rtol=1e-7)
    assert_allclose(lsq.diagnose(reached).cooks_distance, lsq.diagnose(fixed).cooks_distance, rtol=1e-6)


def test_a_bound_stops_a_parameter_that_would_run_off():
    data = pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": [1, 2.1, 3.3, 4.6, 6]})
    fit = lsq.fit(lsq.Problem(data, model=lsq.CURVES["michaelis-menten"], bounds={"Km": (0, 100)}))
    assert fit.at_bounds == {"Km": "upper"}


def test_bounds_choose_among_forms_of_one_curve():
    data, model = sample(), lsq.Formula("a*exp(-x^2/s^2) + c")
    free, negative = (
        lsq.fit(lsq.Problem(data, model=model, bounds=each)) for each in (None, {"s": (None, 0)})
    )
    assert_allclose(negative.values, free.values * [1, -1, 1], rtol=1e-7)


@pytest.mark.parametrize("model", [lsq.Line(), DECAY], ids=["line", "curve"])
def test_samples_and_grids_stay_within_bounds(model):
    free = lsq.fit(lsq.Problem(sample(), model=model))
    name, edge = free.problem.names[0], free.values[0] + 0.1
    fit = lsq.fit(lsq.Problem(sample(), model=model, bounds={name: (None, edge)}))
    bounded, unbounded = (resampling.bootstrap(each, 40, 1) for each in (fit, free))
    assert bounded.failed == 0
    assert_allclose(bounded.values[:, 0], np.minimum(unbounded.values[:, 0], edge), rtol=1e-5)
    heights = lsq.grid_search(fit.problem, [(edge - 1, edge + 1)], 2, [name]).surface
    assert np.isnan(heights).tolist() == [False, True]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bounds": {"k": (2, 1)}}, "“k” contradict"),
        ({"bounds": {"k": (1, 1)}}, "fix it instead"),
        ({"bounds": {"k": 0}}, "two numbers"),
        ({"bounds": {"k": (np.nan, 1)}}, "two numbers"),
        ({"bounds": [0, 1]}, "by name"),
        ({"fixed": {"k": "1"}}, "finite number"),
        ({"fixed": {"k": 3}, "bounds": {"k": (0, 1)}}, "“k” is fixed at 3, above its upper bound of 1"),
        ({"fixed": {"k[1]": -3}, "bounds": {"k": (0, 1)}, "by": "g"}, r"“k\[1\]” is fixed at -3, below"),
        ({"fixed": {"a": 1, "k": 1, "c": 1}}, "Every parameter is fixed"),
        ({"fixed": {"K": 1}}, "no parameter “K” to fix. Its parameters are a, k, c"),
        ({"bounds": {"k[7]": (0, 1)}, "by": "g"}, "no group “7”"),
        ({"fixed": {"k[1]": 1}, "by": "g", "shared": ["k"]}, "“k” is shared"),
        ({"shared": ["K"], "by": "g"}, "no parameter “K” to share"),
        ({"shared": ["k"]}, "Name their column"),
        ({"bounds": {"a": (None, 0), "k": (0.1, 1)}}, "ends on a bound.*cannot determine “k”"),
    ],
)
def test_a_refusal_names_its_cause(options, message):
    with pytest.raises(lsq.InputError, match=message):
        lsq.fit(lsq.Problem(sample(), model=DECAY, **options))


def test_methods_that_would_ignore_a_limit_refuse_it():
    bounded, fixed = (
        lsq.Problem(sample(), bounds={"slope": (0, 1)}),
        lsq.Problem(sample(), fixed={"slope": 1}),
    )
    with pytest.raises(lsq.InputError, match="do not keep to bounds"):
        lsq.optimize(bounded)
    for problem in (bounded, fixed):
        for method in (textbook.by_moments, textbook.by_normal_equations, lambda each: lsq.fit(each).anova()):
            with pytest.raises(lsq.InputError, match="fixed"):
                method(problem)


@pytest.mark.parametrize(
    "options",
    [
        {"bounds": {"slope": (-3, 10), "intercept": (45, None)}},
        {"model": DECAY, "bounds": {"c": (0, 10)}},
        {"model": DECAY, "by": "g", "shared": ["k"]},
    ],
)
def test_a_wild_reading_pulls_a_robust_fit_no_harder_than_a_large_one(options):
    data = sample().astype(float)
    wild, large = (
        lsq.fit(lsq.Problem(data.assign(y=[value, *data.y[1:]]), loss=lsq.Huber(2), **options))
        for value in (9.9e37, 500)
    )
    assert_allclose(wild.values, large.values, rtol=1e-5)
