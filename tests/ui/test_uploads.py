import io
import json
import stat
import time

import pytest

from lsq_ui.application import create_app
from lsq_ui.config import Config
from lsq_ui.uploads.files import open_store
from lsq_ui.uploads.handover import Handover
from tests.harness import redis_server

FILE = "dose;effect;kind\n0,5;2;wt\n1,5;4;wt\n2,5;6;wt\n1;9;ko\n2;7;ko\n3;n.d.;wt\n4;9;wt\n"
SECRET = b"0,5;2;wt"


def files_holding(folder, content):
    return [path for path in folder.rglob("*") if path.is_file() and content in path.read_bytes()]


def test_real_files_give_the_expected_lines(tab, public_data):
    for name, expected in json.loads((public_data / "untidy" / "expected.json").read_text()).items():
        tab.upload((public_data / "untidy" / name).read_bytes())
        assert "±" in tab.text, name
        if expected["x"]:
            tab.edit(x=expected["x"], y=expected["y"])
            assert f"{expected['n']} rows used" in tab.text, name
            assert f"{abs(expected['slope']):.3g}"[:-1] in tab.text, name


def test_a_category_a_transform_and_a_swap(tab):
    assert "no value for effect: line 7" in tab.upload(FILE).text
    assert "effect = 1.000 + 2.000 dose" in tab.edit(group="kind", keep="wt").text
    assert "dose = −0.5000 + 0.5000 effect" in tab.edit(swap="").text
    assert tab.edit(y_as="log").plots["scatter"]["y"]["title"] == "log(dose)"


def test_reading_again_keeps_the_settings(tab):
    tab.upload(FILE).edit(swap="", step="grid")
    tab.keys["upload"] = tab.order("again", encoding="cp1252")["key"]
    assert "x=effect&y=dose" in tab.edit(read_again="").link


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
    owner = new_tab(make_server(cache_dir=tmp_path, upload_hours=1 / 3600)).upload(FILE)
    deadline = time.monotonic() + 20
    while any(tmp_path.rglob("*.val")) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not files_holding(tmp_path, SECRET)
    assert "expired" in owner.open(owner.link).text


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


def test_redis_holds_counts_and_expires_bytes():
    with redis_server() as redis:
        store = open_store(Config(redis_url=f"redis://127.0.0.1:{redis.port}"))
        store.put("kept", io.BytesIO(b"12345"), 60)
        store.put("brief", io.BytesIO(b"123"), 0.01)
        time.sleep(0.05)
        assert (store.get("kept"), store.get("brief"), store.bytes_used()) == (b"12345", None, 5)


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
