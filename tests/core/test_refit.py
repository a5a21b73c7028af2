import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

import lsq_core as lsq
from lsq_core.checkpoints import watched_by

X = np.linspace(1, 10, 25)
DATA = pd.DataFrame({"x": X, "y": 9 / (1 + np.exp(5 - X)) + 0.3 * np.cos(X * X), "w": 1 + X / 5})
LOGISTIC = lsq.Formula("K/(1+exp(-r*(x-x0)))")


@pytest.mark.parametrize("free", [[0], [2], [0, 1]])
@pytest.mark.parametrize("loss", [None, lsq.Absolute(), lsq.Huber(0.2)])
@pytest.mark.parametrize("model", [lsq.Polynomial(2), LOGISTIC])
def test_each_cell_reaches_its_own_minimum(model, loss, free):
    problem = lsq.Problem(DATA, model=model, weights="w", loss=loss)
    cells = lsq.fit(problem).values * np.random.default_rng(0).uniform(0.8, 1.2, (3, 3))
    values, heights = problem.solver.refit(cells, free)
    np.testing.assert_array_equal(np.delete(values, free, axis=1), np.delete(cells, free, axis=1))
    np.testing.assert_allclose(heights, problem.ssq(values))
    for point, height in zip(values, heights, strict=True):
        searched = minimize(
            lambda step, point=point: problem.ssq(point + step @ np.eye(3)[free]),
            np.zeros(len(free)),
            method="Nelder-Mead",
            options={"xatol": 1e-7},
        )
        assert height <= searched.fun * (1 + 1e-7)


@pytest.mark.parametrize("free", [[0], [0, 2]])
@pytest.mark.parametrize("loss", [None, lsq.Absolute(), lsq.Huber(0.2)])
def test_undefined_cells_are_blank_and_spoil_no_others(loss, free):
    problem = lsq.Problem(DATA, model=lsq.Formula("a*log(x - b) + c"), loss=loss)
    heights = problem.solver.refit(np.array([[1, 0, 0], [1, 5, 0], [1, 1, 0], [1, -1, 0]]), free)[1]
    assert np.isnan(heights).tolist() == [False, True, True, False]


def test_a_very_thin_valley_is_followed_to_its_bottom():
    far = DATA.assign(x=X + 1e6)
    problem = lsq.Problem(far, model=lsq.Formula("a + b*x"))
    heights = problem.solver.refit(np.array([[far.y.mean(), 0]]), [0, 1])[1]
    assert heights[0] == pytest.approx(lsq.fit(lsq.Problem(far)).ssq)


def test_a_parameter_without_effect_stays_put():
    problem = lsq.Problem(DATA, model=LOGISTIC)
    values, heights = problem.solver.refit(np.array([[0.0, 1, 5]]), [1, 2])
    assert values.tolist() == [[0, 1, 5]]
    assert heights[0] == pytest.approx(problem.y @ problem.y)


@pytest.mark.parametrize("model", [lsq.Polynomial(2), LOGISTIC])
def test_a_watcher_can_stop_the_work(model):
    def stop(_):
        raise TimeoutError

    problem = lsq.Problem(DATA, model=model, loss=lsq.Absolute())
    cells = np.tile(lsq.fit(problem).values, (10, 1))
    with watched_by(stop), pytest.raises(TimeoutError):
        problem.solver.refit(cells, [2])
