import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog, minimize

import lsq_core as lsq
from lsq_core.curves import CURVES


def scattered(seed, n, ties):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 8, n)
    data = pd.DataFrame({"x": x, "y": 2 + x + random.standard_t(2, n), "w": random.uniform(1, 4, n)})
    return (data.round() if ties else data).assign(kind=np.resize(list("abc"), n))


def linear_problems(loss, ties):
    for seed in range(12):
        data = scattered(seed, 2500 if seed == 0 else 20 + seed, ties)
        x, weights = ["x", "kind"] if seed % 4 == 1 else "x", "w" if seed % 2 else None
        yield lsq.Problem(data, x, model=lsq.Polynomial(1 + seed % 3, seed < 9), weights=weights, loss=loss)


@pytest.mark.parametrize("ties", [False, True])
def test_absolute_loss_matches_the_linear_program(ties):
    for problem in linear_problems(lsq.Absolute(), ties):
        columns = problem.weigh(problem.bound.design.raw(problem.x))
        dual = linprog(-problem.weigh(problem.y), A_eq=columns, b_eq=np.zeros(problem.p), bounds=(-1, 1))
        fit = lsq.fit(problem)
        np.testing.assert_allclose([fit.ssq, problem.ssq(fit.values)], -dual.fun, rtol=1e-10)


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("model", [lsq.Line(), lsq.Polynomial(3), lsq.Formula("a + b*x")])
def test_absolute_loss_on_many_rows_matches_the_linear_program(model, ties):
    data = scattered(3, 24_000, ties)
    data.loc[:2, "x"] = [60, 90, -40]  # leverage that a plain sample would miss
    fit = lsq.fit(lsq.Problem(data, model=model, loss=lsq.Absolute()))
    columns = np.vander(data.x / 10, len(fit.values)).T
    dual = linprog(-data.y, A_eq=columns, b_eq=np.zeros(len(columns)), bounds=(-1, 1), method="highs-ipm")
    assert fit.ssq == pytest.approx(-dual.fun, rel=1e-10)


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("threshold", [1e-4, 0.1, 1, 1e6])
def test_huber_loss_has_no_slope_at_the_fit(threshold, ties):
    for problem in linear_problems(lsq.Huber(threshold), ties):
        columns = problem.weigh(problem.bound.design.raw(problem.x))
        pulls = problem.loss.pull(problem.residuals(lsq.fit(problem).values))
        assert (np.abs(columns @ pulls) < 1e-8 * np.abs(columns) @ np.abs(pulls) + 1e-11).all()


@pytest.mark.parametrize("model", [lsq.Line(), lsq.Formula("a + b*x")])
@pytest.mark.parametrize("outlier", [0, 1e4])
def test_absolute_loss_ignores_an_outlier(model, outlier):
    x = np.arange(2000.0, 2011)
    data = pd.DataFrame({"x": x, "y": 3 + 2 * x + outlier * (x == 2007)})
    np.testing.assert_allclose(
        lsq.fit(lsq.Problem(data, model=model, loss=lsq.Absolute())).values, [3, 2], rtol=1e-8
    )


@pytest.mark.parametrize("loss", [lsq.Absolute(), lsq.Huber(2)])
@pytest.mark.parametrize("name", CURVES)
def test_no_point_near_a_robust_curve_is_lower(name, loss):
    curve, random = CURVES[name], np.random.default_rng(5)
    x = random.uniform(*curve.x_range, 40)
    y = curve.evaluate(curve.truth, [x]) + curve.sigma * (random.normal(size=40) + 12 * (np.arange(40) == 0))
    problem = lsq.Problem(
        pd.DataFrame({"x": x, "y": y, "w": 1 + x / 10}), model=curve, weights="w", loss=loss
    )
    fit = lsq.fit(problem)
    assert fit.ssq == pytest.approx(problem.ssq(fit.values))
    searched = minimize(problem.ssq, fit.values, method="Nelder-Mead", options={"xatol": 1e-7, "fatol": 1e-9})
    assert fit.ssq <= searched.fun * (1 + 1e-10)


@pytest.mark.parametrize("loss", [lsq.Absolute(), lsq.Huber(1)])
@pytest.mark.parametrize(
    ("text", "message"),
    [("a*b*x", "cannot separate"), ("a*log(-x)", "log of"), ("V*x/(K + x)", "converge|separate")],
)
def test_bad_cases_are_named(text, message, loss):
    data = pd.DataFrame({"x": np.arange(1.0, 9), "y": np.arange(1.0, 9)})
    with pytest.raises(lsq.InputError, match=message):
        lsq.fit(lsq.Problem(data, model=lsq.Formula(text), loss=loss))
