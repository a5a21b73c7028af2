"""The page shows the lowest basin, and says where x is measured from."""

import pytest

from lsq_ui.scene.settings.general import STEP_LABELS
from tests.core.test_starts import CASES


def sheet(*columns):
    return ("x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(*columns, strict=True))).encode()


@pytest.mark.parametrize("loss", ["absolute", "huber"])
def test_an_outlier_does_not_choose_the_peak(tab, loss):
    case = CASES["needle"]
    tab.upload(sheet(case["x"], case["y"])).edit(step="solve", model="gaussian", loss=loss)
    assert "mu = 656.3" in tab.text


@pytest.mark.parametrize("step", STEP_LABELS)
def test_growth_in_calendar_years_states_its_origin(tab, step):
    years = range(2015, 2024)
    tab.upload(sheet(years, [round(3 * 2 ** (year - 2015) + (-1) ** year / 50, 2) for year in years]))
    tab.edit(model="growth", step=step, reveal="yes")
    assert ("(x − 2015)" if step == "fit" else "x is measured from 2015") in tab.text
    assert "0.6931" in tab.text or "0.6932" in tab.text
