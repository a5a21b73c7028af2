import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

STEPS = ["Guess", "Grid", "Optimize", "Solve", "Uncertainty", "Check"]
SMALLEST_TYPE = """() => Math.min(...[...document.querySelectorAll('#page *')]
    .filter(e => e.checkVisibility({ visibilityProperty: true }))
    .filter(e => [...e.childNodes].some(n => n.nodeType === 3 && n.data.trim()))
    .map(e => parseFloat(getComputedStyle(e).fontSize)))"""
OVERFLOW = """() => ['Width', 'Height'].map(
    size => document.documentElement['scroll' + size] - document.documentElement['client' + size])"""


def each_step(user):
    for step in STEPS:
        user.press(step)
        expect(user("#step-title")).to_have_text(step)
        yield user.settle()


def test_presenter_mode_and_the_clicker(visit):
    user = visit("?step=guess")
    user.page.keyboard.press("p")
    expect(user("#slope")).to_be_hidden()
    for step in STEPS:
        expect(user("nav [aria-current]")).to_have_text(step)
        assert user.settle().page.evaluate(SMALLEST_TYPE) >= 20
        assert user.page.evaluate(OVERFLOW) == [0, 0]
        user.page.keyboard.press("PageDown")
    user.page.keyboard.press("PageUp")
    expect(user("#step-title")).to_have_text("Uncertainty")
    user.page.keyboard.press("f")
    assert user(".plot.filling").bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
    user.page.keyboard.press("Escape")
    with user.page.expect_popup() as manual:
        user.page.keyboard.press("?")
    expect(manual.value).to_have_url(re.compile("/manual/"))


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(visit, theme):
    visitor = visit(bypass_csp=True)
    if theme == "dark":
        visitor.page.keyboard.press("t")
    for summary in visitor("aside summary").all():
        summary.click()

    def assert_accessible():
        found = (
            Axe()
            .run(visitor.page, options={"rules": {"target-size": {"enabled": True}}})
            .response["violations"]
        )
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], [node["html"][:120] for node in each["nodes"]]) for each in serious] == []

    for _ in each_step(visitor):
        assert_accessible()
    visitor.upload("a,b\n1,2\n2,5\n3,5\n4,9\n")
    visitor.reads("4 rows used")
    assert_accessible()


def test_reload_back_and_a_damaged_link(visit):
    user = visit("?step=grid&slope=12&n=many&colour=red")
    user.reads("+ 11.511143 x")
    user.reads("“n=many”: Type a number. “colour” is not a setting.", "#status")
    user.press("Solve")
    user.reads("11.511 ± 0.470")
    user.page.reload()
    user.reads("11.511 ± 0.470")
    user.page.go_back()
    user.reads("Best cell")
    expect(user.box("slope")).to_have_value("12")


def test_share_gives_a_link_a_code_and_a_warning_about_loopback(visit):
    user = visit("?step=solve&slope=3")
    user.press("Share")
    expect(user("#share-link")).to_have_text(user.page.url)
    user.reads("--host 0.0.0.0", "#share-panel")
    assert user("#share-code").bounding_box()["width"] > 350


@pytest.mark.parametrize("title", ["Grid search", "From search to formula"])
def test_a_tour_asks_first_and_answers_on_a_click(visit, title):
    user = visit()
    user.press("Tours")
    user.press(f"{title} (6 stops)")
    for stop in range(1, 7):
        user.reads(f"{title}, {stop} of 6", ".tour")
        assert not user(".tour details").evaluate("answer => answer.open")
        user(".tour summary").click()
        assert user(".tour details").evaluate("answer => answer.open")
        user.press("Next" if stop < 6 else "Finish")
    expect(user.page).not_to_have_url(re.compile("tour"))
