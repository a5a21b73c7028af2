"""A scene's view, whichever its step."""

from contextlib import suppress

from lsq_core import InputError
from lsq_ui.scene.kinds import number_text
from lsq_ui.text.markup import edits_json, render
from lsq_ui.views.context import Context
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.readings import fit_readings
from lsq_ui.views.step import Area, Reading, View
from lsq_ui.views.steps import STEPS


def view_of(context: Context) -> tuple[View, str]:
    """The step's view; or, with the refusal, whatever can still be shown."""
    step = STEPS[context.scene.step]
    try:
        view = step.show(context)
        if origin := context.study.problem.origin:
            view.readings.append(Reading("", "x is measured from", number_text(origin).replace("-", "−")))
        if context.study.fit.is_fragile:
            view.warning = render(
                "page.html", "fragile", context.study.can_centre and context.scene.centre != "scale"
            )
        return view, ""
    except InputError as error:
        refusal = str(error)
    panel = render("page.html", "refusal", refusal, _ways_out(context))
    view = View(None, Area(html=panel), Area(), [], tall=True)
    with suppress(InputError):
        view.side.html += step.beside_refusal(context)
        scatter = Scatter(context)
        with suppress(InputError):
            scatter.add_fit()
            view.readings = fit_readings(context.study)
        view.scatter = scatter.figure()
    return view, refusal


def _ways_out(context: Context) -> dict[str, str]:
    """By label, the edits that undo a choice which may lie behind a refusal."""
    scene, ways = context.scene, {}
    if scene.left_out:
        ways["Put back what was left out"] = edits_json(left_out="auto")
    if scene.initial:
        ways["Automatic start"] = edits_json(initial="auto")
    with suppress(InputError):
        if context.study.squares_fit:
            ways["Use squares"] = edits_json(loss="squares")
    return ways
