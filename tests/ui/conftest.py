import html
import json
import re

import pytest

from lsq_ui.config import Config
from lsq_ui.server.application import create_app
from tests.harness import data_folder


class Tab:
    """What a browser tab does, without the browser."""

    def __init__(self, server):
        self.client, self.link, self.keys, self.frames, self.reply = server.test_client(), "", {}, {}, None

    def ask(self, edits=(), moving=False, patiently=True):
        edits = [
            [name, [str(v) for v in (value if isinstance(value, list) else [value])]] for name, value in edits
        ]
        question = {"link": self.link, "edits": edits, "frames": self.frames, "moving": moving, **self.keys}
        response = self.client.post("/view", json=question)
        assert response.status_code == 200, (question, response.text)
        reply = response.json
        if reply.get("slow") and patiently and not moving:
            reply = json.loads(self.client.post("/view/patiently", json=question).text.splitlines()[-1])
        if not moving and "link" in reply:
            self.link, self.frames, self.reply = reply["link"], reply["frames"], reply
        return reply

    def open(self, link):
        self.link, self.frames = link, {}
        self.ask()
        return self

    def edit(self, **edits):
        self.ask(edits.items())
        return self

    def send(self, content, name="data.csv"):
        return self.client.post("/upload/new", data=content, headers={"X-File-Name": name})

    def upload(self, content):
        self.keys["upload"] = self.send(content).json["key"]
        return self.edit(data="upload")

    def order(self, verb, **changes):
        return self.client.post(f"/upload/{verb}", json={"key": self.keys["upload"], "changes": changes}).json

    @property
    def html(self):
        areas = self.reply["areas"].values()
        parts = [self.reply[name] for name in ("result", "notice", "credit")]
        return " ".join(parts + [area[part] for area in areas for part in ("html", "tabs")])

    @property
    def text(self):
        return html.unescape(" ".join(re.sub("<[^>]+>", " ", self.html).split()))

    @property
    def plots(self):
        return {plot["id"]: plot for area in self.reply["areas"].values() for plot in area["plots"]}

    def values(self, name):
        controls = [control for section in self.reply["controls"].values() for control in section]
        return [value for control in controls if control["name"] == name for value in control["values"]]


@pytest.fixture(scope="session")
def make_server(tmp_path_factory):
    def make(**settings):
        folder = tmp_path_factory.mktemp("server")
        server = create_app(
            Config(**{"cache_dir": folder, "data_dir": data_folder(folder)} | settings)
        ).server
        server.testing = True
        return server

    return make


@pytest.fixture(scope="session")
def server(make_server):
    return make_server()


@pytest.fixture(scope="session")
def new_tab(server):
    return lambda own_server=server: Tab(own_server)


@pytest.fixture
def tab(new_tab):
    return new_tab().open("")
