"""The routes that answer the page's questions, and the refusals that all routes share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import orjson
from flask import Blueprint, Flask, Response, request
from pydantic import ValidationError
from werkzeug.exceptions import RequestEntityTooLarge

from lsq_core import InputError
from lsq_ui.pacing import Pacer, TooSlow
from lsq_ui.page.reply import answer
from lsq_ui.scene.tours import Tours
from lsq_ui.study.resources import Resources
from lsq_ui.uploads.store import StoreUnavailable
from lsq_ui.views.question import Question


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


def _json(content: dict[str, Any], status: int = 200) -> Response:
    return Response(orjson.dumps(content, default=_plain), status, mimetype="application/json")


def json_line(content: dict[str, Any]) -> bytes:
    return orjson.dumps(content, default=_plain, option=orjson.OPT_APPEND_NEWLINE)


def streamed(pieces: Iterator[bytes]) -> Response:
    """Each piece reaches the browser as it is made, through nginx too."""
    return Response(pieces, mimetype="application/x-ndjson", headers={"X-Accel-Buffering": "no"})


def view_routes(library: Resources, tours: Tours, pacer: Pacer) -> Blueprint:
    routes = Blueprint("view", __name__)

    @routes.post("/view")
    def view() -> Response:
        question = Question.model_validate_json(request.get_data())
        try:
            with pacer.allowance():
                return _json(answer(question, library, tours))
        except TooSlow:
            return _json({"slow": True})

    @routes.post("/view/patiently")
    def view_patiently() -> Response:
        """Lines of JSON: progress, then the answer."""
        question = Question.model_validate_json(request.get_data())

        def lines() -> Iterator[bytes]:
            try:
                for message in pacer.patiently(lambda: answer(question, library, tours, patient=True)):
                    yield json_line(message)
            except StoreUnavailable as error:
                yield json_line({"refused": str(error)})

        return streamed(lines())

    return routes


def add_refusals(server: Flask) -> None:
    @server.errorhandler(InputError)
    def unusable(error: InputError) -> Response:
        return _json({"refused": str(error)}, 422)

    @server.errorhandler(ValidationError)
    def malformed(error: ValidationError) -> Response:
        return _json({"refused": "The request is malformed or too large."}, 400)

    @server.errorhandler(RequestEntityTooLarge)
    def too_large(error: RequestEntityTooLarge) -> Response:
        return _json({"refused": "That is more than the server accepts."}, 413)

    @server.errorhandler(StoreUnavailable)
    def unavailable(error: StoreUnavailable) -> Response:
        return _json({"refused": str(error)}, 503)
