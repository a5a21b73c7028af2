"""A scene's grid: its axes, its window and its search."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import lsq_core as lsq
from lsq_core.common import Range
from lsq_core.search import windows
from lsq_core.search.grid import MAX_CELLS
from lsq_core.solvers.solver import MAX_EVALUATIONS
from lsq_ui.scene.settings import Scene, lapsing_defaults
from lsq_ui.views.context import Context
from lsq_ui.views.searches.budget import affordable, cost, timely_grid, usual_points

USUAL_POINTS = {1: 200, 2: 200, 3: 50, 4: 20}
_USUAL_EVALUATIONS = 3e8


def flat(window: Sequence[Range]) -> tuple[float, ...]:
    """Ranges as a setting holds them: low, high, low, high, …"""
    return tuple(map(float, chain(*window)))


def ranges_of(numbers: Sequence[float]) -> list[Range]:
    """The reverse of `flat`."""
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def varied(context: Context) -> list[int]:
    """The parameters that have an axis."""
    return context.order[: max(context.scene.span, 2)]


def points(context: Context) -> int:
    """Points a side: as set, or the usual number if there is time for it."""
    over = varied(context)
    wanted = usual_points(context, USUAL_POINTS[len(over)])
    usual = affordable(context, wanted, over, context.scene.others, _USUAL_EVALUATIONS)
    return context.scene.points or usual


def window(context: Context) -> list[Range]:
    """The ranges that were set, and round ones for any axis that has none."""
    over, given = varied(context), ranges_of(context.scene.window)
    if len(given) >= len(over):
        return given[: len(over)]
    return given + windows.first_window(context.study.fit, over, points(context))[len(given) :]


def refuse_if_too_large(context: Context) -> None:
    """Past a limit the core refuses at once, in place of a coarse picture being shown first."""
    over, others, side = varied(context), context.scene.others, points(context)
    if side ** len(over) > MAX_CELLS or cost(context, side, over, others) > MAX_EVALUATIONS:
        lsq.grid_search(context.study.problem, window(context), side, over, others)


def search(context: Context, ranges: Sequence[Range] | None = None) -> lsq.Grid:
    """The scene's grid, over its own window unless `ranges` are given."""
    refuse_if_too_large(context)
    over, others, side = varied(context), context.scene.others, points(context)
    return timely_grid(context, ranges or window(context), side, over, others)


def _example_window(scene: Scene) -> tuple[float, ...]:
    usual = lapsing_defaults(scene)
    return usual["window"] if (scene.across, scene.up) == (usual["across"], usual["up"]) else ()


def _holds_minimum(context: Context) -> bool:
    return windows.contains(window(context), context.study.fit.values[varied(context)])


def _dwarfs_basin(context: Context) -> bool:
    return windows.is_far_wider(window(context), context.study.fit, varied(context))


def fresh_window(context: Context) -> Scene:
    """With the example's own window while that still suits, and else the automatic one."""
    scene = replace(context.scene, window=_example_window(context.scene), passes=())
    return scene if _holds_minimum(context.at(scene)) else replace(scene, window=())


def follow_data(before: Context, scene: Scene, is_on_screen: bool) -> Scene:
    """The window holds still while the data change, until the minimum leaves it or shrinks to a speck."""
    if not scene.window and is_on_screen:
        scene = replace(scene, window=flat(window(before)))
    if not scene.window or before.moving:
        return scene
    after = before.at(scene)
    # A window that was wide already was made so on purpose.
    if not _holds_minimum(after) or (_dwarfs_basin(after) and not _dwarfs_basin(before)):
        return fresh_window(after)
    return scene
