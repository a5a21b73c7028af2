import numpy as np
import pytest
from numpy.testing import assert_allclose

import lsq_core as lsq
from lsq_core.search import windows


def random_problem(seed, **options):
    random = np.random.default_rng(seed)
    low = random.choice([-5, 0, 100, 2000])
    data = lsq.simulate(int(random.integers(8, 200)), *random.normal(0, 10, 2), 3, (low, low + 20), seed)
    return lsq.Problem(
        data.assign(w=random.uniform(0.2, 3, len(data))), weights="w" if seed % 2 else None, **options
    )


def test_best_cells_match_r(r_values):
    grid = lsq.grid_search(lsq.Problem(lsq.simulate()), [(10, 50), (5, 15)], points=200)
    assert_allclose(
        [*grid.params, grid.ssq], np.hstack([*r_values["grid_lesson"]["grid"].values()]), rtol=1e-10
    )
    origin = lsq.Problem(lsq.simulate(20, 0, 1, 1, (1, 20), 1, "even"), model=lsq.Line(intercept=False))
    grid = lsq.grid_search(origin, [(-2, 2)], points=401)
    assert_allclose([*grid.params, grid.ssq], [*r_values["origin_lesson"]["grid"].values()], rtol=1e-10)


@pytest.mark.parametrize("seed", range(20))
def test_the_fast_surface_equals_direct_summation_and_no_cell_beats_the_fit(seed):
    problem = random_problem(seed)
    fit = lsq.fit(problem)
    grid = lsq.grid_search(problem, windows.first_window(fit, (0, 1), 17), points=(17, 12))
    residuals = problem.y - grid.axes[0][:, None, None] - grid.axes[1][None, :, None] * problem.x[0]
    assert_allclose(grid.surface, (problem.weigh(residuals) ** 2).sum(axis=-1), rtol=1e-10)
    assert grid.ssq > fit.ssq


@pytest.mark.parametrize("others", ["refit", "hold"])
def test_parameters_without_an_axis(others):
    data = lsq.simulate()
    problem = lsq.Problem(data, model=lsq.Polynomial(3))
    grid = lsq.grid_search(problem, [(-1, 1), (20, 60)], 4, over=["x^2", "intercept"], others=others)
    x, y = problem.x[0], problem.y
    for (intercept, *rest), ssq in zip(grid.cells(np.arange(16)), grid.surface.ravel(), strict=True):
        free = np.column_stack([x, x**3])
        left = y - intercept - rest[1] * x**2
        expected = np.linalg.lstsq(free, left)[0] if others == "refit" else lsq.fit(problem).values[[1, 3]]
        assert_allclose([rest[0], rest[2]], expected, rtol=1e-9)
        assert ssq == pytest.approx(((left - free @ expected) ** 2).sum(), rel=1e-10)


@pytest.mark.parametrize("seed", range(20))
def test_refining_keeps_the_minimum_inside_and_gains_digits(seed):
    problem, points = random_problem(seed), (2, 7, 50, 200)[seed % 4]
    fit = lsq.fit(problem)
    window = windows.first_window(fit, (0, 1), points)
    for _ in range(7):
        grid = lsq.grid_search(problem, window, points)
        window = windows.refined_window(grid, fit)
        assert windows.contains(window, fit.values)
        assert (np.diff(window) < 0.6 * np.diff(grid.window)).all()


def test_a_window_that_misses_the_minimum_is_noticed_and_widened():
    problem = lsq.Problem(lsq.simulate())
    grid, fit = lsq.grid_search(problem, [(0, 10), (0, 5)], 20), lsq.fit(problem)
    assert grid.on_edge
    assert not lsq.grid_search(problem, windows.widened_window(grid, fit), 200).on_edge


def test_the_first_window_puts_no_cell_on_a_round_answer():
    fit = lsq.fit(lsq.Problem(lsq.simulate(sigma=0)))
    for points in (3, 11, 101, 200, 201):
        assert lsq.grid_search(fit.problem, windows.first_window(fit, (0, 1), points), points).ssq > 1e-6


@pytest.mark.parametrize(
    ("ranges", "points", "message"),
    [
        ([(50, 10), (5, 15)], 20, "intercept is empty or reversed"),
        ([(10, 50), (5, np.nan)], 20, "slope is empty or reversed"),
        ([(10, 50)], 20, "one .* for each of intercept, slope"),
        ([(10, 50), (5, 15)], 1, "from 2 to 1,000"),
        ([(10, 50), (5, 15)], 1001, "from 2 to 1,000"),
    ],
)
def test_bad_windows_are_refused(ranges, points, message):
    with pytest.raises(lsq.InputError, match=message):
        lsq.grid_search(lsq.Problem(lsq.simulate()), ranges, points)
