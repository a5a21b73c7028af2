"""The Bayes lens, against R's posterior for the grid lesson."""

import base64
import json
from pathlib import Path

import numpy as np
import pytest

import lsq_core as lsq
from lsq_ui.scene.examples import EXAMPLES
from lsq_ui.scene.tours import Tours
from lsq_ui.views.steps.uncertainty.bayes.arrivals import row_counts
from lsq_ui.views.steps.uncertainty.bayes.belief import span_text

R = json.loads((Path(__file__).parents[1] / "reference/lab_values.json").read_text())["grid_lesson"]
LENS = "?step=uncertainty&lens=bayes"
TABS = ("product", "intervals", "rows", "walker")
Z = 1.959963984540054
SAME, RIDGE = "gives the confidence intervals again", "This is ridge regression"


def with_rs_prior(tab, link=""):
    return tab.open(LENS + link).edit(prior=[0, 50, 8, 0.5], known_sigma=R["normal_prior"]["sigma"])


def unpacked(array):
    return np.frombuffer(base64.b64decode(array["bytes"]), array["packed"])


def test_a_flat_prior_gives_the_confidence_intervals(tab):
    tab.open(f"{LENS}&tab=intervals")
    for ends in R["flat_prior_credible95"]:
        assert f"{span_text(*ends)} {span_text(*ends)}" in tab.text
    assert SAME in tab.text
    assert "prior 1/σ" in tab.text


@pytest.mark.parametrize("link", ["known_sigma=30", "prior_sd=slope=100", "data=yeast", "loss=absolute"])
def test_that_is_said_only_when_it_is_true(tab, link):
    assert "credible" in tab.open(f"{LENS}&{link}").text
    assert SAME not in tab.text


def test_a_normal_prior_gives_rs_posterior_and_the_link_holds_it(tab, new_tab):
    reopened = new_tab().open(with_rs_prior(tab).link)
    for mean, sd in zip(R["normal_prior"]["mean"], R["normal_prior"]["sd"], strict=True):
        assert span_text(mean - Z * sd, mean + Z * sd) in reopened.text
    assert "prior_" not in tab.edit(prior_kind="flat").link


def test_the_three_pictures_peak_at_the_prior_the_fit_and_the_posterior(tab):
    with_rs_prior(tab)
    peaks = {"prior": [0, 8], "likelihood": [32.096, 9.511], "posterior": R["normal_prior"]["mean"]}
    for name, peak in peaks.items():
        picture = tab.plots[name]["traces"][0]
        shades = unpacked(picture["shades"]).reshape(picture["rows"], -1).T
        cells = np.argwhere(shades >= shades.max() - 2).mean(axis=0)
        for cell, span, expected in zip(cells, (picture["across"], picture["up"]), peak, strict=True):
            assert abs(np.linspace(*span, len(shades))[round(cell)] - expected) < 0.02 * np.ptp(span)


def test_the_ridge_penalty_that_is_stated_leads_to_the_posteriors_centre(tab):
    tab.open(f"{LENS}&known_sigma=20").edit(prior=[0, "flat", 0, 1])
    assert f"{RIDGE}: the peak minimizes SSQ + 400 × slope²." in tab.text
    x, y = (column - column.mean() for _, column in lsq.simulate()[["x", "y"]].items())
    slope, sd = x @ y / (x @ x + 400), 20 / np.sqrt(x @ x + 400)
    assert span_text(slope - Z * sd, slope + Z * sd) in tab.text
    assert RIDGE not in tab.edit(prior=[0, "flat", 1, 1]).text
    assert RIDGE in tab.edit(prior_kind="ridge").text
    assert RIDGE not in tab.edit(loss="absolute").text


@pytest.mark.parametrize("texts", [[0, 0, 8, 1], [0, -1, 8, 1], ["a", 1, 8, 1], [0, "auto", 8, 1], [1, 2]])
def test_a_bad_prior_is_refused_and_the_old_one_kept(tab, texts):
    before = with_rs_prior(tab).link
    assert tab.edit(prior=texts).reply["problems"]["prior"]
    assert tab.link == before


def test_a_link_with_an_impossible_sd_can_be_mended(tab):
    assert "sd above zero" in tab.open(f"{LENS}&prior_sd=slope=-1").text
    assert SAME in tab.edit(prior_kind="flat").text


def test_priors_outlast_new_data_but_not_a_new_model(tab):
    assert "prior_sd" in with_rs_prior(tab).edit(new_sample="").link
    assert "prior_sd" not in tab.edit(centre="centre").link


def test_rows_arrive_from_the_prior_to_the_posterior(tab):
    stages = with_rs_prior(tab, "&tab=rows").reply["replay"]["arrivals"]
    assert [stage["rows"] for stage in stages] == list(range(31))
    assert span_text(8 - Z / 2, 8 + Z / 2) in stages[0]["text"]
    assert "8.162 to 9.499" in stages[-1]["text"]
    stages = tab.open(f"{LENS}&tab=rows").reply["replay"]["arrivals"]
    assert ["improper" in stage["text"] for stage in stages[:4]] == [True, True, True, False]
    assert not stages[2]["fan"]


@pytest.mark.parametrize("n", [2, 6, 7, 50, 51, 2_000, 1_000_000])
@pytest.mark.parametrize("stages", [6, 50])
def test_stages_run_from_no_row_to_all(n, stages):
    counts = row_counts(n, stages)
    assert (counts[:2], counts[-1], len(counts)) == ([0, 1], n, min(n, stages) + 1)
    assert (np.diff(counts) > 0).all()


@pytest.mark.parametrize(("stride", "verdict"), [(0.03, "too small"), (1, "has mixed"), (30, "too large")])
def test_only_a_walker_that_has_mixed_gives_intervals(tab, stride, verdict):
    tab.open(f"{LENS}&tab=walker&stride={stride}")
    assert verdict in tab.text
    assert ("By the walker" in tab.text) == (stride == 1)


def test_a_posterior_that_was_not_found_shows_no_answer(tab):
    tab.open(f"{LENS}&model=formula&formula=a*x/(b%2Bx)%2Bc&tab=intervals")
    assert "have not mixed" in tab.text
    assert "No answer" in tab.text
    assert "credible" not in tab.text
    assert "sample" not in [trace["role"] for trace in tab.plots["scatter"]["traces"]]


@pytest.mark.parametrize("data", [name for name in EXAMPLES if name != "flies"])
def test_every_example_has_every_tab(tab, data):
    tab.open(f"{LENS}&data={data}").edit(prior_kind="normal")
    for name in TABS:
        assert tab.edit(tab=name).reply["areas"]["below"]["plots"]
        assert "credible" in tab.text


def test_the_tour_quotes_the_page(tab):
    quoted = ["8.547 to 10.47", "8.162 to 9.499", "", "SSQ + 400 × slope²", "too small", "too large"]
    tours = Tours(None)
    for number, words in enumerate(quoted, start=1):
        assert tab.open(tours.link("uncertainty-bayes", number)).text.count(words) >= 2


def test_a_vague_prior_leaves_the_posterior_in_sight(tab):
    flat = tab.open(LENS).plots["surface"]["y"]["range"]
    vague = tab.open(f"{LENS}&prior_sd=slope=1e6").plots["surface"]["y"]["range"]
    assert vague == pytest.approx(flat)


def test_a_ridge_too_thin_to_see_is_named_until_x_is_centred(tab):
    assert "too thin" in tab.open(f"{LENS}&x_range=2000,2020").text
    assert "too thin" not in tab.edit(centre="centre").text


def test_another_example_is_seen_through_the_same_lens(tab):
    assert "lens=bayes" in tab.open("?step=uncertainty&lens=bayes").edit(data="penguins").link
