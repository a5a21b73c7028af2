"""What a formula's shape says about its parameters: which are linear, and their units."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np

from lsq_core.common import Array
from lsq_core.formula.tree import Tree


def is_linear_in(tree: Tree, chosen: Collection[int]) -> bool:
    """Whether the formula is a constant plus a multiple of each chosen parameter."""
    degrees: list[int] = []  # 2 stands for anything but constant or linear
    for kind, value, places in tree.nodes:
        operands = [degrees[place] for place in places]
        if kind != "op":
            degrees.append(kind == "par" and value in chosen)
        elif value in ("+", "-", "neg"):
            degrees.append(max(operands))
        elif value == "*" or (value == "/" and not operands[1]):
            degrees.append(sum(operands))
        else:
            degrees.append(2 * any(operands))
    return degrees[-1] <= 1


@lru_cache(maxsize=256)
def linear_parameters(tree: Tree) -> tuple[int, ...]:
    """Parameters that one linear solve settles together, once the others are given."""
    chosen: tuple[int, ...] = ()
    for k in range(len(tree.parameters)):
        if is_linear_in(tree, (*chosen, k)):
            chosen = (*chosen, k)
    return chosen


@lru_cache(maxsize=256)
def units(tree: Tree, predictors: int) -> Array:
    """Each parameter's units as powers of those of the predictors and y, of shape (p, predictors + 1).

    Dimensional analysis: terms of a sum agree, arguments of functions are pure numbers, and the whole
    is in the units of y. These are linear equations in the powers, met as nearly as they can be.
    """
    p = len(tree.parameters)
    basis = np.eye(p + predictors + 1)
    pure = np.zeros(len(basis))
    powers: list[Array] = []
    must_vanish = []
    for kind, value, places in tree.nodes:
        if kind != "op":
            powers.append(pure if kind == "num" else basis[value + (p if kind == "x" else 0)])
            continue
        left, right, last = powers[places[0]], powers[places[-1]], tree.nodes[places[-1]]
        if value in ("+", "-", "neg", "abs"):
            must_vanish.append(left - right)
            powers.append(left)
        elif value in ("*", "/"):
            powers.append(left + right if value == "*" else left - right)
        elif value == "sqrt" or (value == "^" and last.kind == "num" and last.value <= 20):
            powers.append(left * (0.5 if value == "sqrt" else last.value))
        else:
            # People write x^b and log(x + c) whatever x is measured in, so those count for little.
            must_vanish += [1e-3 * left] if value in ("^", "log", "log10") else [left]
            must_vanish += [right] if value == "^" else []
            powers.append(pure)
    equations = np.array([*must_vanish, 0.03 * (powers[-1] - basis[-1])])
    return np.round(2 * np.linalg.lstsq(equations[:, :p], -equations[:, p:])[0]) / 2
