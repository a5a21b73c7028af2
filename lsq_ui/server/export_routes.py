"""The export routes. Each kind of file is one entry in `KINDS`."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from threading import Event
from typing import IO, Any

from flask import Blueprint, Response, request, send_file

from lsq_core import InputError
from lsq_core.checkpoints import checkpoint
from lsq_ui.config import MEGABYTE
from lsq_ui.export import sheets
from lsq_ui.export.report import ReportQuestion, report
from lsq_ui.export.scripts import script
from lsq_ui.pacing import CLIENT_LEFT, Pacer, TooSlow
from lsq_ui.server.routes import json_line, streamed
from lsq_ui.study.resources import Resources
from lsq_ui.uploads.store import StoreUnavailable
from lsq_ui.views.context import Context
from lsq_ui.views.question import Question

_MAX_REPORT_BYTES = 30 * MEGABYTE
_HELD_IN_MEMORY = MEGABYTE

Reports = Generator[dict[str, Any], None, None]


@dataclass(frozen=True)
class Kind:
    file_name: str
    media_type: str
    write: Callable[[Context, Any], Iterable[bytes]]
    question: type[Question] = Question
    max_bytes: int | None = None  # of the request, where the server's usual limit is too small


KINDS = {
    "r": Kind("least-squares.R", "text/plain", lambda context, _: [script(context, "r")]),
    "python": Kind("least_squares.py", "text/plain", lambda context, _: [script(context, "python")]),
    "report": Kind("least-squares-report.html", "text/html", report, ReportQuestion, _MAX_REPORT_BYTES),
    "data": Kind(sheets.DATA_FILE, "text/csv", lambda context, _: sheets.data(context)),
    "coefficients": Kind(
        "least-squares-coefficients.csv", "text/csv", lambda context, _: sheets.coefficients(context)
    ),
    "grid": Kind("least-squares-grid.csv", "text/csv", lambda context, _: sheets.cells(context)),
}


def export_routes(resources: Resources, pacer: Pacer) -> Blueprint:
    routes = Blueprint("export", __name__, url_prefix="export")

    @routes.post(f"/<any({', '.join(KINDS)}):name>")
    def export(name: str) -> Response:
        kind = KINDS[name]
        request.max_content_length = kind.max_bytes
        question = kind.question.model_validate_json(request.get_data())

        def write() -> IO[bytes]:
            context, _ = question.open(resources, patient=True)  # patient, so that no grid is coarse
            try:
                return _spooled(kind.write(context, question))
            finally:
                context.finder.keep_studies()

        with suppress(TooSlow), pacer.allowance():  # a small export need not queue behind a long job
            return _download(kind, write())
        reports = pacer.patiently(lambda: {"file": write()})
        if "progress" in request.args:
            return streamed(_with_progress(kind, reports))
        return _download(kind, _in_silence(reports))

    return routes


def _spooled(pieces: Iterable[bytes]) -> IO[bytes]:
    """The whole file before any is sent, so that a refusal can never cut a download short."""
    file = SpooledTemporaryFile(_HELD_IN_MEMORY)  # noqa: SIM115  The response closes it.
    try:
        for piece in pieces:
            file.write(piece)
            checkpoint()
    except BaseException:
        file.close()
        raise
    return file


def _download(kind: Kind, file: IO[bytes]) -> Response:
    size = file.tell()
    file.seek(0)
    response = send_file(file, kind.media_type, as_attachment=True, download_name=kind.file_name)
    response.content_length = size
    return response


def _file_of(outcome: dict[str, Any]) -> IO[bytes]:
    if "file" not in outcome:
        raise InputError(outcome.get("refused", "The server is busy with long jobs. Try again in a moment."))
    return outcome["file"]


def _in_silence(reports: Reports) -> IO[bytes]:
    """For a program that expects the bare file, or a refusal by status."""
    client_left = request.environ.get(CLIENT_LEFT, Event())
    with closing(reports):
        outcome = next(each for each in reports if "progress" not in each or client_left.is_set())
    return _file_of(outcome)


def _with_progress(kind: Kind, reports: Reports) -> Iterator[bytes]:
    """Lines of progress keep a proxy waiting. Then a refusal, or a line about the file and its bytes."""
    try:
        with closing(reports):
            while "progress" in (message := next(reports)):
                yield json_line(message)
        file = _file_of(message)
    except (InputError, StoreUnavailable) as error:
        yield json_line({"refused": str(error)})
        return
    with file:
        yield json_line({"name": kind.file_name, "type": kind.media_type, "size": file.tell()})
        file.seek(0)
        while piece := file.read(_HELD_IN_MEMORY):
            yield piece
