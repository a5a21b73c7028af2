"""What a formula's shape says about its parameters: which are linear, and which are places or frequencies."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache

from lsq_core.models.formula.tree import Node, Tree

_NONLINEAR = 2  # as a degree: anything but constant or linear
_TAME = 10
_SUMS = ("+", "-", "neg")


@dataclass(frozen=True)
class Offset:
    """A parameter added to something that varies with x, as in x − mu, w*x + phi or Km + x."""

    parameter: int
    node: int  # the sum, which is linear in the parameter
    is_singular: bool  # the formula breaks down where the sum is zero
    is_phase: bool  # it stands in a sine or cosine, and nowhere else


@dataclass(frozen=True)
class Wave:
    """A parameter that sets how fast a sine or cosine turns: a frequency, a period or a wavelength."""

    parameter: int
    angle: int  # the node that the sine or cosine takes


def _degrees(tree: Tree, chosen: Collection[int]) -> list[int]:
    degrees: list[int] = []
    for kind, value, places in tree.nodes:
        operands = [degrees[place] for place in places]
        if kind != "op":
            degrees.append(kind == "par" and value in chosen)
        elif value in _SUMS:
            degrees.append(max(operands))
        elif value == "*" or (value == "/" and not operands[1]):
            degrees.append(sum(operands))
        else:
            degrees.append(_NONLINEAR * any(operands))
    return degrees


def _is_linear_in(tree: Tree, chosen: Collection[int]) -> bool:
    """Whether the formula is a constant plus a multiple of each chosen parameter."""
    return _degrees(tree, chosen)[-1] < _NONLINEAR


@lru_cache(maxsize=256)
def linear_parameters(tree: Tree) -> tuple[int, ...]:
    """Parameters that one linear solve settles together, once the others are given."""
    chosen: tuple[int, ...] = ()
    for k in range(len(tree.parameters)):
        if _is_linear_in(tree, (*chosen, k)):
            chosen = (*chosen, k)
    return chosen


def nonlinear_parameters(tree: Tree) -> list[int]:
    return [k for k in range(len(tree.parameters)) if k not in linear_parameters(tree)]


@lru_cache(maxsize=256)
def parameters_under(tree: Tree) -> tuple[frozenset[int], ...]:
    """By node, the parameters that it depends on."""
    found: list[frozenset[int]] = []
    for kind, value, places in tree.nodes:
        own = frozenset([value] if kind == "par" else [])
        found.append(own.union(*(found[place] for place in places)))
    return tuple(found)


@lru_cache(maxsize=256)
def varies_with_x(tree: Tree) -> tuple[bool, ...]:
    """By node."""
    found: list[bool] = []
    for kind, _, places in tree.nodes:
        found.append(kind == "x" or any(found[place] for place in places))
    return tuple(found)


@lru_cache(maxsize=256)
def tamed(tree: Tree) -> Tree:
    """The same shape with very large and small numbers brought near 1, so that values near 1 can test it."""

    def tame(node: Node) -> Node:
        is_wild = node.kind == "num" and node.value and not 1 / _TAME <= node.value <= _TAME
        return Node("num", 1 + math.log(node.value) % 1) if is_wild else node

    return replace(tree, nodes=tuple(map(tame, tree.nodes)))


def has_kinks(tree: Tree) -> bool:
    return any(node.value == "abs" for node in tree.nodes)


def _ancestors(tree: Tree, place: int) -> list[int]:
    """From a node's parent up to the root."""
    line = [place]
    for later in range(place + 1, len(tree.nodes)):
        if line[-1] in tree.nodes[later].operands:
            line.append(later)
    return line[1:]


def _leaves(tree: Tree, k: int) -> list[int]:
    return [place for place, node in enumerate(tree.nodes) if node.kind == "par" and node.value == k]


def _breaks_at_zero(tree: Tree, place: int, parent: int) -> bool:
    _, operation, operands = tree.nodes[parent]
    if operation == "^":
        exponent = tree.nodes[operands[1]]
        return place == operands[0] and not (exponent.kind == "num" and exponent.value.is_integer())
    return operation in ("log", "log10", "sqrt") or (operation == "/" and place == operands[1])


def _offset_at(tree: Tree, k: int, leaf: int) -> Offset | None:
    varies = varies_with_x(tree)
    line = [place for place in _ancestors(tree, leaf) if varies[place]]
    if not line or tree.nodes[line[0]].value not in _SUMS:
        return None
    while len(line) > 1 and tree.nodes[line[1]].value in _SUMS:
        line.pop(0)
    if len(line) == 1 or _degrees(tree, [k])[line[0]] != 1:
        return None
    is_in_wave = any(tree.nodes[place].value in ("sin", "cos") for place in line)
    return Offset(k, line[0], _breaks_at_zero(tree, *line[:2]), is_in_wave and len(_leaves(tree, k)) == 1)


@lru_cache(maxsize=256)
def offsets(tree: Tree) -> tuple[Offset, ...]:
    """At most one for each parameter, and one for each sum."""
    by_sum: dict[int, Offset] = {}
    for k in nonlinear_parameters(tree):
        if offset := next(filter(None, (_offset_at(tree, k, leaf) for leaf in _leaves(tree, k))), None):
            by_sum.setdefault(offset.node, offset)
    return tuple(by_sum[node] for node in sorted(by_sum))


def angles(tree: Tree) -> list[int]:
    """The nodes that a sine or cosine takes, and that vary with x."""
    taken = [node.operands[0] for node in tree.nodes if node.value in ("sin", "cos")]
    return [place for place in taken if varies_with_x(tree)[place]]


@lru_cache(maxsize=256)
def waves(tree: Tree) -> tuple[Wave, ...]:
    """At most one for each parameter, and one for each angle."""
    placed = {offset.parameter for offset in offsets(tree)}
    by_parameter: dict[int, Wave] = {}
    for angle in angles(tree):
        leaves = [node.value for node in tree.subtree(angle) if node.kind == "par"]
        if rates := [k for k in leaves if k not in placed]:
            by_parameter.setdefault(rates[0], Wave(rates[0], angle))
    return tuple(by_parameter.values())
