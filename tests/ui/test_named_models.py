import pytest

from lsq_core.curves import CURVES


@pytest.mark.parametrize("name", CURVES)
def test_every_curve_is_simulated_and_fitted_in_learn(tab, name):
    tab.open("?step=solve").edit(truth=name).edit(model=name)
    assert all(parameter in tab.text for parameter in CURVES[name].parameters)
    assert "±" in tab.text
