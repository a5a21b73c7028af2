"""Grid search: the SSQ of every combination of evenly spaced parameter values."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lsq_core.checkpoints import checkpoint
from lsq_core.common import HIGHEST, Array, Range, blocks, lazy
from lsq_core.errors import InputError
from lsq_core.minimum import Minimum
from lsq_core.models.parameters import Start
from lsq_core.problem import Problem
from lsq_core.solvers.bowl import Bowl
from lsq_core.solvers.solver import MAX_EVALUATIONS

MAX_AXES = 4
MAX_POINTS = 1_000
MAX_CELLS = 4_000_000
_BLOCK_VALUES = 500_000
_WIDEST = 1e150  # a range beyond this cannot be squared


@dataclass(frozen=True, eq=False)
class Grid:
    """The first axis is the outer loop. Cells where the model is undefined hold NaN."""

    problem: Problem
    over: tuple[int, ...]  # which parameter each axis varies
    axes: tuple[Array, ...]
    floor: float
    rise: Array  # SSQ − floor, kept apart so that a tiny window still has a shape
    anchor: Array  # where the parameters without an axis are held, or follow from
    bowl: Bowl | None = None
    refitted: Array | None = None  # all parameters by flat cell, where each cell was searched
    seconds: float = 0.0

    @property
    def surface(self) -> Array:
        """The SSQ of every cell."""
        return self.floor + self.rise

    @lazy
    def best(self) -> int:
        """The lowest cell's flat index."""
        return int(self.rise.argmin() if self.bowl else np.nanargmin(self.rise))

    @lazy
    def values(self) -> Array:
        return self.cells(np.array([self.best]))[0]

    @property
    def params(self) -> pd.Series:
        return self.problem.parameters.series(self.values)

    @property
    def ssq(self) -> float:
        return self.floor + float(self.rise.flat[self.best])

    @property
    def window(self) -> list[Range]:
        return [(float(axis[0]), float(axis[-1])) for axis in self.axes]

    @property
    def on_edge(self) -> bool:
        place = np.unravel_index(self.best, self.rise.shape)
        return any(index in (0, len(axis) - 1) for index, axis in zip(place, self.axes, strict=True))

    def cells(self, flat: np.ndarray) -> Array:
        """All the parameters at these flat indexes, one row a cell."""
        if self.refitted is not None:
            return self.refitted[flat]
        place = np.unravel_index(flat, self.rise.shape)
        varied = np.column_stack([axis[index] for axis, index in zip(self.axes, place, strict=True)])
        over = list(self.over)
        if self.bowl:
            values = self.anchor + (varied - self.anchor[over]) @ self.bowl.follow.T
        else:
            values = np.tile(self.anchor, (len(varied), 1))
        values[:, over] = varied
        return values

    def underside(self, *kept: int) -> Array:
        """The least rise over all the other axes: a profile for one axis, a surface for two."""
        others = tuple(axis for axis in range(len(self.axes)) if axis not in kept)
        return np.fmin.reduce(self.rise, axis=others) if others else self.rise

    def face(self, most: int) -> "Face":
        """The first one or two axes, at the best of any further axes.

        They are thinned evenly to `most` points a side, in such a way that the best cell is kept.
        """
        strides = [math.ceil(len(axis) / most) for axis in self.axes[:2]]
        best = np.unravel_index(self.best, self.rise.shape)
        thinned = tuple(
            slice(int(k) % stride, None, stride) for k, stride in zip(best, strides, strict=False)
        )
        axes = tuple(axis[part] for axis, part in zip(self.axes, thinned, strict=False))
        return Face(self, thinned, axes, self.underside(*range(len(axes)))[thinned])


@dataclass(frozen=True, eq=False)
class Face:
    """The part of a grid that one plot can show."""

    grid: Grid
    thinned: tuple[slice, ...]
    axes: tuple[Array, ...]
    rise: Array

    @property
    def best(self) -> int:
        """The flat index here of the grid's best cell."""
        place = np.unravel_index(self.grid.best, self.grid.rise.shape)
        kept = [k // part.step for k, part in zip(place, self.thinned, strict=False)]
        return int(np.ravel_multi_index(kept, self.rise.shape))

    def cells(self) -> Array:
        """All the parameters, one row a cell."""
        shape = self.grid.rise.shape[:2]
        behind = np.nan_to_num(self.grid.rise, nan=np.inf).reshape(*shape, -1)
        flat = np.arange(math.prod(shape)).reshape(shape) * behind.shape[-1] + behind.argmin(axis=-1)
        return self.grid.cells(flat[self.thinned].ravel())


def at_points(best: Minimum, over: Sequence[int], points: Array, refit_others: bool) -> tuple[Array, Array]:
    """All the parameters, and the SSQ, at any points of the surface that a grid over `over` samples."""
    problem = best.problem
    values = np.tile(best.values, (len(points), 1))
    values[:, list(over)] = points
    return problem.solver.refit(values, problem.parameters.other_than(over) if refit_others else [])


def grid_search(
    problem: Problem,
    ranges: Sequence[Range],
    points: int | Sequence[int] = 200,
    over: Sequence[str | int] | None = None,
    others: str = "refit",
    start: Start | Minimum = None,
) -> Grid:
    """The height of every cell of a grid.

    Args:
        problem: The data, model and loss.
        ranges: One (low, high) for each axis, ends included.
        points: How many values each axis takes.
        over: The parameters that get an axis, by name or place. By default all do.
        others: What the rest do: "refit" at each cell, or "hold" their best values.
        start: Where a curve's search for those best values begins, or a fit that has them.

    Example:
        >>> import lsq_core as lsq
        >>> lsq.grid_search(lsq.Problem(lsq.simulate()), [(10, 50), (5, 15)]).params.round(2).tolist()
        [31.91, 9.52]
    """
    began = time.perf_counter()
    varied = tuple(range(problem.p)) if over is None else tuple(map(problem.parameters.position, over))
    axes = _axes(problem, varied, ranges, points)
    if others not in ("refit", "hold"):
        raise InputError('The other parameters must be "refit" or "hold".')
    if bowl := problem.solver.bowl(varied, others == "refit"):
        grid = _from_bowl(problem, varied, axes, bowl)
    else:
        grid = _cell_by_cell(problem, varied, axes, others == "refit", start)
    return replace(grid, seconds=time.perf_counter() - began)


def _from_bowl(problem: Problem, varied: tuple[int, ...], axes: tuple[Array, ...], bowl: Bowl) -> Grid:
    with np.errstate(over="ignore", invalid="ignore"):
        rise = bowl.rise([axis - bowl.bottom[k] for axis, k in zip(axes, varied, strict=True)])
    if not math.isfinite(rise.max()):
        raise InputError("The SSQ overflows in this window. Narrow the ranges.")
    return Grid(problem, varied, axes, bowl.floor, rise, bowl.bottom, bowl)


def _cell_by_cell(
    problem: Problem,
    varied: tuple[int, ...],
    axes: tuple[Array, ...],
    refit_others: bool,
    start: Start | Minimum,
) -> Grid:
    others = problem.parameters.other_than(varied)
    free = others if refit_others else []
    shape = tuple(map(len, axes))
    count = math.prod(shape)
    if (evaluations := problem.solver.evaluations(count, bool(free))) > MAX_EVALUATIONS:
        raise InputError(
            f"{count:,} cells on {problem.n:,} rows need {evaluations:,} evaluations; the ceiling is "
            f"{MAX_EVALUATIONS:,}. Use fewer points a side{' or hold the other parameters' if free else ''}."
        )
    anchor = np.zeros(problem.p)
    if others:
        anchor = (start if isinstance(start, Minimum) else Minimum.of(problem, start)).values
    heights = np.empty(count)
    grid = Grid(problem, varied, axes, 0.0, heights.reshape(shape), anchor)
    refitted = np.empty((count, problem.p)) if free else None
    for part in blocks(count, _BLOCK_VALUES // problem.n):
        checkpoint(part.start / count)
        values, heights[part] = problem.solver.refit(grid.cells(np.arange(part.start, part.stop)), free)
        if refitted is not None:
            refitted[part] = values
    heights[~(heights < HIGHEST)] = np.nan
    if np.isnan(heights).all():
        raise InputError(
            "The model is undefined or overflows in every cell of this window. Change the ranges."
        )
    return replace(grid, refitted=refitted)


def _axes(
    problem: Problem, varied: tuple[int, ...], ranges: Sequence[Range], points: int | Sequence[int]
) -> tuple[Array, ...]:
    names = [problem.names[k] for k in varied]
    if not 1 <= len(set(varied)) == len(varied) <= MAX_AXES:
        raise InputError(f"A grid spans 1 to {MAX_AXES} different parameters. Name them with `over`.")
    try:
        limits = np.array(ranges, dtype=float).reshape(len(varied), 2).tolist()
        counts = np.broadcast_to(np.array(points, dtype=float), len(varied)).tolist()
    except (TypeError, ValueError):
        raise InputError(
            f"Give one (low, high) range and one count for each of {', '.join(names)}."
        ) from None
    for name, (low, high), count in zip(names, limits, counts, strict=True):
        if not -_WIDEST < low < high < _WIDEST:
            raise InputError(f"The range of {name} is empty or reversed: it must run from low to high.")
        if not (2 <= count <= MAX_POINTS and count == int(count)):
            raise InputError(f"Points a side must be a whole number from 2 to {MAX_POINTS:,}.")
    if math.prod(counts) > MAX_CELLS:
        raise InputError(
            f"That grid has {math.prod(counts):,.0f} cells; "
            f"the limit is {MAX_CELLS:,}. Use fewer points a side."
        )
    return tuple(
        np.linspace(low, high, int(count)) for (low, high), count in zip(limits, counts, strict=True)
    )
