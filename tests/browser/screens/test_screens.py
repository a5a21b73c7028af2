"""Every scene on every screen has no cut text, no hidden row and no sideways scroll."""

import io
import subprocess

import numpy as np
import pytest
from PIL import Image

from lsq_ui.scene.examples import EXAMPLES
from lsq_ui.scene.settings.bayes import LENS_LABELS
from lsq_ui.scene.settings.general import STEP_LABELS
from lsq_ui.scene.tours import Tours
from tests.browser.screens.viewer import (
    LAPTOP,
    NARROW,
    PHONE,
    SMALL_PROJECTOR,
    WIDE,
    WIDE_PROJECTOR,
    Screen,
    Viewer,
    screens,
)
from tests.harness import unavailable

SCREENS = screens(PHONE, SMALL_PROJECTOR, WIDE_PROJECTOR)
VIEWS = [f"step={step}" for step in STEP_LABELS if step != "uncertainty"]
VIEWS += [f"step=uncertainty&lens={lens}" for lens in LENS_LABELS]
TOURS = Tours(None)
# What no example shows as it opens.
STATES = [
    "step=grid&n=1000000",
    "step=guess&reveal=yes",
    "step=uncertainty&samples=100",
    "step=uncertainty&samples=100&data=puromycin",
    "step=check&row=18",
    "step=check&row=18&data=penguins",
]
# Each is a way to break the page, and what the check must then say.
PLANTED = {
    ".label { width: 3em; min-width: 0 !important; overflow: hidden; white-space: nowrap; }": "too narrow",
    ".box { width: 1.5em !important; min-width: 0 !important; }": "cuts its value",
    "select { flex: none !important; width: 4em; white-space: nowrap !important; }": "cuts its value",
    "#below-panel { max-height: 3em !important; }": "hides a row",
    "aside { height: 9em; background: none !important; }": "hides a row",
    "header { min-width: 110vw; }": "scrolls sideways",
    "#page { min-height: 110vh; }": "scrolls down",
    "#surface { max-width: 9em; }": "cuts the label",
    "#scatter { max-width: 7em; }": "not wide enough",
}


@pytest.fixture(scope="module")
def viewer(chromium, site):
    for font in (NARROW, WIDE):
        if not subprocess.run(["fc-list", font], capture_output=True, check=True).stdout:
            unavailable(font)
    context = chromium.new_context()
    errors = []
    context.on("weberror", lambda raised: errors.append(raised.error))
    yield Viewer(context.new_page(), site.url)
    context.close()
    assert errors == []


def faults_of(viewer, link, on=SCREENS):
    viewer.show(link)
    return [f"{link} at {fault}" for fault in viewer.faults(*on)]


def test_the_opening_page_fits_every_screen(viewer):
    viewer.arrive()
    assert viewer.page.locator("#welcome").is_visible()
    assert viewer.faults(*SCREENS) == []


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("example", EXAMPLES)
def test_every_tab_fits_every_screen(viewer, example, view):
    link = f"?data={example}&{view}"
    faults = faults_of(viewer, link)
    for tab in viewer.other_tabs():
        faults += faults_of(viewer, f"{link}&tab={tab}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("state", STATES)
def test_later_states_fit_every_screen(viewer, state):
    assert faults_of(viewer, f"?{state}") == []


@pytest.mark.parametrize("tour", TOURS.all)
def test_every_stop_of_a_tour_fits_with_its_answer(viewer, tour):
    links = [TOURS.link(tour, place + 1) for place in range(len(TOURS.all[tour].stops))]
    faults = []
    for link in links:
        viewer.show(link)
        viewer.page.locator(".tour details").evaluate("answer => { answer.open = true; }")
        faults += [f"{link} at {fault}" for fault in viewer.faults(*SCREENS)]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("view", VIEWS)
def test_plotly_keeps_long_names_inside(viewer, view):
    """Plotly takes the canvas's margins, so the tightest screen stands for the rest."""
    viewer.show(f"?data=puromycin&{view}")
    assert viewer.faults_with_plotly(Screen(SMALL_PROJECTOR, presenting=True)) == []


@pytest.mark.parametrize("example", ["sine", "puromycin"])
def test_four_profiles_are_readable_on_a_laptop(viewer, example):
    assert faults_of(viewer, f"?data={example}&step=uncertainty", screens(LAPTOP)) == []
    assert viewer.faults(Screen(LAPTOP)) == []
    widths = viewer.page.evaluate("[0, 1, 2, 3].map(k => app.plots.get(`profile-${k}`).geometry.wide)")
    assert min(widths) >= 90


@pytest.mark.parametrize("size", [PHONE, SMALL_PROJECTOR])
@pytest.mark.parametrize("presenting", [False, True])
def test_the_bowls_labels_stay_inside_its_plot(viewer, size, presenting):
    """WebGL does not say where it writes, so the picture's edges must be blank."""
    viewer.show("?step=optimize&solid=yes")
    assert viewer.faults_with_plotly(Screen(size, presenting=presenting)) == []
    picture = Image.open(io.BytesIO(viewer.page.locator("#surface .stage").screenshot()))
    is_inked = np.asarray(picture.convert("L")) < 128
    assert is_inked.any()
    assert not is_inked[[1, -2]].any()
    assert not is_inked[:, [1, -2]].any()


def test_a_picture_of_the_bowl_is_turned_as_on_screen_and_has_what_its_key_names(viewer):
    viewer.show("?step=optimize&solid=yes")
    viewer.faults_with_plotly(Screen(LAPTOP))
    described = "app.plots.get('surface').described()"
    before = viewer.page.evaluate(f"{described}.layout.scene.camera.eye")
    stage = viewer.page.locator("#surface .stage")
    viewer.page.locator("#surface .gl-container canvas").wait_for()
    box = stage.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    viewer.page.mouse.move(x - 30, y)
    viewer.page.mouse.down()
    for moved in range(-20, 31, 10):  # a frame at each, since the scene turns only when it is drawn
        viewer.page.mouse.move(x + moved, y)
        viewer.page.evaluate("new Promise(requestAnimationFrame)")
    viewer.page.mouse.up()
    # A quarter turn leaves x as it was, so y is compared.
    viewer.page.wait_for_function(
        f"y => Math.abs({described}.layout.scene.camera.eye.y - y) > 0.1", arg=before["y"]
    )
    drawn = viewer.page.evaluate(f"{described}.data.flatMap(trace => trace.name ?? [])")
    assert sorted(drawn) == sorted(viewer.page.locator("#surface figcaption > span").all_inner_texts())


@pytest.mark.parametrize("link", [*(f"?{view}" for view in VIEWS), TOURS.link(next(iter(TOURS.all)), 1)])
def test_a_phone_opens_on_the_task_and_the_main_button(viewer, link):
    viewer.show(link)
    assert viewer.faults(Screen(PHONE)) == []
    viewer.page.evaluate("scrollTo(0, 0)")
    wanted = "#notice > *, #step-controls .main .primary, #player.loaded #play, #data-plots .stage"
    boxes = [each.bounding_box() for each in viewer.page.locator(wanted).all()]
    assert boxes
    assert max(box["y"] + box["height"] for box in boxes) <= PHONE[1]


@pytest.mark.parametrize("presenting", [False, True])
def test_a_phone_has_the_choice_of_lens_just_above_the_task(viewer, presenting):
    viewer.show("?step=uncertainty&lens=bayes")
    assert viewer.faults(Screen(PHONE, presenting=presenting)) == []
    header, lens, task = (
        viewer.page.locator(part).bounding_box() for part in ("header", "[data-control=lens]", "#notice")
    )
    assert header["y"] + header["height"] <= lens["y"] <= task["y"] - lens["height"]


@pytest.mark.parametrize(("style", "said"), PLANTED.items())
def test_the_check_finds_a_planted_fault(viewer, style, said):
    viewer.show("?step=uncertainty")
    planted = viewer.page.add_style_tag(content=style)
    faults = viewer.faults(Screen(WIDE_PROJECTOR))
    planted.evaluate("style => style.remove()")
    assert any(said in fault for fault in faults), faults
