from math import pi

import numpy as np
import pytest

import lsq_core as lsq
from lsq_core.models.formula import BoundFormula

PEAK = "{0}*exp(-(x-{1})^2/(2*{2}^2))"
TWO_PEAKS = f"{PEAK.format('a', 'm', 's')} + {PEAK.format('b', 'n', 't')}"
CASES = [
    ("A*sin(w*x+p)+c", (-2, 3, 0.5, -1), (2, 3, 0.5 - pi, -1)),
    ("A*sin(w*x+p)+c", (2, -3, 0.5 + 40 * pi, 1), (2, 3, pi - 0.5, 1)),
    ("A*exp(-g*x)*cos(w*x+p)", (-2, -0.1, -3, 1), (2, -0.1, 3, pi - 1)),
    ("A*cos(2*pi*(x-x0)/T)", (-2, 13, 4), (2, -1, 4)),
    ("A*sin(w*x+p)^2", (2, -3, 1), (2, 3, -1)),
    ("a*sin(w*x) + b*cos(w*x)", (1, -2, 3), (-1, 2, 3)),
    (TWO_PEAKS, (1, 9, -2, -3, 4, -5), (-3, 4, 5, 1, 9, 2)),
    ("a*exp(-k*x) + b*exp(-m*x)", (1, 9, 2, 3), (2, 3, 1, 9)),
    ("A*(exp(-k*x) - exp(-m*x))", (-1, 9, 3), (1, 3, 9)),
    ("low + (high-low)/(1+(E/x)^h)", (9, 1, 5, -2), (1, 9, 5, 2)),
    ("K/(1+a*exp(-r*(x-2015)))", (5, 3, 1e-4), (5, 3, 1e-4)),
    ("A*sin((w*x+p)*pi/180)", (-1, 2, 30), (1, 2, -150)),
    ("a*exp(r*x)", (-1, -2), (-1, -2)),
    ("a*sin(w*log(x)+p)", (-1, 2, 1), (1, 2, 1 - pi)),
    ("a*sin((x-m)^2)", (-1, 20), (-1, 20)),
]


@pytest.mark.parametrize(("text", "odd", "plain"), CASES)
def test_equal_curves_have_one_plain_form(text, odd, plain):
    formula, x = BoundFormula(lsq.Formula(text)), [np.linspace(0.5, 9, 20)]
    odd, plain = np.array([odd, plain], dtype=float)
    np.testing.assert_allclose(formula.predict(odd, x), formula.predict(plain, x), atol=1e-12)
    np.testing.assert_allclose(formula.plainest(odd), plain)
    np.testing.assert_allclose(formula.nearest_equivalent(odd, plain), plain)
    np.testing.assert_allclose(formula.nearest_equivalent(plain, odd), odd)


def test_phases_are_compared_across_the_cut_and_gaps_stay_gaps():
    samples = np.array([[2, 3, -3.1, 0], [2, 3, 2.9, 0], [np.nan] * 4])
    nearest = BoundFormula(lsq.CURVES["sine"]).nearest_equivalent(samples, np.array([2.0, 3, 3, 0]))
    np.testing.assert_allclose(nearest[:, 2], [2 * pi - 3.1, 2.9, np.nan])
