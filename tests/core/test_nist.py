"""Correct digits against NIST's Statistical Reference Datasets, with default settings."""

import json
import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import lsq_core as lsq

LINEAR = {
    "Norris": lsq.Line(),
    "Pontius": lsq.Polynomial(2),
    "NoInt1": lsq.Line(intercept=False),
    "NoInt2": lsq.Line(intercept=False),
    "Filip": lsq.Polynomial(10),
    "Longley": lsq.Line(),
} | {f"Wampler{k}": lsq.Polynomial(5) for k in range(1, 6)}
NONLINEAR = [
    *("Bennett5", "BoxBOD", "Chwirut1", "DanWood", "ENSO", "Eckerle4", "Gauss1", "Gauss2", "Hahn1"),
    *("Lanczos1", "Lanczos3", "MGH10", "MGH17", "Misra1a", "Misra1b", "Misra1d", "Nelson", "Rat42"),
]


def read_set(path):
    """The data, and a row for each parameter: any starts, the certified value and its standard error."""
    text = path.read_text()
    first, last = map(int, re.search(r"Data +\(lines +(\d+) to +(\d+)\)", text).groups())
    lines = text.splitlines()
    data = pd.DataFrame(np.loadtxt(lines[first - 1 : last]), columns=lines[first - 2].split()[1:])
    if "log[y]" in text:
        data["y"] = np.log(data["y"])
    rows = re.findall(r"^ +([Bb]\d+) +=? *([-+.\dE ]+)$", text, re.MULTILINE)
    return data, pd.DataFrame({name: map(float, numbers.split()) for name, numbers in rows}).T


def digits(found, certified):
    """The fewest correct significant digits, among the certified values that are not zero."""
    found, certified = np.asarray(found), np.asarray(certified)
    errors = np.abs(found - certified)[certified != 0] / np.abs(certified[certified != 0])
    return -np.log10(errors.max(initial=1e-15))


@pytest.mark.parametrize("name", LINEAR)
def test_linear_set(public_data, name):
    data, certified = read_set(public_data / "nist" / "linear" / f"{name}.dat")
    fit = lsq.fit(lsq.Problem(data, x=list(data)[1:], model=LINEAR[name]))
    measured = digits(fit.params, certified[0]), digits(fit.std_errors, certified[1])
    print(f"{name}: estimates {measured[0]:.1f}, standard errors {measured[1]:.1f}")
    assert measured[0] >= 12
    assert measured[1] >= 7


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("name", NONLINEAR)
def test_nonlinear_set(public_data, name, start):
    folder = public_data / "nist" / "nonlinear"
    data, certified = read_set(folder / f"{name}.dat")
    model = lsq.Formula(json.loads((folder / "formulas.json").read_text())[name])
    fit = lsq.fit(lsq.Problem(data, x=list(data)[1:], model=model), start=certified[start])
    certified = certified.loc[list(model.parameters)]
    measured = digits(fit.params, certified[2]), digits(fit.std_errors, certified[3])
    print(f"{name}, start {start + 1}: estimates {measured[0]:.1f}, standard errors {measured[1]:.1f}")
    assert measured[0] >= 8
    # Lanczos1's residuals are the rounding of its data, which binary floating point rounds again.
    assert measured[1] >= (2 if name == "Lanczos1" else 4)


@pytest.mark.parametrize("name", NONLINEAR)
def test_nonlinear_set_with_no_start(public_data, name):
    folder = public_data / "nist" / "nonlinear"
    path = folder / f"{name}.dat"
    data, certified = read_set(path)[0], re.search(r"Residual Sum of Squares: +(\S+)", path.read_text())[1]
    model = lsq.Formula(json.loads((folder / "formulas.json").read_text())[name])
    fit = lsq.fit(lsq.Problem(data, x=list(data)[1:], model=model))
    assert digits([fit.ssq], [float(certified)]) >= (2 if name == "Lanczos1" else 9)


def exact_polynomial(x, y, degree):
    """The normal equations, by Gauss–Jordan elimination in rational arithmetic."""
    rows = np.array(
        [[Fraction(a) ** k for k in range(degree + 1)] + [Fraction(b)] for a, b in zip(x, y, strict=True)]
    )
    system = rows.T[:-1] @ rows
    for k in range(degree + 1):
        pivot = system[k] / system[k, k]
        system -= np.outer(system[:, k], pivot)
        system[k] = pivot
    return system[:, -1].astype(float)


@pytest.mark.parametrize("first_year", [1900, 1959, 2005])
def test_quintic_in_calendar_years(first_year):
    years = np.arange(first_year, 2025.0)
    y = 315 + 0.012 * (years - 1930) ** 2 + np.random.default_rng(1).normal(0, 0.5, len(years))
    fit = lsq.fit(lsq.Problem(pd.DataFrame({"x": years, "y": y}), model=lsq.Polynomial(5)))
    measured = digits(fit.params, exact_polynomial(years, y, 5))
    print(f"Degree 5 in the years from {first_year}: estimates {measured:.1f}")
    assert measured >= 12
