"""The scripts of the Bayes lens are run as downloaded, and their intervals compared with the page's."""

import numpy as np
import pytest

from lsq_ui.views.searches.belief import posterior_of
from tests.export.running import run_both, table

BAYES = {"step": "uncertainty", "lens": "bayes", "points": 5}
PRIOR = {"prior_mean": "slope=8", "prior_sd": ["intercept=50", "slope=0.5"]}
K = np.arange(30)
YEARS = table("x,y", 1980 + K, (300 + K + 0.02 * K**2 + np.sin(K * K)).round(3))
COUNTS = table("x,y", K, np.round(40 * 0.85**K + 2 * np.sin(K * K) ** 2).astype(int))
CUBIC = {"content": YEARS, "model": "polynomial", "degree": 3, "prior_sd": "x^3=0.0002"}

EXACT = {
    "flat": {"level": 90},
    "known sigma": PRIOR | {"known_sigma": 18},
    "a prior at odds with the data": {"prior_sd": "slope=1"},
    "one parameter": {"data": "origin", "prior_mean": "slope=0.9", "prior_sd": "slope=0.02"},
    "collinear": CUBIC,
    "collinear, with error bars": CUBIC | {"bars": ["y", "0.7"]},
    "groups and a fixed value": {"data": "penguins", "by": "species", "fixed": "intercept[Adelie]=-2500"}
    | {"prior_mean": "slope[Gentoo]=50", "prior_sd": "slope[Gentoo]=2"},
}
SAMPLED = {
    "absolute loss": PRIOR | {"loss": "absolute", "known_sigma": 18},
    "a curve with error bars": {"data": "pendulum", "prior_mean": "g=9.5", "prior_sd": "g=0.1"},
    "curves by group": {"data": "puromycin"},
    "counts": {"content": COUNTS, "model": "formula", "formula": "a*exp(-k*x)", "loss": "poisson"},
}


@pytest.mark.parametrize("name", EXACT | SAMPLED)
def test_the_scripts_find_the_credible_intervals(open_page, languages, tmp_path, name):
    page = open_page(**BAYES | (EXACT | SAMPLED)[name])
    ends = posterior_of(page.context).ends(page.context.scene.level / 100)
    for place, ended in run_both(page, languages, tmp_path, results=["credible"]):
        assert ended.returncode == 0, ended.stderr
        found = np.fromfile(place / "credible.bin").reshape(2, -1).T
        assert (np.abs(found - ends).T / np.ptp(ends, axis=1)).max() < (1e-5 if name in EXACT else 0.06)


def test_the_scripts_say_why_there_is_no_posterior(open_page, languages, tmp_path):
    for _, ended in run_both(open_page(**BAYES, loss="huber"), languages, tmp_path, results=["credible"]):
        assert "No posterior. The Huber loss has no likelihood" in ended.stdout


def test_the_report_states_the_priors_and_the_intervals(open_page):
    page = open_page(**BAYES, **PRIOR, known_sigma=18.1973592382966)
    report = page.export("report", address="http://example.org/").decode()
    # R's posterior of the slope is 8.83053 ± 0.340913.
    for expected in ("normal, mean 8, sd 0.5", "8.162 to 9.499", "8.547 to 10.47", "σ is taken as 18.2."):
        assert expected in report
