"""The upload routes. A file arrives as a raw body, and keys travel only in bodies, never in an address."""

from typing import Annotated, Any
from urllib.parse import unquote

from flask import Blueprint, request
from pydantic import BaseModel, Field

import lsq_core as lsq
from lsq_core.reading import CHOICES
from lsq_ui.library import Library
from lsq_ui.text import render
from lsq_ui.uploads.files import Receipt, record_of
from lsq_ui.uploads.handover import Handover, claim


class Order(BaseModel):
    key: Annotated[str, Field(max_length=100)]
    changes: dict[str, str] = {}


def upload_routes(library: Library, handover: Handover | None) -> Blueprint:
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
        order = Order.model_validate_json(request.get_data())
        with claim(handover, order.key) as path:
            return answer(files.add(path.read_bytes(), path.name, lsq.ReadOptions()))

    @routes.post("/again")
    def again() -> dict[str, Any]:
        order = Order.model_validate_json(request.get_data())
        return answer(files.read_again(order.key, order.changes))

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
