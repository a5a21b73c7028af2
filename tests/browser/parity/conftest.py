"""The page's scripts in Chromium without the page, and the server's views without the server."""

import sys
from dataclasses import dataclass

import orjson
import pytest

from lsq_ui.config import Config
from lsq_ui.study.resources import Resources
from lsq_ui.views.question import Question
from lsq_ui.views.scene_view import view_of
from lsq_ui.views.step import View
from tests.harness import ROOT, Server

STATIC_FILES = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "{port}"]
BLANK_PAGE = '<!doctype html><meta name="lsq"><link rel="stylesheet" href="css/1-theme.css">'
BLANK_PAGE += '<link rel="stylesheet" href="css/4-result.css"><body></body>'
MODULES = [
    "numbers",
    "prepared",
    "replays",
    "plots/bars",
    "plots/geometry",
    "plots/painter",
    "plots/plotly",
    "plots/theme",
]
IMPORT = """async (names) => {
    const modules = await Promise.all(names.map((name) => import(`/js/${name}.js`)));
    Object.assign(window, ...modules);
    window.receive = (json) => {
        const { figures, replay } = unpack(JSON.parse(json));
        const data = figures.scatter.traces.find(({ role, kind }) => role === "data" && kind === "markers");
        return { ...replay, figures, prepared: replay.prepared && new Prepared(replay.prepared, data) };
    };
}"""


@pytest.fixture(scope="module")
def scripts(chromium):
    """A blank page where each export of `MODULES` is a global, and `receive` opens a `Shown.json`."""
    with Server(STATIC_FILES, ROOT / "assets") as server, chromium.new_context() as context:
        page = context.new_page()
        page.goto(server.url)
        page.set_content(BLANK_PAGE)
        page.evaluate(IMPORT, MODULES)
        yield page


@dataclass
class Shown:
    view: View
    moving: bool

    @property
    def figures(self):
        view = self.view
        plots = (view.scatter, view.residuals, *view.side.plots, *view.below.plots)
        return {each.id: each for each in plots if each}

    @property
    def json(self):
        figures = {name: figure.to_json(self.moving) for name, figure in self.figures.items()}
        sent = {"figures": figures, "replay": self.view.replay()}
        return orjson.dumps(sent, option=orjson.OPT_SERIALIZE_NUMPY).decode()


@pytest.fixture(scope="module")
def shown_at(tmp_path_factory):
    resources = Resources(Config(cache_dir=tmp_path_factory.mktemp("cache")))

    def show(link, moving=False):
        context, ignored = Question(link=link, moving=moving).open(resources, patient=True)
        view, refusal = view_of(context)
        assert not ignored
        assert not refusal
        return Shown(view, moving)

    return show
