"""Links and tour files are stored formats. Add to what this file pins; never change or remove it."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest

from lsq_ui.scene.links import read_link, write_link
from lsq_ui.scene.tours import Tours

STORED = json.loads(Path(__file__).with_name("stored_links.json").read_text(encoding="utf-8"))
TOUR = """title = "Ours"
[[stop]]
link = "https://example.org/lsq/?step=solve&slope=3"
question = "Is <b> bold?"
answer = "No."
"""


@pytest.mark.parametrize("stored", STORED["links"], ids=lambda stored: stored["link"][:60])
def test_a_stored_link_opens_the_same_scene(tab, stored):
    scene, ignored = read_link(stored["link"])
    expected = STORED["defaults"] | stored["settings"]
    found = json.loads(json.dumps(asdict(scene)).replace("NaN", "null"))
    assert ({name: found[name] for name in expected}, ignored) == (expected, [])
    assert write_link(read_link(write_link(scene))[0]) == write_link(scene)
    assert stored["shows"] in tab.open(stored["link"]).text


def test_a_damaged_link_keeps_what_is_valid():
    scene, ignored = read_link("?step=solve&n=lots&slope=3&window=1,2,3&hue=red#edits=1:2")
    assert (scene.step, scene.slope, scene.n, scene.edits) == ("solve", 3, 30, ())
    assert len(ignored) == 4


def test_any_column_name_survives_a_link():
    scene = read_link("?data=upload&x=a%2Cb&x=%23c%26d%3D&y=%C3%A9+%0A")[0]
    assert (scene.x, scene.y) == (("a,b", "#c&d="), "é \n")
    assert read_link(write_link(scene))[0] == scene


def test_every_stop_of_the_built_in_tours_opens(tab, caplog):
    tours = Tours(None)
    assert set(tours.all) >= {"grid-search", "optimization", "pendulum", "puromycin"}
    assert not caplog.records
    for name, tour in tours.all.items():
        for number, stop in enumerate(tour.stops, start=1):
            assert stop.question in tab.open(tours.link(name, number)).text
            assert tab.plots


def test_a_teacher_adds_a_tour_with_a_file(make_server, new_tab, tmp_path, caplog):
    (tmp_path / "ours.toml").write_text(TOUR)
    (tmp_path / "broken.toml").write_text("title = ")
    tab = new_tab(make_server(tours_dir=tmp_path)).open(Tours(tmp_path).link("ours", 1))
    assert "Is &lt;b&gt; bold?" in tab.html
    assert "2.511 ± 0.470" in tab.text
    assert "broken.toml was skipped" in caplog.text
