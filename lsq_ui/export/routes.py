"""The export routes. Each kind of file is one entry in `KINDS`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from flask import Blueprint, Response, request, send_file

from lsq_core import InputError
from lsq_core.work import checkpoint
from lsq_ui.config import MEGABYTE
from lsq_ui.context import Context
from lsq_ui.export import sheets
from lsq_ui.export.report import ReportQuestion, report
from lsq_ui.export.scripts import script
from lsq_ui.library import Library
from lsq_ui.pacing import Pacer, TooSlow
from lsq_ui.reply import Question

_MAX_REPORT_BYTES = 30 * MEGABYTE
_HELD_IN_MEMORY = 16 * MEGABYTE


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


def export_routes(library: Library, pacer: Pacer) -> Blueprint:
    routes = Blueprint("export", __name__, url_prefix="export")

    @routes.post(f"/<any({', '.join(KINDS)}):name>")
    def export(name: str) -> Response:
        kind = KINDS[name]
        request.max_content_length = kind.max_bytes
        question = kind.question.model_validate_json(request.get_data())

        def write() -> IO[bytes]:
            context, _ = question.open(library, patient=True)  # patient, so that no grid is coarse
            try:
                return _spooled(kind.write(context, question))
            finally:
                context.loan.keep_studies()

        file = _paced(pacer, write)
        size = file.tell()
        file.seek(0)
        response = send_file(file, kind.media_type, as_attachment=True, download_name=kind.file_name)
        response.content_length = size
        return response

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


def _paced(pacer: Pacer, write: Callable[[], IO[bytes]]) -> IO[bytes]:
    """A small export need not queue behind someone's long job."""
    try:
        with pacer.allowance():
            return write()
    except TooSlow:
        pass
    *_, outcome = pacer.patiently(lambda: {"file": write()})
    if "file" not in outcome:
        raise InputError(outcome.get("refused", "The server is busy with long jobs. Try again in a moment."))
    return outcome["file"]
