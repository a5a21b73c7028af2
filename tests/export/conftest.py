import csv
import io
import os
import shutil
from dataclasses import dataclass
from urllib.parse import quote, urlencode

import pytest

from lsq_ui.config import Config
from lsq_ui.scene.links import write_link
from lsq_ui.server.application import create_app
from lsq_ui.study.resources import Resources
from lsq_ui.views.actions.columns import set_column
from lsq_ui.views.actions.table import type_cell
from lsq_ui.views.question import Question
from tests.export.running import table


@dataclass
class Page:
    """One scene, as a browser tab would ask for it."""

    client: object
    resources: Resources
    body: dict

    @property
    def context(self):
        return Question(**self.body).open(self.resources, patient=True)[0]

    def after(self, action, *texts):
        """The page once one of the table's actions is done."""
        link = write_link(action(self.context, list(texts)))
        return Page(self.client, self.resources, self.body | {"link": link})

    def post(self, kind, **extras):
        return self.client.post(f"/export/{kind}", json=self.body | extras, buffered=True)

    def export(self, kind, **extras):
        response = self.post(kind, **extras)
        assert response.status_code == 200, response.text
        return response.data

    def sheet(self, kind):
        return list(csv.reader(io.StringIO(self.export(kind).decode("utf-8-sig"), newline="")))


@pytest.fixture(scope="session")
def open_page(tmp_path_factory):
    config = Config(cache_dir=tmp_path_factory.mktemp("cache"), data_dir=os.environ.get("LSQ_DATA_DIR"))
    client, resources = create_app(config).server.test_client(), Resources(config)

    def open_scene(content=None, name="table.csv", **settings):
        key = ""
        if content is not None:
            receipt = client.post("/upload/new", data=content, headers={"X-File-Name": quote(name)}).json
            assert not receipt["trouble"]
            key, settings = receipt["key"], {"data": "upload", "file": receipt["tag"]} | settings
        page = Page(client, resources, {"link": f"?{urlencode(settings, doseq=True)}", "upload": key})
        assert Question(**page.body).open(resources)[1] == []
        return page

    return open_scene


@pytest.fixture(scope="session")
def languages():
    return ["r", "python"] if shutil.which("Rscript") else ["python"]


@pytest.fixture(scope="session")
def awkward(open_page):
    """A scene in which every name would do harm if it were taken for code."""
    levels = ["=1+1", "'=1+1", 'q"); stop("x', "back\\slash `tick` $a_$", "two\nlines", "<img src=x>", "é😀"]
    header = ["=1+1", 'a"b\\', "<img src=x>`", "line\nbreak $^$"]

    def open_scene(rows=42):
        text = io.StringIO()
        cells = [(k % 13 - 6, levels[k % 7], k * 7 % 11 - 9.5 + k % 13, 1 + k % 3) for k in range(rows)]
        csv.writer(text).writerows([header, *cells])
        content, name = text.getvalue().encode(), "coding: utf-7\nraise <img src=x>.csv"
        x, group, y, weight = open_page(content, name).context.study.source.frame.columns
        return open_page(content, name, x=[x, group], y=y, weight=weight, points=9)

    return open_scene


@pytest.fixture(scope="session")
def corrected(open_page):
    """A file with a value typed over, one emptied, a column renamed, and numbers made a category."""

    def open_scene(rows=12, **settings):
        k = range(rows)
        content = table("a,b,diet", k, [2 * i + i * i % 5 + 3 * (i % 3) for i in k], [1 + i % 3 for i in k])
        page = open_page(content, **{"x": ["a", "diet"], "y": "b", "step": "fit"} | settings)
        page = page.after(type_cell, "2", "1", "12.5").after(type_cell, "4", "1", "")
        page = page.after(set_column, "1", "mass", "g")
        return page.after(set_column, "2", "diet", "", "", "category", "2")

    return open_scene
