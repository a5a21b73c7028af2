import numpy as np
import pandas as pd
import pytest

import lsq_core as lsq
from lsq_core.search.textbook import gauss_newton_steps

X = np.linspace(0, 10, 40)
NOISE = np.random.default_rng(0).normal(size=len(X))


def problem_of(text, x, y, **options):
    return lsq.Problem(
        pd.DataFrame({"x": x, "y": y, "w": 1 + np.arange(len(x)) % 3}), model=lsq.Formula(text), **options
    )


@pytest.mark.parametrize("start", [None, {"K": 600}, (600, 1, 5)])
def test_yeast_matches_r(r_values, start):
    yeast = r_values["yeast"]
    fit = lsq.fit(problem_of(yeast["formula"], yeast["x"], yeast["y"]), start)
    np.testing.assert_allclose(fit.params, yeast["estimate"], rtol=1e-7)
    np.testing.assert_allclose(fit.std_errors, yeast["std_error"], rtol=1e-5)
    assert fit.ssq == pytest.approx(yeast["ssq"], rel=1e-10)


@pytest.mark.parametrize("n", [20, 30_000])
def test_a_typed_line_equals_the_closed_form(n):
    data = lsq.simulate(n=n).assign(w=1 + np.arange(n) % 3)
    typed, exact = (
        lsq.fit(lsq.Problem(data, model=model, weights="w")) for model in (lsq.Formula("a + b*x"), None)
    )
    np.testing.assert_allclose(
        [*typed.values, *typed.statistics.std_errors],
        [*exact.values, *exact.statistics.std_errors],
        rtol=1e-10,
    )


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1, 1), (1e-7, 1e5), (1e6, -1e-9)])
@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("a*exp(-k*x) + c", (8, 0.5, 2)),
        ("a*(1 - exp(-x/tau))", (8, 3)),
        ("V*x/(K + x)", (8, 2)),
        ("V*x^n/(K^n + x^n)", (8, 3, 4)),
        ("K/(1 + exp(-r*(x - x0)))", (8, 1.5, 6)),
        ("a*exp(-b*exp(-c*x))", (8, 5, 0.6)),
        ("a/(1 + ((x - m)/g)^2) + c", (8, 4, 0.7, 1)),
        ("a*exp(-k*x)*cos(w*x + phi)", (8, 0.2, 2, 0.5)),
        ("a*abs(x - b) + c", (2, 4.1, 1)),
    ],
)
def test_no_start_is_needed_in_any_units(text, truth, x_unit, y_unit):
    y = lsq.Formula(text).evaluate(truth, [X]) + 0.1 * NOISE
    fit = lsq.fit(problem_of(text, X * x_unit, y * y_unit))
    assert fit.ssq / y_unit**2 == pytest.approx(lsq.fit(problem_of(text, X, y), truth).ssq)


def test_a_typed_exponential_in_calendar_years():
    y = 5 * np.exp(0.3 * X) + NOISE
    years, since = (lsq.fit(problem_of("a*exp(r*x)", first + 5 * X, y)) for first in (1970, 0))
    assert years.params["r"] == pytest.approx(since.params["r"], rel=1e-9)


def test_a_perfect_fit_with_a_parameter_at_zero():
    fit = lsq.fit(problem_of("a*exp(-k*x) + c", X, 3 * np.exp(-X / 2)), (0, 1, 1))
    np.testing.assert_allclose(fit.values, [3, 0.5, 0], atol=1e-13)
    assert fit.ssq == 0


def test_a_minimum_on_a_kink():
    x = np.arange(-4.0, 5)
    fit = lsq.fit(problem_of("a*abs(x - b) + c", x, np.abs(x) - 2 * (x == 0)), (1, 0.4, 0))
    slope, level = np.polyfit(np.abs(x), fit.problem.y, 1)
    np.testing.assert_allclose(fit.values, [slope, 0, level], atol=1e-6)


@pytest.mark.parametrize(
    ("text", "y", "start", "message"),
    [
        ("a*log(x - b)", X, (1, 3), "log of a negative number at x = 0"),
        ("a*log(x)", X, None, "log of zero at x = 0"),
        ("a*sqrt(b - x)", X, (1, 9.9), "square root of a negative number at x = 10"),
        ("a/x", X, None, "divides by zero at x = 0"),
        ("(x - a)^b", X, (1, 0.5), "fractional power"),
        ("sqrt(x - a)", X, (0,), "no finite slope in a"),
        ("a*exp(b*x)", X, (1, 100), "overflows at x = 7.1"),
        ("a*exp(b*x)", X, (1, 50), "overflows when squared"),
        ("a*b*x + c", X + NOISE, None, "cannot separate “a” and “b”"),
        ("a*exp(b + k*x)", X + NOISE, (1, 1, 0.1), "cannot separate “a” and “b”"),
        ("a*x + 0*b", X + NOISE, None, "cannot determine “b”"),
        ("a*(1 - exp(-k*x))", (X > 0) * 1.0, (1, 1), "cannot determine “k”"),
        ("a*exp(-k*x) + c", np.full(len(X), 5.0), None, "cannot (determine|separate)"),
        ("a*exp(-k*x) + c", X, (1, 1, 1), "did not converge"),
        ("V*x/(K + x)", X, (10, 5), "did not converge"),
    ],
)
def test_bad_cases_are_named(text, y, start, message):
    with pytest.raises(lsq.InputError, match=message):
        lsq.fit(problem_of(text, X, y), start)


def test_gauss_newton_steps_descend_to_the_fit():
    problem = problem_of("a*exp(-k*x)", X, 8 * np.exp(-X / 2) + 0.1 * NOISE, weights="w")
    start = np.array([6, 0.4])
    path, heights = gauss_newton_steps(problem, start)
    first_step = np.linalg.lstsq(problem.weigh(problem.derivatives(start)).T, problem.residuals(start))[0]
    np.testing.assert_allclose(path[:2], [start, start + first_step])
    np.testing.assert_allclose(path[-1], lsq.fit(problem).values, rtol=1e-7)
    np.testing.assert_allclose(heights, problem.ssq(path))
    assert (np.diff(gauss_newton_steps(problem, np.array([1.0, 3]))[1]) < 0).all()
