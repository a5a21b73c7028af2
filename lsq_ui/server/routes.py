"""The routes for a drag's frames and for long work, and the refusals that all routes share."""

from collections.abc import Iterator, Mapping
from typing import Any

from flask import Blueprint, Flask, Response, request
from pydantic import ValidationError
from werkzeug.exceptions import RequestEntityTooLarge

from lsq_core import InputError
from lsq_ui.pacing import Pacer
from lsq_ui.page.outputs import props_for, to_json
from lsq_ui.page.reply import answer, answer_quickly
from lsq_ui.scene.tours import Tours
from lsq_ui.study.resources import Resources
from lsq_ui.uploads.store import StoreUnavailable
from lsq_ui.views.question import Question


def _json(content: Mapping[str, Any], status: int = 200) -> Response:
    return Response(to_json(content), status, mimetype="application/json")


def json_line(content: Mapping[str, Any]) -> bytes:
    return to_json(content) + b"\n"


def streamed(pieces: Iterator[bytes]) -> Response:
    """Each piece reaches the browser as it is made, through nginx too."""
    return Response(pieces, mimetype="application/x-ndjson", headers={"X-Accel-Buffering": "no"})


def view_routes(resources: Resources, tours: Tours, pacer: Pacer) -> Blueprint:
    routes = Blueprint("view", __name__)

    @routes.post("/view")
    def view() -> Response:
        """Dash would send a request for every position of a drag, and drop all replies but the last."""
        question = Question.model_validate_json(request.get_data())
        return _json(answer_quickly(question, resources, tours, pacer) or {"slow": True})

    @routes.post("/view/patiently")
    def view_patiently() -> Response:
        """Lines of JSON: progress, then the reply. With `?props`, it comes as the callback's outputs.

        Dash's background callbacks need a job queue, and start a process with none of the worker's results.
        """
        question = Question.model_validate_json(request.get_data())
        as_props = "props" in request.args and not question.moving

        def work() -> dict[str, Any]:
            reply = answer(question, resources, tours, patient=True)
            return {"props": props_for(question, reply)} if as_props else dict(reply)

        def lines() -> Iterator[bytes]:
            try:
                for message in pacer.patiently(work):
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
