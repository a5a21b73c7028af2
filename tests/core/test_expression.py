import numpy as np
import pytest

import lsq_core as lsq
from lsq_core.data.units import Unit
from lsq_core.models.formula import Expression
from lsq_core.models.formula.dimensions import parameter_units


@pytest.mark.parametrize(
    ("text", "names", "used", "value"),
    [
        ("T^2", ["T (s)", "T^2"], ["T (s)"], 9),
        ("`T^2` + 1", ["T (s)", "T^2"], ["T^2"], 4),
        ("2*T^2", ["T^2 (s²)"], ["T^2 (s²)"], 6),
        ("T (s)/s", ["T (s)", "s (m)"], ["T (s)", "s (m)"], 1),
        ("body mass*2", ["body mass (kg)", "body"], ["body mass (kg)"], 6),
        ("1/λ + Δt", ["λ [nm]", "Δt"], ["λ [nm]", "Δt"], 10 / 3),
        ("\u03bc*2", ["\u00b5"], ["\u00b5"], 6),
        ("Größe - 1", ["Größe"], ["Größe"], 2),
        ("L/2", ["Length L (m)"], ["Length L (m)"], 1.5),
        ("pi*π", ["pi"], ["pi"], 3 * np.pi),
        ("e^2", ["e"], ["e"], 9),
        ("exp(exp)", ["exp"], ["exp"], np.exp(3)),
        ("2020 + `2020`", ["2020"], ["2020"], 2023),
        ("Km[a b]/Km[a]", ["Km[a]", "Km[a b]"], ["Km[a b]", "Km[a]"], 1),
        ("ln(2)", ["T"], [], np.log(2)),
    ],
)
def test_names_as_people_type_them(text, names, used, value):
    expression = Expression(text, names)
    assert list(expression.used) == used
    assert expression.evaluate(dict.fromkeys(names, 3.0))[0] == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("T", "could be “T \\(s\\)”, “T \\(K\\)”"),
        ("q + 1", "“q” is not known"),
        ("Km", "Use “Km\\[a\\]”\\.$"),
        ("e^2", "exp"),
        ("sinh(2)", "not a function"),
        (" ", "Type an expression"),
        ("__import__('os')", "cannot be used"),
    ],
)
def test_mistakes_name_their_cause(text, message):
    with pytest.raises(lsq.InputError, match=message):
        Expression(text, ["T (s)", "T (K)", "Km[a]"])


def test_derivatives_of_columns_and_numbers():
    u = np.array([1.0, 2.0, np.nan])
    value, slopes = Expression("u^2/v", "uv").evaluate({"u": u, "v": 4})
    np.testing.assert_allclose([value, slopes["u"], slopes["v"]], [u**2 / 4, u / 2, -(u**2) / 16])


def test_source():
    assert Expression("ln(T)^2", ["T (s)"]).source("python", {"T (s)": "t"}) == "np.log(t)**2"


UNITS = {"L": "m", "T": "s", "v": "m s-1", "c": "J/kg K", "θ": "°C", "d": "cm", "n": "", "ρ": "g/cm3"}


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        *{
            "T^2": "s²",
            "1/T": "1/s",
            "4*pi^2*L/T^2": "m/s²",
            "L/T": "m/s",
            "2*v": "m s-1",
            "v/T": "m/s²",
        }.items(),
        *{"sqrt(L)": "m^(1/2)", "L^(1/3)*L^(2/3)": "m", "L + 0.01": "m", "ρ*d": "g/cm²"}.items(),
        *{"c*T": "(J/kg K)·s", "c/2": "J/kg K", "n*L/n": "m", "1/(L*T)": "1/(m·s)"}.items(),
        *dict.fromkeys(["L + d", "L*100", "T/60", "θ + 273.15", "n*L", "ln(L)", "L^n", "9.81*T"], "").items(),
    ],
)
def test_a_result_has_its_unit_or_none(text, unit):
    assert Expression(text, UNITS).unit(UNITS) == unit


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("2*pi*sqrt(x/g)", ["s/m²"]),
        ("a*exp(-k*x) + c", ["m", "1/s", "m"]),
        ("Vmax*x/(Km+x)", ["m", "s"]),
        ("a*x^b + c", ["", "", "m"]),
        ("bottom + (top - bottom)/(1 + (EC50/x)^hill)", ["m", "m", "s", ""]),
        ("V*x^n/(K^n + x^n)", ["m", "", ""]),
        ("A*sin(2*pi*x/T + phi)", ["m", "s", ""]),
        ("A*exp(-(x-mu)^2/(2*s^2))", ["m", "s", "s"]),
        ("a*ln(x) + b", ["m", "m"]),
        ("h + v*x - 4.9*x^2", ["m", "m/s"]),
        ("9.81*a*x^2", [""]),
        ("exp(a + b*x)", ["", "1/s"]),
        ("a*exp(r*(x - 2015))", ["m", "1/s"]),
        ("x + a", [""]),
    ],
)
def test_parameters_take_the_units_that_the_formula_forces(text, units):
    found = parameter_units(lsq.Formula(text).tree, [Unit.read("s")], Unit.read("m"))
    assert list(map(str, found)) == units
