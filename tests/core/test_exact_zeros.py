import numpy as np
import pandas as pd
import pytest

import lsq_core as lsq


def coefficients(x, y, degree):
    return lsq.fit(lsq.Problem(pd.DataFrame({"x": x, "y": y}), model=lsq.Polynomial(degree))).values


@pytest.mark.parametrize("degree", [1, 2, 3])
@pytest.mark.parametrize("slope", [2, 0.1, -3e-7, 1e9 / 3])
@pytest.mark.parametrize("x", [np.arange(1.0, 6), np.arange(1, 12) / 10])
def test_terms_that_the_data_lack_are_exactly_zero(x, slope, degree):
    values = coefficients(x, slope * x, degree)
    assert values[1] == pytest.approx(slope, rel=1e-13)
    assert not np.delete(values, 1).any()


def test_symmetric_data_have_no_slope():
    assert coefficients([0.1, 0.2, 0.3, 0.4, 0.5], [3, 1, 7, 1, 3], 1)[1] == 0


def test_a_tiny_term_that_the_data_hold_is_kept():
    x = np.arange(1.0, 6)
    assert coefficients(x, 2 * x + 2.0**-40, 1)[0] == pytest.approx(2.0**-40, abs=0)


@pytest.mark.parametrize(
    "options", [{"loss": lsq.Absolute()}, {"loss": lsq.Huber(1)}, {"model": lsq.Formula("a + b*x")}]
)
@pytest.mark.parametrize("slope", [2, 0.1, -3e-7])
def test_a_searched_fit_has_exact_zeros_too(options, slope):
    x = np.arange(1.0, 6)
    fit = lsq.fit(lsq.Problem(pd.DataFrame({"x": x, "y": slope * x}), **options))
    assert (fit.values[0], fit.ssq) == (0, 0)
    assert fit.values[1] == pytest.approx(slope, rel=1e-13)


@pytest.mark.parametrize("outlier", [1e9, 1e20, -9.9e37])
@pytest.mark.parametrize("model", [lsq.Line(), lsq.Formula("a + b*x"), lsq.Formula("a + 2*x^b")])
def test_an_outlier_of_any_size_leaves_a_robust_fit_its_digits(model, outlier):
    data = pd.DataFrame({"x": np.arange(7.0), "y": [1, 3, 5, outlier, 9, 11, 13]})
    fit = lsq.fit(lsq.Problem(data, model=model, loss=lsq.Absolute()))
    np.testing.assert_allclose(fit.predict([0, 3]), [1, 7], rtol=1e-9)
