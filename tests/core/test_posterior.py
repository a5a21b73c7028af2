import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lsq_core as lsq
from lsq_core.inference.bayes.walker import walk
from lsq_core.inference.likelihood import likelihood_fall
from lsq_core.inference.profiles import profile

LESSON = json.loads((Path(__file__).parents[1] / "reference" / "lab_values.json").read_text())["grid_lesson"]
DATA = lsq.simulate()
LINE = lsq.Problem(DATA)
PRIORS = {"intercept": (0, 50), "slope": (8, 0.5)}
DESIGN, Y = np.c_[np.ones(30), DATA["x"]], DATA["y"].to_numpy()
RICH = DATA.assign(w=np.linspace(0.5, 3, 30), count=np.round(Y / 10), group=["a", "b"] * 15)
NOISES = {
    "normal": ({}, lambda mu, sd: stats.norm(mu, sd).logpdf(Y)),
    "weights": ({"weights": "w"}, lambda mu, sd: stats.norm(mu, sd / RICH["w"] ** 0.5).logpdf(Y)),
    "errors": ({"errors": "w"}, lambda mu, sd: stats.norm(mu, RICH["w"]).logpdf(Y)),
    "laplace": ({"loss": lsq.Absolute()}, lambda mu, sd: stats.laplace(mu, sd / 2**0.5).logpdf(Y)),
    "counts": ({"y": "count", "loss": lsq.Poisson()}, lambda mu, sd: stats.poisson(mu).logpmf(RICH["count"])),
}


def assert_alike(found, exact, share):
    """To within this share of a posterior standard deviation."""
    sd = exact.sd.to_numpy()
    assert found.trouble is None
    assert (np.abs(found.mean - exact.mean) < share * sd).all()
    assert (np.abs(found.sd - exact.sd) < share * sd).all()
    assert (np.abs(found.ends() - exact.ends()) < 2 * share * sd[:, None]).all()


@pytest.mark.parametrize("noise", NOISES)
def test_rows_have_scipys_densities_and_add_up(noise):
    options, logs = NOISES[noise]
    problem = lsq.Problem(RICH, **options)
    likelihood, values = lsq.Likelihood(problem, None if problem.errors_known else 12), np.array([3.0, 2.0])
    assert likelihood.row_logs(values) == pytest.approx(logs(DESIGN @ values, 12))
    for each in (likelihood, lsq.Likelihood(problem)):
        assert each.row_logs(values).sum() == pytest.approx(each.at(values))
    y, density = likelihood.shape(7.0, 2.0)
    assert density.sum() * (y[1] - y[0]) == pytest.approx(1, abs=0.005)


def test_the_lessons_likelihood_is_rs():
    fit, likelihood = lsq.fit(LINE), lsq.Likelihood(LINE)
    assert likelihood.at(fit.values) == pytest.approx(LESSON["log_likelihood"])
    assert likelihood.sigma_at(fit.ssq) == pytest.approx(LESSON["sigma_ml"])


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_the_absolute_loss_has_profile_likelihood_intervals(scale):
    problem = lsq.Problem(DATA.assign(y=scale * Y), loss=lsq.Absolute())
    fit, ends = lsq.fit(problem), lsq.profile_intervals(problem, cut="likelihood").to_numpy()
    for k in range(2):
        falls = 30 * np.log(profile(fit, k, ends[k]) / fit.ssq)
        assert falls == pytest.approx([likelihood_fall(0.95)] * 2, rel=1e-5)


def test_the_lessons_posteriors_are_rs():
    assert lsq.posterior(LINE).ends() == pytest.approx(np.array(LESSON["flat_prior_credible95"]))
    known = LESSON["normal_prior"]
    found = lsq.posterior(LINE, PRIORS, sigma=known["sigma"])
    assert (list(found.mean), list(found.sd)) == (pytest.approx(known["mean"]), pytest.approx(known["sd"]))
    assert "normal(8, 0.5)" in repr(found)
    assert "σ is taken as 18.2" in repr(found)


@pytest.mark.parametrize(
    "options",
    [
        {"weights": "w"},
        {"errors": "w"},
        {"fixed": {"intercept": 20}},
        {"by": "group", "shared": ["slope"]},
        {"model": lsq.Polynomial(4)},
    ],
)
def test_a_flat_prior_gives_the_confidence_interval_of_the_rows_so_far(options):
    for rows in (30, 12):
        found = lsq.posterior(lsq.Problem(RICH, **options), rows=rows)
        expected = lsq.fit(lsq.Problem(RICH[:rows], **options))
        pd.testing.assert_frame_equal(found.intervals(0.9), expected.conf_int(0.9))
        assert found.target.heights(expected.values) == pytest.approx(expected.ssq)


@pytest.mark.parametrize("sigma", [None, 15])
@pytest.mark.parametrize("sd", [0.3, 1e-6])
def test_a_normal_prior_is_ridge_regression(sigma, sd):
    found = lsq.posterior(LINE, {"slope": (0, sd)}, sigma)
    penalty = np.diag([0, found.ridge()["slope"]])
    assert found.mode == pytest.approx(np.linalg.solve(DESIGN.T @ DESIGN + penalty, DESIGN.T @ Y))


@pytest.mark.parametrize(("prior", "peaks"), [((8, 0.5), 1), ((-13, 2), 2)])
def test_the_sum_over_sigma_is_students_t_times_the_prior(prior, peaks):
    fit, slopes = lsq.fit(LINE), np.linspace(-20, 20, 8001)
    density = stats.t(28, fit.values[1], fit.std_errors["slope"]).pdf(slopes) * stats.norm(*prior).pdf(slopes)
    density /= np.trapezoid(density, slopes)
    assert (np.diff(np.sign(np.diff(density))) < -1).sum() == peaks
    assert lsq.posterior(LINE, {"slope": prior}).density("slope", slopes) == pytest.approx(density, abs=1e-8)


@pytest.mark.parametrize("priors", [None, PRIORS, {"slope": (0, 1e-3)}, {"slope": (-13, 2)}])
@pytest.mark.parametrize("rows", [8, 30])
def test_the_grid_agrees_with_the_closed_form(priors, rows):
    exact, found = (lsq.posterior(LINE, priors, rows=rows, method=method) for method in ("exact", "grid"))
    assert_alike(found, exact, 0.005)
    for each in (exact, found):
        draws = each.draws(20_000)
        assert (draws[..., None] < exact.ends(0.8)).mean(axis=0) == pytest.approx(
            np.array([[0.1, 0.9]] * 2), abs=0.01
        )


def test_the_sampler_agrees_with_the_closed_form_and_repeats():
    problem, priors = lsq.Problem(RICH, by="group"), {"slope": (8, 0.5)}
    found, exact = lsq.posterior(problem, priors, method="sampled"), lsq.posterior(problem, priors)
    assert_alike(found, exact, 0.06)
    values = np.linspace(*exact.ends()[1], 9)
    assert found.density(1, values) == pytest.approx(exact.density(1, values), rel=0.15)
    assert found.mean.equals(lsq.posterior(problem, priors, method="sampled").mean)


def test_a_bound_cuts_the_posterior_off():
    found, free = lsq.posterior(lsq.Problem(DATA, bounds={"slope": (10, None)}), sigma=18), lsq.fit(LINE)
    mean, sd = free.values[1], 18 * free.unit_errors[1]
    expected = stats.truncnorm((10 - mean) / sd, np.inf, mean, sd)
    assert found.ends()[1] == pytest.approx(expected.interval(0.95), abs=1e-3)


def test_counts_through_the_origin_have_a_gamma_posterior():
    problem = lsq.Problem(RICH, y="count", model=lsq.Line(intercept=False), loss=lsq.Poisson())
    expected = stats.gamma(RICH["count"].sum() + 1, scale=1 / RICH["x"].sum())
    assert lsq.posterior(problem).ends()[0] == pytest.approx(expected.interval(0.95), rel=1e-4)


@pytest.mark.parametrize("options", [{"loss": lsq.Absolute()}, {"model": lsq.Formula("a*exp(k*x)")}])
def test_the_grid_and_the_sampler_agree_without_a_closed_form(options):
    problem = lsq.Problem(DATA, **options)
    assert_alike(lsq.posterior(problem, method="sampled"), lsq.posterior(problem), 0.06)


def test_a_faint_far_plateau_does_not_hide_the_hill():
    rates = [76, 47, 97, 107, 123, 139, 159, 152, 191, 201, 207, 200]  # R's Puromycin, treated
    data = pd.DataFrame({"x": np.repeat([0.02, 0.06, 0.11, 0.22, 0.56, 1.1], 2), "y": rates})
    problem = lsq.Problem(data, model=lsq.CURVES["michaelis-menten"])
    assert_alike(lsq.posterior(problem), lsq.posterior(problem, method="sampled"), 0.08)


def test_zero_counts_wall_the_posterior_in():
    data = pd.DataFrame({"x": [0, 0, 0, 1, 1], "y": [0, 0, 0, 4, 6]})
    found = lsq.posterior(lsq.Problem(data, loss=lsq.Poisson()))
    assert found.ends()[0] == pytest.approx(stats.expon(scale=1 / 3).interval(0.95), abs=0.01)


def test_the_first_rows_may_leave_it_improper():
    def proper(priors, sigma):
        return [lsq.posterior(LINE, priors, sigma, rows=rows).trouble is None for rows in range(4)]

    assert proper(None, 18) == [False, False, True, True]
    assert proper(None, None) == [False, False, False, True]
    assert proper(PRIORS, 18) == [True] * 4
    assert proper(PRIORS, None) == [True, False, False, True]
    assert list(lsq.posterior(LINE, PRIORS, rows=0).sd) == pytest.approx([50, 0.5])
    assert "tails too long" in repr(lsq.posterior(LINE, rows=3))


@pytest.mark.parametrize(
    ("formula", "words"), [("a*x/(b + x)", "runs off"), ("c + a*x/(b + x)", "not mixed")]
)
def test_a_posterior_that_runs_off_gives_no_numbers(formula, words):
    data = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6], "y": [1.1, 2.3, 2.7, 4.2, 4.4, 5.3]})
    found = lsq.posterior(lsq.Problem(data, model=lsq.Formula(formula)))
    assert words in repr(found)
    for ask in (lambda: found.mean, lambda: found.sd, found.intervals, lambda: found.draws(5)):
        with pytest.raises(lsq.InputError, match=words):
            ask()


@pytest.mark.parametrize("method", ["exact", "sampled"])
def test_a_window_integrates_the_others_out(method):
    problem, priors = lsq.Problem(DATA, model=lsq.Polynomial(2)), {"intercept": (20, 10)}
    found = lsq.posterior(problem, priors, sigma=18, method=method)
    axes = [np.linspace(*ends, size) for ends, size in zip(found.ends()[[2, 0]], (5, 7), strict=True)]
    window = found.window([2, 0], axes)
    design = np.vander(DATA["x"], 3, increasing=True)
    covariance = np.linalg.inv(design.T @ design / 18**2 + np.diag([0.01, 0, 0]))
    mean = covariance @ (design.T @ Y / 18**2 + [0.2, 0, 0])
    bell = stats.multivariate_normal(mean[[2, 0]], covariance[np.ix_([2, 0], [2, 0])])
    assert np.ptp(window.log_posterior - bell.logpdf(np.dstack(np.meshgrid(*axes, indexing="ij")))) < 1e-3
    assert window.log_prior + window.log_likelihood == pytest.approx(window.log_posterior)


@pytest.mark.parametrize(
    ("formula", "sigma", "trials"), [(None, 2, 400), (None, None, 400), ("exp(k*x)", 2, 150)]
)
def test_intervals_are_calibrated_when_the_truth_comes_from_the_prior(formula, sigma, trials):
    random, x = np.random.default_rng(3), np.arange(8.0)
    model = formula and lsq.Formula(formula)
    priors = {"k": (0.3, 0.05)} if formula else {"intercept": (1, 2), "slope": (3, 0.3)}
    caught = []
    for _ in range(trials):
        truth = np.array([random.normal(*prior) for prior in priors.values()])
        curve = np.exp(truth[0] * x) if formula else truth[0] + truth[1] * x
        y = random.normal(curve, sigma or np.exp(random.uniform(-5, 5)))
        problem = lsq.Problem(pd.DataFrame({"x": x, "y": y}), model=model)
        low, high = lsq.posterior(problem, priors, sigma, start=truth).ends(0.8)[-1]
        caught.append(low < truth[-1] < high)
    assert np.mean(caught) == pytest.approx(0.8, abs=3 * np.sqrt(0.16 / trials))


@pytest.mark.parametrize(
    ("step", "verdict"), [(0.03, "steps too small"), (1, "mixed"), (30, "steps too large")]
)
def test_the_walker_keeps_its_history_and_is_judged(step, verdict):
    walked = walk(lsq.posterior(LINE), [20, 10], step)
    assert walked.verdict == verdict
    assert (walked.path[1:] == np.where(walked.accepted[:, None], walked.proposals, walked.path[:-1])).all()
    ratios = (LINE.ssq(walked.path[:-1]) / LINE.ssq(walked.proposals)) ** 15
    assert walked.chances == pytest.approx(np.minimum(ratios, 1))


@pytest.mark.parametrize(
    ("options", "arguments", "words"),
    [
        ({}, {"priors": {"slop": (1, 1)}}, "no parameter"),
        ({}, {"priors": {"slope": (1, 0)}}, "above zero"),
        ({}, {"priors": {"slope": 8}}, "mean, sd"),
        ({}, {"sigma": -1}, "above zero"),
        ({}, {"rows": 31}, "from 0 to 30"),
        ({"fixed": {"slope": 9}}, {"priors": PRIORS}, "is fixed"),
        ({"errors": 2}, {"sigma": 3}, "already give"),
        ({"errors": 2, "x_errors": 1}, {}, "error bars in x"),
        ({"loss": lsq.Huber(5)}, {}, "no likelihood"),
    ],
)
def test_refusals_name_the_cause(options, arguments, words):
    with pytest.raises(lsq.InputError, match=words):
        lsq.posterior(lsq.Problem(DATA, **options), **arguments)
