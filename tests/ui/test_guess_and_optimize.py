"""Where guesses and starts lie, what the axes hold, and what an edit may cost the user."""

import numpy as np
import pytest

import lsq_core as lsq
from lsq_core import datasets
from lsq_core.curves import CURVES
from lsq_ui.scene.examples import EXAMPLES
from lsq_ui.scene.links import read_link
from lsq_ui.scene.settings.general import MAX_GUESSES

LESSON = lsq.Problem(lsq.simulate())
LINES = [
    *(f"data={name}" for name in EXAMPLES if name not in ("flies", "puromycin", "yeast", "pendulum", "sine")),
    "x_range=1990,2020",
    "x_range=1700000000,1700000100",
    "data=penguins&centre=scale",
    "data=penguins&loss=absolute",
]


def guess_of(tab):
    return [float(value) for value in tab.values("guess")]


def scene_of(tab):
    return read_link(tab.link)[0]


@pytest.mark.parametrize("link", LINES)
def test_the_first_line_is_on_the_plot_and_plainly_poor(new_tab, link):
    tab = new_tab().open(f"?step=guess&{link}")
    plot = tab.plots["scatter"]
    (left, right), (bottom, top) = plot["x"]["range"], plot["y"]["range"]
    heights = np.polyval(
        [guess_of(tab)[-1], sum(guess_of(tab)[:-1])], left + (right - left) * np.r_[0.2, 0.8]
    )
    assert ((bottom < heights) & (heights < top)).all()
    replay = tab.reply["replay"]
    assert replay["guess"]["ssq"] > 1.2 * replay["prepared"]["floor"]


@pytest.mark.parametrize("data", [1, 2, 3])
@pytest.mark.parametrize(("step", "control"), [("guess", "guess"), ("optimize", "start")])
def test_no_first_try_lies_past_a_pole(new_tab, data, step, control):
    tab = new_tab().open(f"?step={step}&data=anscombe-{data}&model=michaelis-menten")
    top, half = map(float, tab.values(control))
    assert top > 0
    assert half > -datasets.anscombe(data)["x"].min()
    assert np.abs([tab.plots["surface"][axis]["range"] for axis in "xy"]).max() < 1_000


@pytest.mark.parametrize("name", CURVES)
def test_every_curves_first_guess_is_defined_and_no_answer(new_tab, name):
    replay = new_tab().open("?step=guess").edit(model=name).reply["replay"]
    assert replay["guess"]["ssq"] > 1.05 * replay["prepared"]["floor"]


@pytest.mark.parametrize("edit", [{"new_sample": ""}, {"noise": 25}, {"n": 40}, {"slope": 11}])
@pytest.mark.parametrize(("step", "control"), [("guess", "guess"), ("optimize", "start")])
@pytest.mark.parametrize("model", ["line", "logistic"])
def test_a_link_shows_the_guess_and_the_start_that_were_on_screen(new_tab, model, step, control, edit):
    tab = new_tab().open(f"?step={step}").edit(model=model).edit(**edit)
    assert new_tab().open(tab.link).values(control) == tab.values(control)


def test_the_best_guess_outlasts_any_number_of_worse_ones(new_tab):
    tab = new_tab().open("?step=guess").edit(guess=[32, 9.5])
    tab.ask([("guess", [50 + k, 9]) for k in range(2 * MAX_GUESSES)])
    assert len(tab.reply["replay"]["guess"]["tried"]) == MAX_GUESSES
    assert "Newest 129" in tab.text and "1 ago 128" in tab.text
    assert tab.reply["replay"]["guess"]["lowest"] == pytest.approx(LESSON.ssq([32, 9.5]))


@pytest.mark.parametrize(
    ("link", "widest"),
    [("data=origin", 20), ("data=origin&step_size=0.1", 20), ("step_size=1", 500), ("step_size=0.001", 500)],
)
def test_no_path_dwarfs_the_others(new_tab, link, widest):
    plots = new_tab().open(f"?step=optimize&{link}").plots
    assert np.ptp(plots["surface"]["x"]["range"]) < widest
    assert plots["progress"]["y"]["range"][1] < 16  # decades


def test_brent_alone_shows_its_whole_search(new_tab):
    plots = new_tab().open("?step=optimize&data=origin&methods=brent").plots
    assert np.ptp(plots["surface"]["x"]["range"]) > 10_000


def test_centring_keeps_the_points_a_side(new_tab):
    tab = new_tab().open("?points=12").edit(centre="centre")
    assert (scene_of(tab).points, tab.reply["reset"]) == (12, [])
    assert "points=12" in tab.link
    assert read_link("?centre=centre")[0].points is None


@pytest.mark.parametrize(
    ("link", "edit", "reset"),
    [
        ("#edits=1:2:280", {"n": 31}, ["Edited points"]),
        ("#edits=1:2:280", {"new_sample": ""}, ["Edited points"]),
        ("#edits=1:2:280", {"noise": 5}, []),
        ("#edits=1:2:280", {"edits": ""}, []),
        ("#edits=1:2:280", {"undo": ""}, []),
        ("#pins=%3Fstep%3Dgrid", {"data": "penguins"}, ["Pinned fits"]),
        ("&start=1,2&points=12", {"model": "polynomial"}, ["Points a side", "Start"]),
        ("&data=origin", {"data": "lesson"}, []),
    ],
)
def test_an_edit_names_the_work_that_it_resets(new_tab, link, edit, reset):
    assert new_tab().open(f"?step=grid{link}").edit(**edit).reply["reset"] == reset


@pytest.mark.parametrize(("link", "tool"), [("", None), ("&editing=yes", "move"), ("&tool=add", "add")])
def test_editing_points_is_a_mode_that_a_link_can_ask_for(new_tab, link, tool):
    tab = new_tab().open(f"?step=guess{link}")
    assert tab.reply["replay"]["guess"]["tool"] == tool
    if tool:
        assert tab.edit(tool="move").reply["replay"]["guess"]["tool"] == "move"
