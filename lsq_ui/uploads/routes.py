"""The upload routes. A file arrives as a raw body, and keys travel only in bodies, never in an address."""

from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import unquote, urlsplit

from flask import Blueprint, request
from pydantic import BaseModel, Field

import lsq_core as lsq
from lsq_core.reading import CHOICES
from lsq_ui.library import Library
from lsq_ui.text import render
from lsq_ui.uploads.files import Receipt, record_of

_LOOPBACK = ("127.0.0.1", "::1", "localhost")
Option = Literal["separator", "decimal", "header_row", "encoding", "sheet", "date_order"]


class Order(BaseModel):
    key: Annotated[str, Field(max_length=100)]
    changes: dict[Option, Annotated[str, Field(max_length=200)]] = {}


def upload_routes(library: Library, opening_file: Path | None) -> Blueprint:
    routes, files = Blueprint("upload", __name__, url_prefix="upload"), library.files

    def answer(receipt: Receipt) -> dict[str, Any]:
        trouble = render("file.html", "trouble", receipt, CHOICES) if receipt.problem else ""
        return {"key": receipt.key, "tag": receipt.tag, "trouble": str(trouble)}

    @routes.post("/new")
    def new() -> dict[str, Any]:
        # A custom header, which a page on another site may not send here.
        name = unquote(request.headers["X-File-Name"])[:120]
        limits = library.config.limits
        limits.check_bytes(request.content_length or 0)
        request.max_content_length = limits.max_bytes
        return answer(files.add(request.get_data(cache=False), name, lsq.ReadOptions()))

    @routes.post("/opening")
    def opening() -> dict[str, Any]:
        """The file named on the command line, for this computer's own browser alone."""
        # The name is checked too, since another site could point its own at this computer.
        is_local = request.remote_addr in _LOOPBACK and urlsplit(request.host_url).hostname in _LOOPBACK
        if opening_file and is_local and request.is_json:
            return answer(files.add(opening_file.read_bytes(), opening_file.name, lsq.ReadOptions()))
        return {}

    @routes.post("/again")
    def again() -> dict[str, Any]:
        order = Order.model_validate_json(request.get_data())
        changes = {
            str(option): int(text) if option == "header_row" and text.isdecimal() else text or None
            for option, text in order.changes.items()
        }
        return answer(files.read_again(order.key, changes))

    @routes.post("/remove")
    def remove() -> dict[str, Any]:
        key = Order.model_validate_json(request.get_data()).key
        files.remove(key)
        library.memory.forget(record_of(key))
        return {}

    @routes.post("/share")
    def share() -> dict[str, Any]:
        return {"shared": files.share(Order.model_validate_json(request.get_data()).key)}

    @routes.post("/unshare")
    def unshare() -> dict[str, Any]:
        files.unshare(Order.model_validate_json(request.get_data()).key)
        return {}

    return routes
