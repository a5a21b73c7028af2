import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lsq_core as lsq

LAB = json.loads((Path(__file__).parent.parent / "reference" / "lab_values.json").read_text())
X = np.linspace(0, 10, 11)
WOBBLE = np.cos(X * X)


def fitted(y, x=X, model=None, columns=None, **options):
    model = lsq.Formula(model) if isinstance(model, str) else model
    return lsq.fit(lsq.Problem(pd.DataFrame({"x": x, "y": y, **(columns or {})}), model=model, **options))


def pair(estimate):
    return pytest.approx([estimate.value, estimate.std_error], rel=1e-5)


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (9.8132, 0.0478, "9.81 ± 0.05"),
        (49.8197, 3.1849, "49.8 ± 3.2"),
        (212.68, 6.6, "213 ± 7"),
        (1.2345, 0.096, "1.23 ± 0.10"),
        (1.2345, 0.0996, "1.23 ± 0.10"),
        (-0.001, 0.5, "0.0 ± 0.5"),
        (-0.1365, 0.135, "−0.14 ± 0.14"),
        (1234.0, 56, "1230 ± 60"),
        (299792458.3, 1.2, "299792458.3 ± 1.2"),
        (2.9979e8, 4.1e5, "(2.998 ± 0.004) × 10⁸"),
        (6.626e-34, 5.2e-36, "(6.63 ± 0.05) × 10⁻³⁴"),
        (3.0, 4e7, "(0 ± 4) × 10⁷"),
        (0.0, 4e-7, "(0 ± 4) × 10⁻⁷"),
        (2.0000000000000004, 1e-16, "2 ± 0"),
        (0.0, 0.0, "0 ± 0"),
        (1e-9, math.nan, "1 × 10⁻⁹"),
        (100.0, math.nan, "100"),
        (math.pi, math.inf, "3.14159"),
    ],
)
def test_rounding(value, error, text):
    assert str(lsq.Estimate(value=value, std_error=error)) == text


def test_rounding_keeps_the_value_within_a_seventh_of_its_error():
    random = np.random.default_rng(0)
    for _ in range(2000):
        error = 10 ** random.uniform(-200, 200)
        value = error * random.normal() * 10 ** random.uniform(-3, 12)
        text = lsq.Estimate(value=value, std_error=error).latex()
        numbers, _, power = text.partition(r" \times 10^")
        shown, spread = (float(f"{n}e{power.strip('{}') or 0}") for n in numbers.strip("()").split(r" \pm "))
        assert abs(shown - value) < error / 7
        assert abs(spread - error) < error / 7


def test_latex_and_all_digits():
    g = lsq.Estimate(value=9.8132, std_error=0.0478, unit="m/s²", name="g")
    assert g.latex(named=True) == r"g = (9.81 \pm 0.05)\,\mathrm{m/s{}^{2}}"
    assert g.text(all_digits=True) == "9.8132 ± 0.0478 m/s²"
    odd = lsq.Estimate(value=1.0, unit=r"\input{a}_%$µ")
    assert odd.latex() == r"1\,\mathrm{\backslash input\{a\}\_\%\$\mu }"


def test_calibration_matches_r():
    reference = LAB["calibration"]
    fit = fitted(**reference["data"])
    for case in (reference["one"], reference["three"]):
        assert [case["x"], case["std_error"]] == pair(fit.x_at(case["readings"]))
    assert list(reference["x_intercept"].values()) == pair(fit.derive("-intercept/slope"))


def test_half_life_matches_r():
    reference = LAB["poisson_decay"]
    data = pd.DataFrame(reference["data"]).rename(columns={"time": "time (s)"})
    fit = lsq.fit(lsq.Problem(data, "time (s)", "counts", lsq.Formula("A*exp(-k*time)"), loss=lsq.Poisson()))
    assert list(reference["half_life"].values()) == pair(fit.derive("ln(2)/k"))
    assert str(fit.derive("ln(2)/k")) == "49.8 ± 3.2 s"
    assert fit.units == {"A": "", "k": "1/s"}
    assert fit.log_likelihood == pytest.approx(reference["log_likelihood"])


def test_coefficients_go_by_their_names_in_the_table():
    data = pd.DataFrame({"t (s)": X, "h (m)": 20 * X - 2 * X**2 + WOBBLE, "kind": list("abababababa")})
    fit = lsq.fit(lsq.Problem(data, ["t (s)", "kind"], "h (m)", lsq.Polynomial(2)))
    assert fit.units == {"intercept": "m", "t (s)": "m/s", "t (s)^2": "m/s²", "kindb": "m"}
    peak = -fit.params["t (s)"] / (2 * fit.params["t (s)^2"])
    for text in ("-b1/(2*b2)", "-t/(2*t^2)", "-t (s)/(2*t (s)^2)", "-`t (s)`/(2*`t (s)^2`)"):
        assert (fit.derive(text).value, fit.derive(text).unit) == (pytest.approx(peak), "s")
    at_zero = fit.y_at([0, "b"])
    assert [at_zero.value, at_zero.std_error] == pair(fit.derive("intercept + kindb"))


@pytest.mark.parametrize(
    ("text", "message"),
    [("g = 1/k", "character 7: “k” is not known.*“slope”"), ("ln(-slope)", "log of a negative"), (3, "Type")],
)
def test_what_cannot_be_worked_out(text, message):
    with pytest.raises(lsq.InputError, match=message):
        fitted(X + WOBBLE).derive(text)


def test_y_at_has_the_bands_intervals():
    fit = fitted(X + WOBBLE)
    point, (confidence, prediction) = fit.y_at(12), fit.bands([12])
    assert np.diff(point.interval()) == pytest.approx(2 * confidence)
    assert np.diff(point.prediction_interval()) == pytest.approx(2 * prediction)
    assert point.is_extrapolated and str(point).endswith("(extrapolated)")
    assert not fit.y_at(10).is_extrapolated


def test_two_solutions_are_both_given():
    found = fitted((X - 4) ** 2, model=lsq.Polynomial(2)).x_at(9)
    assert [found.value, *found.other_solutions] == pytest.approx([1, 7])
    assert str(found) == "1 ± 0 (also at 7)"
    beyond = fitted((X - 4) ** 2, model=lsq.Polynomial(2)).x_at(25)
    assert [beyond.value, *beyond.other_solutions] == pytest.approx([9, -1])


@pytest.mark.parametrize(
    ("y", "model", "reading", "message"),
    [
        (100 * X / (2 + X) + WOBBLE, "V*x/(K+x)", 120, "never reaches 120"),
        (100 * X / (2 + X) + WOBBLE, "V*x/(K+x)", 99, "too flat"),
        (100 * np.exp(-X / 3) + WOBBLE, "a*exp(-k*x)", 0, "never reaches 0"),
        ((X - 4) ** 2 + WOBBLE, lsq.Polynomial(2), -5, "never reaches"),
        (0.01 * X + WOBBLE, None, 0.1, "too flat"),
        (X + WOBBLE, None, [], "finite number"),
        (X + WOBBLE, None, [1, math.nan], "finite number"),
    ],
)
def test_no_solution_says_why(y, model, reading, message):
    with pytest.raises(lsq.InputError, match=message):
        fitted(y, model=model).x_at(reading)


@pytest.mark.parametrize("at", [3e-9, 1e-5, 1e-3, 5.0, 1e12])
def test_x_is_found_at_any_scale(at):
    x = np.geomspace(1e-9, 1e-2, 11)
    fit = fitted(2 * np.log(x) + 0.01 * WOBBLE, x, "a*ln(x) + b")
    there = fit.y_at(at)
    error = math.hypot(there.std_error, there.reading_error) * at / fit.params["a"]
    assert [at, error] == pair(fit.x_at(there.value))


def test_a_reading_has_the_error_bar_of_its_neighbours():
    y = 5 + 3 * X + WOBBLE
    assert fitted(y, errors=0.4).x_at(20).reading_error == pytest.approx(0.4)
    assert fitted(y, errors=0.4).x_at(20, error=2).reading_error == 2
    assert fitted(y, columns={"dy": 1 + X}, errors="dy").y_at(2.5).reading_error == pytest.approx(3.5)
    assert fitted(y, columns={"dy": y / 50}, errors="dy").x_at(100).reading_error == pytest.approx(2)
    assert fitted(np.round(y), loss=lsq.Poisson()).x_at([15, 17]).reading_error == 4


@pytest.mark.parametrize("noise", ["scatter", "bars", "counts"])
def test_intervals_cover_as_stated(noise):
    random, trials = np.random.default_rng(1), 300
    x, model = np.r_[X, 4, 4, 4], lsq.Formula("a*exp(-k*x)")
    truth = 400 * np.exp(-0.2 * x)
    sigma = np.full(len(x), 6.0) if noise == "scatter" else 2 + 0.5 * x
    options = {"scatter": {}, "bars": {"errors": "dy"}, "counts": {"loss": lsq.Poisson()}}[noise]
    covered = np.zeros(4)
    for _ in range(trials):
        y = random.poisson(truth) if noise == "counts" else random.normal(truth, sigma)
        data = pd.DataFrame({"x": x, "y": y, "dy": sigma})[: len(X)]
        fit = lsq.fit(lsq.Problem(data, model=model, **options), [400, 0.2])
        claims = [
            (fit.derive("a*ln(2)/k").interval(0.9), 400 * math.log(2) / 0.2),
            (fit.y_at(4).interval(0.9), truth[-1]),
            (fit.y_at(4).prediction_interval(0.9), y[-1]),
            (fit.x_at(y[-3:]).interval(0.9), 4),
        ]
        covered += [low <= true <= high for (low, high), true in claims]
    assert covered / trials == pytest.approx([0.9] * 4, abs=3 * math.sqrt(0.9 * 0.1 / trials))


def test_a_robust_fit_gives_values_and_claims_no_errors():
    fit = fitted(np.where(X == 3, 50, 1 + 2 * X), loss=lsq.Absolute())
    assert [str(each) for each in (fit.derive("2*slope"), fit.y_at(1), fit.x_at(9))] == ["4", "3", "4"]
    assert np.isnan(fit.x_at(9).interval()).all()


def puromycin(**options):
    data = pd.DataFrame(LAB["puromycin"]["data"]).rename(columns={"conc": "S (ppm)", "rate": "v (1/min)"})
    model = lsq.Formula("v = Vmax*S/(Km + S)")
    return lsq.fit(lsq.Problem(data, "S (ppm)", "v (1/min)", model, by="state", **options))


def test_groups_have_their_own_estimates_and_curves():
    fit, reference = puromycin(), LAB["puromycin"]["separate"]
    (treated, untreated), errors = reference["estimate"][:2], reference["std_error"][:2]
    error = treated / untreated * math.hypot(errors[0] / treated, errors[1] / untreated)
    ratio = fit.derive("Vmax[treated]/Vmax[untreated]")
    assert [treated / untreated, error] == pair(ratio)
    assert (ratio.unit, fit.units["Km[treated]"], fit.units["Vmax[untreated]"]) == ("", "ppm", "1/min")
    assert fit.x_at(untreated / 2, "untreated").value == pytest.approx(reference["estimate"][3], rel=1e-5)
    point = fit.y_at(0.3, "treated")
    assert [point.value, point.std_error] == pair(fit.derive("Vmax[treated]*0.3/(Km[treated] + 0.3)"))
    assert np.diff(point.interval()) == pytest.approx(2 * fit.bands([0.3], group="treated")[0])
    for call in (lambda: fit.y_at(0.3), lambda: fit.x_at(100, "other"), lambda: fit.derive("Km")):
        with pytest.raises(lsq.InputError, match="treated"):
            call()


def test_a_groups_coefficient_goes_by_its_label_too():
    fit = fitted(X**2 + WOBBLE, model=lsq.Polynomial(2), columns={"g": X % 2}, by="g", shared=["x"])
    assert fit.derive("b2[1] + b1").value == fit.params["x^2[1]"] + fit.params["x"]


def test_fixed_and_bounded_parameters_claim_no_error():
    fit = puromycin(shared=["Km"], fixed={"Km": 0.05}, bounds={"Vmax[treated]": (None, 190)})
    assert list(fit.estimates) == ["Vmax[treated]", "Vmax[untreated]", "Km"]
    assert str(fit.estimates["Km"]) == "0.05 ppm (fixed)"
    assert str(fit.estimates["Vmax[treated]"]) == "190 1/min (at its upper bound)"
    assert fit.derive("Vmax[untreated]/Km").std_error == pytest.approx(20 * fit.std_errors["Vmax[untreated]"])
    assert math.isnan(fit.derive("Vmax[treated] - Vmax[untreated]").std_error)
    assert (fit.y_at(1, "treated").note, fit.y_at(1, "untreated").note) == (
        "Vmax[treated] held at its bound",
        "",
    )
