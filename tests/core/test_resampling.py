import numpy as np
import pandas as pd
import pytest

import lsq_core as lsq
from lsq_core.checkpoints import watched_by
from lsq_core.curves import CURVES
from lsq_core.data.r_random import RRandom
from lsq_core.data.simulation import Simulation
from lsq_core.resampling import bootstrap, sample_again
from lsq_core.solvers import linear_samples

DECAY = CURVES["decay"]
DECAYING = Simulation(lambda x: DECAY.evaluate(DECAY.truth, [x]), 30, 2, DECAY.x_range, seed=4)
STRAIGHT = Simulation(lambda x: 20 + 10 * x, 30, 20, (0, 25), seed=4)
DATA = DECAYING.frame.assign(w=np.linspace(1, 3, 30))
OPTIONS = [
    {},
    {"weights": "w"},
    {"errors": "w"},
    {"loss": lsq.Absolute()},
    {"loss": lsq.Huber(2), "weights": "w"},
]


def assert_fitted_one_by_one(samples, frames, **options):
    for values, errors, frame in zip(samples.values, samples.errors, frames, strict=True):
        alone = lsq.fit(lsq.Problem(frame, **options))
        np.testing.assert_allclose(values, alone.values, rtol=1e-5)
        np.testing.assert_allclose(errors, np.nan if "loss" in options else alone.std_errors, rtol=1e-5)


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("model", [lsq.Polynomial(2), DECAY])
def test_samples_equal_separate_fits(model, options):
    fit = lsq.fit(lsq.Problem(DATA, model=model, **options))
    frames = [DATA.assign(y=y) for y in DECAYING.sampler()[1](4)]
    assert_fitted_one_by_one(sample_again(fit, DECAYING.sampler()[1], 4), frames, model=model, **options)


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("model", [lsq.Polynomial(2), DECAY])
def test_the_bootstrap_equals_separate_fits(model, options):
    fit = lsq.fit(lsq.Problem(DATA, model=model, **options))
    frames = [DATA.iloc[rows] for rows in RRandom(7).sample(30, 4 * 30).reshape(4, 30)]
    assert_fitted_one_by_one(bootstrap(fit, 4, seed=7), frames, model=model, **options)


def test_the_bootstrap_is_the_same_without_room_for_the_products(monkeypatch):
    fit = lsq.fit(lsq.Problem(DATA))
    roomy = bootstrap(fit, 5, 1)
    monkeypatch.setattr(linear_samples, "_MAX_PRODUCTS", 0)
    np.testing.assert_allclose(bootstrap(fit, 5, 1).errors, roomy.errors)


@pytest.mark.parametrize("level", [0.8, 0.95])
@pytest.mark.parametrize(
    ("simulation", "model", "truth"), [(STRAIGHT, None, (20, 10)), (DECAYING, DECAY, DECAY.truth)]
)
def test_coverage_is_within_sampling_error_of_the_level(simulation, model, truth, level):
    samples = sample_again(lsq.fit(lsq.Problem(simulation.frame, model=model)), simulation.sampler()[1], 2000)
    assert samples.failed == 0
    coverage = samples.caught(truth, level).mean(axis=0)
    np.testing.assert_allclose(coverage, level, atol=3 * np.sqrt(level * (1 - level) / 2000))


def test_a_longer_bootstrap_extends_a_shorter_one_and_reports_progress():
    fit, shares = lsq.fit(lsq.Problem(lsq.simulate(n=2001))), []
    with watched_by(shares.append):
        long = bootstrap(fit, 1000, 3)
    np.testing.assert_allclose(bootstrap(fit, 45, 3).values, long.values[:45], rtol=1e-12)
    assert not np.allclose(bootstrap(fit, 45, 4).values, long.values[:45])
    assert (
        np.abs(long.percentiles(0.95) - fit.statistics.wald(0.95)) < 0.4 * fit.statistics.std_errors[:, None]
    ).all()
    assert 0.9 < max(filter(None, shares)) < 1


@pytest.mark.parametrize("options", [{}, {"loss": lsq.Absolute()}, {"model": lsq.Formula("a*exp(b*x)")}])
def test_samples_that_miss_the_only_other_x_fail(options):
    data = pd.DataFrame({"x": [1, 1, 1, 1, 2], "y": [1, 2, 3, 4, 9]})
    samples = bootstrap(lsq.fit(lsq.Problem(data, **options)), 200, 0)
    one_x = np.ptp(RRandom(0).sample(5, 200 * 5).reshape(200, 5) // 4, axis=1) == 0
    np.testing.assert_array_equal(np.isnan(samples.values).all(axis=1), one_x)
    assert samples.failed == one_x.sum()
    assert np.isfinite(samples.percentiles(0.9)).all()


def test_calendar_years_lose_no_samples():
    since, years = (
        bootstrap(lsq.fit(lsq.Problem(DATA.assign(x=first + 10 * DATA.x), model=DECAY)), 100, 1)
        for first in (0, 1920)
    )
    assert years.failed == 0
    np.testing.assert_allclose(years.values[:, 1:], since.values[:, 1:], rtol=1e-5)


@pytest.mark.parametrize(("count", "seed"), [(0, 1), (2.5, 1), (10**9, 1), (10, np.nan)])
def test_bad_requests_are_refused(count, seed):
    with pytest.raises(lsq.InputError):
        bootstrap(lsq.fit(lsq.Problem(DATA)), count, seed)


def test_the_bootstrap_of_many_rows_spreads_as_the_standard_errors_say():
    fit = lsq.fit(lsq.Problem(lsq.simulate(n=140_000, spacing="even")))
    spread = bootstrap(fit, 100, 1).values.std(axis=0)
    np.testing.assert_allclose(spread, fit.statistics.std_errors, rtol=0.25)


@pytest.mark.parametrize(
    ("n", "from_r"),
    [
        (5, [3, 3, 3, 4, 3, 5]),
        (30, [24, 11, 19, 3, 7, 12]),
        (32_768, [5624, 587, 19251, 18179, 20551, 17068]),
        (65_536, [587, 18179, 17068, 59382, 4794, 18744]),
        (70_000, [66123, 18179, 17068, 59382, 4794, 18744]),
    ],
)
def test_rows_are_those_of_rs_sample(n, from_r):
    """set.seed(4); sample(n, 6, replace = TRUE)"""
    random = RRandom(4)
    assert (np.r_[random.sample(n, 2), random.sample(n, 4)] + 1).tolist() == from_r


def test_the_bootstrap_equals_rs():
    """set.seed(1); replicate(3, {i <- sample(30, replace = TRUE); coef(lm(y[i] ~ x[i]))})"""
    from_r = [
        [34.9030270132317, 8.98958344229275],
        [38.7998095384714, 9.57963162170723],
        [45.1020882531139, 8.66915212185165],
    ]
    np.testing.assert_allclose(
        bootstrap(lsq.fit(lsq.Problem(STRAIGHT.frame)), 3, 1).values, from_r, rtol=1e-12
    )
