"""What the browser works out during a gesture or a replay is what the server says on release."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lsq_core.models.losses import LOSSES

SINGLE_PRECISION = 2e-6  # of tables of cells, which are sent as 4-byte numbers
FAR_FROM_ZERO = "x_range=100000,100025"
SQUARES = [
    "data=lesson",
    "data=origin",
    FAR_FROM_ZERO,
    "centre=scale",
    "model=polynomial&degree=3",
    "model=polynomial&degree=3&origin=yes&others=hold",
    "data=penguins&x=flipper_length_mm&x=species",
    "data=yeast",
    "data=yeast&others=hold",
    "data=sine",
    "model=formula&formula=a*x^b",
]
OTHER_LOSSES = [
    f"{scene}&loss={loss}"
    for loss, kind in LOSSES.items()
    if loss != "squares" and kind.is_of_differences
    for scene in ("outlier=8", "data=origin", "data=penguins&weight=bill_depth_mm", "data=yeast&others=hold")
]
COUNTS = ["data=counts"]
WEIGHTED = [
    "data=penguins&weight=bill_depth_mm",
    "data=penguins&weight=bill_depth_mm&weight_as=errors&model=formula&formula=a*x^b",
]
GUESS_AT = """([json, shares]) => {
    const { prepared } = receive(json);
    const wanted = prepared.axes.map((axis, k) => axis[0] + shares[k] * (axis.at(-1) - axis[0]));
    const point = prepared.snapped(wanted);
    const predicted = prepared.predictedAt(point);
    const squares = predicted.reduce((sum, each, row) => sum + (prepared.data.y[row] - each) ** 2, 0);
    return { point, squares, height: prepared.heightAt(point) };
}"""


def guess_link(scene, point):
    return f"?step=guess&{scene}&guess={','.join(map(repr, point)).replace('+', '')}"


@pytest.mark.parametrize("scene", SQUARES + OTHER_LOSSES + COUNTS + WEIGHTED)
def test_a_guess_has_the_servers_height(scripts, shown_at, scene):
    opening = shown_at(f"?step=guess&{scene}")
    prepared = opening.view.replay()["prepared"]
    is_table = "table" in prepared or not {"bowl", "cost"} & prepared.keys()
    for shares in np.random.default_rng(4).uniform(0.3, 0.7, (3, 2)).tolist():
        found = scripts.evaluate(GUESS_AT, [opening.json, shares])
        released = shown_at(guess_link(scene, found["point"])).view.replay()["guess"]
        expected = pytest.approx(released["ssq"], rel=SINGLE_PRECISION if is_table else 1e-9)
        assert found["height"] == expected
        if scene in SQUARES:  # so the curve that is drawn is the one that has this height
            assert found["squares"] == expected


def test_a_loss_is_known_only_by_its_program(scripts, shown_at):
    sent = json.loads(shown_at("?step=guess&data=origin&loss=absolute").json)
    x, y = (shown_at("?step=guess&data=origin").figures["scatter"].traces[-1][axis] for axis in "xy")
    cauchy = [["num", 1], ["x", 0], ["num", 2], ["op", "^"], ["op", "+"], ["op", "log"]]
    sent["replay"]["prepared"]["cost"] = cauchy
    found = scripts.evaluate(GUESS_AT, [json.dumps(sent), [0.4321]])
    assert found["height"] == pytest.approx(np.log1p((y - found["point"][0] * x) ** 2).sum(), rel=1e-12)

    # With no program, the guess moves to a cell, whose height the server has sent.
    sent["replay"]["prepared"]["cost"] = None
    snapped = scripts.evaluate(GUESS_AT, [json.dumps(sent), [0.4321]])
    assert snapped["point"] != found["point"]
    assert snapped["height"] == pytest.approx(np.abs(y - snapped["point"][0] * x).sum(), rel=SINGLE_PRECISION)


@pytest.mark.parametrize("scene", ["data=lesson", "loss=huber", "data=yeast", "model=polynomial&span=3"])
def test_the_cells_stand_where_the_server_draws_them(scripts, shown_at, scene):
    shown = shown_at(f"?step=grid&points=7&unzoomed=yes&{scene}")
    script = """(json) => {
        const { cells, best, floor } = receive(json).prepared;
        return { best, floor, heights: [...cells.heights], values: cells.values.map((axis) => [...axis]) };
    }"""
    found = scripts.evaluate(script, shown.json)
    assert found["best"] == np.argmin(found["heights"])

    profiles = [figure for figure in shown.figures.values() if figure.gesture == "cloud"]
    assert len(profiles) == len(found["values"])
    for profile, along in zip(profiles, found["values"], strict=True):
        cloud = profile.traces[0]
        heights = np.array(found["heights"]) + profile.extras["base"] - found["floor"]
        for x, height in zip(along, heights, strict=True):
            assert np.isclose(cloud["y"][np.isclose(cloud["x"], x)], height, rtol=SINGLE_PRECISION).any()


@pytest.mark.parametrize("scene", ["data=lesson", "data=origin", "data=yeast"])
def test_a_replayed_race_ends_on_the_servers_paths(scripts, shown_at, scene):
    shown = shown_at(f"?step=optimize&methods=bfgs&methods=nelder-mead&{scene}")
    script = """(json) => {
        const { prepared, runs, figures } = receive(json);
        const replay = raceReplay(prepared, runs);
        return Object.values(figures).flatMap((figure) =>
            replay.decorate({ figure, ranges: { y: figure.y.range } }, [], replay.last)
                .filter((trace) => trace.kind === "line" && trace.role === "bfgs")
                .map(({ x, y }) => [figure.id, [...x], [...y]]));
    }"""
    replayed = {name: (x, y) for name, x, y in scripts.evaluate(script, shown.json)}

    def drawn(name, role):
        lines = (trace for trace in shown.figures[name].traces if trace["kind"] == "line")
        return next((trace["x"], trace["y"]) for trace in lines if trace["role"] == role)

    for name in ("surface", "progress"):  # the last point is the path's head, which repeats the end
        assert_allclose(np.array(replayed[name])[:, :-1], drawn(name, "bfgs"), rtol=1e-12)
    x, y = drawn("scatter", "fit")
    assert_allclose(np.interp(x, *replayed["scatter"]), y, atol=1e-4 * np.ptp(y))


@pytest.mark.parametrize(
    "scene", ["slope=-10", "data=origin", "data=origin&loss=huber", "data=sine", FAR_FROM_ZERO]
)
def test_the_readout_keeps_its_text_on_release(visit, shown_at, scene):
    visitor = visit(f"?step=guess&{scene}").settle()
    box = visitor("#surface").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    visitor.drag((x, y), (x + 30, y + 20), steps=2, release=False)
    equation, height = (
        visitor(f"#result [data-role=guess] {part}").text_content() for part in ("b", ".detail")
    )

    visitor.page.mouse.up()
    visitor.page.wait_for_function("() => location.search.includes('guess=')")
    released = shown_at(visitor.page.url.removeprefix(visitor.url)).view.readings[0]
    assert equation in released.text  # which also has the parameters that the surface does not show
    assert height == released.detail
