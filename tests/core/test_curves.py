import numpy as np
import pandas as pd
import pytest

import lsq_core as lsq
from lsq_core.curves import CURVES

SHIFTABLE = {"growth": 3, "decay": 3, "logistic": 1e4, "gaussian": 1e4, "sine": 1e4}  # in spans of x
SHIFTABLE |= {"decay-to-zero": 3, "lorentzian": 1e4, "damped": 3}


def fit_of(curve, x, y, start=None):
    return lsq.fit(lsq.Problem(pd.DataFrame({"x": x, "y": y}), model=curve), start)


def random_case(name, seed):
    """Data in odd units, and the SSQ reached from the truth in the curve's own units, converted."""
    curve, random = CURVES[name], np.random.default_rng(seed)
    truth, n = random.uniform(*np.transpose(curve.truth_ranges)), random.choice([25, 60, 400])
    low, high = curve.x_range
    x = low + (high - low) * random.choice([np.linspace(0, 1, n), random.random(n), random.random(n) ** 1.5])
    clean = curve.evaluate(truth, [x])
    y = clean + random.choice([0.001, 0.03, 0.1]) * np.ptp(clean) * random.normal(size=n)
    x_unit, y_unit = 10 ** random.uniform(-8, 8, 2) * random.choice([-1, 1], 2)
    shift = random.choice([0, 1]) * SHIFTABLE.get(name, 0) * (high - low)
    moved = (x + shift) * (abs(x_unit) if curve.least_x == 0 else x_unit)
    return moved, y * y_unit, fit_of(curve, x, y, truth).ssq * y_unit**2


@pytest.mark.parametrize("name", CURVES)
def test_the_start_is_as_good_as_the_truth(name):
    for seed in range(40):
        x, y, ssq = random_case(name, seed)
        assert fit_of(CURVES[name], x, y).ssq <= ssq * (1 + 1e-6), seed


@pytest.mark.parametrize("n", [30, 20_000])
@pytest.mark.parametrize("name", CURVES)
def test_the_defaults_recover_the_truth_with_its_signs(name, n):
    curve, random = CURVES[name], np.random.default_rng(0)
    assert all(low < value < high for value, (low, high) in zip(curve.truth, curve.truth_ranges, strict=True))
    x = random.uniform(*curve.x_range, n)
    fit = fit_of(curve, x, curve.evaluate(curve.truth, [x]) + curve.sigma * random.normal(size=n))
    assert (np.abs(fit.values - curve.truth) < 4 * fit.statistics.std_errors).all()


@pytest.mark.parametrize(("n", "cycles"), [(20, 0.9), (40, 17), (700, 58), (50_000, 900)])
@pytest.mark.parametrize("even", [False, True])
def test_the_sine_finds_its_basin(n, cycles, even):
    random = np.random.default_rng(1)
    x = 1990 + (np.linspace(0, 1, n) if even else random.random(n))
    fit = fit_of(CURVES["sine"], x, np.sin(2 * np.pi * cycles * x) + 0.2 * random.normal(size=n))
    assert fit.params["w"] / (2 * np.pi) == pytest.approx(cycles, abs=0.25)


def test_growth_in_calendar_years():
    since = np.arange(40.0)
    y = np.exp(0.08 * since) + 0.3 * np.cos(since**2)
    rates = [fit_of(CURVES["growth"], first + since, y).params["r"] for first in (0, 1980)]
    assert rates[1] == pytest.approx(rates[0], rel=1e-9)


@pytest.mark.parametrize(
    ("name", "x", "message"),
    [
        ("power", np.arange(-2.0, 6), "negative"),
        ("sine", [1] * 8, "every row"),
    ],
)
def test_unsuitable_x_is_refused(name, x, message):
    with pytest.raises(lsq.InputError, match=message):
        fit_of(CURVES[name], x, 2.0 ** np.arange(8))


@pytest.mark.parametrize("name", CURVES)
def test_shapeless_data_are_fitted_or_refused(name):
    noise = np.random.default_rng(0).normal(size=8)
    for x in (np.arange(8.0), np.arange(8.0) % 2):
        for y in (0 * x, 0 * x + 5, x, noise):
            try:
                fit = fit_of(CURVES[name], x, y)
            except lsq.InputError:
                continue
            assert np.isfinite([*fit.values, *fit.statistics.std_errors]).all()


@pytest.mark.parametrize("hill", [1.3, -0.8])
@pytest.mark.parametrize("is_typed", [False, True])
def test_a_dose_of_zero_lies_on_a_plateau(hill, is_typed):
    curve, truth = CURVES["dose-response"], [5, 100, 3, hill]
    curve = lsq.Formula(curve.text) if is_typed else curve
    assert curve.derivatives(truth, [[0]]).ravel().tolist() == [hill > 0, hill < 0, 0, 0]
    x = np.r_[0, 0, np.geomspace(0.1, 100, 8)]
    fit = fit_of(curve, x, curve.evaluate(truth, [x]) + 1e-3 * np.cos(np.arange(10) ** 2))
    assert fit.values == pytest.approx(truth, rel=1e-3)
    assert fit.y_at(0).std_error == pytest.approx(fit.std_errors["bottom" if hill > 0 else "top"])
    assert fit.x_at(52.5).value == pytest.approx(3, rel=1e-3)
