"""The upload routes. A file arrives as a raw body, and keys travel only in bodies, never in an address."""

import io
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated, Any
from urllib.parse import unquote

from flask import Blueprint, request
from pydantic import BaseModel, Field

from lsq_core import InputError
from lsq_core.data.reading import CHOICES
from lsq_ui.config import MEGABYTE
from lsq_ui.server.handover import Handover, claim
from lsq_ui.server.http.bodies import WHOLE_BODY
from lsq_ui.study.files.saving import BLANK_TITLE, blank_file, opening_link, saved_file
from lsq_ui.study.resources import Resources
from lsq_ui.text.markup import render
from lsq_ui.uploads.disk_store import guarded_disk
from lsq_ui.uploads.keys import record_of
from lsq_ui.uploads.options import as_text
from lsq_ui.uploads.turns import MustWait
from lsq_ui.views.question import Question

_HELD_IN_MEMORY = 2 * MEGABYTE


class Order(BaseModel):
    key: Annotated[str, Field(max_length=100)]
    tag: Annotated[str, Field(max_length=30)] = ""
    changes: dict[str, str] = {}


def _order() -> Order:
    return Order.model_validate_json(request.get_data())


@contextmanager
def _whole_body() -> Iterator[IO[bytes]]:
    """Our own servers have collected it already. Any other WSGI server gives a stream."""
    if WHOLE_BODY in request.environ:
        yield request.environ[WHOLE_BODY]
        return
    with SpooledTemporaryFile(_HELD_IN_MEMORY) as body:
        with guarded_disk():
            shutil.copyfileobj(request.stream, body)
        yield body


def upload_routes(resources: Resources, handover: Handover | None) -> Blueprint:
    routes, files = Blueprint("upload", __name__, url_prefix="upload"), resources.files

    def read(order: Order) -> dict[str, Any]:
        """While the answer is `waiting`, the browser repeats the order to `/again`."""
        try:
            receipt = files.read(order.key, order.tag, order.changes)
        except MustWait as reason:
            return {"key": order.key, "waiting": str(reason)}
        return {
            "key": receipt.key,
            "tag": receipt.tag,
            "name": receipt.name,
            "reading": as_text(receipt.options),
            "link": receipt.link and opening_link(receipt.link, receipt.tag),
            "trouble": str(render("file.html", "trouble", receipt, CHOICES)) if receipt.problem else "",
        }

    def add_and_read(file: IO[bytes], name: str) -> dict[str, Any]:
        key = files.add(file, name)
        try:
            return read(Order(key=key))
        except BaseException:
            files.discard(key)
            raise

    @routes.post("/new")
    def new() -> dict[str, Any]:
        # A custom header, which a page on another site may not send here.
        name = unquote(request.headers["X-File-Name"])[:120]
        limits, promised = resources.config.limits, request.content_length or 0
        limits.check_bytes(promised)
        request.max_content_length = limits.max_bytes + 1  # reading on at the limit itself is refused
        with _whole_body() as body:
            if body.seek(0, io.SEEK_END) < promised:
                raise InputError("The file was cut off on its way to the server. Send it again.")
            return add_and_read(body, name)

    @routes.post("/opening")
    def opening() -> dict[str, Any]:
        with claim(handover, _order().key) as path, path.open("rb") as file:
            return add_and_read(file, path.name)

    @routes.post("/blank")
    def blank() -> dict[str, Any]:
        request.get_json()  # a page on another site may not send that type here
        return add_and_read(io.BytesIO(blank_file(resources.config.limits)), BLANK_TITLE)

    @routes.post("/copy")
    def copy() -> dict[str, Any]:
        """An example's table or a shared one, as a file of the tab's own."""
        context = Question.model_validate(request.get_json()).open(resources)[0]
        source = context.study.opened
        return add_and_read(
            io.BytesIO(saved_file(context.scene, source, resources.config.limits)), source.title
        )

    @routes.post("/again")
    def again() -> dict[str, Any]:
        return read(_order())

    @routes.post("/remove")
    def remove() -> dict[str, Any]:
        key = _order().key
        files.remove(key)
        resources.memory.forget(record_of(key))
        return {}

    @routes.post("/share")
    def share() -> dict[str, Any]:
        return {"shared": files.share(_order().key)}

    @routes.post("/hold")
    def hold() -> dict[str, Any]:
        order = _order()
        files.hold_revision(order.key, order.tag)
        return {}

    @routes.post("/unshare")
    def unshare() -> dict[str, Any]:
        files.unshare(_order().key)
        return {}

    return routes
