"""Guess: move the line by hand and find the bowl. The browser draws the guess; see assets/js/gestures."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from lsq_core import InputError
from lsq_core.common import Array, Range
from lsq_core.data.selection import PointEdit
from lsq_core.search import windows
from lsq_core.search.grid import at_points
from lsq_ui.scene.changes import changed
from lsq_ui.scene.kinds import ROW, Numbers
from lsq_ui.scene.settings import MAX_GUESSES, MAX_POINT_EDITS, Scene
from lsq_ui.study.study import MAX_EDITABLE_ROWS
from lsq_ui.text.equations import height_name
from lsq_ui.text.markup import render
from lsq_ui.text.numbers import number
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control, button, buttons, segments, sliders, track_over
from lsq_ui.views.figures.description import padded
from lsq_ui.views.figures.prepared import prepare
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.figures.surface import Surface
from lsq_ui.views.readings import fit_readings, reading
from lsq_ui.views.sidebar import surface_controls
from lsq_ui.views.step import Area, Reading, View
from lsq_ui.views.steps import grid


def _frame(context: Context) -> list[Range]:
    fit, pair, guess = context.study.fit, context.pair, context.scene.guess
    wanted, subject = windows.guessing_window(fit, pair), [(value, value) for value in fit.values[pair]]
    if len(guess) == len(pair):
        subject = [(min(best, mine), max(best, mine)) for (best, _), mine in zip(subject, guess, strict=True)]
        if not windows.contains(wanted, np.array(guess)):
            wanted = [
                windows.round_outward(*padded(span, [mine])) for span, mine in zip(wanted, guess, strict=True)
            ]
    return context.frame("guess", wanted, subject)


def _current(context: Context) -> tuple[float, ...]:
    """The guess, which starts as a plainly poor one."""
    if len(context.scene.guess) == len(context.pair):
        return context.scene.guess
    starts = []
    for (low, high), share in zip(_frame(context), (0.75, 0.2), strict=False):
        step = windows.round_up((high - low) / 50)
        starts.append(float(f"{round((low + share * (high - low)) / step) * step:.14g}"))
    return tuple(starts)


def _tried(context: Context) -> Array:
    """Every guess so far, the current one last."""
    size, guesses, current = len(context.pair), context.scene.guesses, _current(context)
    earlier = guesses[: len(guesses) // size * size]
    return np.reshape(earlier if earlier[-size:] == current else earlier + current, (-1, size))


def _notice(context: Context, ssq: float, lowest: float) -> str:
    fit, height = context.study.fit, height_name(context.study.problem)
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
    if context.scene.reveal and study.is_editable and context.scene.tool == "move":
        return "Drag a data point far out, and see how far the fit follows."
    if study.problem.is_line:
        return "Drag the line, or press anywhere on the surface. Make the total small."
    return "Press anywhere on the surface, or move the sliders. Make the total small."


def _residual_style(context: Context) -> str:
    """Squares would misstate any other loss."""
    style = context.scene.residuals
    return "sticks" if style == "squares" and not context.study.problem.is_squares else style


def show(context: Context) -> View:
    scene, study = context.scene, context.study
    surface, scatter = Surface(context, context.backdrop(_frame(context))), Scatter(context, scene.reveal)
    tried = _tried(context)
    values, heights = at_points(study.fit, context.pair, tried, scene.others == "refit")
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
        dark.traces = [trace | {"veiled": True} for trace in dark.traces if trace["role"] != "contour"]
        if dark.colorbar:
            dark.colorbar["ticks"] = dark.colorbar["ticks"][1:]  # the lowest would give the answer away
        if not study.has_curve:
            data.traces = [
                trace | {"name": "Observed = predicted"} if trace["role"] == "fit" else trace
                for trace in data.traces
            ]
    if not study.has_curve:
        data.x.title = f"{study.selected.y.name} predicted by the guess"
    guess: dict[str, Any] = {
        "tried": tried.tolist(),
        "ssq": float(heights[-1]),
        "lowest": lowest,
        "full_bar": 1.3 * float(np.fmax(heights[0], lowest)),
        "residuals": _residual_style(context),
        "handles": study.problem.is_line,
        "tool": scene.tool if study.is_editable else None,
        "steps": [step for _, _, step in map(track_over, _frame(context))],
        "wording": _wording(context),
    }
    names = [study.problem.names[k] for k in context.pair]
    rows = sorted(
        zip(range(1, len(tried) + 1), tried.tolist(), heights.tolist(), strict=True), key=lambda row: -row[0]
    )
    best = study.fit.ssq if scene.reveal else None
    return View(
        data,
        Area([dark]),
        Area(
            html=render(
                "guess.html", "scores", surface.height, names, rows[:12], lowest, best, study.fit_name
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
    if problem.is_line:
        x, y = problem.predictors[0].name, problem.response.name
        return [f"{y} = ", " + ", f" {x}"] if context.pair == [0, 1] else [f"{y} = ", f" {x}"]
    return [f"{', ' * bool(place)}{name} = " for place, name in enumerate(names)] + [""]


def controls(context: Context) -> list[Control]:
    scene, study = context.scene, context.study
    names = [study.problem.names[k] for k in context.pair]
    reveal = (
        button("Hide the answer", reveal="no")
        if scene.reveal
        else button("Reveal", primary=True, reveal="yes")
    )
    unsuited = () if study.problem.is_squares else ("squares",)
    made = [
        *surface_controls(context),
        sliders("guess", _current(context), [*map(track_over, _frame(context))], names, main=True),
        buttons("reveal", reveal, button("Start again", start_again=""), main=True),
        buttons("to-grid", button("Set the grid from my guesses", grid_from_guesses="")),
        segments(replace(scene, residuals=_residual_style(context)), "residuals", without=unsuited),
    ]
    if study.is_editable or scene.edits:
        untouched = not scene.edits
        undo, reset = (
            button("Undo", disabled=untouched, undo=""),
            button("Reset points", disabled=untouched, edits=""),
        )
        made += [segments(scene, "tool"), buttons("edits", undo, reset)]
    return made


def _guess(context: Context, texts: list[str]) -> Scene:
    size = len(context.pair)
    guess = Numbers(size, size).parse(texts)
    earlier = tuple(_tried(context).ravel().tolist())
    history = earlier if earlier[-size:] == guess else earlier + guess
    return replace(context.scene, guess=guess, guesses=history[-MAX_GUESSES * size :])


def _grid_from_guesses(context: Context, texts: list[str]) -> Scene:
    """Ranges that hold the better half of the guesses."""
    tried = _tried(context)
    if len(tried) < 3:
        raise InputError("Make at least two guesses first.")
    heights = at_points(context.study.fit, context.pair, tried, context.scene.others == "refit")[1]
    better = tried[np.argsort(heights)[: max(len(tried) // 2, 2)]]
    ranges = [windows.round_outward(*padded(column, share=0.3)) for column in better.T]
    return changed(context.scene, step="grid", window=grid.flat(ranges))


def _edit(context: Context, row: int, texts: list[str]) -> Scene:
    study, edits = context.study, context.scene.edits
    if not study.is_editable:
        raise InputError(f"Points can be edited with one x and up to {MAX_EDITABLE_ROWS} rows.")
    edit: PointEdit = (row, math.nan, math.nan)
    if texts:
        (x, y), (shift, scale) = Numbers(2, 2).parse(texts), study.selected.x_shift
        edit = (row, float(f"{x * scale + shift:.12g}"), float(f"{y:.12g}"))
    if len(edits) >= MAX_POINT_EDITS:  # keep the points, and give up the history
        edits = tuple({each[0]: each for each in edits}.values())
    if len(edits) >= MAX_POINT_EDITS:
        raise InputError("That is too many edits. Reset the points to start again.")
    # Where the guess has not been touched it would otherwise drift with the data.
    guess = _current(context) if context.scene.step == "guess" else context.scene.guess
    return changed(context.scene, edits=(*edits, edit), guess=guess)


def _move_point(context: Context, texts: list[str]) -> Scene:
    """A row and its new place. A row alone is removed."""
    row = ROW.parse(texts[:1])
    if row not in context.study.selected.rows:
        raise InputError("That point is no longer there.")
    if len(texts) == 1 and len(context.study.selected.rows) <= context.study.squares_problem.p + 1:
        raise InputError("The fit needs every point that is left.")
    return _edit(context, int(row or 0), texts[1:])


def _add_point(context: Context, texts: list[str]) -> Scene:
    if len(context.study.selected.rows) >= MAX_EDITABLE_ROWS:
        raise InputError(f"Points can be added up to {MAX_EDITABLE_ROWS} rows.")
    taken = [len(context.study.source.frame) - 1, *(row for row, _, _ in context.scene.edits)]
    return _edit(context, max(taken) + 1, texts)


actions = {
    "guess": _guess,
    "start_again": lambda context, _: changed(context.scene, guess=(), guesses=(), reveal=False),
    "grid_from_guesses": _grid_from_guesses,
    "move_point": _move_point,
    "add_point": _add_point,
    "undo": lambda context, _: changed(context.scene, edits=context.scene.edits[:-1]),
}
