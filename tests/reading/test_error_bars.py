import pandas as pd
import pytest

from lsq_core.data.reading import error_columns, means_error_bars


@pytest.mark.parametrize(
    "name", ["weight_sd", "WeightSD", "count error", "freq ±", "dy", "sigma", "Weight (s.e.)", "dWeight"]
)
def test_names_of_error_bars(name):
    assert means_error_bars(name)


@pytest.mark.parametrize("name", ["weight", "w", "n", "counts", "1/sd^2", "inv_var", "weight (1/σ²)"])
def test_names_of_weights(name):
    assert not means_error_bars(name)


@pytest.mark.parametrize(
    ("measured", "error"),
    [
        ("T", "dT"),
        ("T (s)", "ΔT (s)"),
        ("T/s", "u(T)/s"),
        ("T", "u(T)"),
        ("y", "yerr"),
        ("Weight", "weight_sd"),
        ("mean_mass", "sd_mass"),
        ("rate [1/s]", "Std. Dev."),
        ("rate", "+/-"),
    ],
)
def test_error_columns(measured, error):
    frame = pd.DataFrame({"x": [1, 2, 3], measured: [2.0, 4.1, 5.9], error: [0.1, 0.2, 0.1]})
    assert error_columns(frame) == {measured: error}


@pytest.mark.parametrize(
    "columns",
    [
        {"T": [20, 22, 25], "dT": [1, 3, 6]},
        {"t": [20, 22, 25], "dT": [1, 2, 1]},
        {"x": [20, 22, 25], "sex": [1, 2, 1]},
        {"y": [20, 22, 25], "error": [1, -2, 1]},
    ],
)
def test_columns_that_only_look_like_error_bars(columns):
    assert error_columns(pd.DataFrame(columns)) == {}
