import json

import pytest

CALLBACK = {
    "output": "share-panel.children",
    "outputs": {"id": "share-panel", "property": "children"},
    "inputs": [{"id": "share-address", "property": "data", "value": "http://example.org/?step=grid"}],
    "changedPropIds": ["share-address.data"],
}
BODIES = [
    b"",
    b"{",
    b"[]",
    b'{"link": 5}',
    b'{"edits": [["n"]]}',
    b'{"frames": {"scatter": [[0, "x"]]}}',
    b'{"output": "nothing.children"}',
    json.dumps(CALLBACK | {"inputs": []}).encode(),
    json.dumps(CALLBACK | {"outputs": {"id": "x", "property": "y"}}).encode(),
    json.dumps({"link": "x" * 2_000_000}).encode(),
]


@pytest.mark.parametrize(
    "path", ["view", "view/patiently", "_dash-update-component", "upload/again", "export/r"]
)
def test_malformed_bodies_are_refused(server, path):
    answers = [server.test_client().post(path, data=body, content_type="application/json") for body in BODIES]
    assert {answer.status_code for answer in answers} <= {400, 413}


@pytest.mark.parametrize("value", [None, 5, ["a"], "http://[", "x" * 50_000])
def test_an_odd_share_address_is_no_server_error(server, value):
    body = CALLBACK | {"inputs": [CALLBACK["inputs"][0] | {"value": value}]}
    assert server.test_client().post("/_dash-update-component", json=body).status_code in (200, 204)


def test_a_reachable_address_gets_no_warning(server):
    answer = server.test_client().post("/_dash-update-component", json=CALLBACK).text
    assert "share-code" in answer
    assert "cannot open" not in answer


def test_health_and_policy(server):
    client = server.test_client()
    assert client.get("/healthz").status_code == 200
    policy = client.get("/").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'self'")
    assert policy.endswith("frame-ancestors 'self'")
    assert "http" not in policy
    assert "unsafe-eval" not in policy


def test_replies_are_never_served_from_the_script_cache(server):
    def compressed(link):
        return server.test_client().post("/view", json={"link": link}, headers={"Accept-Encoding": "br"}).data

    assert compressed("?seed=1") != compressed("?seed=2")


def test_work_past_the_ceiling_is_refused(make_server):
    link = "?truth=decay&model=decay&others=hold&n=1900&points=1000"
    lines = (
        make_server(max_seconds=0.3)
        .test_client()
        .post("/view/patiently", json={"link": link})
        .text.splitlines()
    )
    assert "ceiling of 0.3 seconds" in json.loads(lines[-1])["refused"]
