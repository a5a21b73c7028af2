"""A search with some of a formula's parameters held: to it they are numbers."""

import copy
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lsq_core.common import Array
from lsq_core.models.formula import Formula
from lsq_core.models.formula.tree import Node, Tree
from lsq_core.models.losses import Loss
from lsq_core.models.parameters import Bounds
from lsq_core.solvers.starts.rows import Rows
from lsq_core.solvers.starts.search import search_basins


def search_holding(formula: Formula, held: Array, bounds: Bounds, rows: Rows, loss: Loss) -> Array:
    """Starts for all the formula's parameters, the lowest first. `held` is NaN for those that are free."""
    is_free = np.isnan(held)
    if not is_free.any():
        return held[None]
    if not is_free.all():
        numbers = tuple((k, float(held[k])) for k in np.flatnonzero(~is_free).tolist())
        formula = copy.copy(formula)
        formula.tree = _with_numbers(formula.tree, numbers)
    found = search_basins(formula, rows, loss, bounds.take(is_free)).values
    values = np.tile(held, (len(found), 1))
    values[:, is_free] = found
    return values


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
