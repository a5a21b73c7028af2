"""The Likelihood lens under a mouse, keys and a finger."""

from urllib.parse import parse_qs, urlsplit

import pytest

LENS = "?step=uncertainty&lens=likelihood"


def setting(user, name):
    user.page.wait_for_url(f"**{name}=*")
    return [float(text) for text in parse_qs(urlsplit(user.page.url).query)[name][0].split(",")]


def handles(user):
    grips = user.traces("scatter")[-1]
    return [(grips["x"][k], grips["y"][k]) for k in (0, 1)]


def back_to_the_summit(user):
    user.press("To the summit")
    user.page.wait_for_url(lambda url: "trial" not in url)


def test_the_line_its_point_and_sigma_follow_the_hand(visit):
    user = visit(LENS)
    (x0, y0), (x1, y1) = handles(user)
    user.drag(user.pixel("scatter", x1, y1), user.pixel("scatter", x1, y1 - 40))
    intercept, slope = setting(user, "trial")
    assert [intercept + slope * x for x in (x0, x1)] == pytest.approx([y0, y1 - 40], abs=2)

    back_to_the_summit(user)
    user.drag(user.pixel("surface", 32, 9.5), user.pixel("surface", 50, 8), release=False)
    user.page.wait_for_function("() => !document.querySelector('#product').textContent.includes('100%')")
    user.page.mouse.up()
    assert setting(user, "trial") == pytest.approx([50, 8], rel=0.01)

    back_to_the_summit(user)
    user.drag(user.pixel("sigma", 18, -130), user.pixel("sigma", 30, -130))
    assert setting(user, "trial_sigma") == pytest.approx([30], abs=0.5)

    user("#scatter .stage").focus()
    for _ in range(3):
        user.page.keyboard.press("ArrowUp")
    intercept, slope = setting(user, "trial")
    assert intercept > 36
    assert slope == pytest.approx(9.511, abs=0.001)


def test_a_finger_drags_a_handle_and_scrolls_elsewhere(visit):
    user = visit(LENS, width=390, height=800, has_touch=True, is_mobile=True)
    finger = user.page.context.new_cdp_session(user.page)

    def swipe_up(x, y):
        finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
        for up in range(10, 60, 10):
            points = [{"x": x, "y": y - up}]
            finger.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": points})
        user.page.wait_for_timeout(200)  # or the page would fly on
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe_up(*user.pixel("scatter", *handles(user)[0]))
    moved = setting(user, "trial")
    assert moved[0] > 50
    assert user.page.evaluate("scrollY") == 0
    swipe_up(*user.pixel("scatter", 22, 60))
    user.page.wait_for_function("() => scrollY > 10")
    assert setting(user, "trial") == moved


def test_the_bowl_turns_over_and_the_noise_changes_the_fit(visit):
    user = visit(LENS)
    user.press("Why squares?")
    user.pick("Laplace")
    user.reads("y = 33.16 + 9.289 x")
    user.pick("Try counts")
    user.reads("seedlings")
    user("#below-tabs").get_by_text("Hill").click()
    user("#hill").wait_for()
    user.press("Turn over")
    user.reads("Deviance surface", "#surface figcaption")
    bowl, hill = (user.traces(plot)[0]["y"] for plot in ("bowl", "hill"))
    assert bowl.index(min(bowl)) == hill.index(max(hill))
