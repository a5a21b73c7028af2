"""The canvas shows what Plotly shows, so that a drag paints the truth and nothing jumps on release."""

import io

import numpy as np
import pytest
from PIL import Image
from plotly.offline import get_plotlyjs
from scipy.ndimage import maximum_filter, minimum_filter

from lsq_ui.views.figures.description import LOOKS, line, markers

WIDTH, HEIGHT = 480, 320
COLOUR_TOLERANCE = 48  # of 255, in any channel: the two smooth their edges differently
MOST_STRAY_INSIDE = 15  # pixels; one small marker has more
MOST_STRAY_AROUND = 60  # text is placed less exactly

SCENES = {
    "heatmap, contours and clouds": "?step=grid",
    "few cells": "?step=grid&points=8&unzoomed=yes",
    "one parameter": "?step=grid&data=origin",
    "square surface": "?step=grid&centre=scale",
    "many basins": "?step=grid&data=sine",
    "paths and progress": "?step=optimize",
    "error bars": "?step=solve&data=penguins&weight=bill_depth_mm&weight_as=errors",
    "a crowd": "?step=solve&n=2000",
    "bands and region": "?step=uncertainty",
    "samples and histograms": "?step=uncertainty&samples=200&tab=samples",
    "caps and a hollow point": "?step=fit&data=pendulum&left_out=3&bars=L (m)&bars=.02&bars=T (s)&bars=.05",
    "log axes, groups and bands": "?step=fit&data=puromycin&x_log=yes&y_log=yes&show_bands=yes&y_at=0.4",
    "a broken log axis": "?step=fit&spacing=even&x_log=yes&y_log=yes&bars=y&bars=30",
    "a crowd of bars": "?step=fit&n=400&bars=y&bars=20",
    "categories": "?step=fit&data=penguins&x=species&show_bands=yes",
    "diagnostics": "?step=check&outlier=6",
    "no one x": "?step=check&data=penguins&x=flipper_length_mm&x=species&tab=anscombe",
}
DRAW_BOTH = """async ([json, name, width, height, fault]) => {
    const figure = receive(json).figures[name];
    const geometry = measure(figure, { x: figure.x.range, y: figure.y.range }, width, height);
    const traces = figure.traces.map((trace) => withBarsShaped(trace, geometry));
    const canvas = document.createElement("canvas");
    const graph = document.createElement("div");
    document.body.style.cssText = "margin: 0; display: flex";
    document.body.replaceChildren(canvas, graph);
    const { data, layout } = toPlotly(figure, traces, geometry);
    // Plotly drops points that hardly bend a curve, which moves its dashes along it.
    for (const { line } of data) if (line) line.simplify = false;
    await Plotly.newPlot(graph, data, layout);

    const { px, py, left, top, wide, tall } = geometry;
    const faults = {
        none: [traces, geometry],
        "no traces": [[], geometry],
        "last trace lost": [figure.traces.slice(0, -1), geometry],
        "3 pixels right": [figure.traces, { ...geometry, px: (x) => px(x) + 3 }],
        "3 pixels down": [figure.traces, { ...geometry, py: (y) => py(y) + 3 }],
    };
    paint(canvas, figure, ...faults[fault]);
    return { left, top, wide, tall };
}"""


@pytest.fixture(scope="module")
def stray_pixels(scripts):
    """How many pixels of either picture the other lacks, inside the axes and around them."""
    scripts.add_script_tag(content=get_plotlyjs())
    scripts.set_viewport_size({"width": 2 * WIDTH, "height": HEIGHT})

    def count(shown, name, fault="none"):
        area = scripts.evaluate(DRAW_BOTH, [shown.json, name, WIDTH, HEIGHT, fault])
        screen = np.asarray(Image.open(io.BytesIO(scripts.screenshot())).convert("RGB"), dtype=int)
        painted, plotted = np.hsplit(screen, 2)
        stray = unmatched(painted, plotted) | unmatched(plotted, painted)
        inside = stray[area["top"] :, area["left"] :][: area["tall"], : area["wide"]].sum()
        return inside, stray.sum() - inside

    return count


def unmatched(picture, other):
    """Where a colour is outside the range that the other picture has within one pixel."""
    darkest, lightest = (extreme(other, size=(3, 3, 1)) for extreme in (minimum_filter, maximum_filter))
    return (np.maximum(darkest - picture, picture - lightest) > COLOUR_TOLERANCE).any(axis=2)


def assert_alike(stray_pixels, shown, name):
    inside, around = stray_pixels(shown, name)
    assert inside <= MOST_STRAY_INSIDE, name
    assert around <= MOST_STRAY_AROUND, name


@pytest.mark.parametrize("scene", SCENES)
def test_each_figure_is_painted_as_plotly_draws_it(stray_pixels, shown_at, scene):
    shown = shown_at(SCENES[scene])
    for name in shown.figures:
        assert_alike(stray_pixels, shown, name)


def test_turned_names_are_painted_as_plotly_draws_them(stray_pixels, shown_at):
    shown = shown_at(SCENES["categories"])
    shown.figures["scatter"].x.names = tuple(f"<b>{name}, of the Palmer Archipelago" for name in "ABC")
    assert_alike(stray_pixels, shown, "scatter")


def test_every_look_is_painted_as_plotly_draws_it(stray_pixels, shown_at):
    shown = shown_at("?step=solve")
    figure = shown.figures["scatter"]
    left, middle, right = np.linspace(*figure.x.range, 7)[[1, 2, 6]]
    heights = np.linspace(*figure.y.range, len(LOOKS) + 2)[1:-1]
    figure.traces = []
    for role, height in zip(LOOKS, heights, strict=True):
        figure.traces += [markers(left, height, role, size=16), line([middle, right], [height] * 2, role)]
    assert_alike(stray_pixels, shown, "scatter")


@pytest.mark.parametrize("fault", ["no traces", "last trace lost", "3 pixels right", "3 pixels down"])
def test_a_faulty_painting_is_noticed(stray_pixels, shown_at, fault):
    shown = shown_at("?step=grid")
    for name in shown.figures:
        inside, _ = stray_pixels(shown, name, fault)
        assert inside > MOST_STRAY_INSIDE, name
