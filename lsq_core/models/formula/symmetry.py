"""Different parameters can draw the very same curve: a width's sign, a turn of phase, two peaks swapped.

The moves that do so are found once for a formula, by trying them at a few generic points.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product

import numpy as np

from lsq_core.common import Array
from lsq_core.models.formula.evaluation import node_values
from lsq_core.models.formula.structure import (
    angles,
    linear_parameters,
    nonlinear_parameters,
    offsets,
    parameters_under,
    tamed,
)
from lsq_core.models.formula.tree import Tree
from lsq_core.models.parameters import Bounds

_SAME = 1e-9  # relative difference between two curves that is only rounding
_MOST_SWEEPS = 10
_PLATEAUS = ("bottom", "top")  # names that say which is the lower


@dataclass(frozen=True)
class _Move:
    """Phases advance by half turns, then parameters change places, then signs. Last, linear ones blend."""

    half_turns: Array
    order: list[int]
    signs: Array
    blend: Array | None = None

    def apply(self, tree: Tree, values: Array) -> Array:
        if self.half_turns.any():
            values = values + self.half_turns * _turns(tree, values) / 2
        moved = values[:, self.order] * self.signs
        return moved if self.blend is None else moved @ self.blend


def _plateaus(tree: Tree) -> list[int]:
    names = [name.lower() for name in tree.parameters]
    return [names.index(name) for name in _PLATEAUS if name in names]


def is_upside_down(tree: Tree, sets: Array) -> np.ndarray:
    """For each set of values, whether its “bottom” lies above its “top”."""
    return np.asarray((np.diff(sets[:, _plateaus(tree)]) < 0).any(axis=1))


def upright(tree: Tree, values: Array, held: Array, bounds: Bounds) -> Array:
    """With its “bottom” below its “top”, unless a `held` value or another parameter's bound forbids that.

    A bound on a plateau does not forbid it: bottom ≥ 0 would mean nothing if the two could trade names.
    """
    if not is_upside_down(tree, values[None])[0]:
        return values
    turned = plainest(tree, values)
    is_barred = np.delete(bounds.crossed(turned), _plateaus(tree)).any()
    return values if is_barred or (turned != held)[~np.isnan(held)].any() else bounds.clip(turned)


@np.errstate(all="ignore")
def plainest(tree: Tree, values: Array) -> Array:
    """The same curve with the fewest minus signs, phases within half a turn of 0, and terms in order."""
    is_linear = np.isin(np.arange(len(values)), linear_parameters(tree))
    is_shape = ~is_linear & ~np.isin(np.arange(len(values)), list(_phases(tree)))

    def oddness(sets: Array) -> Array:
        is_negative = sets < 0
        minus_signs = [is_negative[:, is_shape].sum(axis=1), is_negative[:, is_linear].sum(axis=1)]
        return np.column_stack([is_upside_down(tree, sets), *minus_signs, sets[:, is_shape]])

    return _least(tree, values[None], np.zeros(len(values)), oddness)[0]


@np.errstate(all="ignore")
def nearest_equivalent(tree: Tree, values: Array, reference: Array) -> Array:
    """For each set of `values`, the parameters of the same curve that lie nearest `reference`."""

    def distance(sets: Array) -> Array:
        turns = np.abs(_turns(tree, sets))
        sizes = np.where(turns > 0, turns, np.abs(sets) + np.abs(reference))
        return np.square((sets - reference) / np.where(sizes > 0, sizes, 1)).sum(axis=1, keepdims=True)

    return _least(tree, np.atleast_2d(values), reference, distance).reshape(values.shape)


@np.errstate(all="ignore")
def equivalents(tree: Tree, values: Array) -> Array:
    """These values, then those that each move makes of them. All draw the same curve."""
    return np.vstack([values, *(move.apply(tree, values[None]) for move in _moves(tree))])


def _least(tree: Tree, sets: Array, centre: Array, cost: Callable[[Array], Array]) -> Array:
    """Make every move that lowers the cost, whose columns are compared in turn, until none does."""
    sets = _unwound(tree, sets, centre)
    for _ in range(_MOST_SWEEPS):
        before = sets
        for move in _moves(tree):
            moved = _unwound(tree, move.apply(tree, sets), centre)
            change = cost(moved) - cost(sets)
            first_change = change[np.arange(len(sets)), (change != 0).argmax(axis=1)]
            sets = np.where(first_change[:, None] < 0, moved, sets)
        if np.array_equal(sets, before, equal_nan=True):
            break
    return sets


def _unwound(tree: Tree, sets: Array, centre: Array) -> Array:
    turns = _turns(tree, sets)
    return np.where(turns != 0, sets - turns * np.round((sets - centre) / turns), sets)


@lru_cache(maxsize=256)
def _phases(tree: Tree) -> dict[int, int]:
    """By parameter, the angle that it advances."""
    phases = [offset.parameter for offset in offsets(tree) if offset.is_phase]
    under = parameters_under(tree)
    found = {k: next((angle for angle in angles(tree) if k in under[angle]), None) for k in phases}
    tree, generic = tamed(tree), _generic_values(tree)
    return {
        k: angle
        for k, angle in found.items()
        if angle is not None
        and _are_same(tree, generic + np.eye(generic.shape[1])[k] * _turn(tree, generic, k, angle))[0]
    }


def _turn(tree: Tree, sets: Array, k: int, angle: int) -> Array:
    """How far parameter k moves to advance the angle by a whole turn, of shape (sets, 1)."""
    at_zero, at_one = sets.copy(), sets.copy()
    at_zero[:, k], at_one[:, k] = 0, 1
    for x in (0.0, 1.0):  # at x = 0 nothing cancels, but a log is undefined there
        point = [np.array([x])] * tree.predictor_count
        rate = node_values(tree, at_one, point)[angle] - node_values(tree, at_zero, point)[angle]
        if np.isfinite(rate).any():
            break
    return math.tau / rate


def _turns(tree: Tree, sets: Array) -> Array:
    """A whole turn of each phase, and 0 for other parameters."""
    turns = np.zeros(sets.shape)
    for k, angle in _phases(tree).items():
        turns[:, k : k + 1] = _turn(tree, sets, k, angle)
    return turns


def _generic_values(tree: Tree) -> Array:
    return np.random.default_rng(0).uniform(0.5, 1.5, (1, len(tree.parameters)))


def _are_same(tree: Tree, sets: Array) -> np.ndarray:
    """Which of these draw the curve that the generic values do."""
    x = list(np.random.default_rng(1).uniform(0.1, 3, (tree.predictor_count, 8)))
    original, moved = (node_values(tree, values, x)[-1] for values in (_generic_values(tree), sets))
    defined = np.isfinite(original)
    agree = np.abs(moved - original) <= _SAME * np.abs(original)
    return (agree | ~defined).all(axis=1) & (defined.sum() > 1)


def _swaps(tree: Tree) -> set[tuple[int, ...]]:
    """The orders of the parameters that exchange two parts of the same shape."""
    by_shape: dict[tuple, list[list[int]]] = {}
    for place in range(len(tree.nodes)):
        part = tree.subtree(place)
        shape = tuple("par" if kind == "par" else (kind, value) for kind, value, _ in part)
        by_shape.setdefault(shape, []).append([value for kind, value, _ in part if kind == "par"])
    orders = set()
    for parts in by_shape.values():
        for left, right in combinations(parts, 2):
            order = list(range(len(tree.parameters)))
            for first, second in zip(left, right, strict=True):
                order[first], order[second] = second, first
            if len(set(order)) == len(order):
                orders.add(tuple(order))
    return orders


@lru_cache(maxsize=256)
def _moves(tree: Tree) -> list[_Move]:
    p, generic, tree = len(tree.parameters), _generic_values(tree), tamed(tree)
    every_sign = np.array(list(product([1.0, -1.0], repeat=p)))
    unmoved = tuple(range(p))
    shuffles = [(np.zeros(p), list(order)) for order in sorted(_swaps(tree) | {unmoved})]
    shuffles += [(np.eye(p)[k], list(unmoved)) for k in _phases(tree)]
    moves = []
    for half_turns, order in shuffles:
        trials = _Move(half_turns, order, every_sign).apply(tree, generic)
        moves += [_Move(half_turns, order, signs) for signs in every_sign[_are_same(tree, trials)]]
    flips = [k for k in nonlinear_parameters(tree) if not any(move.signs[k] < 0 for move in moves)]
    return moves[1:] + [move for k in flips if (move := _mirror(tree, k))]  # the first changes nothing


def _mirror(tree: Tree, k: int) -> _Move | None:
    """A change of sign that the linear parameters undo together: a step up from c is one down from c + K."""
    generic, linear = _generic_values(tree), list(linear_parameters(tree))
    p = generic.shape[1]
    signs, blend, units = (
        np.where(np.arange(p) == k, -1.0, 1.0),
        np.eye(p),
        np.tile(generic, (len(linear), 1)),
    )
    units[:, linear] = np.eye(len(linear))
    x = list(np.random.default_rng(2).uniform(0.1, 3, (tree.predictor_count, 4 * p)))
    before, after = (node_values(tree, sets, x)[-1] for sets in (units, units * signs))
    if len(linear) < 2 or not np.isfinite(before + after).all():
        return None
    blend[np.ix_(linear, linear)] = np.round(np.linalg.lstsq(after.T, before.T)[0].T)
    move = _Move(np.zeros(p), list(range(p)), signs, blend)
    return move if _are_same(tree, move.apply(tree, generic))[0] else None
