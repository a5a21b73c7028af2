"""The report: one HTML file that needs nothing else. That of Fit my data prints on one page."""

import re
from base64 import b64encode
from contextlib import suppress
from typing import Annotated

from pydantic import BaseModel, Field

from lsq_core import InputError
from lsq_ui.export.listing import first_changes, listing_of
from lsq_ui.export.script_data import true_curve
from lsq_ui.scene.links import SHARE_KEY
from lsq_ui.scene.models import MODELS
from lsq_ui.study.preconditions import require_inference
from lsq_ui.text.markup import render
from lsq_ui.views.context import Context
from lsq_ui.views.question import Question
from lsq_ui.views.readings import fit_readings
from lsq_ui.views.step import Reported
from lsq_ui.views.steps import STEPS
from lsq_ui.views.workspace.results import results_of

_WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)
_CARRIES_FILE = re.compile(rf"[?#&]{SHARE_KEY}=[^&]")


class Plot(BaseModel):
    alt: Annotated[str, Field(max_length=5_000)]
    svg: str

    @property
    def address(self) -> str:
        """As an image, an SVG can run no script and load nothing."""
        return f"data:image/svg+xml;base64,{b64encode(self.svg.encode()).decode()}"


class ReportQuestion(Question):
    address: Annotated[str, Field(max_length=310_000)]
    plots: list[Plot] = Field(default_factory=list, max_length=40)


def report(context: Context, question: ReportQuestion) -> list[bytes]:
    if not _WEB_ADDRESS.fullmatch(question.address):
        raise InputError("The link to the scene must be an http or https address.")
    is_shared = bool(_CARRIES_FILE.search(question.address))
    write = _one_page if context.scene.step == "fit" else _lesson
    return [write(context, question, is_shared).encode()]


def _one_page(context: Context, question: ReportQuestion, is_shared: bool) -> str:
    study, results = context.study, results_of(context)
    if results.failure:
        raise InputError(results.failure)
    data = listing_of(study), first_changes(study.source)
    return render("export/one_page.html", "report", context, question, is_shared, results, *data)


def _lesson(context: Context, question: ReportQuestion, is_shared: bool) -> str:
    scene, study = context.scene, context.study
    readings, intervals, reported = fit_readings(study), None, Reported()
    # As on the page, a step that refuses leaves the others standing.
    with suppress(InputError):
        require_inference(study)
        intervals = study.intervals(scene.level / 100)
    with suppress(InputError):
        reported = STEPS[scene.step].report(context)
    parts = {
        "truth": true_curve(scene, "text"),
        "readings": readings + reported.readings,
        "intervals": intervals,
        "grid": reported.grid,
        "sections": reported.sections,
        "changes": first_changes(study.source),
    }
    label = MODELS[scene.model].name or MODELS[scene.model].label
    return render("export/report.html", "report", context, label, question, is_shared, parts)
