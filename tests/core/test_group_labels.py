"""A curve whose parameters can trade places must still share, and test, the one that is named."""

import numpy as np
import pandas as pd
import pytest

import lsq_core as lsq
from lsq_core.inference.groups import group_tests


def two_groups(x, curves, noise):
    dice = np.random.default_rng(0)
    return pd.concat(
        pd.DataFrame({"x": x, "y": y + dice.normal(0, noise, len(x)), "g": name})
        for name, y in zip("ab", curves, strict=True)
    )


@pytest.mark.parametrize("constraints", [{}, {"bounds": {"EC50": (0, None)}}])
@pytest.mark.parametrize("hill", [1.2, -1.2])
def test_tops_that_differ_are_not_tested_as_bottoms(hill, constraints):
    x = np.geomspace(0.01, 100, 12)
    data = two_groups(x, [5 + (top - 5) / (1 + x**-hill) for top in (100, 50)], 1)
    problem = lsq.Problem(data, model=lsq.CURVES["dose-response"], by="g", **constraints)
    tests = group_tests(lsq.fit(problem)).by_parameter
    assert tests["top"].p < 1e-6 < 0.01 < tests["bottom"].p
    assert lsq.fit(problem.sharing(["top"])).params["top"] > 40


def test_two_rates_are_tested_apart():
    x = np.geomspace(0.02, 30, 40)
    data = two_groups(x, [50 * np.exp(-fast * x) + 30 * np.exp(-0.1 * x) for fast in (2, 4)], 0.2)
    fit = lsq.fit(lsq.Problem(data, model=lsq.Formula("a*exp(-j*x) + b*exp(-k*x)"), by="g"))
    slow, fast = sorted("jk", key=lambda name: fit.params[f"{name}[a]"])
    tests = group_tests(fit).by_parameter
    assert tests[fast].p < 1e-6 < 0.01 < tests[slow].p
