import re

import pytest
from playwright.sync_api import expect


def test_it_opens_on_the_grid_lesson_already_computed(visit):
    user = visit()
    user.reads("y = 31.909548 + 9.5226131 x")
    user.reads("y = 32.096061 + 9.5111429 x")
    assert [trace["name"] for trace in user.traces("surface") if trace["name"]] == [
        "Best cell",
        "Truth",
        "Exact minimum",
    ]
    assert user("#profiles .plot").count() == 2
    assert user(".modebar").count() == 0
    assert user.drawn >= 1


def test_plots_move_during_a_drag_with_still_axes_and_the_last_value_wins(visit):
    user = visit().settle()
    track = user("#slope").bounding_box()
    middle, before = (track["x"] + track["width"] / 2, track["y"] + track["height"] / 2), user.drawn
    user.drag(middle, (middle[0] + 15, middle[1]), steps=15, release=False)
    user.page.wait_for_function(f"() => drawn > {before + 2}")
    assert "slope" not in user.page.url
    user.page.mouse.up()
    slope = float(user("#slope").input_value())
    user.reads(f"y = 32.096061 + {slope - 0.4888571:.4f}")
    expect(user.page).to_have_url(re.compile(f"slope={slope:g}$"))
    expect(user.box("window", 3)).to_have_value("15")


def test_hover_gives_a_cell_and_the_cloud_shows_its_line(visit):
    user = visit()
    user.page.mouse.move(*user.pixel("surface", 20, 7))
    user.reads("SSQ", "#surface .hoverlayer")
    intercept, slope, ssq = map(float, re.findall(r"[\d.]+", user("#surface .hoverlayer").text_content()))
    data = next(trace for trace in user.traces("scatter") if trace["mode"] == "markers")
    assert ssq == pytest.approx(
        sum((y - intercept - slope * x) ** 2 for x, y in zip(data["x"], data["y"], strict=True)), rel=1e-4
    )
    user.page.mouse.move(*user.pixel("profile-0", 30, 10_000))
    expect(user("#tip")).to_have_text(
        re.compile(r"intercept (29|30)\.\d+\s+slope (9|10)\.\d+\s+SSQ (99|100)")
    )
    assert not user("#scatter").evaluate("plot => plot.matches('.settled')")


def test_refine_box_zoom_and_widen(visit):
    user = visit()
    user.press("Refine")
    expect(user("#passes tbody tr")).to_have_count(2)
    user.press("Reset")
    expect(user.box("window")).to_have_value("10")
    user.drag(user.pixel("surface", 15, 13), user.pixel("surface", 25, 11))
    user.reads("The minimum lies outside this window.", "#notice")
    expect(user.box("window", 2)).not_to_have_value("5")
    assert float(user.box("window", 2).input_value()) == pytest.approx(11, abs=0.3)
    user.press("Widen the window")
    user.reads("The valley tilts", "#notice")
    user.pick("Centre x")
    user.reads("+ 9.5111429 centred x")


def test_bad_entries_get_a_message_and_lose_nothing(visit):
    user = visit()
    user.type("noise", "")
    user.reads("Type a number.", "[data-control=noise]")
    user.type("window", "60")
    user.reads("empty or reversed", "[data-control=window]")
    user.reads("y = 31.909548 + 9.5226131 x")
    user.type("window", "70", index=1)
    expect(user.page).to_have_url(re.compile("window=60,70,5,15"))
    user.type("seed", "4.6")
    expect(user.box("noise")).to_have_value("20")
    user.type("noise", "0")
    user.reads("y = 20.000000 + 10.000000 x")


def test_the_second_lesson(visit, public_data):
    user = visit()
    user.choose("data", "Through the origin")
    user.reads("y = 1.0200000 x")
    user.press("Optimize")
    expect(user("#runs tr[data-status=converged]")).to_have_count(4)
    user.reads("1.0189416", "#runs")
    user.choose("data", "Fly sex combs")
    user.reads("1,918 rows used")
    user.press("Solve")
    user.press("Summary")
    user.reads("4630.7792", "#anova")
    user.pick("Drop rows with a gap in any column")
    user.reads("1,931 rows used")


def test_step_size_diverges_until_x_is_scaled(visit):
    user = visit("?step=optimize")
    user.type("step_size", "0.02")
    user.reads("Diverged", "#runs")
    user.pick("Centre and scale")
    expect(user("#runs tr[data-status=converged]")).to_have_count(3)


def test_a_typed_formula_and_its_mistakes(visit):
    user = visit("?step=solve&data=yeast")
    user.choose("model", "Type a formula…")
    user.type("formula", "2x")
    user.reads("write 2*x", "[data-control=formula]")
    user.type("formula", "top/(1+exp(-rate*(x-half)))")
    user.reads("663.02 ± 1.70")


def test_sampling_and_leaving_a_point_out(visit):
    user = visit("?step=uncertainty")
    user.reads("8.547 to 10.47")
    user.press("× 1,000")
    user.reads("1,000 samples", "#coverage")
    user.choose("data", "Anscombe 3: an outlier")
    user.press("Check")
    user.reads("row 3", "#notice")
    user.page.mouse.click(*user.pixel("scatter", 13, 12.74))
    user.reads("Row 3", "#selected-row")
    assert all(
        user.traces(plot)[-1]["marker"]["size"] == 13 for plot in ("residuals", "qq", "spread", "leverage")
    )
    user.press("Leave it out")
    user.reads("y = 4.006 + 0.3454 x")
    user.reads("y = 3.002 + 0.4997 x")
    user.press("Put it back")
    user.reads("11 rows used")


def test_a_plot_is_saved_with_what_is_drawn_over_it(visit):
    user = visit("?step=guess").settle()
    user("#scatter").hover()
    for name, signature in (("Save as PNG", b"\x89PNG"), ("Save as SVG", b"Your guess")):
        with user.page.expect_download() as saving:
            user.press(name)
        assert signature in saving.value.path().read_bytes()


def test_the_report_holds_plots_from_several_steps(visit):
    user = visit("?step=solve")
    user.press("Export")
    with user.page.expect_download() as saving:
        user.press("Report (HTML)")
    assert saving.value.path().read_text().count("data:image/svg+xml") == 8
