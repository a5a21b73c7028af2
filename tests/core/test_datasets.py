import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import lsq_core as lsq
from lsq_core import datasets

CONTENT = b"tarsus,SCT\r0.21,9\r0.19,11\r0.2,12\r"
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def host(tmp_path):
    (tmp_path / "dll.csv").write_bytes(CONTENT)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_download_is_cached(host, tmp_path):
    for address in ("dll.csv", "gone.csv"):
        assert datasets.flies(None, tmp_path / "cache", f"{host}/{address}", CHECKSUM)["SCT"].tolist() == [
            9,
            11,
            12,
        ]


def test_a_local_copy_comes_first(host, tmp_path):
    assert len(datasets.flies(tmp_path, tmp_path / "cache", f"{host}/gone.csv")) == 3


def test_a_wrong_checksum_is_refused(host, tmp_path):
    with pytest.raises(lsq.InputError, match="wrong checksum"):
        datasets.flies(None, tmp_path / "cache", f"{host}/dll.csv")
    assert not (tmp_path / "cache" / "dll.csv").exists()


def test_with_no_copy_the_message_says_where_to_get_one(host, tmp_path):
    with pytest.raises(lsq.InputError, match=f"Save {host}/gone.csv .* LSQ_DATA_DIR"):
        datasets.flies(None, tmp_path / "cache", f"{host}/gone.csv")


def test_the_checksum_is_that_of_the_published_file(public_data):
    assert hashlib.sha256((public_data / "dll.csv").read_bytes()).hexdigest() == datasets.FLIES_SHA256


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_anscombes_sets_share_one_line(number):
    fit = lsq.fit(lsq.Problem(datasets.anscombe(number)))
    assert [*fit.params, fit.statistics.r_squared] == pytest.approx([3, 0.5, 0.666], abs=0.003)
