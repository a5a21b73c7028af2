"""A scene's view, whichever its step."""

from contextlib import suppress
from itertools import chain

from lsq_core import InputError
from lsq_ui.scene.kinds import number_text
from lsq_ui.scene.settings.general import STEP_LABELS, UPLOAD, WORKSPACE
from lsq_ui.text.glossary import terms_in
from lsq_ui.text.markup import edits_json, render
from lsq_ui.views.context import Context
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.readings import fit_readings
from lsq_ui.views.step import Area, Reading, View
from lsq_ui.views.steps import STEPS
from lsq_ui.views.ways_out import InForce, obstacles_to, ways_out


def view_of(context: Context) -> tuple[View, str]:
    """The step's view; or, with the refusal, whatever can still be shown."""
    view, refusal = _step_view(context)
    view.users_terms = terms_in(_users_texts(context))
    return view, refusal


def _users_texts(context: Context) -> list[str]:
    """A column named “leverage” is not the glossary's, so the page must not explain it."""
    scene = context.scene
    texts = [scene.formula, scene.title, scene.x_label, scene.y_label, *scene.derive, *dict(scene.computed)]
    if scene.data == UPLOAD:
        with suppress(InputError):
            source = context.study.source
            texts += [source.title, *map(str, source.frame), *chain(*source.categories.values())]
    return texts


def _step_view(context: Context) -> tuple[View, str]:
    step = STEPS[context.scene.step]
    if step.sections:  # it says in its own places what it cannot show
        return step.show(context), ""
    obstacles = obstacles_to(step, context)
    try:
        if obstacles:
            subjects = " or ".join(choice.subject for choice in obstacles)
            raise InputError(f"{STEP_LABELS[context.scene.step]} cannot show a fit with {subjects}.")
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
    panel = render("page.html", "refusal", refusal, _ways_on(obstacles) if obstacles else ways_out(context))
    view = View(None, Area(html=panel), Area(), [], tall=True)
    with suppress(InputError):
        view.side.html += step.beside_refusal(context)
        scatter = Scatter(context)
        with suppress(InputError):
            scatter.add_fit()
            view.readings = fit_readings(context.study)
        view.scatter = scatter.figure()
    return view, refusal


def _ways_on(obstacles: list[InForce]) -> dict[str, str]:
    ways = {f"Remove the {choice.subject}": choice.edits for choice in obstacles}
    return ways | {
        "See it in Grid": edits_json(step="grid"),
        "Back to Fit my data": edits_json(step=WORKSPACE),
    }
