import math
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import lsq_core as lsq
from lsq_core.data.columns import Column

L = np.linspace(0.2, 1.2, 8)
T = 2 * np.pi * np.sqrt(L / 9.81) + 0.01 * np.cos(40 * L**2)


def problem_of(model, x="L (m)", y="T (s)"):
    model = lsq.Formula(model) if isinstance(model, str) else model
    return lsq.Problem(pd.DataFrame({x: L, y: T}), x, y, model)


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [
        ("T = 2*pi*sqrt(L/g)", "L (m)", "T (s)"),
        ("T (s) = 2*pi*sqrt(L (m)/g)", "L (m)", "T (s)"),
        ("T(L) = 2*π*sqrt(`L (m)`/g)", "L (m)", "T (s)"),
        ("T = 2*pi*sqrt(L/g)", "Length L (m)", "Period, T (s)"),
        ("T = 2*pi*sqrt(x/g)", "L (m)", "T (s)"),
        ("y = 2*pi*sqrt(string length/g)", "string length [m]", "T [s]"),
        ("2*pi*sqrt(x position/g)", "x position (m)", "T (s)"),
        ("τ = 2*pi*sqrt(λ/g)", "λ (m)", "τ (s)"),
        ("x = 2*pi*sqrt(y/g)", "y (m)", "x (s)"),
        ("2*pi*e^0.5/sqrt(g)", "e (m)", "T (s)"),
        ("2*π*sqrt(pi/g)", "pi (m)", "T (s)"),
        ("2*pi*sqrt(sqrt/g)", "sqrt (m)", "g (s)"),
    ],
)
def test_the_pendulum_however_it_is_written(text, x, y):
    g = lsq.fit(problem_of(text, x, y)).estimates["g"]
    assert (g.value, g.unit) == (pytest.approx((2 * np.pi * L.sum() / (T @ np.sqrt(L))) ** 2), "m/s²")


def test_columns_go_by_their_own_names_and_not_by_their_keys():
    columns = {"x0": Column("L (m)", L), "y": Column("T (s)", T)}
    problem = lsq.Problem(columns, "x0", "y", lsq.Formula("T = a*L^b"))
    assert problem.model.source("r", {"x": "length"}) == "a*length^b"


def test_a_formula_in_x_keeps_its_parameters_whatever_the_columns_are_called():
    assert problem_of("L*x^T*pi", "L", "T").names == ("L", "T")
    assert problem_of("a*x*pi", "pi").model.source() == "a*x*pi"
    assert problem_of("c").names == ("c",)


@pytest.mark.parametrize("names", [["u", "v"], ["y", "x"], ["t", "x"], ["x3", "x2"]])
def test_several_predictors_by_name(names):
    data = pd.DataFrame({names[0]: L, names[1]: T, "z": 2 * L + 3 * T})
    fit = lsq.fit(lsq.Problem(data, names, "z", lsq.Formula(f"z = b*{names[1]} + a*{names[0]}")))
    assert fit.params.to_dict() == pytest.approx({"b": 3, "a": 2})


def test_a_named_time_is_measured_from_an_origin_when_it_must_be():
    years = np.arange(2015.0, 2023)
    data = pd.DataFrame({"year": years, "N": np.exp(years - 2015)})
    fit = lsq.fit(lsq.Problem(data, "year", "N", lsq.Formula("N = a*exp(r*year)")))
    assert fit.equation.text() == "N = a·exp(r·(year − 2015))"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("T^2 = a*L", "left side is “T^2”, but the chosen y is “T (s)”"),
        ("L = a*T^2", "left side is “L”"),
        ("a*l + b", "does not use the chosen x, “L (m)”"),
        ("T = 2*pi*sqrt(l/g)", "does not use the chosen x"),
        ("T = T*L", "T is what the formula predicts"),
        ("a*x + y", "y is what the formula predicts"),
        ("a*`mass`", "“mass” is not a chosen x"),
        ("ax + b", "Write a*x"),
        ("2*L", "no parameter"),
        ("a*sqrt(L", "never closed"),
    ],
)
def test_mistakes_name_their_cause(text, message):
    with pytest.raises(lsq.InputError, match=re.escape(message)):
        problem_of(text)


@pytest.mark.parametrize(
    ("model", "x", "text"),
    [
        ("T = 2*pi*sqrt(L/g)", "L (m)", "T = 2·π·√(L/g)"),
        (lsq.Line(), "1/f (s)", "T = intercept + slope·1/f"),
        (lsq.Polynomial(2), "1/f (s)", "T = intercept + b1·1/f + b2·(1/f)²"),
        (lsq.CURVES["decay-to-zero"], "time", "T = a·exp(−k·time)"),
        (lsq.CURVES["decay-to-zero"], "k", "T = a·exp(−k·x)"),
        ("T*x^b", "L", "y = T·L^b"),
    ],
)
def test_equations_are_in_the_columns_names(model, x, text):
    assert lsq.fit(problem_of(model, x)).equation.text() == text


@pytest.mark.parametrize(
    "text", ["a - (b - x)", "a/(b*x)", "-(a + b*x)", "a^2*x - b", "x^-a/b", "a*exp(-b*x)", "(a*x)^2 - -b/x"]
)
@pytest.mark.parametrize("values", [(2, 3), (-2, 3), (2, -3e-9), (-2e1, -3)])
def test_an_equation_with_numbers_draws_the_same_curve(text, values):
    model = lsq.Formula(text)
    equation = lsq.models.equations.Equation.of(model, [Column("x", L)], Column("y", T))
    written = equation.text({name: f"{value:.0e}" for name, value in zip("ab", values, strict=True)})
    plain = re.sub("[⁻⁰¹²³⁴-⁹]+", lambda run: f"^({run[0].translate(lsq.data.units.LOWERED)})", written)
    np.testing.assert_allclose(lsq.Formula(f"{plain} + c").evaluate([0], [L]), model.evaluate(values, [L]))


def test_latex_and_mathml_keep_names_as_text():
    equation = lsq.fit(problem_of("2*pi*sqrt(x/g0)", "<b>&", "50%_$")).equation
    assert equation.latex() == r"\mathrm{50\%\_\$} = 2 \cdot \pi  \cdot \sqrt{\frac{\mathrm{<b>\&}}{g_{0}}}"
    assert "".join(ElementTree.fromstring(equation.mathml()).itertext()) == "50%_$=2·π·<b>&g0"


def test_elapsed_time_has_its_unit():
    data = pd.DataFrame({"date": pd.date_range("2020-01-01", periods=8), "h (cm)": T})
    assert lsq.fit(lsq.Problem(data, "date", "h (cm)")).units == {"intercept": "cm", "slope": "cm/days"}


def test_the_straightened_pendulum_gives_g_in_its_unit():
    fit = lsq.fit(lsq.Problem(pd.DataFrame({"L (m)": L, "T^2 (s²)": T**2}), "L (m)", "T^2 (s²)"))
    g, slope = fit.derive("g = 4*pi^2/slope"), fit.estimates["slope"]
    assert (slope.unit, g.name, g.unit) == ("s²/m", "g", "m/s²")
    assert math.isclose(g.std_error / g.value, slope.std_error / slope.value)
