"""The routes of Fit my data's table: rows for a grid that has scrolled, and the file that Save writes."""

from pathlib import PurePath
from urllib.parse import quote

from flask import Blueprint, Response, request

from lsq_ui.page.outputs import to_json
from lsq_ui.study.files.saving import saved_file
from lsq_ui.study.resources import Resources
from lsq_ui.uploads.table.saved import SUFFIX
from lsq_ui.views.files.table import grid_window
from lsq_ui.views.question import Question


def table_routes(resources: Resources) -> Blueprint:
    routes = Blueprint("table", __name__, url_prefix="table")

    @routes.post("/rows")
    def rows() -> Response:
        question = Question.model_validate_json(request.get_data())
        window = grid_window(question.open(resources)[0], question.top_row)
        return Response(to_json(window), mimetype="application/json")

    @routes.post("/save")
    def save() -> Response:
        context = Question.model_validate_json(request.get_data()).open(resources)[0]
        source = context.study.opened
        name = PurePath(source.title).stem if source.table else source.title
        content = saved_file(context.scene, source, resources.config.limits)
        return Response(content, mimetype="application/zip", headers={"X-File-Name": quote(name + SUFFIX)})

    return routes
