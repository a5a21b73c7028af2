"""Grid: try every combination, see the basin, and search again closer in."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import lsq_core as lsq
from lsq_core.common import Range
from lsq_core.search import windows
from lsq_core.search.grid import MAX_AXES, MAX_CELLS
from lsq_ui.scene.changes import changed
from lsq_ui.scene.kinds import Numbers
from lsq_ui.scene.settings import Scene, parse_setting
from lsq_ui.scene.settings.general import MAX_PASSES
from lsq_ui.text.markup import render
from lsq_ui.text.numbers import count, number
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control, boxes, button, buttons, folded, menu
from lsq_ui.views.figures.description import Figure, spot
from lsq_ui.views.figures.prepared import prepare
from lsq_ui.views.figures.profiles import MOST_PROFILES, cloud_profiles, profile_figure, refitted_profile
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.figures.surface import Surface
from lsq_ui.views.readings import compared_readings
from lsq_ui.views.searches.budget import usual_points
from lsq_ui.views.searches.grid import (
    USUAL_POINTS,
    flat,
    fresh_window,
    points,
    ranges_of,
    search,
    varied,
    window,
)
from lsq_ui.views.shared_controls import centring_controls, surface_controls
from lsq_ui.views.step import Action, Area, Reported, Step, View

_VISIBLE_TILT = 0.3  # the cosine between the columns of the design
_RESOLUTIONS = (*range(2, 30), *range(30, 100, 5), *range(100, 300, 10), *range(300, 1_001, 50))
_UNZOOMED = "all"
_ZOOMS = tuple(round(1 + lead * 10.0**power, 6) for power in range(-4, 1) for lead in (1, 1.5, 2, 3, 4, 5, 7))


def _zoom(context: Context) -> float:
    return context.scene.scale or windows.default_zoom(context.study.fit)


def _other_profiles(context: Context, grid: lsq.Grid, heights: Range) -> list[Figure]:
    """For parameters that have no axis, and so no cloud."""
    fit, others = context.study.fit, [k for k in context.order[:MOST_PROFILES] if k not in grid.over]
    top = fit.ssq * _zoom(context) if not fit.is_perfect else heights[1]
    figures = []
    for k in others:
        (span,) = context.frame(f"profile {k}", windows.first_window(fit, [k]), [(fit.values[k],) * 2])
        traces = [refitted_profile(context, k, span, top), spot(fit.values[k], fit.ssq, "fit", size=10)]
        y_range = fit.ssq - 0.07 * (top - fit.ssq), top
        figures.append(profile_figure(fit.problem, k, span, y_range, traces, "The others are re-fitted."))
    return figures


def _passes(context: Context, grid: lsq.Grid) -> list[tuple[lsq.Grid, float]]:
    ranges, size = ranges_of(context.scene.passes), len(grid.over)
    earlier = [
        search(context, ranges[first : first + size]) for first in range(0, len(ranges) - size + 1, size)
    ]
    return [(each, windows.correct_digits(each.values, context.study.fit)) for each in [*earlier, grid]]


def _notice(context: Context, grid: lsq.Grid, standing: str) -> str:
    study, problem = context.study, grid.problem
    text = f"The best of {count(grid.rise.size, 'cell')} is "
    gap = 0 if standing == "exact" else max(grid.ssq - study.fit.ssq, 0)
    text += f"{number(gap, 2)} above the fit’s {problem.height_name}." if gap else "as low as the fit."
    if problem.parameters.bounds.exist:
        return f"{text} Any cell beyond a bound is left blank."
    if gap > study.fit.ssq > 0 and problem.p > 2 and study.can_centre and not study.selection.centre:
        return f"{text} The valley is thinner than the cells; centring x often widens it."
    if grid.bowl and len(grid.over) == 2 and problem.bound.is_line:
        tilt = float(np.prod(grid.bowl.factor[0]) / np.prod(np.linalg.norm(grid.bowl.factor, axis=0)))
        if abs(tilt) > _VISIBLE_TILT:
            return (
                f"{text} The valley tilts: a higher intercept is offset by "
                f"a {'lower' if tilt > 0 else 'higher'} slope."
            )
        return f"{text} With x near zero on average, the valley has little or no tilt."
    return text


def show(context: Context) -> View:
    scene, study = context.scene, context.study
    grid, fit = search(context), study.fit
    scatter, surface = Scatter(context), Surface(context, grid)
    scatter.add_curve(grid.values, "cell", "Best cell")
    scatter.add_fit()
    surface.mark(grid.values, "cell", "Best cell", grid.ssq, size=16)
    surface.mark_landmarks()
    profiles = cloud_profiles(context, grid, None if scene.unzoomed or fit.is_perfect else _zoom(context))
    profiles += _other_profiles(context, grid, profiles[0].y.range)

    warning, standing = "", windows.standing(grid, fit)
    if standing == "lower":
        warning = render("grid.html", "lower_basin")
    elif standing == "outside":
        warning = render("grid.html", "widen", "The minimum lies outside this window.")
    elif grid.on_edge:
        warning = render("grid.html", "widen", "The best cell is on the window’s edge.")
    return View(
        scatter.figure(),
        Area([surface.figure("search")]),
        Area(profiles, render("grid.html", "passes", _passes(context, grid)) if scene.passes else ""),
        compared_readings(
            study, "cell", "Coarse cell" if context.is_coarse else "Best cell", grid.values, grid.ssq
        ),
        _notice(context, grid, standing),
        "Change the points a side, and see whether a cell still lands on the minimum."
        if standing == "exact"
        else "Press Refine, or drag a box on the surface, and count the digits gained.",
        warning,
        replay=lambda: {"prepared": prepare(scatter, surface), "player": "grid"},
    )


def _zoom_controls(context: Context) -> list[Control]:
    """One slider for `scale` and `unzoomed`, which is its far end."""
    if context.study.fit.is_perfect:  # a multiple of 0 is no zoom
        return []
    control = boxes("scale", [_zoom(context)], stops=(*_ZOOMS, _UNZOOMED))
    return [replace(control, values=(_UNZOOMED,), in_force=True) if context.scene.unzoomed else control]


def _choose_zoom(context: Context, texts: list[str]) -> Scene:
    if [text.strip().lower() for text in texts] == [_UNZOOMED]:
        return changed(context.scene, unzoomed=True)
    return changed(context.scene, scale=parse_setting("scale", texts), unzoomed=False)


def controls(context: Context) -> list[Control]:
    scene, problem = context.scene, context.study.problem
    over, side = varied(context), points(context)
    made = surface_controls(context, with_others=len(over) < problem.p)
    if problem.p > 2:
        spans = {}
        for span in range(2, min(problem.p, MAX_AXES) + 1):
            cells = (side if span == len(over) else usual_points(context, USUAL_POINTS[span])) ** span
            spans[str(span)] = f"{span}: {cells:,} cells"
        made.append(menu(scene, "span", spans, str(len(over))))
    row = [
        button("Refine", primary=True, refine=""),
        button("Reset", reset_window=""),
        button("Polish", polish=""),
    ]
    return [
        boxes(
            "points", [side], stops=tuple(n for n in _RESOLUTIONS if n ** len(over) <= MAX_CELLS), main=True
        ),
        buttons("search", *row, main=True),
        *centring_controls(context),
        *folded(boxes("window", flat(window(context)), [problem.names[k] for k in over]), opens=False),
        *folded(*made, *_zoom_controls(context)),
    ]


def _next_pass(context: Context, ranges: Sequence[Range]) -> Scene:
    current = flat(window(context))
    passes = (*context.scene.passes, *current)[-len(current) * MAX_PASSES :]
    return replace(context.scene, window=flat(ranges), passes=passes)


def _zoom_to(context: Context, texts: list[str]) -> Scene:
    """A dragged box. Its first number says which axis its ranges begin at."""
    first, box = Numbers(1, 1).parse(texts[:1]), Numbers(4, 2, ranges=True).parse(texts[1:])
    ranges = window(context)
    for axis, span in zip(range(max(int(first[0]), 0), len(ranges)), ranges_of(box), strict=False):
        ranges[axis] = windows.round_outward(*span)
    return _next_pass(context, ranges)


def _from_best_cell(context: Context) -> tuple[float, ...]:
    return tuple(float(f"{value:.8g}") for value in _finished(context).values)


def _finished(context: Context) -> lsq.Grid:
    return search(replace(context, patient=True))


def _report(context: Context) -> Reported:
    grid = search(context)
    return Reported(compared_readings(context.study, "cell", "Best cell", grid.values, grid.ssq)[:1], grid)


_ACTIONS: dict[str, Action] = {
    "refine": lambda context, _: _next_pass(
        context, windows.refined_window(_finished(context), context.study.fit)
    ),
    "widen": lambda context, _: changed(
        context.scene, window=flat(windows.widened_window(search(context), context.study.fit))
    ),
    "zoom_to": _zoom_to,
    "scale": _choose_zoom,
    "reset_window": lambda context, _: fresh_window(context),
    "polish": lambda context, _: changed(context.scene, step="optimize", start=_from_best_cell(context)),
    "refit_from_cell": lambda context, _: changed(context.scene, initial=_from_best_cell(context)),
}
STEP = Step(show, controls, _ACTIONS, _report, shows_window=True)
