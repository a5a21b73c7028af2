"""The scripts and the report of the Likelihood lens. R and SciPy bring their own densities."""

import numpy as np
import pytest

from lsq_ui.views.searches.trial import Trial
from tests.export.running import run_both

LENS = {"step": "uncertainty", "lens": "likelihood", "points": 5}
SCENES = {
    "line": {"trial": "45,8"},
    "Laplace with σ held": {"loss": "absolute", "trial": "45,8", "trial_sigma": 15, "level": 80},
    "curve": {"data": "yeast", "trial": "660,0.55"},
    "error bars": {"data": "pendulum", "trial": "10"},
    "Laplace with error bars": {"data": "pendulum", "loss": "absolute"},
    "counts": {"data": "counts", "trial": "2,1"},
    "groups": {"data": "puromycin", "trial": "200,0.06", "trial_sigma": 12},
    "fixed curve": {"data": "yeast", "fixed": "K=660", "trial": "0.5,8"},
    "fixed polynomial": {"model": "polynomial", "fixed": "intercept=20", "trial": "9,0.01"},
}


@pytest.mark.parametrize("name", SCENES)
def test_scripts_repeat_the_lens(open_page, languages, tmp_path, name):
    page = open_page(**LENS | SCENES[name])
    trial = Trial(page.context)
    expected = {"summit": trial.summit, "profile": trial.intervals}
    if "trial" in SCENES[name]:
        expected["yours"] = trial.log
    for place, ended in run_both(page, languages, tmp_path, results=expected):
        assert ended.returncode == 0, ended.stderr
        for result, values in expected.items():
            found = np.fromfile(place / f"{result}.bin")
            np.testing.assert_allclose(found, np.ravel(values, "F"), 1e-5, err_msg=f"{place.name}: {result}")


def test_a_loss_with_no_likelihood_keeps_its_script(open_page):
    assert b"Likelihood" not in open_page(**LENS, loss="huber").export("r")


def test_the_report_holds_the_summit_and_both_intervals(open_page):
    report = open_page(**LENS, trial="45,8").export("report", address="http://localhost/").decode()
    for text in ("−128.57156", "17.5803", "8.591 to 10.43", "8.547 to 10.47", "Your line"):
        assert text in report
