"""Whatever happens to the store, nothing leaks, messages are true, and the lessons go on."""

import errno
import io
import json
import os
import shutil
import signal
import sqlite3
import time
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
import redis

from lsq_ui.config import Config
from lsq_ui.uploads.disk_store import DiskStore
from lsq_ui.uploads.files import open_store
from tests.harness import redis_server

FILE = "dose,effect\n0.5,2\n1.5,4\n4,9\n"
LINE = "slope 2 ± 0"


def stored(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


@pytest.fixture
def own_redis():
    with redis_server() as server:
        server.address = f"redis://127.0.0.1:{server.port}"
        yield server


@pytest.fixture
def format_1(tmp_path):
    """A folder that release 0.1.0 wrote, with a lifetime of 100 years, and what its tab held."""
    with zipfile.ZipFile(Path(__file__).with_name("stored_upload_1.zip")) as archive:
        archive.extractall(tmp_path)
    return json.loads((tmp_path / "tab.json").read_text())


@pytest.mark.parametrize("kind", ["disk", "redis"])
def test_a_store_holds_counts_expires_and_deletes(kind, request, tmp_path):
    address = request.getfixturevalue("own_redis").address if kind == "redis" else None
    store, large = open_store(Config(cache_dir=tmp_path, redis_url=address)), os.urandom(600_000)
    store.put("a:large", io.BytesIO(large), 60)
    store.put("a:brief", io.BytesIO(b"123"), 0.01)
    store.put("b:../cut short", io.BytesIO(b"123"), 60)
    store.put("b:kept", io.BytesIO(b"12345"), 60)
    store.prolong("b:../cut short", 0.01)
    time.sleep(0.05)
    assert (store.get("a:large"), store.get("a:brief"), store.bytes_used()) == (large, None, 600_005)
    store.delete_all("a:")
    assert (store.get("a:large"), store.get("b:kept")) == (None, b"12345")
    store.put("c:other", io.BytesIO(b"6"), 60)
    store.prolong_all("b:", 0.01)
    time.sleep(0.05)
    assert (store.get("b:kept"), store.get("c:other")) == (None, b"6")


@pytest.mark.parametrize("kind", ["disk", "redis"])
def test_an_upload_of_format_1_opens_whole(kind, format_1, request, make_server, new_tab, tmp_path):
    address = None
    if kind == "redis":  # it held the same names and bytes
        address, folder = request.getfixturevalue("own_redis").address, tmp_path / "uploads"
        with closing(sqlite3.connect(folder / "cache.db")) as index:
            for name, file in index.execute("SELECT key, filename FROM Cache"):
                redis.from_url(address).set(f"lsq:{name}", (folder / file).read_bytes())
        shutil.rmtree(folder)
    server = make_server(cache_dir=tmp_path, redis_url=address)
    owner, guest = new_tab(server), new_tab(server)
    owner.keys, guest.keys = {"upload": format_1["key"]}, {"shared": format_1["shared"]}
    for tab in owner, guest:
        text = tab.open(format_1["link"]).text
        for part in (
            "Masse = 1.000 + 2.000 Länge",
            "4 rows used",
            "Messung.csv",
            "2024-02-13",
            "Windows-1252",
        ):
            assert part in text
    receipt = owner.order("again", separator="semicolon")
    assert receipt["reading"] == "encoding=cp1252&separator=semicolon"
    assert "4 rows used" in owner.edit(read_again=receipt["tag"]).text
    assert "4 rows used" in guest.open(format_1["link"]).text
    owner.order("remove")
    assert not guest.open(format_1["link"]).plots
    assert not [path for path in stored(tmp_path / "uploads") if b"Masse" in path.read_bytes()]


def test_format_2_is_as_it_was_first_written(make_server, new_tab, tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("stored_upload_2.zip")) as archive:
        archive.extractall(tmp_path)
    for path in stored(tmp_path / "uploads"):  # a zip does not keep the expiry
        os.utime(path, (time.time() + 600,) * 2)
    held, tab = json.loads((tmp_path / "tab.json").read_text()), new_tab(make_server(cache_dir=tmp_path))
    for tab.keys in {"upload": held["key"]}, {"shared": held["shared"]}:
        for link in held["links"]:  # the first has no stored table
            assert "Masse = 1.000 + 2.000 Länge" in tab.open(link).text


def test_a_damaged_index_of_format_1_stops_nothing_and_its_files_still_expire(format_1, tmp_path):
    folder = tmp_path / "uploads"
    (folder / "cache.db").write_bytes(b"damaged" * 1_000)
    store = DiskStore(folder, longest_seconds=3_600)
    store.put("new", io.BytesIO(b"1"), 60)
    os.utime(folder / "cache.db", (time.time() - 3_601,) * 2)
    store.sweep()
    assert [path.read_bytes() for path in stored(folder)] == [b"1"]


@pytest.mark.parametrize("failing_write", range(1, 8))
def test_a_failed_write_leaves_nothing(failing_write, make_server, new_tab, tmp_path, monkeypatch):
    tab, copy, writes = new_tab(make_server(cache_dir=tmp_path)), shutil.copyfileobj, []

    def fill_the_disk(source, target):
        copy(source, target)
        if isinstance(target, io.BufferedWriter):
            writes.append(target)
        if len(writes) == failing_write:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfileobj", fill_the_disk)
    assert "is full" in tab.send(FILE).json["refused"]
    assert stored(tmp_path) == []


def test_what_a_killed_worker_was_writing_is_swept(tmp_path):
    for name, age in ("dead.part", 100), ("live.part", 0):
        (tmp_path / name).write_text(FILE)
        os.utime(tmp_path / name, (time.time() - age,) * 2)
    DiskStore(tmp_path, longest_seconds=3_600).sweep()
    assert [path.name for path in stored(tmp_path)] == ["live.part"]


def test_the_sweeper_outlives_any_error(make_server, new_tab, tmp_path, monkeypatch):
    server, sweep = make_server(cache_dir=tmp_path, upload_hours=1 / 3600), DiskStore.sweep
    errors = [sqlite3.DatabaseError("malformed")]

    def fail_once(store):
        if errors and store._folder.parent == tmp_path:
            raise errors.pop()
        sweep(store)

    monkeypatch.setattr(DiskStore, "sweep", fail_once)
    assert new_tab(server).send(FILE).status_code == 200
    assert eventually(lambda: not errors and not stored(tmp_path))


def test_a_deleted_folder_is_made_again(make_server, new_tab, tmp_path):
    tab = new_tab(make_server(cache_dir=tmp_path / "cache")).upload(FILE)
    shutil.rmtree(tmp_path / "cache")
    assert "has lost this file" in tab.open(tab.link).text
    assert tab.order("remove") == {}
    assert LINE in tab.upload(FILE).text


def test_a_folder_that_cannot_be_written_stops_only_uploads(make_server, new_tab, tmp_path):
    (tmp_path / "cache").touch()  # unlike a folder's mode, this stops root too
    tab = new_tab(make_server(cache_dir=tmp_path / "cache"))
    assert "30 rows used" in tab.open("").text
    assert "cannot use its folder" in tab.send(FILE).json["refused"]
    (tmp_path / "cache").unlink()
    assert LINE in tab.upload(FILE).text


@pytest.mark.parametrize(
    ("length", "message"),
    [("1000", "cut off"), ("", "more than the server accepts")],
    ids=["cut off", "endless"],
)
def test_part_of_a_file_is_never_stored(length, message, make_server, tmp_path):
    """gunicorn ends a body silently, and says by `input_terminated` that there is no need to check it."""
    client = make_server(cache_dir=tmp_path, max_upload_mb=0.001).test_client()
    body = FILE.encode() * (1 if length else 100)
    environ = {"CONTENT_LENGTH": length, "wsgi.input_terminated": True, "wsgi.input": io.BytesIO(body)}
    environ |= {} if length else {"HTTP_TRANSFER_ENCODING": "chunked"}
    answer = client.post("/upload/new", headers={"X-File-Name": "a.csv"}, environ_overrides=environ)
    assert message in answer.json["refused"]
    assert stored(tmp_path) == []


def test_a_hung_redis_is_waited_for_once_and_found_again(own_redis, make_server, new_tab, monkeypatch):
    tab = new_tab(make_server(redis_url=own_redis.address)).upload(FILE)
    link, get, asked = tab.link, redis.Redis.get, []
    monkeypatch.setattr(redis.Redis, "get", lambda client, name: asked.append(name) or get(client, name))
    own_redis.process.send_signal(signal.SIGSTOP)
    for _ in range(5):
        assert "cannot reach its store" in tab.open(link).text
        assert "30 rows used" in tab.edit(data="lesson").text
    assert len(asked) == 1
    own_redis.process.send_signal(signal.SIGCONT)
    assert eventually(lambda: LINE in tab.open(link).text)


def test_a_full_redis_says_so_and_keeps_what_it_has(own_redis, make_server, new_tab):
    tab, client = (
        new_tab(make_server(redis_url=own_redis.address)).upload(FILE),
        redis.from_url(own_redis.address),
    )
    names = set(client.keys())
    client.config_set("maxmemory", client.info("memory")["used_memory"] + 1_000_000)
    assert "is full" in tab.send(FILE + "1.5,4\n" * 500_000).json["refused"]
    assert set(client.keys()) == names
    client.config_set("maxmemory", 1)
    assert "is full" in tab.send(FILE).json["refused"]
    assert LINE in tab.open(tab.link).text
    assert tab.order("remove") == {}
    assert client.keys() == []


def test_eviction_is_not_called_expiry(own_redis, make_server, new_tab, caplog):
    tab, client = (
        new_tab(make_server(redis_url=own_redis.address)).upload(FILE),
        redis.from_url(own_redis.address),
    )
    client.config_set("maxmemory-policy", "allkeys-lru", "maxmemory", 1)
    assert eventually(lambda: not client.dbsize())
    assert "has lost this file" in tab.open(tab.link).text
    assert "expired" not in tab.text
    assert "noeviction" in caplog.text
