"""Why an optimizer stopped, checked against the surface itself."""

from collections import Counter

import numpy as np
import pytest

import lsq_core as lsq
from lsq_core import datasets
from lsq_core.curves import CURVES
from lsq_core.data.simulation import Simulation
from lsq_core.search import windows

SINE = CURVES["sine"]
WAVE = Simulation(lambda x: 2 * np.sin(1.5 * x + 0.5), 60, 0.5, (0, 15), seed=2).frame
SINE_FIT = lsq.fit(lsq.Problem(WAVE, model=SINE))
YEAST_FIT = lsq.fit(lsq.Problem(datasets.yeast(), "hours", "yeast", CURVES["logistic"]))


def run_on(fit, method, start, **options):
    return lsq.optimize(fit.problem, method, start, best=fit, **options)


def least_curvature_of_the_sine(values):
    """From the second derivatives of A·sin(w·x + phi) + c, written out."""
    (size, w, phi, level), x = values, WAVE.x.to_numpy()
    sin, cos, zero = np.sin(w * x + phi), np.cos(w * x + phi), 0 * x
    slopes = np.array([sin, size * x * cos, size * cos, zero + 1])
    bends = np.array(
        [
            [zero, x * cos, cos, zero],
            [x * cos, -size * x * x * sin, -size * x * sin, zero],
            [cos, -size * x * sin, -size * sin, zero],
            [zero] * 4,
        ]
    )
    return np.linalg.eigvalsh(slopes @ slopes.T - bends @ (WAVE.y.to_numpy() - size * sin - level))[0]


def test_saddles_and_minima_are_told_apart():
    starts = np.random.default_rng(0).uniform([0.5, 0.2, -3, -1], [3, 3, 3, 1], (30, 4))
    runs = [run_on(SINE_FIT, "newton", start, max_iterations=200) for start in starts]
    for run in runs:
        if run.status in ("saddle", "local"):
            assert (least_curvature_of_the_sine(run.values) < 0) == (run.status == "saddle")
    counts = Counter(run.status for run in runs)
    assert counts["saddle"] > 15 and counts["local"] and not counts["diverged"]


def test_newton_that_climbs_with_shrinking_steps_has_not_diverged():
    run = run_on(SINE_FIT, "newton", (1.924, 1.4, 1.19, -0.084))
    assert run.ssq > run.ssq_path[0]
    assert run.status == "local"
    assert least_curvature_of_the_sine(run.values) > 0


def test_a_logistic_pushed_off_the_data_is_stranded_on_the_flat():
    run = run_on(YEAST_FIT, "newton", (300, 2, -5))
    assert run.values[0] == pytest.approx(YEAST_FIT.problem.y.mean())
    assert run.status == "flat"


def test_newton_keeps_to_the_limit_it_is_given():
    """Far above its minimum, each step lowers k by only a half."""
    problem = lsq.Problem(WAVE.assign(y=1.0), model=lsq.Formula("exp(k) + 0*x"))
    assert lsq.optimize(problem, "newton", [100], max_iterations=150).status == "limit"
    assert lsq.optimize(problem, "newton", [100], max_iterations=300).converged


@pytest.mark.parametrize("method", ["bfgs", "nelder-mead", "cg", "lm", "gradient-descent", "newton"])
def test_a_run_cut_short_says_so(method):
    assert run_on(YEAST_FIT, method, (500, 0.3, 7.8), max_iterations=2).status == "limit"


@pytest.mark.parametrize("start", [(450, 0.35, 7.8), (500, 0.3, 7.8), (300, 1, 3)])
def test_nelder_mead_stops_on_arrival(start):
    run = run_on(YEAST_FIT, "nelder-mead", start)
    arrival = (np.abs(run.path / YEAST_FIT.values - 1) < 1e-6).all(axis=1).argmax()
    assert run.converged
    assert run.iterations < 1.5 * arrival


@pytest.mark.parametrize("method", ["bfgs", "nelder-mead", "cg", "lm", "newton"])
@pytest.mark.parametrize(("intercept", "slope"), [(20, 0), (0, 10), (0, 0)])
@pytest.mark.parametrize("start", [(0, 0), (3, -7)])
def test_a_perfect_fit_with_a_zero_in_it_is_reached(method, intercept, slope, start):
    run = lsq.optimize(lsq.Problem(lsq.simulate(intercept=intercept, slope=slope, sigma=0)), method, start)
    assert run.converged
    assert run.iterations < 300


def test_the_same_curve_by_other_parameters_is_the_minimum():
    size, w, phi, level = SINE_FIT.values
    mirrored = np.array([-size, w, phi + 3 * np.pi, level])
    assert windows.correct_digits(mirrored, SINE_FIT) > 13
    assert run_on(SINE_FIT, "lm", mirrored * 1.001).converged


def test_brent_reaches_the_corner_of_the_absolute_loss():
    data = lsq.simulate(20, 0, 1, 1, (1, 20), 1, "even")
    problem = lsq.Problem(data, model=lsq.Line(intercept=False), loss=lsq.Absolute())
    assert lsq.optimize(problem, "brent").converged
