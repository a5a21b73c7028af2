"""The file that Save writes. `stored_saved_1.lsq` pins format 1: it must open in every later release."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from lsq_ui.scene.examples import EXAMPLES
from tests.ui.test_table import blank, paste, scene, set_column, source

PINNED = Path(__file__).with_name("stored_saved_1.lsq")
FILE = (
    "Lab 3\nL (m);T (s);diet;day;note\n1;2,1;1;2024-03-01;a\n2;3,9;2;2024-03-02;b\n3;6,2;1;2024-03-03;\n"
    "4;78;2;2024-03-04;ä\n5;n.d.;1;;a\n6;12;2;2024-03-06;b\n"
)


def saved(tab):
    return tab.client.post("/table/save", json={"link": tab.link, **tab.keys}).data


def reopened(tab, content):
    receipt = tab.send(content, "mine.lsq").json
    tab.keys = {"upload": receipt["key"]}
    return tab.open(receipt["link"])


def worked_on(tab):
    tab.upload(FILE).edit(x="L (m)", y="T (s)", cell=[3, 1, "7,8"], table_row=5, title="Pendulum")
    set_column(set_column(tab, 2, "food", kind="category", baseline="2"), "", "", formula="T^2")
    return tab.edit(bars=["T (s)", "0.1"], derive="1/slope")


def rewritten(change):
    with zipfile.ZipFile(PINNED) as archive:
        fields = json.loads(archive.read("lsq-explorer.json"))
    change(fields)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("lsq-explorer.json", json.dumps(fields))
    return file.getvalue()


def test_format_1_opens_whole(tab):
    table, choices = source(reopened(tab, PINNED.read_bytes())), scene(tab)
    assert list(table.frame) == ["L (m)", "T (s)", "food", "day", "note"]
    assert table.frame["T (s)"].fillna(0).tolist() == [2.1, 3.9, 6.2, 7.8, 0, 12]
    assert (table.frame["day"][3], table.frame["note"][3]) == (pd.Timestamp("2024-03-04"), "ä")
    assert (table.changed, table.categories["food"]) == ({(3, "T (s)"): "78"}, ["2", "1"])
    assert (table.title, table.row_name(0)) == ("data.csv", "line 3")
    assert (choices.left_out, choices.title, choices.derive) == ((5,), "Pendulum", ("1/slope",))
    assert (choices.computed, choices.bars) == ((("T^2 (s²)", "T^2"),), (("T (s)", "0.1"),))
    assert tab.reply["table"]["window"]["rows"][4]["cells"]["1"] == "n.d."
    assert "1.94" in tab.text


@pytest.mark.parametrize("prepare", [worked_on, blank, lambda tab: paste(blank(tab), "1,50\t2\n3\toops\n")])
def test_another_server_shows_the_same(prepare, tab, new_tab, make_server):
    other = reopened(new_tab(make_server()), saved(prepare(tab)))
    assert scene(other) == replace(scene(tab), file=scene(other).file)
    for part in ("columns", "window", "notes"):
        assert other.reply["table"][part] == tab.reply["table"][part]
    assert other.reply["result"] == tab.reply["result"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_is_saved_with_its_fit_and_credit(name, tab, new_tab):
    other = reopened(new_tab(), saved(tab.open(f"?step=fit&data={name}")))
    assert other.reply["result"] == tab.reply["result"]
    assert source(other).credit == EXAMPLES[name].credit


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda fields: fields.update(version=2, columns="other"), "newer"),
        (lambda fields: fields.pop("version"), "damaged"),
        (lambda fields: fields["columns"][0]["values"].pop(), "damaged"),
        (lambda fields: fields["columns"][0].update(values=["a"] * 6), "damaged"),
        (lambda fields: fields["columns"][1].update(values=[[1, 2]] * 6), "damaged"),
        (lambda fields: fields["columns"][4].update(levels=["a", "a"]), "damaged"),
        (lambda fields: fields["revision"]["columns"][0].update(name="food"), "damaged"),
        (lambda fields: fields["revision"]["columns"][3].update(kind="number"), "damaged"),
        (lambda fields: fields["account"]["strays"].update({"T (s)": [[99, "a"]]}), "damaged"),
        (lambda fields: fields["revision"]["columns"][0].update(cells={"9" * 12: "1"}), "limit of"),
    ],
)
def test_a_faulty_file_is_refused_with_the_reason(tab, change, message):
    assert message in tab.send(rewritten(change)).json["refused"]


def test_a_file_that_is_cut_short_or_garbled_is_refused(tab):
    content = PINNED.read_bytes()
    for place in range(60, len(content) - 100, 37):
        garbled = content[:place] + bytes([content[place] ^ 0xFF]) + content[place + 1 :]
        assert "damaged" in tab.send(content[:place]).json["refused"]
        assert "damaged" in tab.send(garbled).json["refused"]


def test_a_file_that_unpacks_past_the_limit_is_refused(make_server, new_tab):
    tab = new_tab(make_server(max_unpacked_mb=0.01))
    assert (
        "limit of 0.01 MB"
        in tab.send(rewritten(lambda fields: fields.update(id="0" * 20_000))).json["refused"]
    )


def test_a_removed_column_is_not_handed_in(tab):
    content = saved(tab.upload("who,x,y\nAda,1,2\nada,2,5\nBo,3,6\n").edit(remove_column=0))
    assert b"Ada" not in zipfile.ZipFile(io.BytesIO(content)).read("lsq-explorer.json")
    assert source(reopened(tab, content)).frame.to_dict("list") == {"x": [1, 2, 3], "y": [2, 5, 6]}
