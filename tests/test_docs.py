import doctest
import importlib
import pkgutil
import re
from pathlib import Path

import pytest

import lsq_core
from lsq_ui.config import Config
from lsq_ui.scene.links import read_link
from lsq_ui.scene.settings import SETTINGS
from lsq_ui.scene.tours import Tours

ROOT = Path(__file__).parent.parent
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def text(name):
    return PAGES[name].read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", text(name), re.DOTALL)


@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "python")])
def test_python_examples_run_and_their_assertions_hold(name):
    namespace = {}
    exec("\n".join(blocks(name, "python")), namespace)
    assert "lsq" in namespace


def test_docstring_examples_hold():
    modules = pkgutil.walk_packages(lsq_core.__path__, "lsq_core.")
    results = [doctest.testmod(importlib.import_module(module.name)) for module in modules]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


def test_the_example_links_and_tour_open_whole(tmp_path, caplog):
    assert [read_link(link)[1] for link in blocks("links-and-tours.md", "text")[0].split()] == [[]] * 3
    (tmp_path / "example.toml").write_text(blocks("links-and-tours.md", "toml")[0])
    assert Tours(tmp_path).all["example"].title == "Leverage"
    assert not caplog.records


def test_every_setting_is_documented():
    variables = [
        field.validation_alias or f"LSQ_{name.upper()}" for name, field in Config.model_fields.items()
    ]
    assert [name for name in variables if f"`{name}`" not in text("deploying.md")] == []
    assert [name for name in SETTINGS if f"`{name}`" not in text("links-and-tours.md")] == []


@pytest.mark.parametrize("name", PAGES)
def test_links_between_pages_lead_somewhere(name):
    targets = re.findall(r"\]\((?!http)([^)#]+)", text(name))
    assert [target for target in targets if not (PAGES[name].parent / target).exists()] == []
