"""The Likelihood lens, against R's values for the lesson and SciPy's densities."""

import base64
import json
import math
import re
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import lsq_core as lsq
from lsq_core.data.counts import seedlings
from lsq_ui.scene.examples import EXAMPLES
from lsq_ui.scene.links import read_link
from lsq_ui.scene.tours import Tours
from lsq_ui.text.numbers import number
from lsq_ui.views.steps.uncertainty.likelihood.tabs import TABS, power_of_ten

LENS = "?step=uncertainty&lens=likelihood"
LESSON = json.loads((Path(__file__).parents[1] / "reference/lab_values.json").read_text())["grid_lesson"]
X, Y = lsq.simulate().to_numpy().T


def unpacked(packed):
    return np.frombuffer(base64.b64decode(packed["bytes"]), packed["packed"])


def trace(tab, plot, **like):
    found = [each for each in tab.plots[plot]["traces"] if like.items() <= each.items()][-1]
    return unpacked(found["x"]), unpacked(found["y"])


def scene(tab):
    return read_link(tab.link)[0]


def test_the_lesson_has_rs_summit_and_intervals(tab):
    tab.open(LENS)
    assert f"log L {number(LESSON['log_likelihood'], 5)}" in tab.text
    assert float(tab.values("trial_sigma")[0]) == pytest.approx(LESSON["sigma_ml"], abs=0.005)
    tab.edit(tab="profiles")
    for k, ends in enumerate(LESSON["likelihood_ratio95"]):
        x, y = trace(tab, f"profile-{k}", role="region", kind="markers")
        assert x == pytest.approx(ends)
        assert np.interp(x, *trace(tab, f"profile-{k}", role="underside")) == pytest.approx(y, abs=0.01)
        assert trace(tab, f"profile-{k}", name="t")[0] == pytest.approx(LESSON["flat_prior_credible95"][k])
    assert "17.05 to 47.14 16.34 to 47.85" in tab.text


@pytest.mark.parametrize(
    ("loss", "noise"), [("squares", stats.norm(0, 25)), ("absolute", stats.laplace(0, 25 / math.sqrt(2)))]
)
def test_each_point_shows_its_density_and_the_panel_their_product(tab, loss, noise):
    tab.open(f"{LENS}&trial=45,8&trial_sigma=25&loss={loss}")
    densities = noise.pdf(Y - 45 - 8 * X)
    assert trace(tab, "densities", kind="markers")[1] == pytest.approx(densities)
    ends = trace(tab, "scatter", name="Density")[0].reshape(-1, 3)
    lengths = ends[:, 1] - ends[:, 0]
    assert lengths / lengths.sum() == pytest.approx(densities / densities.sum(), abs=1e-5)
    lead, power = f"{densities.prod():.2e}".split("e-")
    assert f"L = {lead}×10 −{power}" in tab.text


def test_one_click_leads_to_counts(tab):
    tab.open(f"{LENS}&tab=why")
    (noise,) = [each for each in tab.reply["controls"]["step"] if each["name"] == "noise-kind"]
    tab.ask(json.loads(noise["buttons"][-1]["edits"]))
    assert (scene(tab).data, scene(tab).lens, scene(tab).tab) == ("counts", "likelihood", "why")
    hours, counts = seedlings().to_numpy().T
    tab.edit(trial_at=[2, 1])
    assert f"log L {number(stats.poisson.logpmf(counts, 2 + hours).sum(), 5)}" in tab.text
    assert "L = 0 " in tab.edit(tab="product", trial_at=[-3, 1]).text


def test_the_hill_has_its_summit_over_the_bowls_bottom(tab):
    tab.open(f"{LENS}&tab=turn&trial_sigma=20")
    (x, ssq), (_, logs) = (trace(tab, plot, role="underside") for plot in ("bowl", "hill"))
    assert logs == pytest.approx(-ssq / 800 - 30 * math.log(20 * math.sqrt(2 * math.pi)))
    assert x[logs.argmax()] == pytest.approx(np.polyfit(X, Y, 1)[1])


@pytest.mark.parametrize(
    ("link", "through", "expected"),
    [
        ("", [5, 20, 100, 190], (70, 6)),
        ("&x_range=1990,2020", [2000, 2010, 20_000, 20_050], (10_000, 5)),
        ("&data=pendulum", [1, math.pi], (4,)),
        ("&data=counts&model=growth", [0, 10, 2, 2 * math.e], (2, 0.1)),
    ],
)
def test_the_curve_passes_through_its_handles(tab, link, through, expected):
    assert scene(tab.open(LENS + link).edit(trial_through=through)).trial == pytest.approx(expected, 1e-5)


@pytest.mark.parametrize("data", [name for name in EXAMPLES if name != "flies"])
def test_every_example_has_every_tab(tab, data):
    tab.open(f"{LENS}&data={data}")
    for name in TABS:
        assert tab.edit(tab=name).reply["areas"]["below"]["plots"]
    grips = tab.plots["surface"]["extras"]["grips"]
    point = [1.01 * grips["x"][0], *grips["y"]] if tab.plots["surface"]["colorbar"] else grips["x"][0] * 1.01
    logs = re.findall(r"log L (\S+)", tab.edit(trial_at=point, relief="bowl", solid="yes").text)
    yours, summit = (float(log.replace("−", "-")) for log in logs[:2])
    assert scene(tab).trial
    assert yours <= summit


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        ("loss=huber", "has no likelihood"),
        ("noise=0", "it has no summit"),
        ("data=pendulum&bars=L (m)&bars=0.01&bars=T (s)&bars=0.02", "error bars in x"),
        ("model=formula&formula=sqrt(a)*x&trial=-1", "undefined at the values given"),
    ],
)
def test_what_has_no_likelihood_says_why(tab, link, reason):
    assert reason in tab.open(f"{LENS}&{link}").text


def test_a_product_too_small_for_a_double_is_written_out():
    assert power_of_ten(math.log(2.5) - 4_000 * math.log(10)) == ("2.50", "−4,000")
    assert power_of_ten(math.log(9.9999e-8)) == ("1.00", "−7")


def test_the_tours_say_what_the_page_shows(tab):
    def at(name, stop):
        return tab.open(Tours(None).link(name, stop))

    def slope_width():
        return np.ptp(trace(tab, "profile-1", role="region", kind="markers")[0])

    def percent_caught():
        return float(re.search(r"slope [\d,]+: ([\d.]+)%", tab.text)[1])

    assert "L = 1.45×10 −56" in at("likelihood", 1).edit(trial="auto").text
    assert "8.591 to 10.43 8.547 to 10.47" in at("likelihood", 4).text
    at("frequentist", 1)
    wide = slope_width()
    at("frequentist", 4)
    assert slope_width() / wide == pytest.approx(0.5, abs=0.1)
    at("frequentist", 3)
    assert percent_caught() == pytest.approx(95, abs=1.5)
    at("frequentist", 5)
    assert percent_caught() < 90


@pytest.mark.parametrize("step", ["grid", "optimize", "uncertainty"])
def test_the_colours_of_a_deviance_are_spent_on_curves_that_stay_above_zero(tab, step):
    ticks = tab.open(f"?step={step}&data=counts").plots["surface"]["colorbar"]["ticks"]
    assert float(ticks[-1][1]) < 10_000
