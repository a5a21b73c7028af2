"""Three jobs in Fit my data from an empty page, and the workspace's own ways."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from lsq_core import datasets
from tests.browser.conftest import CALLBACK
from tests.browser.test_table import cell, fill_tools, heading, paste, write

ABOUT_TEN = 12
STANDARDS = "conc (mg/L)\tA\n0\t0,009\n2\t0,158\n4\t0,301\n6\t0,472\n8\t0,577\n10\t0,739\n12\t0,902\n"
COUNT_ACTIONS = """
    window.actions = 0;
    document.addEventListener("pointerdown", () => window.actions++, true);
    document.addEventListener("change", ({ target }) => target.matches("select") && window.actions++, true);
"""


def new_table(visit):
    """Every press and every choice from a menu is counted from here on."""
    user = visit()
    user.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    user.page.evaluate(f"() => {{ {COUNT_ACTIONS} }}")
    user.press("New table")
    user.reads("the fit appears here", "#waiting")
    expect(cell(user, 0, 0)).to_be_visible()
    return user


def enter(user, box, text):
    box.click()
    user.page.keyboard.press("Control+a")
    user.page.keyboard.type(text)
    user.page.keyboard.press("Enter")


def copy(user, label="Copy"):
    user.press(label)
    return user.page.evaluate("navigator.clipboard.readText()")


def hand_in(user):
    user.press("Export")
    with user.page.expect_download():
        user("#figure-export").get_by_role("button", name="PNG").click()
    assert user.page.evaluate("actions") <= ABOUT_TEN
    print("ACTIONS", user.page.evaluate("actions"))


def test_a_pendulum_lab(visit):
    user = new_table(visit)
    write(user, datasets.pendulum().iloc[:, :2].to_csv(sep="\t", header=False, index=False))
    user.reads("10 points fitted", "#results")
    for column, name, unit in (("x", "L", "m"), ("y", "T", "s")):
        heading(user, column).first.click()
        fill_tools(user, Name=name, Unit=unit)
        user.reads(f"{name} ({unit})", f"#{column}-menu")
    user.choose("y_errors", "Constant")
    enter(user, user.box("y_error_size"), "0,03")
    user.choose("model", "Type a formula…")
    enter(user, user.box("formula"), "T = 2*pi*sqrt(L/g)")
    user.reads("from the error bars in y", "#goodness")
    user.reads("m/s²", "#estimates")
    assert copy(user) == "g = 9.78 ± 0.11 m/s²"  # R: nls with weights, unscaled
    hand_in(user)


def test_a_calibration(visit):
    user = new_table(visit)
    paste(user, STANDARDS)
    user.reads("7 points fitted", "#results")
    enter(user, user("#x_at"), "0,447 0,452 0,439")
    user.reads("conc = 5.93 ± 0.13 mg/L", "#read-off")
    assert r"(5.93 \pm 0.13)" in copy(user, "LaTeX")
    hand_in(user)


def test_an_enzyme_in_two_conditions(visit):
    user = new_table(visit)
    paste(user, datasets.puromycin().to_csv(sep="\t", index=False))
    user.reads("23 points fitted", "#results")
    user.choose("by", "state")
    user("#model-menu").select_option("michaelis-menten")
    user.reads("Does Km differ? No clear evidence", "#group-tests")
    user.page.get_by_role("checkbox", name="Km").click()
    user.reads("0.058 ± 0.006 ppm", "#estimates")
    assert "treated\t209 ± 6" in copy(user)
    hand_in(user)


def test_the_switch_keeps_the_fit_and_goes_back_to_the_same_step(visit):
    user = visit("?step=solve&data=pendulum")
    user.press("Fit my data")
    user.reads("9.80 ± 0.11", "#estimates")
    expect(user("nav")).to_be_hidden()
    user.press("Learn")
    expect(user("nav [aria-current]")).to_have_text("Solve")
    user.press("Fit my data")
    user.press("See SSQ surface")
    user.reads("Best cell")
    user.reads("Error bars in y", "[data-control=in-force]")


def test_a_reply_disturbs_no_typing_and_no_open_fold(visit):
    user = visit("?step=fit")
    user("#limits > summary").click()
    held = []
    user.page.route(CALLBACK, lambda route: held.append(route))
    user("#fixed-0").click()
    write(user, "30\t\t\t\t9")
    while not held:
        user.page.wait_for_timeout(20)
    held[0].continue_()
    user.page.unroute(CALLBACK)
    user.reads("30 fixed", "#estimates")
    write(user, ",9\n")
    user.reads("9.9 at its lower bound", "#estimates")
    enter(user, user("#upper-1"), "abc")
    user.reads("Type a number.", "#limits")
    expect(user("#upper-1")).to_have_value("abc")
    expect(user("#upper-1")).to_be_focused()
    expect(user("#status p")).to_have_count(0)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_the_result(visit, theme):
    user = visit("?step=fit&data=puromycin&common=Km&lower=Km=0.01&derive=1/Km&derive=(&y_at=3#x_at=100")
    if theme == "dark":
        user.press("Light or dark theme")
    user.page.evaluate("document.querySelectorAll('details').forEach((fold) => { fold.open = true; })")
    found = Axe().run(user.settle().page, options={"rules": {"target-size": {"enabled": True}}})
    serious = [each for each in found.response["violations"] if each["impact"] in ("serious", "critical")]
    assert [(each["id"], [node["html"][:120] for node in each["nodes"]]) for each in serious] == []


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1024, 768)])
@pytest.mark.parametrize("step", ["fit", "grid"])
def test_it_fits_the_screen_in_a_wide_font(visit, step, width, height):
    formula = "%2B".join(
        f"{name}*x^{power}" for power, name in enumerate(["alpha", "beta", "gamma", "delta"])
    )
    user = visit(f"?step={step}&model=formula&formula={formula}&points=5", width=width, height=height)
    user.page.add_style_tag(content=':root { --font: "DejaVu Sans"; }')
    overflows = "each => each.scrollWidth > each.clientWidth"
    assert not [part for part in ("html", "header", "aside", "#side-area") if user(part).evaluate(overflows)]
    assert user.page.evaluate("document.documentElement.scrollHeight") <= height


def test_many_groups_are_shown_first_and_their_tests_follow(visit):
    user = visit()
    rows = [(x, 10 * x / (k + 1 + x) + 0.05 * (-1) ** x, f"g{k}") for k in range(8) for x in range(1, 9)]
    user.upload("x,y,kind\n" + "".join(f"{x},{y:.3f},{kind}\n" for x, y, kind in rows))
    user.choose("by", "kind")
    user("#model-menu").select_option("michaelis-menten")
    user.reads("Does Km differ? Yes, on strong evidence.", "#group-tests")
    expect(user("#by-group tbody tr")).to_have_count(8)


@pytest.mark.parametrize(
    "link",
    [
        "model=polynomial&fixed=intercept=30",
        "bars=y&bars=20&bars=x&bars=1",
        "data=puromycin&by=&loss=poisson",
    ],
)
def test_a_guess_in_the_browser_has_the_height_that_the_server_gives_it(visit, link):
    user = visit(f"?step=guess&{link}").settle()
    box = user("#surface .stage").bounding_box()
    start, end = ((box["x"] + share * box["width"], box["y"] + 0.4 * box["height"]) for share in (0.4, 0.6))
    user.drag(start, end, release=False)
    drawn = user.drawn
    user.page.wait_for_timeout(300)
    in_motion = user("[data-role=guess] .detail").inner_text()
    with user.page.expect_response(CALLBACK):
        user.page.mouse.up()
    user.page.wait_for_function(f"() => drawn > {drawn}")
    at_rest = user.settle()("[data-role=guess] .detail").inner_text()
    assert float(at_rest.split()[-1]) == pytest.approx(float(in_motion.split()[-1]), rel=0.02)
