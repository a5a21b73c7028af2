"""Real servers on loopback and a real browser, for the tests and the benchmarks."""

import http.client
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from lsq_ui.server.serving import PLOTLY_ADDRESS

ROOT = Path(__file__).parent.parent
GUNICORN = [sys.executable, "-m", "gunicorn", "app:server"]
LAPTOP = [sys.executable, "app.py", "--no-browser"]
FLIES_STAND_IN = "tarsus,SCT\n0.21,9\n0.19,11\n0.2,12\n0.18,10\n0.22,13\n"
_POST = "POST {} HTTP/1.1\r\nHost: lsq\r\nX-File-Name: lab.csv\r\n{}\r\n\r\n"
STALLS = {
    "upload": _POST.format("/upload/new", "Content-Length: 96000000") + "1,2\n" * 50_000,
    "chunked upload": _POST.format("/upload/new", "Transfer-Encoding: chunked") + "4\r\n1,2\n\r\n",
    "question": _POST.format("/view", "Content-Length: 100") + "{",
    "unknown route": _POST.format("/nowhere", "Content-Length: 100"),
    "headers": "GET / HTTP/1.1\r\nHo",
    "silence": "",
    "reading": f"GET /{PLOTLY_ADDRESS} HTTP/1.1\r\nHost: lsq\r\n\r\n" * 2,
}


def unavailable(what):
    """Skips loudly, except in CI, where everything must run."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"NOT TESTED: {what} is not installed")


def data_folder(scratch):
    """A folder with a dll.csv, so that no server tries to download one."""
    given = Path(os.environ.get("LSQ_DATA_DIR") or scratch).resolve()
    if (given / "dll.csv").exists():
        return given
    (Path(scratch) / "dll.csv").write_text(FLIES_STAND_IN)
    return Path(scratch)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """A process that listens on `port`. "{port}" in the command stands for it."""

    def __init__(self, command=GUNICORN, folder=ROOT, **environment):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/"
        self.scratch = Path(tempfile.mkdtemp(prefix="lsq-"))
        self.command, self.folder = [str(part).replace("{port}", str(self.port)) for part in command], folder
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("LSQ_")}
        own = {"PORT": self.port, "LSQ_CACHE_DIR": self.scratch, "LSQ_DATA_DIR": data_folder(self.scratch)}
        self.environment = inherited | {name: str(value) for name, value in (own | environment).items()}
        self.process = None

    @property
    def log(self):
        return (self.scratch / "log").read_text()

    def start(self):
        with (self.scratch / "log").open("a") as log:
            self.process = subprocess.Popen(
                self.command,
                cwd=self.folder,
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        deadline = time.monotonic() + 90
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.05)
        self.stop()
        raise RuntimeError(f"{self.command} did not start:\n{self.log}")

    def stop(self):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.scratch, ignore_errors=True)


def laptop_after(statements, **environment):
    """The laptop command, in a process that first runs `statements`."""
    return Server(
        [sys.executable, "-c", f"{statements}\nfrom lsq_ui.server.cli import main; main()"], **environment
    )


def redis_server():
    if not shutil.which("redis-server"):
        unavailable("redis-server")
    return Server(["redis-server", "--bind", "127.0.0.1", "--port", "{port}", "--save", ""])


def nginx_before(server, *directives):
    """nginx with the manual's snippet, and any further directives."""
    if not shutil.which("nginx"):
        unavailable("nginx")
    proxy = Server(["nginx", "-e", "stderr", "-p", ".", "-c", "nginx.conf"])
    proxy.folder = proxy.scratch
    temporary = (f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (proxy.scratch / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            access_log off; {" ".join(temporary)}
            server {{
                listen 127.0.0.1:{proxy.port};
                location / {{
                    proxy_pass http://127.0.0.1:{server.port};
                    client_max_body_size 100m; {" ".join(directives)}
                }}
            }}
        }}""")
    return proxy


def begin_post(server, path, size, start=b""):
    """A connection on which a body of `size` bytes is promised, and only its start is sent."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    connection.request("POST", path, start, {"Content-Length": size, "X-File-Name": "lab.csv"})
    return connection


def stall(server, kind):
    """The socket of a client whose network has failed at one of the `STALLS`."""
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    client.settimeout(30)
    client.connect(("127.0.0.1", server.port))
    client.sendall(STALLS[kind].encode())
    return client


def launch_chromium(playwright):
    """Chromium on PATH, else Playwright's own, else None."""
    on_path = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    path = next(filter(None, on_path), playwright.chromium.executable_path)
    if not Path(path).exists():
        return None
    return playwright.chromium.launch(
        executable_path=path, args=["--enable-unsafe-swiftshader", "--disable-quic"]
    )
