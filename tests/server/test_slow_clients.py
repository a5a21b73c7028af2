"""Both real servers, with clients that stall, leave or crowd in."""

import http.client
import json
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import ExitStack, closing, suppress

import psutil
import pytest

from tests.harness import GUNICORN, LAPTOP, ROOT, STALLS, Server, begin_post, laptop_after, stall

HEAVY = {"link": "?step=grid&truth=decay&model=decay&others=hold&n=2000&points=1000&loss=huber"}


@pytest.fixture(scope="module", params=[LAPTOP, GUNICORN], ids=["laptop", "gunicorn"])
def server(request):
    with Server(request.param, WEB_CONCURRENCY=1, LSQ_STORE_MB=100) as running:
        yield running
        assert "Traceback" not in running.log


def connect(server):
    return http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)


def shows_the_lesson(connection):
    connection.request("POST", "/view", b"{}")
    return b"9.511" in connection.getresponse().read()


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def worker(server):
    process = psutil.Process(server.process.pid)
    return (process.children() or [process])[0]


def connections_of(server):
    return [each for each in worker(server).net_connections() if each.raddr]


def unnamed_files(server):
    """Each as its `os.stat`. Only Linux shows them."""
    found = []
    for link in (ROOT / f"/proc/{worker(server).pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            target = link.readlink()
            if target.parent == server.scratch and target.name.endswith("(deleted)"):
                found.append(link.stat())
    return found


@pytest.mark.parametrize("kind", STALLS)
def test_a_hundred_stalled_clients_hold_up_nobody(server, kind):
    with ExitStack() as stalled:
        for _ in range(100):
            stalled.enter_context(stall(server, kind))
        assert shows_the_lesson(connect(server))
        assert urllib.request.urlopen(server.url + "healthz", timeout=30).status == 200


def test_stalled_clients_are_dropped_and_slow_ones_are_not():
    with laptop_after("from lsq_ui.server.http import connections; connections.STALL_SECONDS = 1") as server:
        stalled = [stall(server, kind) for kind in STALLS]
        slow = begin_post(server, "/view", 30)
        for byte in b"{}".ljust(30):
            time.sleep(0.1)
            slow.send(bytes([byte]))
        assert b"9.511" in slow.getresponse().read()
        eventually(lambda: not connections_of(server))
        assert len(server.log.splitlines()) == 1
        for client in stalled:
            client.close()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_half_sent_bodies_wait_in_private_files_of_bounded_size(server):
    half, before = b"1,2\n" * 15_000_000, worker(server).memory_info().rss
    senders = [begin_post(server, "/upload/new", 96_000_000, half) for _ in range(2)]
    eventually(lambda: [file.st_size for file in unnamed_files(server)] == [len(half)] * 2)
    assert all(file.st_mode & 0o077 == 0 for file in unnamed_files(server))
    assert worker(server).memory_info().rss - before < len(half)

    senders.append(begin_post(server, "/upload/new", 96_000_000, half))
    refusal = senders[-1].getresponse()
    assert refusal.status == 503
    assert "no room" in json.load(refusal)["refused"]

    rows = b"x,y\n" + b"1,2\n2,5\n3,5\n" * 50_000
    assert json.load(begin_post(server, "/upload/new", len(rows), rows).getresponse())["key"]

    for sender in senders:
        sender.close()
    eventually(lambda: not unnamed_files(server))


@pytest.mark.parametrize("framing", [{"Content-Length": 999}, {"Transfer-Encoding": "chunked"}])
def test_a_cut_off_body_never_reaches_the_app(server, framing):
    rows = b"x,cut_off\n1,100\n2,200\n3,300\n4,4"
    connection = connect(server)
    start = rows if "Content-Length" in framing else b"%x\r\n%b\r\n" % (len(rows), rows)
    connection.request("POST", "/upload/new", start, framing | {"X-File-Name": "lab.csv"})
    connection.sock.shutdown(1)
    assert connection.sock.recv(100) == b""
    assert shows_the_lesson(connect(server))
    assert not any(b"cut_off" in path.read_bytes() for path in server.scratch.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("path", "size"),
    [("/view", 2e6), ("/export/data", 2e6), ("/export/report", 31e6), ("/upload/new", 101e6)],
)
def test_a_body_past_its_routes_limit_is_refused_before_it_is_sent(server, path, size):
    with closing(begin_post(server, path, int(size))) as connection:
        response = connection.getresponse()
        assert response.status in (413, 422)
        assert json.load(response)["refused"]


@pytest.mark.parametrize("body", [b" " * 20_000_000, [b" " * 100_000] * 200], ids=["declared", "chunked"])
def test_a_refusal_reaches_a_client_that_sends_everything_first(server, body):
    with pytest.raises(urllib.error.HTTPError, match="413"):
        urllib.request.urlopen(server.url + "view", body, timeout=30)


def test_a_report_may_be_larger_than_a_question(server):
    body = json.dumps({"address": "http://localhost/"}).encode().ljust(5_000_000)
    assert b"9.511" in urllib.request.urlopen(server.url + "export/report", body, timeout=30).read()


@pytest.mark.parametrize("path", ["/view/patiently", "/export/grid?progress", "/export/grid"])
def test_long_work_stops_when_its_client_leaves(server, path):
    body = json.dumps(HEAVY).encode()

    def begin(path):
        return begin_post(server, path, len(body), body)

    def finds_the_runner_taken():
        with closing(begin("/view/patiently")) as other:
            return json.loads(other.getresponse().readline()).get("waiting", True)

    with closing(begin(path)):
        time.sleep(1)  # for the export's short first try
        eventually(finds_the_runner_taken)
    before = worker(server).cpu_times().user
    eventually(lambda: not finds_the_runner_taken())
    assert worker(server).cpu_times().user - before < 2  # finishing the job would take about ten seconds


@pytest.mark.parametrize(
    "hard", ["resource.getrlimit(resource.RLIMIT_NOFILE)[1]", "256"], ids=["soft", "hard"]
)
def test_two_hundred_students_fit_under_a_limit_of_256_files(hard):
    with (
        laptop_after(f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, {hard}))") as server,
        ExitStack() as connections,
    ):
        for _ in range(200):
            browser = [connections.enter_context(closing(connect(server))) for _ in range(4)]
            for connection in browser[1:]:
                connection.request("GET", "/healthz")
                assert connection.getresponse().read() == b"OK"
            assert shows_the_lesson(browser[0])
        assert len(server.log.splitlines()) == 1


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_second_start_says_that_the_port_is_taken(server, host):
    second = subprocess.run(
        [*LAPTOP, "--host", host],
        cwd=ROOT,
        env=server.environment,
        capture_output=True,
        text=True,
        timeout=90,
    )
    assert second.returncode == 2
    assert f"cannot listen on {host}:{server.port} (Address already in use)" in second.stderr


def test_ctrl_c_waits_for_no_client():
    with Server(LAPTOP) as server, ExitStack() as stalled:
        for kind in STALLS:
            stalled.enter_context(stall(server, kind))
        assert shows_the_lesson(connect(server))
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 0
        assert len(server.log.splitlines()) == 1
