"""Sends sets of parameters downhill: a linear solve for many, then Levenberg–Marquardt for a few."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lsq_core.common import Array, blocks
from lsq_core.models.formula import Formula
from lsq_core.models.formula.structure import (
    linear_parameters,
    nonlinear_parameters,
    offsets,
    parameters_under,
    waves,
)
from lsq_core.models.losses import Loss
from lsq_core.models.losses.normal_equations import squares_step
from lsq_core.models.parameters import Bounds
from lsq_core.solvers.descent import descend
from lsq_core.solvers.starts.frequencies import Tuner
from lsq_core.solvers.starts.rows import Rows, Stack

_BLOCK_VALUES = 16_384
_RACE_VALUES = 65_536
_REWEIGHTINGS = 3
_DAMPING = 1e-13
_ROUNDS = 20
_TOLERANCE = 1e-4
_KNEE = 0.03  # of a scale's first value: above it steps are by ratios, and below it they can cross zero


class Counted(Loss):
    """A loss over a sample whose rows each stand for several. It always descends by reweighted squares."""

    def __init__(self, loss: Loss, counts: Array) -> None:
        self.loss, self.counts = loss, counts

    @property
    def formula(self) -> str:
        return self.loss.formula

    def costs(self, residuals: Array) -> Array:
        return self.loss.costs(residuals) * self.counts

    def pull(self, residuals: Array) -> Array:
        return self.loss.pull(residuals) * self.counts

    def root_weights(self, residuals: Array) -> Array:
        return self.loss.root_weights(residuals) * np.sqrt(self.counts)


class Course:
    """A formula and a loss, with a wall where a wave would become the alias of a slower one."""

    def __init__(self, formula: Formula, loss: Loss, rows: Rows, bounds: Bounds) -> None:
        self.formula, self.loss, self.bounds, tree = formula, loss, bounds, formula.tree
        self.linear = list(linear_parameters(tree))
        self.tuners = [tuner for wave in waves(tree) if (tuner := Tuner(tree, wave, rows)).is_usable]
        self._is_confined = (bounds.lower > 0) | (bounds.upper < 0)
        # An offset trades off against its partners along a straight valley, which ratios would bend.
        summed = frozenset().union(*(parameters_under(tree)[offset.node] for offset in offsets(tree)))
        self.scales = [k for k in nonlinear_parameters(tree) if k not in summed]

    def screen(self, values: Array, rows: Rows, residuals: Array) -> tuple[Array, Array, Array]:
        """The sets with their linear parameters at their best, their heights and their residuals.

        `residuals` are those of some earlier fit, from which a robust loss takes its first weights.
        """
        loss = Counted(self.loss, rows.counts)
        values, left = values.copy(), np.empty((len(values), len(rows)))
        values[:, self.linear] = 0
        for sets in blocks(len(values), _BLOCK_VALUES // len(rows)):
            predicted, slopes = self.formula.linearize(values[sets], rows.x, self.linear)
            targets, slopes = (rows.y - predicted) * rows.root_weights, slopes * rows.root_weights
            left[sets], roots = targets, loss.root_weights(residuals)
            for _ in range(_REWEIGHTINGS if self.linear else 0):
                step = self._linear_values(slopes * roots[..., None, :], targets * roots)
                values[sets, self.linear], left[sets] = step, targets - np.vecmat(step, slopes)
                earlier, roots = roots, loss.root_weights(left[sets])
                if np.array_equal(earlier, roots):
                    break
        heights = loss.total(left)
        heights[~np.isfinite(heights) | self.are_aliases(values)] = np.inf
        return values, heights, left

    def _linear_values(self, slopes: Array, targets: Array) -> Array:
        """Any that would cross a bound stay on it, and the others make up for them."""
        values, bounds = squares_step(slopes, targets, _DAMPING), self.bounds.take(self.linear)
        if not (is_out := bounds.crossed(values)).any():
            return values
        held = np.where(is_out, bounds.clip(values), 0)
        rest = squares_step(slopes * ~is_out[..., None], targets - np.vecmat(held, slopes), _DAMPING)
        return bounds.clip(held + rest)

    def are_aliases(self, values: Array) -> np.ndarray:
        too_fast = np.zeros(len(values), dtype=bool)
        for tuner in self.tuners:
            # A lower bound may well ask for a wave faster than the rows can show.
            if tuner.nyquist < np.inf and not self._is_confined[tuner.wave.parameter]:
                too_fast |= tuner.cycles(values) > tuner.nyquist
        return too_fast


class Heat(NamedTuple):
    course: Course
    racers: Array
    rows: Rows


def race(heats: Sequence[Heat]) -> list[Array]:
    """Where each heat's racers end after a few rounds. The heats must have one model."""
    largest = max(len(heat.racers) for heat in heats) * max(len(heat.rows) for heat in heats)
    # Only under squares is a row that stands for several just a heavier one, as `Stack` takes it.
    size = _RACE_VALUES // max(largest, 1) if heats[0].course.loss.sums_squares else 1
    return [ends for part in blocks(len(heats), size) for ends in _race_together(heats[part])]


def _race_together(heats: Sequence[Heat]) -> list[Array]:
    course, racers = heats[0].course, np.vstack([heat.racers for heat in heats])
    sizes, scales = [len(heat.racers) for heat in heats], course.scales
    codes, knees = np.repeat(np.arange(len(heats)), sizes), _KNEE * np.abs(racers[:, scales])
    loss, groups = course.loss, [heat.rows for heat in heats]
    if not loss.sums_squares:
        (rows,) = groups
        loss, groups = Counted(loss, rows.counts), [replace(rows, counts=np.ones(len(rows)))]
    stack, everything = Stack(groups), range(racers.shape[1])

    def stretch(values: Array) -> Array:
        stretched = np.array(np.broadcast_to(values, racers.shape))
        stretched[:, scales] = np.arcsinh(stretched[:, scales] / knees)
        return stretched

    def natural(stretched: Array, running: np.ndarray) -> Array:
        values = stretched.copy()
        values[:, scales] = knees[running] * np.sinh(stretched[:, scales])
        return values

    def linearize(stretched: Array, running: np.ndarray) -> tuple[Array, Array]:
        values, own = natural(stretched, running), codes[running]
        residuals, slopes = stack.linearize(course.formula.tree, values, own, everything)
        slopes[:, scales] *= np.hypot(knees[running], values[:, scales])[:, :, None]
        for code, heat in enumerate(heats):
            if heat.course.tuners and len(members := np.flatnonzero(own == code)):
                residuals[members[heat.course.are_aliases(values[members])]] = np.nan
        return residuals, slopes

    bounds = Bounds(*map(stretch, course.bounds))
    ends = descend(linearize, stretch(racers), loss, _TOLERANCE, _ROUNDS, course.linear, bounds).values
    return np.split(course.bounds.clip(natural(ends, np.arange(len(racers)))), np.cumsum(sizes)[:-1])
