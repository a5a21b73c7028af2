"""The manual: the pages of docs/, the glossary and the keys, as HTML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from flask import Blueprint, abort
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from lsq_ui.server.serving import shipped_folder
from lsq_ui.text.glossary import GLOSSARY
from lsq_ui.text.keys import KEYS
from lsq_ui.text.markup import render

_FIRST = "first-steps"
_FOR_STUDENTS = (_FIRST, "glossary", "keys", "fit-my-data", "your-data", "models", "export", "teaching")
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


@dataclass(frozen=True)
class Page:
    title: str
    html: Markup


def _anchor(heading: str) -> str:
    """As on GitHub, where the same links must work."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _links(tokens: list[Token]) -> Iterator[Token]:
    return (part for token in tokens for part in token.children or () if part.type == "link_open")


def _from_markdown(text: str) -> Page:
    tokens, headings = _MARKDOWN.parse(text), []
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            headings.append(following.content)
            token.attrSet("id", _anchor(following.content))
        elif token.type in ("table_open", "fence"):  # they may scroll sideways
            token.attrSet("tabindex", "0")
    for link in _links(tokens):
        link.attrSet("href", re.sub(r"^([\w-]+)\.md", r"\1", str(link.attrs["href"])))
    return Page(headings[0], Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})))


@cache
def _pages() -> dict[str, Page]:
    """By name, with what a student needs first."""
    files = sorted(shipped_folder("docs").glob("*.md"))
    pages = {path.stem: _from_markdown(path.read_text("utf-8")) for path in files}
    terms = sorted(GLOSSARY.values(), key=lambda term: term.name.lower())
    pages["glossary"] = Page("Glossary", render("manual.html", "glossary", terms))
    pages["keys"] = Page("Keys", render("manual.html", "keys", KEYS))
    return {name: pages[name] for name in _FOR_STUDENTS} | pages


def manual_routes(assets: str) -> Blueprint:
    """Every address in a page is relative, so it works under any prefix."""
    routes = Blueprint("manual", __name__)

    @routes.get("manual/")
    @routes.get("manual/<name>")
    def page(name: str = _FIRST) -> str:
        if name not in _pages():
            abort(404)
        return render("manual.html", "page", _pages(), name, f"../{assets}")

    return routes
