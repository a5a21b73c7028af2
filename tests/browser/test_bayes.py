"""The Bayes lens under a real hand."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

LENS = "?step=uncertainty&lens=bayes"
PRIOR = f"{LENS}&prior_mean=intercept=20&prior_mean=slope=9&prior_sd=intercept=10&prior_sd=slope=0.5"


def prior_after(user, act):
    """The means and the sds in the address, once it has changed."""
    before = user.page.url
    act()
    expect(user.page).not_to_have_url(before)
    query = parse_qs(urlsplit(user.settle().page.url).query)
    return [[float(each.split("=")[1]) for each in query[name]] for name in ("prior_mean", "prior_sd")]


def test_the_prior_follows_the_mouse_and_the_keys_and_goes_flat_in_a_click(visit):
    user = visit(PRIOR)

    def drag(start, end):
        return prior_after(
            user, lambda: user.drag(user.pixel("surface", *start), user.pixel("surface", *end))
        )

    means, sds = drag((20, 9), (40, 10))
    assert (means, sds) == (pytest.approx([40, 10], rel=0.01), [10, 0.5])
    assert drag((40, 10.5), (40, 11)) == [means, pytest.approx([10, 1], rel=0.06)]
    assert drag((30, 10), (35, 10))[1][0] == pytest.approx(5, rel=0.1)

    user("#surface .stage").focus()
    moved, sds = prior_after(user, lambda: user.page.keyboard.press("ArrowRight"))
    assert (moved[0] > means[0], moved[1]) == (True, means[1])
    tighter = prior_after(user, lambda: user.page.keyboard.press("-"))[1]
    assert tighter == pytest.approx([sd / 1.25 for sd in sds], rel=0.01)

    user.press("Flat")
    user.reads("8.547 to 10.47")
    assert "Drag for a prior" in [trace["name"] for trace in user.traces("surface")]


def test_a_finger_drags_only_a_handle(visit):
    user = visit(PRIOR, width=390, height=800, has_touch=True, is_mobile=True)
    touch = user.page.context.new_cdp_session(user.page)

    def swipe(x, y):
        user("#surface").scroll_into_view_if_needed()
        left, top = user.pixel("surface", x, y)
        for kind, rise in [("touchStart", 0), *(("touchMove", 10 * step) for step in range(1, 6))]:
            touch.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": left, "y": top - rise}]}
            )
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    means, _ = prior_after(user, lambda: swipe(20, 9))
    assert means[0] == 20
    assert means[1] > 9.5
    before = user.page.url
    swipe(55, 8.5)
    assert user.settle().page.url == before


def test_the_player_brings_rows_and_walks(visit):
    user = visit(f"{PRIOR}&tab=rows&known_sigma=18").settle()
    for text in ("0 of 30 rows", "1 of 30 rows"):
        user("[data-command=step-forward]").click()
        user.reads(text, "#position")
    user.press("Walker")
    user.reads("has mixed", "#verdict")
    user.press("Play")
    expect(user("#position")).to_have_text(re.compile(r"Step \d+ of 2,000 is (up|down)hill"))
    user.type("stride", "30")
    user.reads("too large", "#verdict")
