"""Fits with no start end in the lowest basin, in its plainest form."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lsq_core as lsq
from benchmarks.starts import FAMILIES, make_problem, trial

CASES = json.loads((Path(__file__).parent.parent / "reference" / "curves.json").read_text())


def problem_of(model, x, y, **options):
    model = lsq.CURVES.get(model) or lsq.Formula(model)
    return lsq.Problem(pd.DataFrame({"x": x, "y": y, "dy": options.pop("dy", 1)}), model=model, **options)


@pytest.mark.parametrize("name", CASES)
def test_hard_cases_reach_the_known_minimum(name):
    case = CASES[name]
    options = {"errors": "dy", "dy": case["errors"]} if "errors" in case else {}
    loss = lsq.Absolute() if case["loss"] == "absolute" else None
    fit = lsq.fit(problem_of(case["model"], case["x"], case["y"], loss=loss, **options))
    assert fit.ssq == pytest.approx(case["lowest"], rel=1e-6)
    assert fit.params.to_dict() == pytest.approx(case["near"], rel=2e-3)


@pytest.mark.parametrize("name", FAMILIES)
def test_no_start_is_as_good_as_the_truth(name):
    assert [seed for seed in range(12) if trial(FAMILIES[name], seed)[0] in ("above", "refused")] == []


@pytest.mark.parametrize("text", ["A*sin(w*x+p)+c", "A*exp(-g*x)*cos(w*x+p)+c", "A*cos(w*(x-p))+c"])
def test_a_wave_on_even_x_is_never_an_alias(text):
    x = 5 + 0.1 * np.arange(80)
    for seed in range(8):
        random = np.random.default_rng(seed)
        frequency = random.uniform(0.05, 0.95) * np.pi / 0.1
        y = -3 * np.sin(frequency * x + random.uniform(0, 7)) + 0.2 * random.normal(size=len(x))
        fit = lsq.fit(problem_of(text, x, y))
        assert fit.params["w"] == pytest.approx(frequency, abs=0.05)
        assert fit.params["A"] > 0
        assert abs(fit.params["p"]) <= np.pi


def test_a_product_of_waves_finds_both_frequencies():
    x = np.linspace(0, 1, 300)
    y = np.cos(70 * x + 1) * np.cos(9 * x - 2) + 0.05 * np.random.default_rng(0).normal(size=len(x))
    fit = lsq.fit(problem_of("A*cos(w*x+p)*cos(v*x+q)", x, y))
    np.testing.assert_allclose(fit.params[["w", "v"]], [9, 70], atol=0.1)


def test_a_narrow_line_among_many_rows_is_found():
    x = np.linspace(400, 700, 50_000)
    y = 8 / (1 + ((x - 612.3) / 0.05) ** 2) + np.random.default_rng(0).normal(size=len(x))
    assert lsq.fit(problem_of("A/(1+((x-m)/g)^2)+c", x, y)).params["m"] == pytest.approx(612.3, abs=0.02)


@pytest.mark.parametrize(("name", "truth"), [("gaussian", (0.5, 7, 0.3, 2)), ("sine", (0.2, 40, 1, 2))])
def test_a_signal_below_the_noise_is_found_in_many_rows(name, truth):
    random = np.random.default_rng(2)
    x = random.uniform(0, 10, 20_000)
    fit = lsq.fit(problem_of(name, x, lsq.CURVES[name].evaluate(truth, [x]) + random.normal(size=len(x))))
    assert (np.abs(fit.values - truth) < 4 * fit.statistics.std_errors).all()


@pytest.mark.parametrize("loss", [lsq.Squares(), lsq.Absolute()])
def test_a_typed_start_stays_in_its_basin(loss):
    x = np.linspace(0, 10, 80)
    y = 5 * np.exp(-((x - 2) ** 2)) + 2 * np.exp(-((x - 8) ** 2))
    problem = problem_of("A*exp(-(x-m)^2)", x, y, loss=loss)
    assert lsq.fit(problem, (1, 7.5)).params["m"] == pytest.approx(8)
    assert lsq.fit(problem).params["m"] == pytest.approx(2)


@pytest.mark.parametrize("loss", [lsq.Squares(), lsq.Huber(0.5)])
@pytest.mark.parametrize(("first", "step"), [(2015, 1), (1_700_000_000, 60), (-2000, 1)])
@pytest.mark.parametrize("model", ["growth", "decay", "a*2^(x/T)", "K/(1+a*exp(-r*x))"])
def test_exponentials_far_from_zero_measure_x_from_the_first(model, first, step, loss):
    since = np.arange(12.0)
    y = 900 / (1 + 500 * np.exp(-0.6 * since)) + np.cos(since**2)
    near, far = (lsq.fit(problem_of(model, start + step * since, y, loss=loss)) for start in (0, first))
    assert (near.problem.origin, far.problem.origin) == (0, first)
    assert str(abs(first)) in far.problem.model.text
    np.testing.assert_allclose(far.params, near.params, rtol=1e-5)
    np.testing.assert_allclose(far.predict([first + step]), near.predict([step]), rtol=1e-6)


@pytest.mark.parametrize("model", ["growth", "a*(1-exp(-k*x))", "logistic"])
def test_x_keeps_its_zero_where_it_can_or_must(model):
    x = np.arange(1980.0, 2020)
    assert problem_of(model, x, np.exp(0.08 * (x - 1980)) + 0.3 * np.cos(x**2)).origin == 0


@pytest.mark.parametrize("loss", [lsq.Absolute(), lsq.Huber(1)])
def test_a_curve_that_narrows_onto_the_last_row_is_no_fit(loss):
    y = [100, 69, 49, 38, 31, 27, 24, 22, 21, 380]
    assert lsq.fit(problem_of("decay", np.arange(10), y, loss=loss)).params["k"] == pytest.approx(
        0.5, abs=0.03
    )


def test_a_step_too_sharp_to_measure_is_refused_and_not_replaced_by_a_worse_basin():
    x = np.arange(100.0)
    y = np.sign(x - 40.5) + x / 50 + 0.05 * (-1) ** x * np.sign(x - 40.5)
    y[40:42] = [-0.3, 1.92]  # beyond both levels, so that any sharper step fits better
    with pytest.raises(lsq.InputError):
        lsq.fit(problem_of("a*tanh((x-m)/s) + b*x + c", x, y))


@pytest.mark.parametrize("model", ["power", "a*x^b + c"])
def test_a_steep_power_of_calendar_years_is_refused_for_its_true_reason(model):
    years = np.arange(1950.0, 2021, 5)
    with pytest.raises(lsq.InputError, match="far from 0"):
        lsq.fit(problem_of(model, years, 5000 * 1.03 ** (years - 1950)))


@pytest.mark.parametrize(("name", "seed"), [("resonance", 539), ("Arrhenius", 2176)])
def test_an_outlier_does_not_lure_a_robust_fit_from_its_typed_start(name, seed):
    problem, truth = make_problem(FAMILIES[name], seed)
    assert lsq.fit(problem, truth).values[-1] == pytest.approx(truth[-1], rel=0.2)
