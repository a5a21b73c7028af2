import re

import pytest

from lsq_ui.config import Config
from lsq_ui.pacing import Pacer, TooSlow
from lsq_ui.server.application import create_app
from lsq_ui.server.export_routes import KINDS


def extras(kind):
    return {"address": "http://localhost/"} if kind == "report" else {}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_a_download(open_page, kind):
    response = open_page().post(kind, **extras(kind))
    assert re.fullmatch(r"attachment; filename=[\w.-]+", response.headers["Content-Disposition"], re.ASCII)
    assert response.content_length == len(response.data) > 0


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_needs_its_key(awkward, kind):
    response = awkward().post(kind, upload="", **extras(kind))
    assert response.status_code == 422
    assert "Open the file again" in response.json["refused"]


@pytest.mark.parametrize("kind", ["r", "python", "grid"])
def test_a_grid_past_the_limit_is_refused(open_page, kind):
    assert "the limit is" in open_page(model="polynomial", span=3, points=1000).post(kind).json["refused"]


def test_bad_requests(open_page):
    page = open_page()
    assert page.post("pdf").status_code in (404, 405)
    assert page.post("report").status_code == 400
    assert page.post("data", link="x" * 2_000_000).status_code == 413


@pytest.fixture
def no_allowance(monkeypatch):
    def run_out(pacer):
        raise TooSlow

    monkeypatch.setattr(Pacer, "allowance", run_out)


def test_long_work_stops_at_the_ceiling(tmp_path, no_allowance):
    client = create_app(Config(cache_dir=tmp_path, max_seconds=1e-9)).server.test_client()
    assert "ceiling" in client.post("/export/grid", json={"link": "?data=yeast"}).json["refused"]


def test_a_full_queue_is_a_refusal(open_page, no_allowance, monkeypatch):
    monkeypatch.setattr(Pacer, "patiently", lambda pacer, work: (each for each in [{"busy": True}]))
    assert "busy" in open_page().post("data").json["refused"]
