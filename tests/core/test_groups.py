"""Fits by group, against R and against the groups' own fits."""

import json
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lsq_core as lsq
from lsq_core import resampling
from lsq_core.inference.comparison import compare
from lsq_core.inference.groups import group_tests

R = json.loads((Path(__file__).parents[1] / "reference" / "lab_values.json").read_text())
PUROMYCIN = pd.DataFrame(R["puromycin"]["data"])
DECAY = lsq.CURVES["decay"]
NOISES = {
    "plain": {},
    "weights": {"weights": "w"},
    "errors": {"errors": "dy"},
    "x errors": {"errors": "dy", "x_errors": 0.05},
    "counts": {"loss": lsq.Poisson()},
    "huber": {"loss": lsq.Huber(2)},
    "absolute": {"loss": lsq.Absolute()},
}


def enzyme(**options):
    return lsq.fit(lsq.Problem(PUROMYCIN, "conc", "rate", lsq.CURVES["michaelis-menten"], **options))


def decays(groups=3, rows=15, seed=0):
    random = np.random.default_rng(seed)
    codes = random.permutation(np.repeat(np.arange(groups), rows))
    x, sizes = random.uniform(0, 10, len(codes)), random.uniform(60, 120, groups)
    y = random.poisson(sizes[codes] * np.exp(-0.5 * x) + 20)
    spread = random.uniform(2, 5, len(x))
    return pd.DataFrame({"x": x, "y": y, "g": codes, "w": 1 / spread, "dy": spread})


def assert_matches(fit, expected):
    assert_allclose(fit.params, expected["estimate"], rtol=1e-6)
    assert_allclose(fit.std_errors, expected["std_error"], rtol=1e-6)
    assert (fit.ssq, fit.df) == (pytest.approx(expected["ssq"], rel=1e-9), expected["df"])


def test_puromycin_matches_r():
    separate, shared, expected = enzyme(by="state"), enzyme(by="state", shared=["Km"]), R["puromycin"]
    assert list(shared.params.index) == ["Vmax[treated]", "Vmax[untreated]", "Km"]
    assert_matches(separate, expected["separate"])
    assert_matches(shared, expected["shared_km"])
    assert_matches(enzyme(by="state", shared=["Km", "Vmax"]), expected["pooled"])
    for name, tests in {
        "one_curve_or_two": [compare(enzyme(), separate), group_tests(separate).one_curve],
        "km_differs": [
            compare(shared, separate),
            compare(separate, shared),
            group_tests(separate).by_parameter["Km"],
            group_tests(shared).by_parameter["Km"],
        ],
    }.items():
        for test in tests:
            assert {"f": test.f, "p": test.p} == pytest.approx(expected[name], rel=1e-6)
            assert (test.df_residual, test.is_chi_square) == (19, False)


def test_fly_lines_match_r(public_data):
    flies, expected = lsq.read_table(public_data / "dll.csv").frame.dropna(), R["fly_groups"]
    fit = lsq.fit(lsq.Problem(flies, "tarsus", "SCT", by="genotype"))
    assert_matches(fit, expected["separate"])
    test = group_tests(fit).by_parameter["slope"]
    assert_allclose([test.f, test.p], list(expected["slopes_differ"].values()), rtol=1e-9)


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(
    "model", [lsq.Line(), lsq.Polynomial(3), DECAY, lsq.Formula("a + b/(1 + x)")], ids=str
)
def test_separate_groups_are_their_own_fits(model, noise):
    data, options = decays(), NOISES[noise]
    fit = lsq.fit(lsq.Problem(data, model=model, by="g", **options))
    own = {code: lsq.fit(lsq.Problem(rows, model=model, **options)) for code, rows in data.groupby("g")}
    assert fit.ssq == pytest.approx(sum(each.ssq for each in own.values()), rel=1e-10)
    assert fit.df == sum(each.df for each in own.values())
    for code, each in own.items():
        assert_allclose(fit.values[code::3], each.values, rtol=1e-9)
        assert_allclose(fit.unit_errors[code::3], each.unit_errors, rtol=1e-9)
        assert_allclose(fit.predict([1, 20], group=code), each.predict([1, 20]), rtol=1e-9)
        if fit.problem.loss.supports_inference:
            x = [np.array([1.0, 20.0])]
            assert_allclose(
                fit.statistics.unit_variances(fit.problem.inputs(x, code)), each.statistics.unit_variances(x)
            )


@pytest.mark.parametrize("noise", [name for name in NOISES if name != "x errors"])
@pytest.mark.parametrize(
    ("model", "shared", "written_out"),
    [
        (lsq.Line(), ["slope"], "a*(1-x2) + b*x2 + c*x1"),
        (lsq.Line(), ["intercept"], "a + (b*(1-x2) + c*x2)*x1"),
        (DECAY, ["k", "c"], "(a*(1-x2) + b*x2)*exp(-k*x1) + c"),
        (DECAY, ["a", "c"], "a*exp(-(k*(1-x2) + m*x2)*x1) + c"),
    ],
)
def test_sharing_is_a_formula_with_an_indicator(model, shared, written_out, noise):
    data, options = decays(groups=2), NOISES[noise]
    fit = lsq.fit(lsq.Problem(data, model=model, by="g", shared=shared, **options))
    same = lsq.fit(lsq.Problem(data, ["x", "g"], model=lsq.Formula(written_out), **options))
    assert (fit.ssq, fit.df) == (pytest.approx(same.ssq, rel=1e-9), same.df)
    assert_allclose(fit.values, same.values, rtol=1e-5)
    assert_allclose(fit.unit_errors, same.unit_errors, rtol=1e-5)


@pytest.mark.parametrize(("model", "shared"), [(lsq.Line(), "slope"), (DECAY, "k")])
def test_twin_groups_with_errors_in_x_share_the_single_fit(model, shared):
    data, options = decays(groups=1), NOISES["x errors"]
    single = lsq.fit(lsq.Problem(data, model=model, **options))
    twins = pd.concat([data, data.assign(g=1)])
    fit = lsq.fit(lsq.Problem(twins, model=model, by="g", shared=[shared], **options))
    assert fit.params[shared] == pytest.approx(single.params[shared], rel=1e-6)
    assert fit.std_errors[shared] == pytest.approx(single.std_errors[shared] / 2**0.5, rel=1e-6)


def test_parallel_polynomials_in_calendar_years_keep_their_digits():
    data = decays(rows=30).assign(x=lambda data: data.x + 2000, label=lambda data: data.g.astype(str))
    model = lsq.Polynomial(6)
    fit = lsq.fit(lsq.Problem(data, model=model, by="g", shared=lsq.Problem(data, model=model).names[1:]))
    same = lsq.fit(lsq.Problem(data, ["x", "label"], model=model))
    assert_allclose(fit.values[3:], same.values[1:7], rtol=1e-12)
    assert_allclose(fit.std_errors.iloc[3:], same.std_errors.iloc[1:7], rtol=1e-10)
    assert_allclose(fit.predict(), same.predict(), rtol=1e-11)
    assert_allclose(lsq.diagnose(fit).leverage, lsq.diagnose(same).leverage, rtol=1e-9)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("text", "shared", "draw"),
    [
        ("A*exp(-(x-mu)^2/(2*s^2)) + c", "s", lambda u: (u(20, 60), u(2, 18), 0.8, u(0, 30))),
        ("A*sin(w*x+phi) + c", "w", lambda u: (u(5, 20), 2.2, u(-3, 3), u(0, 30))),
        ("a*exp(-k*x) + b*exp(-m*x)", "k", lambda u: (u(50, 90), 1.5, u(50, 90), u(0.05, 0.3))),
        ("b + (t-b)/(1 + (e/x)^h)", "b", lambda u: (5, u(60, 120), u(2, 10), -u(1.5, 3))),
    ],
)
def test_a_shared_fit_with_no_start_is_as_low_as_one_from_the_truth(text, shared, draw, seed):
    random, model, x = np.random.default_rng(seed), lsq.Formula(text), np.linspace(0.1, 20, 40)
    truth = np.array([draw(random.uniform) for _ in range(8)])
    y = model.evaluate(truth, [x]).ravel() + random.normal(size=8 * 40)
    data = pd.DataFrame({"x": np.tile(x, 8), "y": y, "g": np.repeat(range(8), 40)})
    problem = lsq.Problem(data, model=model, by="g", shared=[shared])
    start = np.empty(problem.p)
    start[problem.groups.places] = truth
    assert lsq.fit(problem).ssq <= lsq.fit(problem, start).ssq * (1 + 1e-9)


def test_one_groups_value_can_be_fixed_or_bounded():
    fit = enzyme(
        by="state", fixed={"Km[treated]": 0.05}, bounds={"Vmax": (0, 150), "Vmax[treated]": (0, 300)}
    )
    assert list(fit.params.index) == ["Vmax[treated]", "Vmax[untreated]", "Km[untreated]"]
    assert (fit.at_bounds, fit.df) == ({"Vmax[untreated]": "upper"}, 21)
    treated = PUROMYCIN[PUROMYCIN.state == "treated"]
    shape = treated.conc / (0.05 + treated.conc)
    assert fit.values[0] == pytest.approx(shape @ treated.rate / (shape @ shape))
    assert "on its own" in group_tests(fit).by_parameter["Km"]


@pytest.mark.parametrize(("model", "shared"), [(lsq.Line(), ["slope"]), (DECAY, ["k", "c"])])
def test_a_group_of_one_row_is_enough_for_one_parameter_of_its_own(model, shared):
    data = decays()
    lone = pd.DataFrame({"x": [1.0], "y": [70], "g": [9]})
    with_it, without = (
        lsq.fit(lsq.Problem(each, model=model, by="g", shared=shared))
        for each in (pd.concat([data, lone]), data)
    )
    assert_allclose(with_it.params[shared], without.params[shared], rtol=1e-7)
    assert (with_it.df, with_it.residuals[-1]) == (without.df, pytest.approx(0, abs=1e-7))


def test_a_start_by_name_stands_for_every_group():
    problem = enzyme(by="state", shared=["Km"]).problem
    assert problem.solver.start_values({"Vmax[treated]": 1, "Vmax": 2, "Km": 3}).tolist() == [1, 2, 3]


def test_rows_without_a_group_are_dropped_and_numbers_sort_as_numbers():
    data = decays().replace({"g": {0: 10, 1: 2.5, 2: np.nan}})
    problem = lsq.Problem(data, by="g")
    assert (problem.groups.levels, problem.dropped) == (("2.5", "10"), 15)


@pytest.mark.parametrize("shared", [[], ["k"]])
def test_profiles_grids_optimizers_and_samples_agree_with_a_formula_written_out(shared):
    data, rate = decays(groups=2, rows=40), "k" if shared else "(k*(1-x2) + m*x2)"
    grouped = lsq.Problem(data, model=DECAY, by="g", shared=shared, fixed={"c": 20})
    same = lsq.Problem(data, ["x", "g"], model=lsq.Formula(f"(a*(1-x2) + b*x2)*exp(-{rate}*x1) + 20"))
    for result in (
        lsq.profile_intervals,
        lambda problem: lsq.diagnose(lsq.fit(problem)).cooks_distance,
        lambda problem: lsq.grid_search(problem, [(50, 130), (0.3, 0.7)], 4, (0, 2)).surface,
        lambda problem: lsq.optimize(problem, "lm", 1.1 * lsq.fit(problem).values).values,
        lambda problem: resampling.bootstrap(lsq.fit(problem), 5, 1).values,
    ):
        assert_allclose(result(grouped), result(same), rtol=1e-4)


@pytest.mark.parametrize(("model", "shared"), [(lsq.Line(), ["slope"]), (DECAY, ["k"]), (DECAY, [])])
def test_memory_does_not_grow_as_rows_times_groups(model, shared):
    problem = lsq.Problem(decays(groups=50, rows=2000), model=model, by="g", shared=shared)
    tracemalloc.start()
    lsq.fit(problem).summary()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * problem.n * problem.p / 2


def test_known_errors_give_a_chi_square_test():
    test = group_tests(enzyme(by="state", errors=10)).by_parameter["Km"]
    fall = R["puromycin"]["shared_km"]["ssq"] - R["puromycin"]["separate"]["ssq"]
    assert (test.is_chi_square, test.chi_square) == (True, pytest.approx(fall / 100))


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"model": lsq.Polynomial(2)}, "not a special case"),
        ({"model": lsq.Line()}, "equally many"),
        ({"by": "state", "errors": 3}, "error bars differ"),
        ({"by": "state", "loss": lsq.Poisson()}, "counts"),
        ({"by": "state", "loss": lsq.Absolute()}, "least squares"),
    ],
)
def test_fits_that_cannot_be_compared_are_refused(other, message):
    with pytest.raises(lsq.InputError, match=message):
        compare(enzyme(), lsq.fit(lsq.Problem(PUROMYCIN, "conc", "rate", **other)))


@pytest.mark.parametrize("model", [lsq.Line(), DECAY], ids=["line", "curve"])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data.assign(g="all"), "only one group, “all”"),
        (lambda data: data.assign(y=data.y.where(data.g != 1)), "“1” is empty"),
        (lambda data: data.drop(data.index[data.g == 1][1:]), "“1” has too few rows: 1 usable"),
        (lambda data: data.assign(x=data.x.where(data.g != 1, 3)), "“1” has too few different x values: 1"),
        (lambda data: decays(groups=51), "up to 50 groups"),
    ],
)
def test_a_refusal_names_the_group(model, change, message):
    with pytest.raises(lsq.InputError, match=message):
        lsq.fit(lsq.Problem(change(decays()), model=model, by="g"))


def test_a_group_that_does_not_determine_its_curve_is_named():
    data = decays().assign(y=lambda data: data.y.where(data.g != 1, 5))
    with pytest.raises(lsq.InputError, match="In the group “1”: The data cannot determine"):
        lsq.fit(lsq.Problem(data, model=DECAY, by="g"))


def test_a_shared_parameter_on_a_bound_does_not_hide_the_one_tested():
    fit = enzyme(by="state", shared=["Km"], bounds={"Km": (0.06, None)})
    test = group_tests(fit).one_curve
    assert (fit.at_bounds, test.smaller.at_bounds, test.df, test.df_residual) == ({"Km": "lower"}, {}, 1, 21)
    with pytest.raises(lsq.InputError, match="not a special case"):
        compare(enzyme(fixed={"Km": 0.05}), fit)


@pytest.mark.parametrize(("model", "fixed"), [(lsq.Line(), {"slope": -5}), (DECAY, {"k": 0.5, "c": 20})])
@pytest.mark.parametrize("loss", [lsq.Squares(), lsq.Huber(2)])
def test_a_group_of_one_row_is_enough_if_the_rest_is_fixed(model, fixed, loss):
    data = pd.concat([decays(), pd.DataFrame({"x": [1.0], "y": [70], "g": [9]})])
    fit = lsq.fit(lsq.Problem(data, model=model, by="g", fixed=fixed, loss=loss))
    assert fit.predict([1], group=9) == pytest.approx(70)


def test_a_prediction_needs_a_known_group():
    with pytest.raises(lsq.InputError, match="Choose one"):
        enzyme(by="state").predict([1])
    with pytest.raises(lsq.InputError, match="no group “boiled”"):
        enzyme(by="state").predict([1], group="boiled")


@pytest.mark.parametrize("shared", [[], ["c"]])
@pytest.mark.parametrize("seed", range(5))
def test_steps_with_an_offset_all_face_the_same_way(shared, seed):
    random, x = np.random.default_rng(seed), np.linspace(0, 20, 30)
    model = lsq.Formula("c + K/(1 + exp(-r*(x - x0)))")
    truth = np.array([[5, 90, 1.2, 7], [5, 110, 0.7, 9]])
    y = model.evaluate(truth, [x]).ravel() + random.normal(size=60)
    data = pd.DataFrame({"x": np.tile(x, 2), "y": y, "g": np.repeat(["a", "b"], 30)})
    fit = lsq.fit(lsq.Problem(data, model=model, by="g", shared=shared))
    assert_allclose(fit.values[fit.problem.groups.places], truth, rtol=0.3)
