import numpy as np
import pandas as pd
import pytest

import lsq_core as lsq
from lsq_core.curves import CURVES
from lsq_core.inference.profiles import crossings, profile, profile_intervals

X = np.arange(1.0, 13)
WIGGLE = np.cos(X * X)


def fit_of(text, x, y):
    return lsq.fit(lsq.Problem(pd.DataFrame({"x": x, "y": y}), model=lsq.Formula(text)))


def test_yeast_matches_r(r_values):
    yeast = r_values["yeast"]
    problem = lsq.Problem(pd.DataFrame({"x": yeast["x"], "y": yeast["y"]}), model=CURVES["logistic"])
    intervals = profile_intervals(problem)
    assert (list(intervals.index), list(intervals)) == (yeast["terms"], ["low", "high"])
    np.testing.assert_allclose(intervals, yeast["profile_ci95"], rtol=1e-5)


@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"errors": "w"}])
def test_a_line_gives_the_t_intervals_typed_or_not(options):
    data = lsq.simulate().assign(w=np.linspace(10, 30, 30))
    line, typed = (
        lsq.fit(lsq.Problem(data, model=model, **options)) for model in (None, lsq.Formula("a + b*x"))
    )
    for fit in (line, typed):
        np.testing.assert_allclose(crossings(fit, 0.9), line.conf_int(0.9), rtol=1e-7)
        np.testing.assert_allclose(
            profile(fit, 1, line.statistics.wald(0.9)[1]), line.statistics.region_ssq(0.9, 1)
        )


def test_intervals_follow_a_change_of_parameter():
    y = 8 * np.exp(-X / 3) + WIGGLE
    rate, time = (crossings(fit_of(text, X, y))[1] for text in ("a*exp(-k*x)", "a*exp(-x/tau)"))
    np.testing.assert_allclose(time, 1 / rate[::-1], rtol=1e-6)


def test_an_interval_that_spans_many_powers_of_ten():
    y = 2 * np.exp(X / 5) + 2 * WIGGLE
    direct, logged = (crossings(fit_of(text, 1950 + 4 * X, y)) for text in ("a*exp(r*x)", "exp(b + r*x)"))
    np.testing.assert_allclose([np.log(direct[0]), direct[1]], logged, rtol=1e-5)


def test_an_interval_that_does_not_close_is_open():
    fit = fit_of("V*x/(K + x)", X, 30 * X / (25 + X) + WIGGLE)
    # As K grows the curve becomes a line through the origin, which these data do not rule out.
    assert fit_of("b*x", X, fit.problem.y).ssq < fit.statistics.region_ssq(0.95, 1)
    ends = crossings(fit)
    assert ends[:, 1].tolist() == [np.inf, np.inf]
    np.testing.assert_allclose(
        [profile(fit, k, ends[k, :1]) for k in range(2)], fit.statistics.region_ssq(0.95, 1)
    )


def test_an_interval_that_meets_the_edge_of_the_domain_is_open():
    fit = fit_of("sqrt(a)*x", X, 0.02 * X + WIGGLE)
    slope = fit_of("b*x", X, fit.problem.y).statistics.wald(0.99)[0]
    assert slope[0] < 0
    np.testing.assert_allclose(crossings(fit, 0.99), [[-np.inf, slope[1] ** 2]], rtol=1e-6)
    assert np.isnan(profile(fit, 0, np.array([-1.0]))).all()


def test_a_perfect_fit_has_intervals_of_no_width():
    np.testing.assert_allclose(crossings(fit_of("a*x^b", X, 3 * X**2)), [[3, 3], [2, 2]])


def test_other_losses_have_profiles_but_no_intervals():
    fit = lsq.fit(lsq.Problem(lsq.simulate(n=31), loss=lsq.Absolute()))
    offsets = fit.problem.y - 9 * fit.problem.x[0]
    np.testing.assert_allclose(profile(fit, 1, np.array([9.0])), np.abs(offsets - np.median(offsets)).sum())
    with pytest.raises(lsq.InputError, match="squared loss"):
        crossings(fit)


def test_a_wall_before_a_pole_closes_the_interval():
    data = pd.DataFrame({"x": range(6), "y": [0, 0.9, 2.2, 2.8, 4.1, 4.7]})
    problem = lsq.Problem(data, model=lsq.CURVES["michaelis-menten"])
    intervals = lsq.profile_intervals(problem)
    # The roots of the profiles by R's uniroot.
    assert intervals["low"].tolist() == pytest.approx([12.13039, 8.567799], rel=1e-5)
    assert intervals["high"].tolist() == [np.inf, np.inf]
