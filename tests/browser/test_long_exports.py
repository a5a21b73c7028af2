"""Exports that take longer than nginx will wait for a silent server."""

import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from tests.harness import laptop_after, nginx_before

# The grid's cells and the coefficients work for three seconds first, and the coefficients then fail.
SLOW_SHEETS = """
import time
from lsq_core import InputError
from lsq_core.checkpoints import checkpoint
from lsq_ui.export import sheets

def slowly(write):
    def after_working(context):
        end = time.monotonic() + 3
        while time.monotonic() < end:
            checkpoint()
        return write(context)
    return after_working

def half_written(context):
    yield b"name,value"
    raise InputError("These cannot be written.")

sheets.cells, sheets.coefficients = slowly(sheets.cells), slowly(half_written)
"""


@pytest.fixture(scope="module")
def proxy():
    with laptop_after(SLOW_SHEETS) as server, nginx_before(server, "proxy_read_timeout 2s;") as nginx:
        yield nginx
        assert "Traceback" not in server.log


def export(user, kind):
    user.press("Export")
    user(f"[data-export={kind}]").click()


def test_a_long_export_arrives_whole(visit, proxy, site):
    user = visit("?step=grid&points=200", url=proxy.url)
    with user.page.expect_download() as saving:
        export(user, "grid")
    direct = urllib.request.urlopen(site.url + "export/grid", b'{"link": "?step=grid&points=200"}').read()
    assert saving.value.suggested_filename == "least-squares-grid.csv"
    assert saving.value.path().read_bytes() == direct
    assert direct.count(b"\n") == 200 * 200 + 1


def test_this_nginx_does_end_a_silent_export(proxy):
    with pytest.raises(urllib.error.HTTPError, match="504"):
        urllib.request.urlopen(proxy.url + "export/grid", b"{}")


def test_a_late_refusal_is_shown_and_saves_nothing(visit, proxy):
    user, downloads = visit(url=proxy.url), []
    user.page.on("download", lambda download: downloads.append(download))
    export(user, "coefficients")
    expect(user("#export-note")).to_have_text("These cannot be written.")
    assert downloads == []


@pytest.mark.parametrize("ending", ["", '{"name": "a.csv", "type": "text/csv", "size": 9}\nx,y'])
def test_an_export_that_ends_early_saves_nothing(visit, ending):
    user = visit()
    user.page.route("**/export/*", lambda route: route.fulfill(body='{"progress": null}\n' + ending))
    export(user, "data")
    user.reads("nothing was saved", "#export-note")
