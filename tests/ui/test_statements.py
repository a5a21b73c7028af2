"""What the page says is true of the data on screen, and a side calculation takes nothing down."""

import base64
import json
import re

import numpy as np
import pytest

from lsq_ui.scene.links import read_link
from lsq_ui.scene.settings.general import MAX_PINS, STEP_LABELS, WORKSPACE
from lsq_ui.scene.tours import Tours

LEARN = [step for step in STEP_LABELS if step != WORKSPACE]
NO_SQUARES_FIT = [100, 69, 49, 38, 31, 27, 24, 22, 21, 380]  # the squares fall for ever towards a needle
NEAR = [80, 0.5, 20]


def table(ys, first=0):
    return "x,y\n" + "".join(f"{x},{y}\n" for x, y in enumerate(ys, first))


def sidebar(tab):
    return json.dumps(tab.reply["controls"], ensure_ascii=False)


def coverage(tab):
    return [float(found) for found in re.findall(r": ([\d.]+)%", tab.text)]


def export(tab, kind, **more):
    response = tab.client.post(f"/export/{kind}", json={"link": tab.link, **tab.keys, **more})
    assert response.status_code == 200, response.text
    return response.text


@pytest.mark.parametrize("loss", ["absolute", "huber"])
def test_a_robust_fit_stands_where_least_squares_has_none(tab, loss):
    tab.upload(table(NO_SQUARES_FIT)).edit(model="decay", loss=loss, initial=NEAR, reveal="yes")
    for step in LEARN:
        assert float(re.search(r"your start a = [^,]+, k = ([\d.]+)", tab.edit(step=step).text)[1]) < 0.6
        assert "Least squares no minimum found" in tab.text
        assert "Use squares" not in tab.text
    assert "Least squares found no minimum" in tab.edit(step="solve").edit(tab="summary").text
    assert "Reported fit" in tab.edit(tab="compare").text
    assert "no minimum" in export(tab, "report", address="http://localhost/")
    assert all(export(tab, kind) for kind in ("r", "python", "data", "coefficients", "grid"))


def test_the_fit_without_a_row_stands_where_the_fit_with_it_fails(tab):
    tab.upload(table(NO_SQUARES_FIT)).edit(model="decay", initial=NEAR, step="check", row=9, toggle_row=9)
    assert "With all rows no minimum found" in tab.text
    assert "Put it back" in tab.text
    assert "qq" in tab.plots


def test_a_row_left_out_can_be_put_back_from_every_step(tab):
    tab.upload(table([1, 3, 5, 70, 9, 11])).edit(step="check", row=3, toggle_row=3)
    assert "y = 1.000 + 2.000 x" in tab.text
    assert "Put it back" in tab.text
    for model in ("line", "polynomial"):  # the second has too few rows
        for step in LEARN:
            assert "Put back 1 row left out" in sidebar(tab.edit(step=step, model=model, degree=5))
        assert "Put back" in tab.edit(step=WORKSPACE).text
    assert "6 rows used" in tab.edit(left_out="auto").text


def test_too_many_samples_leave_the_intervals(tab):
    tab.open("?step=uncertainty&truth=growth&model=growth&n=14000&samples=5000")
    assert "Ask for fewer" in tab.text
    assert "Profile interval" in tab.text


def test_a_grid_past_its_limit_leaves_the_rest_of_compare(tab):
    tab.open("?step=solve&tab=compare&model=polynomial&span=3&points=1000")
    assert "the limit is 4,000,000" in tab.text
    assert "QR (reported)" in tab.text


def test_a_typed_start_stays_local_until_one_click_drops_it(tab):
    best = tab.open("?step=solve&data=sine").text
    assert "Automatic start" not in sidebar(tab)
    assert "Fit from your start" in tab.edit(initial=[2, 0.8, 0, 0], step="grid").text
    assert "Automatic start" in sidebar(tab)
    assert "BFGS has found a lower basin" in tab.edit(step="optimize", start=[2, 1.5, 0.5, 0]).text
    assert tab.edit(initial="auto", step="solve").text == best


@pytest.mark.parametrize(
    "scene",
    [
        "bend=3&model=polynomial",
        "bend=-2&model=polynomial&degree=3&centre=scale&x_range=5,9",
        "truth=sine&model=sine&true_values=3,2,3,5&noise=0.8&x_range=0,10",
        "truth=sine&model=sine&true_values=-3,2,9,5&noise=0.8&x_range=0,10",
        "truth=gaussian&model=gaussian&true_values=50,10,-2,10&noise=3&x_range=0,20",
    ],
)
def test_a_right_model_catches_the_truth(tab, scene):
    found = coverage(tab.open(f"?step=uncertainty&samples=1000&tab=samples&{scene}"))
    assert len(found) >= 3
    assert 92.5 < min(found) <= max(found) < 97.5
    assert "too few" not in tab.text


def test_the_samples_give_the_verdict_on_a_preset(tab):
    tab.open("?step=uncertainty&samples=1000&tab=samples").edit(preset="fan")
    assert re.search(r"% slope \d+: 8\d\.\d% \(too few\)", tab.text)
    assert "fails" not in sidebar(tab)


@pytest.mark.parametrize(("samples", "head"), [(1, "Estimate"), (39, "Range"), (40, "Middle 95%")])
def test_a_middle_share_needs_enough_samples(tab, samples, head):
    tab.open(f"?step=uncertainty&data=penguins&tab=samples&samples={samples}")
    assert re.search(f"samples? {head} intercept", tab.text)


def test_bands_are_offered_only_where_they_are_drawn(tab):
    assert "prediction bands" in sidebar(tab.open("?step=uncertainty&data=penguins"))
    assert "prediction bands" not in sidebar(tab.edit(toggle_x="species"))
    assert "prediction bands" not in sidebar(tab.open("?step=uncertainty&loss=huber"))


def test_a_row_of_leverage_one_is_named_and_shown(tab):
    assert "most influential is row 8, with leverage 1" in tab.open("?step=check&data=anscombe-4").text
    for plot in ("qq", "spread", "leverage"):
        assert "Leverage 1" in [trace["name"] for trace in tab.plots[plot]["traces"]]
    assert tab.plots["leverage"]["x"]["range"][1] > 1
    assert "Row 8 : residual" in tab.edit(select_worst="").text


@pytest.mark.parametrize("data", ["lesson", "penguins"])
def test_centring_and_scaling_cures_divergence_as_advised(tab, data):
    tab.open(f"?step=optimize&data={data}&methods=gradient-descent&step_size=5")
    assert "Diverged" in tab.text
    assert "then Centre and scale" in tab.text
    assert "Automatic step size" in sidebar(tab)
    assert int(re.search(r"reached the minimum in (\d+) ", tab.edit(centre="scale").text)[1]) < 10
    assert "then Centre and scale" not in tab.text


@pytest.mark.parametrize("scene", ["loss=absolute", "loss=huber", "data=yeast"])
def test_divergence_is_advised_only_on_a_bowl(tab, scene):
    assert "Raise the step size" not in tab.open(f"?step=optimize&iterations=5&{scene}").text


@pytest.mark.parametrize(
    ("scene", "sentence"),
    [
        ("", "falls between its cells"),
        ("window=40,50,5,15", "lies outside its window"),
        ("noise=0&points=41", "one of its cells lies on the minimum"),
        ("data=sine&initial=1,0.9,2.4,0&window=0.2,3,-3.2,3.2&others=refit&points=30", "a lower basin"),
    ],
)
def test_compare_says_why_the_grid_differs(tab, scene, sentence):
    assert sentence in tab.open(f"?step=solve&tab=compare&{scene}").text


def test_a_tour_says_when_its_scene_has_changed(tab):
    link = Tours(None).link("grid-search", 1)
    assert "has changed" not in tab.open(link).edit(guess=[30, 9], reveal="yes").text
    assert "The scene has changed" in tab.edit(new_sample="").text
    assert f'data-link="{link}"'.replace("&", "&amp;") in tab.html


def test_an_intercept_of_zero_is_zero(tab):
    assert "y = 0 + 2.000 x" in tab.upload(table([2, 4, 6, 8, 10], first=1)).edit(step="solve").text
    assert '"intercept",0,' in export(tab, "coefficients")


def test_pins_are_told_apart_and_never_dropped_unasked(tab):
    tab.open("?step=check")
    for transform in ("none", "log", "sqrt"):
        tab.edit(x_as=transform, pin="")
    tab.edit(seed=5, pin="")
    names = re.findall(r"Pin \d: (.*?) Unpin", tab.text)
    assert len(set(names)) == MAX_PINS
    assert names[1] == "Straight line in log(x) (Seed: 4)"
    pins = read_link(tab.link)[0].pins
    assert "Unpin one" in tab.edit(seed=6, pin="").reply["problems"]["pin"]
    assert read_link(tab.edit(unpin=1).link)[0].pins == (pins[0], *pins[2:])


def test_one_exponential_is_tested_against_two(tab):
    x = np.arange(30)
    y = 5 * np.exp(-0.7 * x) + 3 * np.exp(-0.07 * x) + np.random.default_rng(0).normal(0, 0.05, 30)
    tab.upload(table(y)).edit(step="check", model="formula", formula="a*exp(-k*x)", pin="")
    tab.edit(formula="A*exp(-p*x) + B*exp(-q*x)")
    two, one = map(float, re.findall(r"in x (?:Unpin )?[24] ([\d.]+)", tab.text))
    assert float(re.search(r"F = ([\d.]+)", tab.text)[1]) == pytest.approx((one - two) / 2 / (two / 26), 1e-3)
    assert "same number of parameters" in tab.edit(model="line").text
    assert "no values were found that turn the larger" in tab.edit(model="polynomial").text


def test_a_pin_under_another_loss_gets_its_real_reason(tab):
    tab.open("?step=check&loss=huber").edit(pin="", loss="squares")
    assert "(Loss: Huber)" in tab.text
    assert "need both fits to be least squares" in tab.text


@pytest.mark.parametrize("points", [201, 250, 601])
def test_a_thinned_replay_holds_the_best_cell(tab, points):
    prepared = tab.edit(points=points).reply["replay"]["prepared"]
    across, up = (np.frombuffer(base64.b64decode(axis["bytes"])) for axis in prepared["axes"])
    column, row = divmod(prepared["best"], len(up))
    assert f"Best cell y = {across[column]:.6f} + {up[row]:.7f} x" in tab.text


def test_the_window_comes_back_after_huge_noise(tab):
    assert float(tab.edit(noise=1e12).values("window")[1]) > 1e11
    assert tab.edit(noise=20).values("window") == ["10", "50", "5", "15"]
    tab.open("?data=lesson&slope=100&window=auto").edit(noise=1e9).edit(noise=1e4).edit(noise=20)
    assert float(tab.values("window")[1]) < 100


def test_a_window_made_wide_on_purpose_stays(tab):
    wide = ["-9000", "9000", "-900", "900"]
    assert tab.edit(window=wide).edit(new_sample="").edit(noise=5).values("window") == wide


def test_the_baseline_category_is_shown(tab):
    tab.open("?step=solve&data=penguins&x=species&x=sex&tab=summary")
    assert "Baseline: species is Adelie; sex is female." in tab.text
    assert "The baseline of species is Adelie" in tab.text
    assert "Baseline: sex is female." in tab.edit(origin="yes").text


def test_rows_that_the_reader_leaves_out_are_counted(tab):
    tab.upload("A title\n\n" + table([3, 5, 8, 9, 11, 14]) + "Total,50\n")
    assert "6 rows used 1 dropped" in tab.text
    assert "6 points fitted; 1 dropped (" in tab.text
    assert "Dropped: 1 row, " in tab.edit(step="solve").text
    assert re.search(
        "Dropped</dt><dd>1 row, .*: line 10<", export(tab, "report", address="http://localhost/")
    )


def test_the_optimizers_own_start_is_one_where_the_model_is_defined(tab):
    assert "BFGS" in tab.open("?step=optimize&model=formula&formula=log(a)*x").text
    assert "undefined or overflows at this start" not in tab.text


def test_an_optimizer_that_cannot_run_leaves_the_others(tab):
    tab.open("?step=optimize&model=formula&formula=sqrt(a)*x&interval=-9,-1")
    assert "Brent could not run" in tab.text
    assert "Reached the minimum" in tab.text
