"""The report: one HTML file that needs nothing else."""

import re
from base64 import b64encode
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, Field

from lsq_core import InputError
from lsq_core.inference.profiles import crossings
from lsq_core.search.optimizers import METHODS
from lsq_ui.export.script_data import true_curve
from lsq_ui.scene.links import SHARE_KEY
from lsq_ui.scene.models import MODELS
from lsq_ui.text.markup import render
from lsq_ui.views.context import Context
from lsq_ui.views.question import Question
from lsq_ui.views.readings import fit_readings, reading
from lsq_ui.views.steps import grid, optimize
from lsq_ui.views.steps.uncertainty import require_inference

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
    scene, study = context.scene, context.study
    parts: dict[str, Any] = {"readings": fit_readings(study), "intervals": None, "grid": None, "runs": None}
    parts["truth"] = true_curve(scene, "text")
    # As on the page, a step that refuses leaves the others standing.
    with suppress(InputError):
        require_inference(study)
        parts["intervals"] = crossings(study.fit, scene.level / 100)
    with suppress(InputError):
        if scene.step == "grid":
            parts["grid"] = found = grid.search(context)
            parts["readings"].append(reading(study, "cell", "Best cell", found.values, found.ssq))
        if scene.step == "optimize" and (runs := optimize.runs(context)[0]):
            parts["runs"] = render("optimize.html", "runs", runs, METHODS, context.pair)
    is_shared = bool(_CARRIES_FILE.search(question.address))
    label = MODELS[scene.model].label if scene.model != "formula" else "Typed formula"
    return [render("export/report.html", "report", context, label, question, is_shared, parts).encode()]
