import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import lsq_core as lsq
from lsq_core import datasets
from lsq_core.curves import CURVES

LESSON = lsq.Problem(lsq.simulate())


def guess_of(user):
    return [float(box.input_value()) for box in user("[data-control=guess] input[type=text]").all()]


def browser_ssq(user):
    return float(user("#guess-ssq").get_attribute("data-ssq"))


def handles(user):
    return next(t for t in user.traces("scatter") if t.get("marker", {}).get("size", 0) >= 18)


def test_dragging_a_handle_moves_the_line_with_no_request_until_release(visit):
    user = visit("?step=guess")
    grips = handles(user)
    start, end = (
        user.pixel("scatter", grips["x"][1], grips["y"][1]),
        user.pixel("scatter", grips["x"][1], 250),
    )
    asked = len(user.requests)
    user.drag(start, end, release=False)
    intercept, slope = guess_of(user)
    assert [intercept + slope * x for x in grips["x"]] == pytest.approx([grips["y"][0], 250], abs=1.5)
    assert browser_ssq(user) == pytest.approx(LESSON.ssq([intercept, slope]), rel=1e-12)
    assert len(user.requests) == asked
    user.page.mouse.up()
    expect(user.page).to_have_url(re.compile(f"guess={intercept:g},{slope:g}"))
    marker = user.traces("surface")[-1]
    assert [*marker["x"], *marker["y"]] == [intercept, slope]


@pytest.mark.parametrize("change", ["nothing", "zoom", "resize", "present"])
def test_a_press_on_the_surface_lands_where_it_points(visit, change):
    user = visit("?step=guess").settle()
    if change == "zoom":
        user("#surface").hover()
        user("#surface [title='Zoom in']").click()
    elif change == "resize":
        user.page.set_viewport_size({"width": 1024, "height": 768})
    elif change == "present":
        user.page.keyboard.press("p")
    user.drag(user.pixel("surface", 0, 7), user.pixel("surface", 30, 9.5), release=False)
    assert guess_of(user) == pytest.approx([30, 9.5], rel=0.03)


def test_touch_arrow_keys_and_sliders(visit):
    user = visit("?step=guess&guess=60,5", has_touch=True)
    touch = user.page.context.new_cdp_session(user.page)
    path = [user.pixel("surface", 60, 5), user.pixel("surface", 30, 9)]
    for kind, points in (("touchStart", path[:1]), ("touchMove", path[1:]), ("touchEnd", [])):
        touch.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points]}
        )
    expect(user("[data-control=guess] input[type=text]").first).to_have_value(re.compile(r"^(29|30)"))
    expect(user(".scores tbody tr")).to_have_count(2)
    before = guess_of(user)
    user("#surface .stage").press("ArrowUp")
    assert guess_of(user)[0] == before[0]
    assert guess_of(user)[1] > before[1]
    user("#scatter .stage").press("ArrowUp")
    assert guess_of(user)[0] > before[0]
    user("#guess-1").fill("9.5")
    user.reads("+ 9.500 x")


@pytest.mark.parametrize(
    ("link", "problem"),
    [
        ("data=origin", lsq.Problem(lsq.simulate(20, 0, 1, 1, (1, 20), 1, "even"), model=lsq.Line(False))),
        ("loss=absolute", LESSON.with_loss(lsq.Absolute())),
        ("model=polynomial&degree=3", lsq.Problem(lsq.simulate(), model=lsq.Polynomial(3))),
        ("data=yeast", lsq.Problem(datasets.yeast(), "hours", "yeast", CURVES["logistic"])),
    ],
)
def test_the_browsers_ssq_and_curve_are_the_cores(visit, link, problem):
    user = visit(f"?step=guess&{link}").settle()
    box = user("#surface .stage").bounding_box()
    start = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    user.drag(start, (start[0] + 30, start[1] - 20), release=False)
    ssq, point = browser_ssq(user), guess_of(user)
    user.page.mouse.up()
    cell = lsq.grid_search(problem, [(value, value + 1) for value in point], 2, range(len(point)))
    assert ssq == pytest.approx(cell.surface.flat[0], rel=1e-6)
    curve = next(trace for trace in user.traces("scatter") if trace["name"] == "Your guess")
    assert curve["y"] == pytest.approx(
        problem.predict(cell.cells(np.array([0]))[0], [np.array(curve["x"])]), rel=1e-4
    )


def test_the_answer_is_hidden_until_reveal(visit):
    user = visit("?step=guess&guess=30,9.5")
    assert "9.511" not in user("main").inner_text()
    assert "Best fit" not in [trace["name"] for trace in user.traces("scatter")]
    user.press("Reveal")
    user.reads("y = 32.10 + 9.511 x")
    user.reads(f"{100 * (LESSON.ssq([30, 9.5]) / 9272.02873 - 1):.2f}% more SSQ", "#notice")


def test_points_are_moved_added_removed_and_restored(visit):
    user, data = visit("?step=guess&reveal=yes&guess=200,0"), lsq.simulate()
    user.pick("Edit points")
    user.drag(user.pixel("scatter", *data.iloc[1]), user.pixel("scatter", 2, 280), release=False)
    expect(user("#result")).not_to_contain_text("9.511")  # the fit follows before release
    user.page.mouse.up()
    expect(user.page).to_have_url(re.compile("#edits=1:"))
    data.iloc[1] = [
        float(part) for part in parse_qs(urlsplit(user.page.url).fragment)["edits"][0].split(":")[1:]
    ]
    assert data.iloc[1].tolist() == pytest.approx([2, 280], rel=0.05)
    user.reads(f"+ {np.polyfit(data['x'], data['y'], 1)[0]:.3f} x")
    user.pick("Add")
    user.page.mouse.click(*user.pixel("scatter", 20, 80))
    user.reads("31 rows used")
    user.pick("Remove")
    user.page.mouse.click(*user.pixel("scatter", *data.iloc[12]))
    user.reads("30 rows used")
    user.press("Undo")
    user.reads("31 rows used")
    user.page.reload()
    user.reads("31 rows used")
    user("#scatter .stage").press(".")
    user("#scatter .stage").press("Delete")
    user.reads("30 rows used")
    user.press("Reset points")
    user.reads("y = 32.10 + 9.511 x")


def test_the_grid_replays_in_the_order_of_the_double_loop(visit):
    user = visit("?points=10")
    asked = len([url for url in user.requests if "view" in url or "_dash-update" in url])
    for _ in range(2):
        user.press("One step forward")
    user.reads(f"Cell 2 of 100: SSQ {LESSON.ssq([10, 5 + 10 / 9]):.0f}", "#position")
    user("#scrub").fill("500")
    user.reads("Cell 50 of 100", "#position")
    user.page.keyboard.press("Space")
    expect(user("#play")).to_have_text("Pause")
    user.press("1×")
    expect(user("#play")).to_have_text("Play")
    assert len([url for url in user.requests if "view" in url or "_dash-update" in url]) == asked


def test_a_click_sets_the_start_and_the_optimizers_race(visit):
    user = visit("?step=optimize")
    user.page.mouse.click(*user.pixel("surface", 100, 4))
    user.reads("Iteration", "#position")
    expect(user.box("start")).not_to_have_value("0")
    assert [float(user.box("start", k).input_value()) for k in (0, 1)] == pytest.approx([100, 4], rel=0.03)


def test_the_bowl_in_three_dimensions_is_built_only_on_request(visit):
    user = visit("?step=optimize").settle()
    assert user("#surface .gl-container canvas").count() == 0
    user.pick("Show the bowl in 3-D")
    user("#surface .gl-container canvas").wait_for()
    paths_and_marks = ["scatter3d"] * 6  # three optimizers; the start, the truth and the minimum
    assert [trace["type"] for trace in user.traces("surface")] == ["surface", *paths_and_marks]


def test_with_reduced_motion_a_new_start_does_not_play_by_itself(visit):
    user = visit("?step=optimize", reduced_motion="reduce")
    user.page.mouse.click(*user.pixel("surface", 100, 4))
    expect(user.box("start")).not_to_have_value("0")
    expect(user("#play")).to_have_text("Play")
    expect(user("#position")).to_be_hidden()
