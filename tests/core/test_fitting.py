import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lsq_core as lsq
from lsq_core.inference import comparison
from lsq_core.search import textbook


def assert_matches_lm(fit, lm):
    def close(ours, theirs):
        assert_allclose(np.ravel(ours), np.ravel(np.array(theirs, dtype=float)), rtol=1e-10)

    summary, anova = fit.summary(), fit.anova()
    assert fit.n == lm["n"]
    close(fit.params, lm["estimate"])
    close(fit.std_errors, lm["std_error"])
    close(summary.coefficients["t"], lm["t"])
    close(summary.coefficients["p"], lm["p"])
    close(fit.conf_int(0.95), lm["ci95"])
    close([fit.ssq, summary.sigma], [lm["ssq"], lm["sigma"]])
    close([summary.r_squared, summary.adj_r_squared], [lm["r2"], lm["adj_r2"]])
    close([summary.f_test.f, summary.f_test.df, summary.df], lm["f"])
    for ours, theirs in {"df": "df", "sum_sq": "ssq", "f": "f", "p": "p"}.items():
        close(anova[ours], lm["anova"][theirs])


def test_a_seed_gives_the_numbers_that_r_gives(r_values):
    for seed in (4, 4.6):
        data = lsq.simulate(n=30, intercept=20, slope=10, sigma=20, x_range=(0, 25), seed=seed)
        assert_allclose(data["x"], r_values["grid_lesson"]["x"], rtol=1e-14)
        assert_allclose(data["y"], r_values["grid_lesson"]["y"], rtol=1e-14)


def test_through_the_origin(r_values):
    data = lsq.simulate(20, 0, 1, 1, (1, 20), seed=1, spacing="even")
    assert_allclose(data["y"], r_values["origin_lesson"]["y"], rtol=1e-13)
    assert_matches_lm(
        lsq.fit(lsq.Problem(data, model=lsq.Line(intercept=False))), r_values["origin_lesson"]["lm"]
    )


@pytest.mark.parametrize(
    ("name", "options"),
    [("lm", {}), ("cubic", {"model": lsq.Polynomial(3)}), ("weighted_by_1_over_1_plus_x", {"weights": "w"})],
)
def test_grid_lesson_fits(r_values, name, options):
    data = lsq.simulate().assign(w=lambda frame: 1 / (1 + frame["x"]))
    assert_matches_lm(lsq.fit(lsq.Problem(data, **options)), r_values["grid_lesson"][name])


@pytest.mark.parametrize(
    ("name", "x"),
    [
        ("complete_rows", "tarsus"),
        ("rows_with_x_and_y", "tarsus"),
        ("three_predictors", ["femur", "tibia", "tarsus"]),
        ("with_genotype", ["tarsus", "genotype"]),
    ],
)
def test_fly_fits(r_values, public_data, name, x):
    flies = lsq.read_table(public_data / "dll.csv").frame
    flies = flies if name == "rows_with_x_and_y" else flies.dropna()
    assert_matches_lm(lsq.fit(lsq.Problem(flies, x=x, y="SCT")), r_values["sex_combs"][name])


def test_region_bands_and_diagnostics(r_values):
    r, fit = r_values["grid_lesson"], lsq.fit(lsq.Problem(lsq.simulate()))
    assert fit.statistics.region_ssq(0.95) == pytest.approx(r["region95_ssq"], rel=1e-10)
    for half, name in zip(fit.bands(r["bands_at"]), ("confidence", "prediction"), strict=True):
        assert_allclose(fit.predict(r["bands_at"])[:, None] + half[:, None] * [0, -1, 1], r[name], rtol=1e-10)
    checks = lsq.diagnose(fit)
    assert_allclose(checks.leverage, r["leverage"], rtol=1e-10)
    assert_allclose(checks.cooks_distance, r["cooks"], rtol=1e-10)
    assert_allclose(checks.standardized, r["standardized"], rtol=1e-10)


def test_known_errors_set_the_standard_errors():
    data = lsq.simulate().assign(error=5.0)
    fit = lsq.fit(lsq.Problem(data, errors="error"))
    assert fit.std_errors["slope"] == pytest.approx(5 / np.sqrt(29 * data["x"].var()), rel=1e-12)
    assert np.ptp(fit.conf_int(0.95).loc["slope"]) == pytest.approx(
        2 * 1.959963984540054 * fit.std_errors["slope"]
    )
    assert fit.ssq == pytest.approx(9272.02873093333 / 25, rel=1e-12)


def test_hand_methods_agree_with_the_factorization():
    data = lsq.simulate().assign(w=lambda frame: 1 / (1 + frame["x"]))
    for options in ({}, {"weights": "w"}, {"model": lsq.Line(intercept=False)}):
        problem = lsq.Problem(data, **options)
        assert_allclose(textbook.by_moments(problem).values, lsq.fit(problem).values, rtol=1e-12)
        assert_allclose(textbook.by_normal_equations(problem).values, lsq.fit(problem).values, rtol=1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_shifting_or_scaling_x_changes_only_what_it_should(seed):
    data = lsq.simulate(n=40, seed=seed)
    data["x"] = (data["x"] * 1024).round() / 1024  # so that the shift itself is exact
    plain = lsq.fit(lsq.Problem(data))
    intercept, slope = plain.values
    shifted = lsq.fit(lsq.Problem(data.assign(x=data["x"] + 1e9)))
    assert_allclose(shifted.values, [intercept - 1e9 * slope, slope], rtol=1e-12)
    assert_allclose(
        [shifted.ssq, shifted.std_errors.iloc[1]], [plain.ssq, plain.std_errors.iloc[1]], rtol=1e-12
    )
    for factor in (1e9, 1e-9):
        scaled = lsq.fit(lsq.Problem(data.assign(x=data["x"] * factor)))
        assert_allclose(scaled.values * [1, factor], plain.values, rtol=1e-12)
        assert_allclose(
            [scaled.ssq, *scaled.statistics.t_tests[:, 0]],
            [plain.ssq, *plain.statistics.t_tests[:, 0]],
            rtol=1e-12,
        )


def test_a_perfect_fit_has_zero_ssq_and_no_tests():
    fit = lsq.fit(lsq.Problem(lsq.simulate(sigma=0)))
    assert_allclose(fit.values, [20, 10], rtol=1e-14)
    assert (fit.ssq, fit.statistics.r_squared) == (0, 1)
    assert np.isnan(fit.statistics.t_tests).all()


def test_without_an_intercept_the_first_category_keeps_all_its_levels():
    data = pd.DataFrame({"g": list("bBaabB"), "y": [1, 5, 2, 4, 3, 7]})
    fit = lsq.fit(lsq.Problem(data, x="g", model=lsq.Line(intercept=False)))
    assert fit.params.to_dict() == pytest.approx({"ga": 3, "gb": 2, "gB": 6})


def test_nested_models_get_the_f_test(r_values):
    data, r = lsq.simulate(), r_values["grid_lesson"]
    line, cubic = (lsq.fit(lsq.Problem(data, model=lsq.Polynomial(degree))) for degree in (1, 3))
    expected = (r["lm"]["ssq"] - r["cubic"]["ssq"]) / 2 / r["cubic"]["sigma"] ** 2
    assert comparison.nested_test(line, cubic).f == pytest.approx(expected, rel=1e-10)
    assert comparison.aic(line) == pytest.approx(30 * (np.log(2 * np.pi * r["lm"]["ssq"] / 30) + 1) + 6)
    no_constant = lsq.fit(lsq.Problem(data, model=lsq.Polynomial(3, intercept=False)))
    assert comparison.nested_test(line, no_constant) is None
    assert "different rows" in comparison.obstacle(line, lsq.fit(lsq.Problem(data.iloc[1:])))


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"x": [2, 2, 2], "y": [1, 2, 3]}, {}, "is 2 in every row"),
        ({"x": [1, 2], "y": [1, 2]}, {}, "Too few rows"),
        ({"x": [1, 2, 3], "y": list("abc")}, {}, "must be numbers"),
        ({"x": [1, 2, 3], "y": [1, 2, 4]}, {"x": "z"}, "no column “z”"),
        ({"x": [1, 2, 3], "y": [1, 2, 4e200]}, {}, "overflow"),
        ({"x": [1, 2, 3], "y": [1, 2, 4], "w": [1, -1, 1]}, {"weights": "w"}, "negative"),
        ({"x": [1, 2, 3], "y": [1, 2, 4], "e": [1, 0, 1]}, {"errors": "e"}, "error bar of zero"),
        ({"x": [1, 2, 1, 2], "y": [1, 2, 4, 3]}, {"model": lsq.Polynomial(2)}, "Lower the degree"),
        (
            {"c": [1, 2, 4, 7], "f": [33.8, 35.6, 39.2, 44.6], "y": [1, 2, 4, 3]},
            {"x": ["c", "f"]},
            "“f” is collinear",
        ),
    ],
)
def test_bad_input_is_named(columns, options, message):
    with pytest.raises(lsq.InputError, match=message):
        lsq.fit(lsq.Problem(pd.DataFrame(columns), **options))
