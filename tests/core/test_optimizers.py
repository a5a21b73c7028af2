import numpy as np
import pytest
from numpy.testing import assert_allclose

import lsq_core as lsq
from lsq_core.search.optimizers import METHODS

LESSON = lsq.Problem(lsq.simulate())
ORIGIN = lsq.Problem(lsq.simulate(20, 0, 1, 1, (1, 20), 1, "even"), model=lsq.Line(intercept=False))
STRONG = ["bfgs", "nelder-mead", "cg", "lm", "newton"]


def assert_reaches(run, lm):
    assert run.converged, run.reason
    assert_allclose([*run.params, run.ssq], np.hstack([lm["estimate"], lm["ssq"]]), rtol=1e-6)
    assert run.evaluations >= run.iterations == len(run.path) - 1


@pytest.mark.parametrize("method", METHODS)
def test_every_method_solves_the_one_parameter_lesson(r_values, method):
    assert_reaches(lsq.optimize(ORIGIN, method, start=3), r_values["origin_lesson"]["lm"])


@pytest.mark.parametrize("method", STRONG)
def test_the_grid_lesson(r_values, method):
    run = lsq.optimize(LESSON, method, start=(0, 0))
    assert_reaches(run, r_values["grid_lesson"]["lm"])
    assert run.path[0].tolist() == [0, 0]


@pytest.mark.parametrize("method", STRONG)
def test_the_flies(r_values, public_data, method):
    problem = lsq.Problem(lsq.read_table(public_data / "dll.csv").frame.dropna(), "tarsus", "SCT")
    assert_reaches(lsq.optimize(problem, method, start=(0, 0)), r_values["sex_combs"]["complete_rows"])


@pytest.mark.parametrize("method", STRONG)
@pytest.mark.parametrize("seed", range(6))
def test_random_lines_including_perfect_ones(method, seed):
    problem = lsq.Problem(lsq.simulate(seed=seed, sigma=seed * 4, slope=seed - 2))
    run = lsq.optimize(problem, method)
    assert run.converged
    assert_allclose(run.values, np.polyfit(problem.x[0], problem.y, 1)[::-1], rtol=1e-6, atol=1e-6)


def test_gradient_descent_crawls_or_diverges_until_x_is_scaled():
    assert lsq.optimize(LESSON, "gradient-descent", step_size=1e-4).status == "limit"
    wild = lsq.optimize(LESSON, "gradient-descent", step_size=0.02)
    assert (wild.status, wild.converged) == ("diverged", False)
    assert np.isfinite(wild.path).all()
    scaled = lsq.simulate().assign(x=lambda data: (data["x"] - data["x"].mean()) / data["x"].std())
    assert lsq.optimize(lsq.Problem(scaled), "gradient-descent", step_size=0.02).converged


def test_each_simplex_holds_the_best_point_as_its_lowest_corner():
    run = lsq.optimize(LESSON, "nelder-mead")
    for point, simplex in list(zip(run.path, run.shapes, strict=True))[1:40]:
        assert simplex[LESSON.ssq(simplex).argmin()].tolist() == point.tolist()


def test_brents_bracket_shrinks_around_the_minimum():
    run = lsq.optimize(ORIGIN, "brent")
    low, high = np.array(run.shapes)[:, :, 0].T
    assert (np.diff(high - low) <= 0).all()
    assert ((low < 1.0189416) & (high > 1.0189416)).all()
    assert lsq.optimize(ORIGIN, "brent", interval=(2, 5)).status == "edge"


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("brent", {}, "one parameter"),
        ("annealing", {}, "no optimizer"),
        ("bfgs", {"start": (1, 2, 3)}, "one finite number for each"),
        ("bfgs", {"start": {"rate": 1}}, "no parameter “rate”"),
        ("gradient-descent", {"step_size": 0}, "above zero"),
    ],
)
def test_bad_requests_are_refused(method, options, message):
    with pytest.raises(lsq.InputError, match=message):
        lsq.optimize(LESSON, method, **options)
