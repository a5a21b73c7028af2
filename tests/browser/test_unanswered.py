"""Changes made while the server is slow or away are all kept, and the page says only what is true."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import CALLBACK, forgive_network_errors
from tests.drivers import firefox

FILE = "a,b\n1,3\n2,5\n4,9\n"
DELAY = """milliseconds => {
    const prompt = window.fetch;
    window.fetch = async (...request) => {
        const response = await prompt(...request);
        await new Promise(resume => setTimeout(resume, milliseconds));
        return response;
    };
}"""
PRESS_EVERY = """async ([key, times, milliseconds]) => {
    for (let press = 0; press < times; press++) {
        document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
        await new Promise(resume => setTimeout(resume, milliseconds));
    }
}"""


def hang(user, pattern=CALLBACK):
    """Holds back requests. Returns the function that lets them through."""
    held = []
    user.page.route(pattern, lambda route: held.append(route))

    def resume():
        for route in held:
            route.continue_()
        user.page.unroute(pattern)

    return resume


def test_settled_changes_go_through_dash_and_plots_are_its_graphs(visit):
    user = visit().settle()
    assert user(".plot .dash-graph .main-svg").count() >= user(".plot").count() == 4
    user.requests.clear()
    user.type("slope", "12")
    user.reads("11.511143 x")
    user.choose("model", "Polynomial")
    expect(user("#degree")).to_be_visible()
    user.press("Solve")
    expect(user.page).to_have_url(re.compile("step=solve"))
    asked = [urlsplit(url).path for url in user.settle().requests if "icon" not in url]
    assert asked == ["/_dash-update-component"] * 3


@pytest.mark.parametrize("is_held", [True, False], ids=["held", "tapped"])
def test_offline_changes_are_all_kept(visit, is_held):
    user = visit().settle()
    user.page.context.set_offline(True)
    user.type("seed", "7")
    user.press("New sample")
    user("#noise").focus()
    for _ in range(60):
        user.page.keyboard.down("ArrowRight")
        if not is_held:
            user.page.keyboard.up("ArrowRight")
    user.page.keyboard.up("ArrowRight")
    noise = float(user("#noise").input_value())
    assert noise == pytest.approx(20 + 60 * float(user("#noise").get_attribute("step")))
    user.reads("Your settings are kept", "#status")
    user.page.context.set_offline(False)
    expect(user.page).to_have_url(re.compile(rf"(?=.*noise={noise:g}\b).*seed=8"))
    expect(user.box("seed")).to_have_value("8")
    expect(user("#status")).to_be_empty()
    forgive_network_errors(user)


def test_a_clicker_may_outrun_the_server(visit):
    user = visit("?step=guess").settle()
    user.page.evaluate(DELAY, 300)
    user.page.evaluate(PRESS_EVERY, ["PageDown", 5, 250])
    expect(user("#step-title")).to_have_text("Check")
    expect(user("nav [aria-current]")).to_have_text("Check")


def test_a_clicker_may_outrun_the_server_in_a_tour(visit):
    user = visit("?step=guess&tour=grid-search&stop=1").settle()
    user.page.evaluate(DELAY, 300)
    user.page.evaluate(PRESS_EVERY, ["PageDown", 6, 100])  # each stop takes one for its answer
    user.reads("4 of 6", ".tour")


def test_every_click_counts_once_however_late_the_replies(visit):
    user = visit().settle()
    user.page.evaluate(DELAY, 60)
    for pause in range(0, 200, 20):
        user.press("New sample")
        user.page.wait_for_timeout(pause)
    expect(user.box("seed")).to_have_value("14")
    expect(user.settle().page).to_have_url(re.compile("seed=14$"))


def test_an_entry_is_used_when_the_page_turns(visit):
    user = visit()
    user.box("slope").fill("7")
    user.page.keyboard.press("PageDown")
    expect(user("#step-title")).to_have_text("Optimize")
    user.reads("6.5111429 x")
    expect(user.box("slope")).to_have_value("7")


def test_a_reply_leaves_an_unfinished_entry_alone(visit):
    user = visit().settle()
    resume = hang(user)
    user.choose("model", "Polynomial")
    user.box("noise").fill("3")
    resume()
    expect(user("#degree")).to_be_visible()
    user.page.keyboard.type("5\n")
    expect(user.page).to_have_url(re.compile("noise=35"))


def test_share_never_gives_another_scenes_link(visit):
    user = visit().settle()
    user.press("Share")
    expect(user("#share-code")).to_be_visible()
    user.press("Close")
    user.type("slope", "12")
    user.reads("11.511143 x")

    user.page.context.set_offline(True)
    user.press("Share")
    expect(user("#share-link")).to_have_text(re.compile("slope=12$"))
    expect(user("#share-code")).to_have_count(0)
    user.press("Close")
    user.type("slope", "13")
    user.press("Share")
    user.reads("Waiting for the server", "#share-waiting")
    expect(user("#copy-link")).to_be_hidden()

    user.page.context.set_offline(False)
    expect(user("#share-link")).to_have_text(re.compile("slope=13$"))
    expect(user("#share-code")).to_be_visible()
    forgive_network_errors(user)


def test_an_export_waits_for_the_last_change(visit):
    user = visit().settle()
    resume = hang(user)
    user.type("slope", "12")
    user.press("Export")
    user.press("Coefficients (CSV)")
    user.reads("Waiting for the server", "#export-note")
    with user.page.expect_download() as saving:
        resume()
    assert "11.511" in saving.value.path().read_text()


@pytest.mark.parametrize("lane", [CALLBACK, "**/view"], ids=["click", "drag"])
def test_a_hung_server_is_announced_within_three_seconds(visit, lane):
    user = visit()
    user.page.clock.install()
    user.open().settle()
    user.page.clock.pause_at(user.page.evaluate("Date.now() / 1000 + 60"))
    resume = hang(user, lane)
    user("#slope").hover(position={"x": 90, "y": 10})
    user.page.mouse.down()
    if lane == CALLBACK:
        user.page.mouse.up()
    user.page.clock.run_for(3_000)
    assert "not answering" in user("#status").inner_text()
    user.page.clock.resume()
    resume()
    expect(user("#status")).to_be_empty()
    expect(user("#result")).not_to_contain_text("9.511")


def test_a_change_that_the_server_fails_on_is_undone_and_can_be_made_again(visit):
    user = visit().settle()
    user.page.route(CALLBACK, lambda route: route.fulfill(status=500), times=1)
    user.type("slope", "12")
    user.reads("was undone", "#status")
    expect(user.box("slope")).to_have_value("10")
    user.type("slope", "12")
    user.reads("11.511143 x")
    forgive_network_errors(user)


def test_a_second_row_is_left_out_before_the_table_redraws(visit):
    user = visit()
    user.upload(FILE + "5,11\n6,14\n7,15\n")
    user.reads("6 rows used")
    user.open(user.page.url.replace("step=fit", "step=solve&tab=file"))
    user.page.evaluate(DELAY, 300)
    user.press("Leave out: line 2")
    user.press("Leave out: line 4")
    user.reads("4 rows used 2 dropped")


def test_a_message_leaves_a_phones_header_free(visit):
    user = visit("?colour=red", width=390, height=844)
    user.reads("ignored", "#status")
    header = user("header").bounding_box()
    assert user("#status").bounding_box()["y"] >= header["y"] + header["height"]


def test_firefox_with_storage_off(site, tmp_path):
    (tmp_path / "lab.csv").write_text(FILE)
    with firefox({"dom.storage.enabled": False}) as browser:
        browser.open(site.url)
        assert browser.evaluate("() => window.sessionStorage") is None
        browser.reads("9.511")
        browser.find("#surface.settled .main-svg")
        browser.click("#menu-button")
        browser.click("[data-command=theme]")
        browser.find("[data-theme=dark]")
        browser.choose_file(tmp_path / "lab.csv")
        browser.reads("b = intercept + slope·a", "#equation")
