"""The optimizers' paths: on the surface, against the iteration, and for the player."""

import math
from typing import Any

import numpy as np

import lsq_core as lsq
from lsq_core.common import Array, Range
from lsq_core.search import windows
from lsq_core.search.optimizers import METHODS
from lsq_ui.views.context import Context
from lsq_ui.views.figures.description import LOOKS, Axis, Figure, line, markers, pack, padded
from lsq_ui.views.figures.surface import Surface
from lsq_ui.views.searches import grid

_DIVERGING_STEPS_FRAMED = 6
_SHAPES_FRAMED = 20
_FARTHEST_FRAMED = 2  # widths of the ground between the start and the minimum
_DECADES_ABOVE_START = 3  # of a diverging run's height
_STEPS_DRAWN_IN_FULL = 150
_LATER_PAIRS_DRAWN = 40
_STEPS_MARKED = 25
_FEWEST_ITERATIONS_FRAMED = 10
# Rounding in a height, as shares of the minimum and of Σy², and a floor that keeps its logarithm finite.
_ROUNDING_OF_MINIMUM = 1e-15
_ROUNDING_OF_Y = 1e-28
_SMALLEST_GAP = 1e-300


def _drawn(run: lsq.Run) -> np.ndarray:
    """The iterations worth drawing. Later ones come in pairs, which keeps a zigzag's two sides."""
    last = run.iterations
    if last <= _STEPS_DRAWN_IN_FULL:
        return np.arange(last + 1)
    later = np.geomspace(_STEPS_DRAWN_IN_FULL, last - 1, _LATER_PAIRS_DRAWN).astype(int)
    return np.unique(np.r_[:_STEPS_DRAWN_IN_FULL, later, later + 1, last])


def surface_ranges(context: Context, found: list[lsq.Run]) -> list[Range]:
    """The surface's axes, which hold the minimum, and the paths as far as one does not dwarf the others."""
    fit, pair = context.study.fit, context.pair
    visited = []
    for run in found:
        path = run.path[:_DIVERGING_STEPS_FRAMED] if run.status == "diverged" else run.path
        visited.append(path[:, pair])
    visited += [shape[:, pair] for run in found for shape in run.shapes[:_SHAPES_FRAMED]]
    around = windows.first_window(fit, pair) if fit.problem.solver.is_exact else grid.window(context)[:2]
    held = np.vstack([*visited, fit.values[pair]])
    if starts := [run.path[0, pair] for run in found if not METHODS[run.method].takes_interval]:
        ground = np.vstack([*starts, fit.values[pair], np.transpose(around)])
        reach = _FARTHEST_FRAMED * np.ptp(ground, axis=0)
        held = held[((ground.min(axis=0) - reach <= held) & (held <= ground.max(axis=0) + reach)).all(axis=1)]
    wanted = [padded(column, near, share=0.1) for column, near in zip(held.T, around, strict=True)]
    if context.study.selection.centre and context.study.selection.scale:
        half = max(high - low for low, high in wanted) / 2
        wanted = [((low + high) / 2 - half, (low + high) / 2 + half) for low, high in wanted]
    return context.frame("optimize", wanted, list(zip(held.min(axis=0), held.max(axis=0), strict=True)))


def add_path(surface: Surface, run: lsq.Run) -> None:
    drawn = _drawn(run)
    x, y = surface.place(run.path[drawn], run.ssq_path[drawn])
    marked = np.r_[: min(len(x), _STEPS_MARKED), -1]
    surface.traces += [
        line(x, y, run.method, METHODS[run.method].label, halo=True, path=run.method, keyed_symbol=True),
        markers(x[marked], y[marked], run.method, size=7, halo=True, path=run.method),
    ]


def _gaps(run: lsq.Run, best: lsq.Fit) -> Array:
    """log₁₀(SSQ − minimum), down to where rounding takes over."""
    rounding = _ROUNDING_OF_MINIMUM * best.ssq + _ROUNDING_OF_Y * best.problem.y_squares + _SMALLEST_GAP
    return np.log10(np.maximum(run.ssq_path - best.ssq, rounding))


def progress_figure(context: Context, found: list[lsq.Run]) -> Figure:
    """Both axes are logarithmic, since one method needs 2 iterations where another needs 2,000."""
    fit, traces = context.study.fit, []
    for run in found:
        drawn = _drawn(run)
        x, y = np.log10(drawn + 1), _gaps(run, fit)[drawn]
        traces += [
            line(x, y, run.method, path=run.method),
            markers(x[-1:], y[-1:], run.method, size=9, path=run.method),
        ]
    longest = max(max(run.iterations for run in found), _FEWEST_ITERATIONS_FRAMED)
    top = max(_gaps(run, fit)[0] for run in found) + _DECADES_ABOVE_START
    gaps = padded(*(np.minimum(trace["y"], top) for trace in traces))
    wanted = [(-0.05, math.log10(longest + 1) + 0.15), gaps]
    x_range, y_range = context.frame("progress", wanted)
    title = f"{fit.problem.height_name} − min"
    alt = f"{title} by iteration. " + " ".join(f"{METHODS[run.method].label}: {run.reason}" for run in found)
    axes = Axis("iteration", x_range, "counts"), Axis(title, y_range, "powers")
    return Figure("progress", "Progress", alt, *axes, traces)


def replay_of(run: lsq.Run, surface: Surface, best: lsq.Fit) -> dict[str, Any]:
    """What the browser's player needs to play one run."""
    drawn = _drawn(run)
    path, heights = run.path[drawn], run.ssq_path[drawn]
    x, y = surface.place(path, heights)
    arrays = {"iterations": drawn, "x": x, "y": y, "ssq": heights, "gaps": _gaps(run, best)[drawn]}
    replay: dict[str, Any] = {name: pack(values) for name, values in arrays.items()}
    replay |= {"method": run.method, "label": METHODS[run.method].label, "look": LOOKS[run.method]}
    replay["working"] = pack(run.problem.bound.working(run.problem.parameters.for_model(path)))
    if run.shapes:
        corners = np.array([run.shapes[iteration] for iteration in drawn])
        x, y = surface.place(corners.reshape(-1, run.problem.p))
        replay["shapes"] = {"corners": corners.shape[1], "x": pack(x), "y": pack(y)}
    return replay
