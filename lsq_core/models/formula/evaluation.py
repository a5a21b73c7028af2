"""A tree's values, its exact derivatives by reverse accumulation, and why it fails where it does.

Callers silence floating-point warnings.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from lsq_core.common import Array
from lsq_core.models.formula.tree import OPERATIONS, Tree


def node_values(tree: Tree, values: Array, x: Sequence[Array]) -> list[Any]:
    """Each node's result, no larger than what it depends on: a number, (n,), (sets, 1) or (sets, n)."""
    parameters = values if values.ndim == 1 else values.T[:, :, None]
    results: list[Any] = []
    for kind, value, operands in tree.nodes:
        if kind == "op":
            results.append(OPERATIONS[value].compute(*[results[place] for place in operands]))
        else:
            results.append(
                parameters[value] if kind == "par" else x[value] if kind == "x" else np.float64(value)
            )
    return results


def fill_slopes(tree: Tree, results: list[Any], wanted: tuple[int, ...], slopes: Array) -> None:
    """Write the derivatives by the `wanted` parameters into `slopes`, of shape (…, wanted, n)."""
    _accumulate(tree, results, wanted, slopes, np.multiply)
    if not np.isfinite(slopes.sum() + results[-1].sum()):
        _accumulate(tree, results, wanted, slopes, _multiply_zero_first)
        np.copyto(slopes, np.nan, where=np.isnan(np.atleast_1d(results[-1]))[..., None, :])


def _multiply_zero_first(left: Any, right: Any) -> Any:
    """0·∞ = 0: the limit for x^b at x = 0, and in a logistic's tail where exp overflows."""
    return np.where((left == 0) | (right == 0), 0.0, left * right)


def _accumulate(
    tree: Tree, results: list[Any], wanted: tuple[int, ...], slopes: Array, multiply: Any
) -> None:
    slopes[...] = 0
    influence: dict[int, Any] = {len(results) - 1: None}  # ∂root/∂node; None spares multiplying by 1
    for place, branches in _route(tree, wanted):
        node, above = tree.nodes[place], influence.pop(place)
        if node.kind == "par":
            slopes[..., wanted.index(node.value), :] += 1.0 if above is None else above
        for branch in branches:
            product = above
            operands = [results[operand] for operand in node.operands]
            for factor in OPERATIONS[node.value].slopes[branch](results[place], *operands):
                product = factor if product is None else multiply(product, factor)
            influence[node.operands[branch]] = product


@lru_cache(maxsize=1024)
def _route(tree: Tree, wanted: tuple[int, ...]) -> list[tuple[int, list[int]]]:
    """From the root down, the nodes that depend on a wanted parameter, and through which operands."""
    route: dict[int, list[int]] = {}
    for place, node in enumerate(tree.nodes):
        branches = [branch for branch, operand in enumerate(node.operands) if operand in route]
        if branches or (node.kind == "par" and node.value in wanted):
            route[place] = branches
    return list(route.items())[::-1]


def failure(tree: Tree, values: Array, point: Sequence[Array]) -> str:
    """What goes wrong at one point where the formula is not finite, as in “it overflows”."""
    results = [float(np.ravel(result)[0]) for result in node_values(tree, values, point)]
    node = tree.nodes[-1]
    while broken := [place for place in node.operands if not np.isfinite(results[place])]:
        node = tree.nodes[max(broken, key=lambda place: np.isnan(results[place]))]
    operands = [results[place] for place in node.operands]
    if node.value in ("log", "log10"):
        return "takes the log of " + ("a negative number" if operands[0] else "zero")
    if node.value == "sqrt":
        return "takes the square root of a negative number"
    if (node.value == "/" and operands[1] == 0) or (node.value == "^" and operands[0] == 0):
        return "divides by zero"
    if node.value == "^" and operands[0] < 0 and operands[1] % 1:
        return "raises a negative number to a fractional power"
    return "overflows"
