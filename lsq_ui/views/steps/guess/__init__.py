"""Guess: move the line by hand and find the bowl. The browser draws the guess; see assets/js/gestures."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from lsq_core.search import windows
from lsq_ui.scene.changes import changed
from lsq_ui.scene.settings.general import MAX_GUESSES
from lsq_ui.text.equations import equation_digits
from lsq_ui.text.markup import render
from lsq_ui.text.numbers import number
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control, button, buttons, folded, segments, sliders, track_over
from lsq_ui.views.figures.description import Figure
from lsq_ui.views.figures.prepared import prepare
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.figures.surface import Surface
from lsq_ui.views.readings import fit_readings, reading
from lsq_ui.views.searches.budget import backdrop
from lsq_ui.views.shared_controls import surface_controls
from lsq_ui.views.step import Action, Area, Reading, Step, View
from lsq_ui.views.steps.guess.guesses import (
    all_guesses,
    current_guess,
    grid_from_guesses,
    make_guess,
    on_surface,
    surface_ranges,
)
from lsq_ui.views.steps.guess.points import (
    add_outlier,
    add_point,
    can_edit,
    is_editing,
    move_point,
    next_row,
    nudge_further,
    nudge_point,
)

_BAR_HEADROOM = 1.3  # the full bar, as a multiple of the first guess's height
_SCORES_SHOWN = 12


def _notice(context: Context, ssq: float, lowest: float) -> str:
    fit, height = context.study.fit, context.study.problem.height_name
    if not context.scene.reveal:
        return f"Each guess is one point on the surface. The best so far has {height} {number(lowest, 6)}."
    if not math.isfinite(ssq):
        return "The model is undefined at this guess."
    if windows.is_clearly_lower(ssq, fit):
        return f"This guess has less {height} than the fit, which lies in a higher basin."
    if fit.is_perfect:
        return f"A perfect fit exists: its {height} is 0, and this guess has {number(ssq, 4)}."
    excess = number(max(ssq / fit.ssq - 1, 0) * 100, 3)
    return f"This guess has {excess}% more {height} than the {context.study.fit_name.lower()}."


def _try_this(context: Context) -> str:
    study = context.study
    if context.scene.reveal and can_edit(study) and context.scene.tool == "move":
        first = "Drag" if is_editing(context.scene) else "Tick “Edit points”, drag"
        return f"{first} a data point far out, and see how far the fit follows."
    if study.problem.bound.is_line:
        return "Drag the line, or press anywhere on the surface. Make the total small."
    return "Press anywhere on the surface, or move the sliders. Make the total small."


def _residual_style(context: Context) -> str:
    style = context.scene.residuals
    return "sticks" if style in _unsuited_styles(context) else style


def _unsuited_styles(context: Context) -> tuple[str, ...]:
    """Squares would misstate any other loss, and distances that are not plain differences in y."""
    problem = context.study.problem
    return () if problem.loss.sums_squares and problem.is_of_differences else ("squares",)


def _hide_answer(data: Figure, surface: Figure, has_curve: bool) -> None:
    surface.traces = [trace | {"veiled": True} for trace in surface.traces if trace["role"] != "contour"]
    if surface.colorbar:
        surface.colorbar["ticks"] = surface.colorbar["ticks"][1:]  # the lowest would give the answer away
    if not has_curve:
        for trace in data.traces:
            if trace["role"] == "fit":
                trace["name"] = "Observed = predicted"


def _guess_labels(kept: int) -> list[str]:
    """A full history has dropped an unknown number of guesses, so it counts back from the newest."""
    if kept < MAX_GUESSES:
        return [str(place + 1) for place in range(kept)]
    return [f"{back} ago" if back else "Newest" for back in reversed(range(kept))]


def show(context: Context) -> View:
    scene, study = context.scene, context.study
    surface, scatter = (
        Surface(context, backdrop(context, surface_ranges(context))),
        Scatter(context, scene.reveal),
    )
    tried = all_guesses(context)
    values, heights = on_surface(context, tried)
    lowest = float(np.fmin.reduce(heights))
    readings = [reading(study, "guess", "Your guess", values[-1], heights[-1])]
    if scene.reveal:
        scatter.add_fit()
        surface.mark_landmarks()
        readings += fit_readings(study)
    else:
        readings.append(Reading("fit", study.fit_name, "hidden until Reveal"))
    scatter.points["exact"] = True  # the browser sums residuals over them
    data, dark = scatter.figure("guess-line"), surface.figure("guess-point")
    if not scene.reveal:
        _hide_answer(data, dark, study.has_curve)
    if not study.has_curve:
        data.x.title = f"{study.selected.y.name} predicted by the guess"
    guess: dict[str, Any] = {
        "tried": tried.tolist(),
        "ssq": float(heights[-1]),
        "lowest": lowest,
        "full_bar": _BAR_HEADROOM * float(np.fmax(heights[0], lowest)),
        "residuals": _residual_style(context),
        "handles": study.problem.bound.is_line,
        "tool": scene.tool if can_edit(study) and is_editing(scene) else None,
        "next_row": next_row(study) if can_edit(study) else None,
        "steps": [step for _, _, step in map(track_over, surface_ranges(context))],
        "wording": _wording(context),
        "digits": equation_digits(study.fit),
    }
    names = [study.problem.names[k] for k in context.pair]
    rows = [*zip(_guess_labels(len(tried)), tried.tolist(), heights.tolist(), strict=True)][::-1]
    best = study.fit.ssq if scene.reveal else None
    return View(
        data,
        Area([dark]),
        Area(
            html=render(
                "guess.html",
                "scores",
                surface.height,
                names,
                rows[:_SCORES_SHOWN],
                lowest,
                best,
                study.fit_name,
            )
        ),
        readings,
        _notice(context, heights[-1], lowest),
        _try_this(context),
        replay=lambda: {"guess": guess, "prepared": prepare(scatter, surface)},
        replays_in_motion=True,
    )


def _wording(context: Context) -> list[str]:
    """The text around the guess's numbers, for the readout during a drag."""
    problem, names = context.study.problem, [context.study.problem.names[k] for k in context.pair]
    if problem.bound.is_line:
        x, y = problem.predictors[0].name, problem.response.name
        return [f"{y} = ", " + ", f" {x}"] if context.pair == [0, 1] else [f"{y} = ", f" {x}"]
    first, *later = names
    return [f"{first} = ", *(f", {name} = " for name in later), ""]


def controls(context: Context) -> list[Control]:
    scene, study = context.scene, context.study
    names = [study.problem.names[k] for k in context.pair]
    reveal = (
        button("Hide the answer", reveal="no")
        if scene.reveal
        else button("Reveal", primary=True, reveal="yes")
    )
    unsuited = _unsuited_styles(context)
    made = [
        sliders(
            "guess", current_guess(context), [*map(track_over, surface_ranges(context))], names, main=True
        ),
        buttons("reveal", reveal, button("Start again", start_again=""), main=True),
        *_editing_controls(context),
    ]
    rest = folded(
        *surface_controls(context),
        segments(replace(scene, residuals=_residual_style(context)), "residuals", without=unsuited),
        buttons("to-grid", button("Set the grid from my guesses", grid_from_guesses="")),
    )
    return [*made, *rest]


def _editing_controls(context: Context) -> list[Control]:
    scene, made = context.scene, []
    is_on = can_edit(context.study) and is_editing(scene)
    if can_edit(context.study):
        switch = button("Edit points", on=is_on, tool="move", editing="no" if is_on else "yes")
        made.append(Control("editing", "checks", buttons=(switch,), main=True))
    if is_on:
        made.append(segments(scene, "tool", main=True))
    if is_on or scene.edits:
        untouched = not scene.edits
        undo, reset = (
            button("Undo", disabled=untouched, undo=""),
            button("Reset points", disabled=untouched, edits=""),
        )
        made.append(buttons("edits", undo, reset, main=True))
    return made


_ACTIONS: dict[str, Action] = {
    "guess": make_guess,
    "start_again": lambda context, _: changed(context.scene, guess=(), guesses=(), reveal=False),
    "grid_from_guesses": grid_from_guesses,
    "move_point": move_point,
    "nudge_point": nudge_point,
    "nudge_further": nudge_further,
    "add_point": add_point,
    "add_outlier": add_outlier,
    "undo": lambda context, _: changed(context.scene, edits=context.scene.edits[:-1]),
}
STEP = Step(show, controls, _ACTIONS, cannot_show=("groups", "bounds"), edits_points=True)
