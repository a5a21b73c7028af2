import re

import numpy as np
import pytest

import lsq_core as lsq


def test_the_opening_page_is_the_grid_lesson(tab):
    assert "Best cell y = 31.909548 + 9.5226131 x SSQ 9272.235" in tab.text
    assert "Exact y = 32.096061 + 9.5111429 x SSQ 9272.029" in tab.text
    assert tab.values("window") + tab.values("points") + tab.values("scale") == [
        "10",
        "50",
        "5",
        "15",
        "200",
        "1.2",
    ]
    assert tab.plots["profile-0"]["y"]["range"][1] == pytest.approx(1.2 * 9272.234644)


def test_axes_hold_still_in_a_drag_and_refit_only_if_the_subject_leaves(tab):
    def axes(reply):
        return [[plot["x"], plot["y"]] for area in reply["areas"].values() for plot in area["plots"]][:2]

    before = axes(tab.reply)
    assert axes(tab.ask([("slope", 19)], moving=True)) == before
    assert axes(tab.ask([("slope", 10.2)])) == before
    low, high = axes(tab.ask([("slope", 19)]))[1][1]["range"]
    assert low < 18.51 < high


def test_a_long_run_is_unfinished_in_a_drag_and_finished_on_release(tab):
    tab.open("step=optimize&model=polynomial&degree=10")
    moving = str(tab.ask([("slope", 11)], moving=True))
    assert "Not finished yet" in moving
    assert "Ran out of iterations" not in moving
    assert "Not finished yet" not in tab.edit(slope=11).text
    assert "Ran out of iterations" in tab.text


def test_refining_gains_digits_until_floating_point_stops_it(tab):
    for _ in range(16):
        tab.edit(refine="")
        assert "outside this window" not in tab.text
    assert "32.09606057" in tab.text
    assert "as small as floating point allows" in tab.reply["problems"]["refine"]


def test_centre_and_scale_gives_a_square_plot_with_equal_ranges(tab):
    surface = tab.edit(centre="scale").plots["surface"]
    assert surface["square"]
    assert np.ptp(surface["x"]["range"]) == pytest.approx(np.ptp(surface["y"]["range"]))
    assert tab.edit(centre="no").values("window") == ["10", "50", "5", "15"]


def test_the_sine_traps_bfgs_until_the_grid_gives_it_a_start(tab):
    assert "Trapped in a local minimum" in tab.open("?step=optimize&data=sine").text
    assert "Reached the minimum" in tab.edit(step="grid").edit(polish="").text


def test_solve_fills_in_the_numbers(tab):
    assert "490.645 51.5863 = 9.511143" in tab.open("?step=solve").text
    assert "Residuals 28 9272.0287 331.144" in tab.edit(tab="summary").text
    assert "Grid, 200×200 31.909548 9.5226131 9272.23464" in tab.edit(tab="compare").text
    assert "rarely advisable" in tab.edit(data="origin").text


def test_a_robust_loss_resists_an_outlier_and_shows_no_inference(tab):
    tab.open("?step=solve&loss=absolute").edit(add_outlier="")
    robust, squares = map(float, re.search(r"slope ([\d.]+) ([\d.]+)", tab.text).groups())
    assert abs(robust - 9.511) < 0.5 < 1.2 < abs(squares - 9.511)
    assert "±" not in tab.text
    assert "come from least squares" in tab.edit(step="uncertainty").text


def test_error_bars_are_drawn_and_set_the_standard_errors(tab):
    tab.upload("x,y,e\n1,2.2,0.5\n2,3.9,0.5\n3,6.1,0.5\n4,8,0.5\n").edit(
        step="solve", weight="e", weight_as="errors"
    )
    assert f"± {0.5 / 5**0.5:.3f}" in tab.text
    assert "χ² per degree of freedom" in tab.text
    assert "Error bars" in [trace["name"] for trace in tab.plots["scatter"]["traces"]]
    assert "relative weights" in tab.edit(weight_as="relative").text


def test_several_predictors_are_shown_as_observed_against_fitted(tab):
    tab.open("?data=penguins").edit(toggle_x="species")
    assert tab.plots["scatter"]["x"]["title"] == "fitted body_mass_g"
    assert tab.plots["surface"]["title"] == "SSQ surface, others re-fitted"
    assert len([name for name in tab.plots if name.startswith("profile")]) == 4
    assert "160,000 cells" in tab.edit(span=4).text


@pytest.mark.parametrize(
    ("preset", "survives"),
    [
        ("none", True),
        ("tails", True),
        ("mild-fan", True),
        ("fan", False),
        ("bend", False),
        ("outlier", False),
    ],
)
def test_each_preset_does_to_coverage_what_the_docs_say(tab, preset, survives):
    tab.open("?step=uncertainty&samples=2000&tab=samples").edit(preset=preset)
    coverage = [float(found) for found in re.findall(r": ([\d.]+)%", tab.text)]
    assert 93 < coverage[1] < 97 if survives else min(coverage) < 91


def test_pinned_fits_are_compared_only_on_the_same_rows(tab, r_values):
    r = r_values["grid_lesson"]
    f = (r["lm"]["ssq"] - r["cubic"]["ssq"]) / 2 / r["cubic"]["sigma"] ** 2
    assert f"F = {f:.3f}" in tab.open("?step=check").edit(pin="", model="polynomial", degree=3).text
    assert "Not comparable" in tab.edit(toggle_row=3).text


def test_a_costly_surface_comes_coarse_first(tab):
    assert tab.open("?truth=decay&model=decay&others=hold&n=2000").reply["coarse"]
    assert "Coarse cell" in tab.text
    assert "the ceiling is 2,000,000,000" in tab.edit(n=2100, points=1000).text


def test_a_large_table_is_fitted_whole_and_drawn_as_a_labelled_sample(tab):
    tab.open("?step=solve&n=50000")
    assert f"{lsq.fit(lsq.Problem(lsq.simulate(n=50_000))).values[1]:#.4g} x" in tab.text
    assert "2,000 of 50,000 rows, extremes kept" in [
        trace["name"] for trace in tab.plots["scatter"]["traces"]
    ]


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("n", "", "Type a number"),
        ("n", "2", "from 3 to 1,000,000"),
        ("n", "1e12", "from 3 to 1,000,000"),
        ("noise", "-1", "from 0 to"),
        ("slope", "0,5", "a point and no commas"),
        ("slope", "inf", "Type a number"),
        ("points", "1001", "from 2 to 1,000"),
        ("x_range", [5, 5], "empty or reversed"),
        ("formula", "__import__('os')", "."),
        ("colour", "red", "no such setting"),
    ],
)
def test_a_bad_entry_is_refused_and_changes_nothing(tab, name, value, message):
    before = tab.link
    assert re.search(message, tab.edit(**{name: value}).reply["problems"][name])
    assert tab.link == before


def test_data_that_cannot_be_fitted_are_still_shown_with_the_reason(tab):
    tab.upload("x,y,flat\n1,2,7\n2,5,7\n3,5,7\n").edit(step="solve", x="flat")
    assert "“flat” is 7 in every row" in tab.reply["problems"]["x"]
    assert list(tab.plots) == ["scatter"]
    assert "y = 1.000 + 1.500 x" in tab.edit(x="x").text


def test_missing_fly_data_are_tried_once_and_explained(make_server, new_tab, monkeypatch):
    tries = []

    def offline(*arguments, **options):
        tries.append(arguments)
        raise OSError

    monkeypatch.setattr("pooch.retrieve", offline)
    tab = new_tab(make_server(data_dir=None)).open("").edit(data="flies")
    assert "set LSQ_DATA_DIR" in tab.text
    assert len(tries) == 1
    assert "9.511" in tab.edit(data="lesson").text
