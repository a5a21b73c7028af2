import json
import stat
import time
from dataclasses import replace

import pytest

from lsq_core import ReadOptions
from lsq_ui.config import Config
from lsq_ui.scene.links import read_link
from lsq_ui.server.application import create_app
from lsq_ui.server.handover import Handover
from lsq_ui.uploads.options import as_text, from_text
from lsq_ui.uploads.turns import MustWait, Turns

FILE = "dose;effect;kind\n0,5;2;wt\n1,5;4;wt\n2,5;6;wt\n1;9;ko\n2;7;ko\n3;n.d.;wt\n4;9;wt\n"
SECRET = b"0,5;2;wt"


def files_holding(folder, content):
    return [path for path in folder.rglob("*") if path.is_file() and content in path.read_bytes()]


def test_real_files_give_the_expected_lines(tab, public_data):
    for name, expected in json.loads((public_data / "untidy" / "expected.json").read_text()).items():
        tab.upload((public_data / "untidy" / name).read_bytes())
        assert "±" in tab.text, name
        if expected["x"]:
            tab.edit(x=expected["x"], y=expected["y"], step="solve")
            assert f"{expected['n']} rows used" in tab.text, name
            assert f"{abs(expected['slope']):.3g}"[:-1] in tab.text, name


def test_a_category_a_transform_and_a_swap(tab):
    assert "no value for effect: line 7" in tab.upload(FILE).edit(step="solve", tab="file").text
    assert "effect = 1.000 + 2.000 dose" in tab.edit(group="kind", keep="wt").text
    assert "dose = −0.5000 + 0.5000 effect" in tab.edit(swap="").text
    assert tab.edit(y_as="log").plots["scatter"]["y"]["title"] == "log(dose)"


def read_again(tab, **changes):
    return tab.edit(read_again=tab.order("again", **changes)["tag"])


def test_reading_again_keeps_the_settings(tab):
    tab.upload(FILE).edit(swap="", step="check", group="kind", keep="wt", left_out=0)
    before = read_link(tab.edit(pin="", model="polynomial", degree=1).link)[0]
    after = read_link(read_again(tab, encoding="cp1252").link)[0]
    assert after.file != before.file
    assert after == replace(before, file=after.file, pins=(before.pins[0].replace(before.file, after.file),))


def test_choices_follow_their_columns_and_lines_to_another_header_line(tab):
    tab.upload("a,b,c\n9,8,7\n1,5,3\n2,3,5\n3,8,70\n4,1,9\n6,2,13\n").edit(
        x="a", y="c", left_out=3, step="solve"
    )
    tab.ask([("move_point", [5, 7, 15])])
    assert "c = 1.000 + 2.000 a" not in tab.text
    assert "7 = 1.000 + 2.000 9" in read_again(tab, header_row="2").text
    scene = read_link(tab.link)[0]
    assert (scene.left_out, scene.edits) == ((2,), ((4, 7, 15),))


def test_another_file_opens_afresh_unless_the_scene_has_lost_its_own(tab):
    tab.keys["upload"] = first = tab.send(FILE).json["key"]
    link = tab.edit(data="upload").edit(swap="", left_out=0).link
    second = tab.send(FILE + "5;11;wt\n").json["key"]
    tab.keys["upload"] = f"{second} {first}"
    assert "x=dose&y=effect" in tab.edit(data="upload").link
    tab.keys["upload"] = second
    assert "x=effect&y=dose" in tab.open(link).edit(data="upload").link
    assert "left_out" not in tab.link  # the rows of another file are other rows


def test_readings_share_one_copy_of_the_file_and_all_stay_open(make_server, new_tab, tmp_path):
    rows = "".join(f"{k / 2},{k + 1}\n" for k in range(500))
    tab = new_tab(make_server(cache_dir=tmp_path)).upload("x,y\n" + rows)
    links = [read_again(tab, header_row=str(line)).link for line in range(2, 8)]
    assert len([path for path in tmp_path.rglob("*.val") if path.stat().st_size > 1_000]) == 3
    other_worker = new_tab(make_server(cache_dir=tmp_path))
    other_worker.keys = tab.keys
    for skipped, link in enumerate(links, start=1):
        assert f"{500 - skipped} rows used" in other_worker.open(link).text


def test_options_come_back_from_their_text_and_bad_ones_are_named(tab):
    options = ReadOptions(sheet=" a&b, c=1 ", header_row=0, separator="tab")
    assert from_text(as_text(options)) == options
    assert "“two” cannot be the header row" in tab.upload(FILE).order("again", header_row="two")["refused"]
    assert "no such way" in tab.order("again", colour="red")["refused"]


def test_large_files_are_read_one_at_a_time_in_order_and_small_ones_at_once():
    turns = Turns()

    def ask(ticket, is_small=False):
        try:
            with turns.take(ticket, is_small):
                return "read"
        except MustWait as reason:
            return str(reason)

    with turns.take("first", is_small=False):
        assert "1 other large file " in ask("second")
        assert "2 other large files" in ask("third")
        assert ask("tiny", is_small=True) == "read"
    assert "1 other large file " in ask("third")
    assert [ask("second"), ask("third")] == ["read", "read"]


def test_a_file_that_must_wait_is_read_when_it_is_asked_for_again(tab, monkeypatch):
    def refuse(*_):
        raise MustWait(1)

    with monkeypatch.context() as patch:
        patch.setattr(Turns, "take", refuse)
        answer = tab.send(FILE).json
    assert "1 other large file" in answer["waiting"]
    tab.keys["upload"] = answer["key"]
    assert "6 rows used" in tab.edit(data=["upload", tab.order("again")["tag"]]).text


def test_a_key_shared_from_a_duplicated_tab_leaves_the_first_working_until_both_are_stopped(new_tab):
    owner, guest = new_tab().upload(FILE), new_tab()
    shared_keys = [owner.order("share")["shared"] for _ in range(2)]
    for expected in ("6 rows used", "stopped sharing"):
        for key in shared_keys:
            guest.keys = {"shared": key}
            assert expected in guest.open(owner.link).text
        owner.order("unshare")


def test_an_upload_is_private_and_remove_takes_it_off_the_disk(make_server, new_tab, tmp_path):
    server = make_server(cache_dir=tmp_path)
    owner = new_tab(server).upload(FILE)
    stranger = new_tab(server).upload("a,b\n1,2\n2,3\n3,5\n").open(owner.link)
    assert "belongs to another tab" in stranger.text
    assert not stranger.plots
    assert stat.S_IMODE((tmp_path / "uploads").stat().st_mode) == 0o700
    assert files_holding(tmp_path, SECRET)
    assert not files_holding(tmp_path, owner.keys["upload"].encode())
    owner.order("remove")
    assert not files_holding(tmp_path, SECRET) + files_holding(tmp_path, b"effect")
    assert not owner.open(owner.link).plots


def test_an_expired_upload_leaves_the_disk_unasked_and_says_so(make_server, new_tab, tmp_path):
    owner = new_tab(make_server(cache_dir=tmp_path, upload_hours=2 / 3600)).upload(FILE)
    read_again(owner, encoding="cp1252")
    deadline = time.monotonic() + 20
    while any(tmp_path.rglob("*.val")) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not files_holding(tmp_path, SECRET)
    assert "expired" in owner.open(owner.link).text


@pytest.mark.parametrize("is_shared", [False, True])
def test_an_edit_restarts_the_time_unless_a_link_has_promised_an_end(
    make_server, new_tab, tmp_path, monkeypatch, is_shared
):
    owner = new_tab(make_server(cache_dir=tmp_path)).upload("x,y\n1,2\n2,4.1\n3,5.9\n").edit(step="fit")
    if is_shared:
        owner.order("share")
    began = time.time()

    def after(hours):
        monkeypatch.setattr(time, "time", lambda: began + hours * 3600)
        return owner.open(owner.link)

    after(20).edit(cell=[0, 1, "2.2"])
    assert ("3 points fitted" in after(40).text) != is_shared
    assert "expired" in after(45).text


def test_a_shared_key_reads_but_cannot_remove_or_share(new_tab):
    owner, guest = new_tab().upload(FILE), new_tab()
    shared = owner.order("share")["shared"]
    guest.keys = {"upload": shared}
    guest.order("remove")
    assert "refused" in guest.order("share")
    guest.keys = {"shared": shared}
    assert "6 rows used" in guest.open(owner.link).text
    owner.order("remove")
    assert "stopped sharing" in guest.open(owner.link).text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (bytes(range(256)), "."),
        (b"x,y\n" + b"1,2\n" * 30, "20 rows"),
        (b"1,2\n" * 300, "0.001 MB"),
    ],
    ids=["empty", "binary", "long", "large"],
)
def test_bad_files_are_refused(make_server, new_tab, content, message):
    answer = new_tab(make_server(max_rows=20, max_upload_mb=0.001)).send(content).json
    assert message in (answer.get("refused") or answer["trouble"])


def test_names_and_cells_are_escaped(tab):
    tab.upload("<i>a</i>,b,<u>\n1,2,<s>\n2,<q>,<s>\n3,5,t\n4,4,t\n5,9,t\n6,9,<s>\n")
    for edits in ({}, {"tab": "summary"}, {"step": "check", "row": 0}, {"group": "<u>", "keep": "<s>"}):
        assert not [tag for tag in ("<i>", "<u>", "<s>", "<q>") if tag in tab.edit(**edits).html]
    assert "&lt;i&gt;" in tab.edit(step="solve").html


def test_the_commands_file_goes_once_to_the_holder_of_its_secret(tmp_path):
    (tmp_path / "lab.csv").write_text(FILE)
    handover = Handover(tmp_path / "lab.csv")
    client = create_app(Config(cache_dir=tmp_path), handover).server.test_client()
    secret = handover.fragment.removeprefix("#open=")

    def claim(key):
        return client.post("/upload/opening", json={"key": key}).json

    assert all("key" not in claim(wrong) for wrong in ("", "é", secret[:-1]))
    (tmp_path / "lab.csv").rename(tmp_path / "moved.csv")
    assert "lab.csv cannot be opened" in claim(secret)["refused"]
    (tmp_path / "moved.csv").rename(tmp_path / "lab.csv")
    assert "key" in claim(secret)
    assert "only once" in claim(secret)["refused"]
