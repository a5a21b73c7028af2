"""How large each parameter is likely to be, by dimensional analysis on the data's own numbers.

Terms of a sum are of like size, a function's argument is near 1, and the whole is as large as y. In
logarithms these are linear equations in the parameters' sizes, met as nearly as they can be.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lsq_core.common import Array
from lsq_core.models.formula.evaluation import node_values
from lsq_core.models.formula.structure import parameters_under, varies_with_x
from lsq_core.models.formula.tree import Tree

# Beside a firm equation's 1. People write x^b and log(x + c) whatever x is measured in.
_WEIGHT_OF_Y, _WEIGHT_OF_A_BASE, _WEIGHT_OF_UNITY = 3e-2, 1e-3, 1e-5
_LARGEST_EXPONENT = 20
_SHARE_BY_VALUE = 0.25  # of lengths that are a row's distance from 0, and not a distance between rows


def exponent_parameters(tree: Tree) -> list[int]:
    """Those in a power that does not vary with x. They are pure numbers, and other sizes follow from them."""
    exponents = [node.operands[1] for node in tree.nodes if node.value == "^"]
    steady = [parameters_under(tree)[place] for place in exponents if not varies_with_x(tree)[place]]
    return sorted(frozenset().union(*steady))


def growth_factors(tree: Tree) -> list[int]:
    """Parameters such as b in b^x. It is their logarithm that has a likely size."""
    powers = [node.operands for node in tree.nodes if node.value == "^"]
    bases = [tree.nodes[base] for base, exponent in powers if varies_with_x(tree)[exponent]]
    return sorted({base.value for base in bases if base.kind == "par"})


def likely_sizes(
    tree: Tree, pure: Array, x: Sequence[Array], y_size: float, random: np.random.Generator
) -> Array:
    """A size for each entry of `pure`, of shape (sets, p), which holds the exponents to reckon with."""
    sets, p = pure.shape
    on_data = node_values(tree, pure[0], x)
    by_set = node_values(tree, pure, [column[:1] for column in x])
    under, varies = parameters_under(tree), varies_with_x(tree)
    # A size is a row for each set: the power of each parameter, then the log of a known factor.
    unit = np.eye(p + 1)
    equations: list[Any] = [unit[k] for k in exponent_parameters(tree)]

    def size_of(place: int) -> Any:
        kind, parameter, _ = tree.nodes[place]
        if not under[place]:
            known = _lengths(on_data[place], sets, random) if varies[place] else abs(on_data[place]) or 1
            return np.multiply.outer(np.log(known), unit[p])
        if kind == "par":
            return unit[parameter]
        return sizes[place]

    sizes: dict[int, Any] = {}
    for place, (kind, operation, operands) in enumerate(tree.nodes):
        if kind != "op" or not under[place]:
            continue
        left, right = size_of(operands[0]), size_of(operands[-1])
        sizes[place] = 0 * unit[p]
        if operation in ("neg", "abs", "sqrt"):
            sizes[place] = left / 2 if operation == "sqrt" else left
        elif operation in ("+", "-"):
            equations.append(left - right)
            sizes[place] = right if varies[operands[1]] and not under[operands[1]] else left
        elif operation in ("*", "/"):
            sizes[place] = left + right if operation == "*" else left - right
        elif operation == "^" and varies[operands[1]]:
            equations.append(left + right if under[operands[0]] else right)
        elif operation == "^":
            equations.append(_WEIGHT_OF_A_BASE * left)
            exponent = np.clip(np.nan_to_num(by_set[operands[1]]), -_LARGEST_EXPONENT, _LARGEST_EXPONENT)
            sizes[place] = left * exponent
        else:
            equations.append(left * (_WEIGHT_OF_A_BASE if operation in ("log", "log10") else 1))
    equations.append(_WEIGHT_OF_Y * (size_of(len(tree.nodes) - 1) - np.log(y_size) * unit[p]))

    system = np.stack([np.broadcast_to(equation, (sets, p + 1)) for equation in equations], axis=1)
    normal = system.mT @ system + _WEIGHT_OF_UNITY**2 * unit
    return np.exp(np.linalg.solve(normal[:, :p, :p], -normal[:, :p, p:])[:, :, 0])


def _lengths(values: Array, count: int, random: np.random.Generator) -> Array:
    """Distances over which something might happen along these values, from a small gap to the span."""
    values = np.sort(values[np.isfinite(values)])
    gaps = np.diff(values)
    gaps = np.sort(gaps[gaps > 0])
    if not len(gaps):
        return np.full(count, np.abs(values).max(initial=0) or 1)
    shortest, longest = gaps[len(gaps) // 5] / 2, 2 * (values[-1] - values[0])
    between = shortest * (longest / shortest) ** (random.random(count) ** 0.7)
    from_zero = np.abs(values[random.integers(len(values), size=count)])
    return np.where((random.random(count) < _SHARE_BY_VALUE) & (from_zero > 0), from_zero, between)
