"""The figure of Fit my data: on the page, as files, and in the report."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

PENDULUM = "?step=fit&data=pendulum"
HOSTILE = '<b>T</b> & $x$ <a href="x">'
LINE_WITH_READ_OFF = "?step=fit&n=12&x_at=150,152&y_at=5&derive=-intercept/slope"


def saved(user, button):
    with user.page.expect_download() as download:
        user.page.locator("#export-dialog").get_by_role("button", name=button).click()
    return download.value.path().read_bytes()


def place_of_point(user, index):
    points = next(trace for trace in user.traces("scatter") if trace["name"] == "Data")
    return user.pixel("scatter", points["x"][index], points["y"][index])


def test_a_click_leaves_a_point_out_and_another_puts_it_back(visit):
    user = visit(f"{PENDULUM}&x_log=yes")
    place = place_of_point(user, 3)
    user.page.mouse.click(*place)
    user.reads("Left out of the fit", "#scatter figcaption")
    assert "left_out=3" in user.page.url
    hollow = [
        trace for trace in user.traces("scatter") if trace.get("marker", {}).get("symbol") == "circle-open"
    ]
    assert hollow[0]["x"] == pytest.approx([np.log10(0.5)])
    user.page.mouse.click(*user.pixel("scatter", hollow[0]["x"][0], hollow[0]["y"][0]))
    expect(user("#scatter figcaption")).not_to_contain_text("Left out")


def test_a_swipe_scrolls_and_a_tap_leaves_out(visit):
    user = visit(PENDULUM, width=390, height=700, has_touch=True, is_mobile=True)
    x, y = place_of_point(user, 3)
    finger = user.page.context.new_cdp_session(user.page)
    finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    for up in range(10, 100, 10):
        finger.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [{"x": x, "y": y - up}]})
    user.page.wait_for_timeout(200)  # or the page would fly on
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    user.page.wait_for_function("() => scrollY > 30")
    user.page.touchscreen.tap(*place_of_point(user, 5))
    user.reads("Left out of the fit", "#scatter figcaption")
    assert re.search(r"left_out=5(&|$)", user.page.url)


def test_the_residuals_keep_the_figures_x_axis(visit):
    user = visit("?step=fit&data=puromycin")
    for _ in range(2):
        above, below = (user.pixel(plot, 0.6, 0)[0] for plot in ("scatter", "residuals"))
        assert above == pytest.approx(below)
        user("#scatter").hover()
        user.press("Zoom in")


def test_a_png_has_its_size_and_resolution_and_is_white_in_the_dark(visit):
    user = visit(PENDULUM).settle()
    user.press("Export")
    light = saved(user, "Figure as PNG")
    user.page.keyboard.press("Escape")
    user.page.keyboard.press("t")
    user.press("Export")
    assert saved(user, "Figure as PNG") == light
    expect(user("html")).to_have_attribute("data-theme", "dark")

    user("#figure-export").get_by_label("Unit").select_option("in")
    user.page.get_by_label("Width", exact=True).fill("400")
    user.reads("Give a width and a height", "#figure-export")
    expect(user.page.get_by_role("button", name="Figure as PNG")).to_be_disabled()
    user.page.get_by_label("Width", exact=True).fill("3,5")
    user.page.get_by_label("Height", exact=True).fill("3")
    picture = Image.open(io.BytesIO(saved(user, "Figure as PNG")))
    assert picture.size == (1050, 900)
    assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert picture.convert("RGBA").getpixel((1049, 899)) == (255, 255, 255, 255)


def test_a_picture_from_learn_is_white_in_the_dark_and_marks_a_moved_point(visit):
    user = visit("?step=solve#edits=0:5:200").settle()
    user.page.keyboard.press("t")
    user("#scatter").hover()
    with user.page.expect_download() as download:
        user.press("Save as SVG")
    svg = download.value.path().read_text()
    assert "fill: rgb(255, 255, 255)" in svg.partition("<defs")[0]
    assert "Changed by hand" in svg


def test_the_svg_is_the_same_picture_as_the_png_with_its_text_as_text(visit):
    user = visit("?step=fit&data=puromycin&show_bands=yes&show_equation=yes&left_out=2&x_log=yes").settle()
    user("#handed-in summary").click()
    user.type("title", HOSTILE)
    user.reads(HOSTILE, "#scatter figcaption")
    user.press("Export")
    user.page.context.set_offline(True)
    svg, png = saved(user, "Figure as SVG").decode(), saved(user, "Figure as PNG")
    root = ElementTree.fromstring(svg)
    assert (root.get("width"), root.get("height")) == ("16cm", "12cm")
    assert {HOSTILE, "conc (ppm)", "Residual", "Left out of the fit"} <= set(root.itertext())

    viewer = user.page.context.new_page()
    viewer.set_content(f"<body style='margin: 0'>{svg}")
    pictures = viewer.locator("svg").screenshot(), png
    drawn, painted = (
        np.asarray(Image.open(io.BytesIO(each)).convert("L").resize((160, 120)), int) for each in pictures
    )
    assert np.abs(drawn - painted).max() < 48 < np.ptp(painted)


@pytest.mark.parametrize(
    "link", [PENDULUM, "?step=fit&data=puromycin", LINE_WITH_READ_OFF, "?step=fit&n=5000"]
)
def test_the_report_prints_on_one_page(visit, link):
    user = visit(f"{link}&title=A title&show_equation=yes&left_out=1").settle()
    user.press("Export")
    viewer = user.page.context.new_page()
    viewer.set_content(saved(user, "Report").decode())
    assert viewer.locator("img").bounding_box()["height"] > 300
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", viewer.pdf(format=paper))) == 1
