"""The line, the points and the keys, as a hand uses them."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

import lsq_core as lsq
from tests.browser.test_hands_on import guess_of, handles

DATA = lsq.simulate()


def edits_of(user):
    user.settle()
    texts = parse_qs(urlsplit(user.page.url).fragment).get("edits", [""])[0]
    return [[float(part) for part in edit.split(":")] for edit in texts.split(",") if edit]


def record(user):
    return float(user("#record-ssq").get_attribute("data-ssq"))


@pytest.mark.parametrize(
    "link", ["data=penguins", "data=anscombe-4", "x_range=1990,2020", "guess=5000,3", "guess=-2000,200"]
)
def test_a_handle_is_always_in_reach_and_follows_the_hand(visit, link):
    user = visit(f"?step=guess&{link}")
    grips = handles(user)
    low, high = user("#scatter .js-plotly-plot").evaluate("graph => graph.layout.yaxis.range")
    assert all(low < y < high for y in grips["y"])
    x, middle = grips["x"][1], (low + high) / 2
    user.drag(user.pixel("scatter", x, grips["y"][1]), user.pixel("scatter", x, middle), steps=3)
    intercept, slope = guess_of(user)
    assert intercept + slope * x == pytest.approx(middle, abs=(high - low) / 100)


def test_the_line_moves_even_where_a_point_lies_on_it(visit):
    x, y = DATA.iloc[(DATA["x"] - 8).abs().argmin()]
    user = visit(f"?step=guess&guess={y - 9 * x},9")
    user.drag(user.pixel("scatter", x, y), user.pixel("scatter", x, y + 40), steps=3)
    assert guess_of(user) == pytest.approx([y - 9 * x + 40, 9], rel=0.03)
    assert edits_of(user) == []
    user.page.keyboard.press("p")
    user.pick("Edit points")
    expect(user("[data-control=tool]")).to_be_visible()


@pytest.mark.parametrize("by", ["surface", "slider"])
def test_a_drag_through_the_minimum_leaves_its_record(visit, by):
    user = visit("?step=guess&guess=-20,9.5").settle()
    if by == "surface":
        ends = user.pixel("surface", -20, 9.5), user.pixel("surface", 80, 9.5)
    else:
        box = user("#guess-0").bounding_box()
        ends = [(box["x"] + share * box["width"], box["y"] + box["height"] / 2) for share in (0.15, 0.95)]
    user.drag(*ends, steps=12, release=False)
    best = record(user)
    assert best < 12_000
    user.page.mouse.up()
    expect(user(".scores tbody tr")).to_have_count(3)
    assert record(user) == pytest.approx(best)
    user.page.reload()
    assert record(user) == pytest.approx(best)


def test_keys_nudge_a_point_from_where_it_is_and_undo_takes_back_the_run(visit):
    user = visit("?step=guess").settle()
    stage, row = user("#scatter .stage"), DATA["x"].argmin()
    for key in (".", *["Shift+ArrowUp"] * 3):
        stage.press(key)
    ((edited, _, y),) = edits_of(user)
    assert edited == row
    run = y - DATA["y"][row]
    stage.press("Control+z")
    assert edits_of(user) == []
    stage.press("Shift+ArrowUp")
    assert edits_of(user)[0][2] - DATA["y"][row] == pytest.approx(run / 3, rel=0.2)
    user.press("New sample")
    assert edits_of(user) == []
    stage.press("ArrowUp")
    x, y = lsq.simulate(seed=5).iloc[row]
    assert edits_of(user)[0][1:] == pytest.approx([x, y + run / 20], abs=1.5)


def test_a_double_click_adds_one_point_and_plus_chooses_its_own(visit):
    user = visit("?step=guess&tool=add")
    user.page.mouse.dblclick(*user.pixel("scatter", 20, 80))
    assert [row for row, _, _ in edits_of(user)] == [30]
    for key in ("+", "ArrowUp"):
        user("#scatter .stage").press(key)
    _, added, nudged = edits_of(user)
    assert nudged[:2] == added[:2]
    assert nudged[2] > added[2]


@pytest.mark.parametrize("delay", [0, 150])
def test_a_point_added_by_a_click_is_chosen(visit, delay):
    user = visit("?step=guess&tool=add")
    user.page.mouse.dblclick(*user.pixel("scatter", 20, 80), delay=delay)
    user.page.keyboard.press("ArrowUp")
    added, nudged = edits_of(user)
    assert nudged[:2] == added[:2]
    assert nudged[2] > added[2]


def test_a_change_that_resets_edited_points_says_so_and_can_be_undone(visit):
    user = visit("?step=guess#edits=1:2:280").settle()
    for n in ("31", "32"):
        user.type("n", n)
        user.reads(f"{n} rows used")
    user.reads("That also reset “Edited points”.", "#status")
    user("#status").get_by_text("Undo").click()
    user.reads("30 rows used")
    assert edits_of(user) == [[1, 2, 280]]
    expect(user("#status")).to_be_empty()


@pytest.mark.parametrize("key", ["r", "PageDown"])
def test_in_a_tour_a_key_shows_the_answer_and_the_best_fit(visit, key):
    user = visit("?step=guess&tour=grid-search").settle()
    user.page.keyboard.press(key)
    user.reads("y = 32.10 + 9.511 x")
    expect(user(".tour details")).to_have_attribute("open", "")


def test_the_share_dialog_keeps_the_focus_and_the_keys(visit):
    user = visit()
    user.upload("x,y\n1,2\n2,4.5\n3,5.5\n4,8\n5,11\n")
    expect(user.page).to_have_url(re.compile("data=upload"))
    user.open(user.page.url.replace("step=fit", "step=guess") + "#edits=1:2:5").settle()
    address = user.page.url
    user.press("Share")
    user.press("Yes, share my file")
    expect(user("#copy-link")).to_be_focused()
    for key in ("r", "Control+z", "PageDown"):
        user.page.keyboard.press(key)
    assert user.settle().page.url == address
    user.press("Stop sharing")
    expect(user("#share-consent")).to_be_visible()
    expect(user("#share-dialog :focus")).to_have_count(1)
    user.page.keyboard.press("Escape")
    expect(user("header :focus")).to_have_count(1)


@pytest.mark.parametrize("is_presenting", [False, True])
def test_refine_holds_still_under_the_pointer(visit, is_presenting):
    user = visit("?points=20").settle()
    if is_presenting:
        user.page.keyboard.press("p")
    refine = user.page.get_by_role("button", name="Refine", exact=True)
    place = refine.bounding_box()
    for _ in range(8):
        address = user.page.url
        refine.click()
        expect(user.page).not_to_have_url(address)
        assert refine.bounding_box() == place


def test_a_presenter_can_read_the_lessons_slope(visit):
    user = visit("?step=optimize&data=origin", width=1024, height=768).settle()
    user.page.keyboard.press("p")
    expect(user("#runs .marked").get_by_text("1.0189416")).to_be_in_viewport(ratio=1)
