"""A finger on a phone: swipes scroll, and only handles and taps act."""

import re

import pytest
from playwright.sync_api import expect

PHONE = {"width": 390, "height": 700, "has_touch": True, "is_mobile": True}
STEPS = 6
VIEW = "({ layout }) => JSON.stringify([layout.xaxis?.range, layout.yaxis?.range, layout.scene?.camera])"


def swipe(user, start, by):
    """Comes to rest before it lifts, so that the page does not glide on. Gives how far it scrolled."""
    finger = user.page.context.new_cdp_session(user.page)
    before = scrolled(user)
    for step in (*range(STEPS + 1), STEPS):
        place = {"x": start[0] + by[0] * step / STEPS, "y": start[1] + by[1] * step / STEPS}
        kind = "touchMove" if step else "touchStart"
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [place]})
    user.page.wait_for_timeout(150)
    distance = scrolled(user) - before
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    return distance


def centred(user, plot):
    user(f"#{plot}").evaluate("plot => plot.scrollIntoView({ block: 'center' })")
    return user.settle()(f"#{plot} .stage").bounding_box()


def scrolled(user):
    return user.page.evaluate("scrollY")


@pytest.mark.parametrize(
    "link",
    [
        "step=guess",
        "step=grid&points=20",
        "step=optimize",
        "step=optimize&solid=yes",
        "step=uncertainty&lens=bayes",
    ],
)
def test_a_swipe_on_any_plot_scrolls_and_changes_nothing(visit, link):
    user = visit(f"?{link}", **PHONE).settle()
    address = user.page.url
    for plot in user(".plot").evaluate_all("plots => plots.map(plot => plot.id)")[:3]:
        box = centred(user, plot)
        graph = user(f"#{plot} .js-plotly-plot")
        view = graph.evaluate(VIEW)
        start = box["x"] + 0.4 * box["width"], box["y"] + 0.2 * box["height"]
        assert swipe(user, start, (15, -60)) > 20, plot
        assert user.settle() and graph.evaluate(VIEW) == view, plot
    assert user.page.url == address


@pytest.mark.parametrize(
    ("link", "plot", "handle", "setting"),
    [
        ("step=guess&guess=30,9", "surface", (30, 9), "guess"),
        ("step=guess&guess=30,9", "scatter", (12.5, 142.5), "guess"),
        ("step=optimize&start=20,5", "surface", (20, 5), "start"),
    ],
)
def test_a_finger_drags_a_handle_even_if_it_misses_a_little(visit, link, plot, handle, setting):
    user = visit(f"?{link}", **PHONE)
    centred(user, plot)
    (x, y), address = user.pixel(plot, *handle), user.page.url
    assert swipe(user, (x + 10, y + 15), (0, -50)) == 0
    expect(user.page).not_to_have_url(address)
    expect(user.page).to_have_url(re.compile(f"{setting}="))


def test_a_tap_makes_a_guess(visit):
    user = visit("?step=guess&guess=60,5", **PHONE)
    centred(user, "surface")
    user.page.touchscreen.tap(*user.pixel("surface", 10, 11))
    expect(user(".scores tbody tr")).to_have_count(2)
    assert [float(user.box("guess", k).input_value()) for k in (0, 1)] == pytest.approx([10, 11], abs=1)
