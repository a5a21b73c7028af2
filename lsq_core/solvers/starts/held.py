"""A search with some of a formula's parameters held: to it they are numbers."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from lsq_core.common import Array
from lsq_core.models.formula import Formula
from lsq_core.models.formula.symmetry import upright
from lsq_core.models.formula.tree import Node, Tree
from lsq_core.models.losses import Loss
from lsq_core.models.parameters import Bounds
from lsq_core.solvers.starts.rows import Rows
from lsq_core.solvers.starts.search import search_each


class Quest(NamedTuple):
    rows: Rows
    held: Array  # by the formula's parameters; NaN for those that are free
    bounds: Bounds


def search_holding(formula: Formula, quests: Sequence[Quest], loss: Loss) -> list[Array]:
    """For each quest, starts for all the formula's parameters, the lowest first. Like quests go together."""
    alike: dict[bytes, list[int]] = {}
    for place, quest in enumerate(quests):
        alike.setdefault(np.array([quest.held, *quest.bounds]).tobytes(), []).append(place)
    starts: dict[int, Array] = {}
    for places in alike.values():
        _, held, bounds = quests[places[0]]
        found = _search_alike(formula, held, bounds, [quests[place].rows for place in places], loss)
        if bounds.exist:
            for start in chain.from_iterable(found):
                start[:] = upright(formula.tree, start, held, bounds)
        starts.update(zip(places, found, strict=True))
    return [starts[place] for place in range(len(quests))]


def _search_alike(
    formula: Formula, held: Array, bounds: Bounds, groups: list[Rows], loss: Loss
) -> list[Array]:
    is_free = np.isnan(held)
    if not is_free.any():
        return [held[None].copy()] * len(groups)
    if not is_free.all():
        formula = copy.copy(formula)
        numbers = tuple((k, float(held[k])) for k in np.flatnonzero(~is_free).tolist())
        formula.tree = _with_numbers(formula.tree, numbers)
    starts = []
    for found in search_each(formula, groups, loss, bounds.take(is_free)):
        starts.append(np.tile(held, (len(found.values), 1)))
        starts[-1][:, is_free] = found.values
    return starts


@lru_cache(maxsize=256)  # what is known of a tree is kept by its identity
def _with_numbers(tree: Tree, numbers: tuple[tuple[int, float], ...]) -> Tree:
    given = dict(numbers)
    kept = [k for k in range(len(tree.parameters)) if k not in given]
    nodes: list[Node] = []
    moved: list[int] = []  # where each of the old nodes now stands
    for kind, value, operands in tree.nodes:
        if kind == "par" and value in given:
            nodes.append(Node("num", abs(given[value])))
            if given[value] < 0:  # as the parser has it
                nodes.append(Node("op", "neg", (len(nodes) - 1,)))
        else:
            own = kept.index(value) if kind == "par" else value
            nodes.append(Node(kind, own, tuple(moved[place] for place in operands)))
        moved.append(len(nodes) - 1)
    return replace(tree, nodes=tuple(nodes), parameters=tuple(tree.parameters[k] for k in kept))
