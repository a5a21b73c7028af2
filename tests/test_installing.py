"""The wheel and the Dockerfile, each used in a clean folder with this environment's libraries."""

import json
import shlex
import shutil
import subprocess
import sys
import urllib.request
import zipfile
from configparser import ConfigParser
from re import findall

from tests.harness import ROOT, Server


def assert_serves_the_page(server):
    def fetch(path):
        return urllib.request.urlopen(server.url + path.lstrip("/"), timeout=60).read().decode()

    assets = findall(r'(?:href|src)="(/lasting/[^"]+)"', fetch("/"))
    assert len(assets) > 20
    assert all(map(fetch, assets))
    assert "First steps</h1>" in fetch("manual/")
    assert "9.511" in urllib.request.urlopen(server.url + "view", b"{}").read().decode()


def test_the_wheel_holds_a_working_command(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    entry_points = ConfigParser()
    entry_points.read((tmp_path / "site").glob("*.dist-info/entry_points.txt"))
    module, function = entry_points["console_scripts"]["lsq-explorer"].split(":")
    with Server(
        [sys.executable, "-c", f"import {module}; {module}.{function}()"], tmp_path / "site"
    ) as server:
        assert_serves_the_page(server)
        assert f"http://127.0.0.1:{server.port}/" in server.log


def test_the_dockerfiles_steps_give_a_healthy_server(tmp_path):
    steps = [line.partition(" ")[::2] for line in (ROOT / "Dockerfile").read_text().splitlines()]
    for *sources, target in (shlex.split(rest) for verb, rest in steps if verb == "COPY"):
        for source in sources:
            (shutil.copytree if (ROOT / source).is_dir() else shutil.copy)(ROOT / source, tmp_path / target)
    last = dict(steps)
    assert last["USER"] not in ("root", "0")
    with Server([sys.executable, "-m", *json.loads(last["CMD"])], tmp_path) as server:
        assert_serves_the_page(server)
        health_check = json.loads(last["HEALTHCHECK"].partition("CMD")[2])
        assert subprocess.run([sys.executable, *health_check[1:]], env=server.environment).returncode == 0


def test_the_core_needs_no_web_framework():
    code = (
        "import sys, lsq_core; print([m for m in ('dash', 'plotly', 'flask', 'lsq_ui') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "[]"
