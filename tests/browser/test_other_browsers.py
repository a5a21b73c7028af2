"""A short visit in Firefox and in WebKit, the engine of every browser on an iPhone."""

import csv
import re

import numpy as np
import pytest

from tests.drivers import firefox, wait_until, webkit

NOTE_ERRORS = """() => {
    window.errors = [];
    addEventListener("error", (event) => errors.push(event.message));
    addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
}"""
PLOTLY_HAS_DRAWN = "(id) => document.querySelector(`#${id} .main-svg .trace`) !== null"
PAINTING = """() => [...document.querySelectorAll("#scatter canvas")]
    .reduce((a, b) => (a.width > b.width ? a : b)).toDataURL()"""


@pytest.fixture(scope="module", params=[firefox, webkit])
def browser(request):
    with request.param() as started:
        yield started


@pytest.fixture
def open_page(browser, site):
    def arrive(link):
        browser.open(site.url + link)
        browser.evaluate(NOTE_ERRORS)
        browser.reads("rows used")
        browser.wait_for(PLOTLY_HAS_DRAWN, "scatter")

    yield arrive
    assert browser.evaluate("() => errors") == []


def readout(browser):
    return browser.evaluate("() => document.querySelector('#result').textContent").replace("−", "-")


def test_the_first_lesson_opens_and_follows_a_slider(browser, open_page):
    open_page("")
    browser.reads("9.511")
    browser.wait_for(PLOTLY_HAS_DRAWN, "surface")
    before = browser.evaluate(PAINTING)

    browser.press_and_move("#noise input[type=range], input#noise", 30, 0)
    wait_until(lambda: "9.511" not in readout(browser), "a new fit in mid-drag")
    assert browser.evaluate(PAINTING) != before

    browser.let_go()
    browser.wait_for("() => location.search.includes('noise=')")


def test_a_guess_follows_the_mouse_over_the_surface(browser, open_page):
    def guess():
        return re.search(r"y = (\S+) \+ (\S+) x", readout(browser)).groups()

    open_page("?step=guess")
    first, before = guess(), browser.evaluate(PAINTING)

    browser.press_and_move("#surface", 30, 20)
    dragged = guess()
    assert dragged != first
    assert browser.evaluate(PAINTING) != before

    browser.let_go()
    kept = browser.wait_for("() => new URLSearchParams(location.search).get('guess')")
    assert np.array(kept.split(","), float) == pytest.approx(np.array(dragged, float), rel=1e-3)


def test_a_file_is_fitted_and_exported(browser, open_page, tmp_path):
    (tmp_path / "lab.csv").write_text("time,length\n1,3\n2,5\n3,7\n4,10\n")
    open_page("?step=solve")
    browser.choose_file(tmp_path / "lab.csv")
    browser.reads("length = intercept + slope·time", "#equation")
    browser.reads("2.3", "#estimates")
    browser.click("#learn")
    browser.reads("length = 0.5000 + 2.300 time")

    def export(kind, pattern):
        browser.click(f"[data-export={kind}]")
        saved = wait_until(
            lambda: [each for each in browser.downloads.glob(pattern) if each.stat().st_size], kind
        )
        return saved[0].read_text(encoding="utf-8-sig")

    browser.click("#menu-button")
    browser.click("[data-command=export]")
    _, intercept, slope = csv.reader(export("coefficients", "*.csv").splitlines())
    assert [float(intercept[1]), float(slope[1])] == pytest.approx([0.5, 2.3])
    assert export("report", "*.html").count("image/svg+xml") >= 2
