"""A formula's parsed tree, and the whitelist of operations that its nodes may name."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np


class Node(NamedTuple):
    kind: Literal["num", "par", "x", "op"]
    value: Any  # the number, the parameter's or predictor's place, or the operation's name
    operands: tuple[int, ...] = ()  # places of earlier nodes


@dataclass(frozen=True, eq=False)
class Tree:
    nodes: tuple[Node, ...]  # in postfix order, so the root is last and no walk needs recursion
    parameters: tuple[str, ...]
    predictors: tuple[str, ...]
    text: str  # without a leading “y =”

    @property
    def predictor_count(self) -> int:
        """How many columns it needs: the number of its last predictor."""
        return 1 + max((node.value for node in self.nodes if node.kind == "x"), default=0)

    def subtree(self, place: int) -> tuple[Node, ...]:
        """A node and all below it, which in postfix order stand just before it."""
        first = place
        while self.nodes[first].operands:
            first = self.nodes[first].operands[0]
        return self.nodes[first : place + 1]


class Operation(NamedTuple):
    compute: Callable[..., Any]
    # By operand: a function of (result, *operands) whose values multiply to the partial derivative.
    # They stay apart so that a zero among them can cancel an infinity.
    slopes: tuple[Callable[..., tuple], ...]


FUNCTIONS = {
    "exp": Operation(np.exp, (lambda f, u: (f,),)),
    "log": Operation(np.log, (lambda f, u: (1 / u,),)),
    "log10": Operation(np.log10, (lambda f, u: (math.log10(math.e) / u,),)),
    "sqrt": Operation(np.sqrt, (lambda f, u: (0.5 / f,),)),
    "abs": Operation(np.abs, (lambda f, u: (np.sign(u),),)),
    "sin": Operation(np.sin, (lambda f, u: (np.cos(u),),)),
    "cos": Operation(np.cos, (lambda f, u: (-np.sin(u),),)),
    "tan": Operation(np.tan, (lambda f, u: (1 + f * f,),)),
    "atan": Operation(np.arctan, (lambda f, u: (1 / (1 + u * u),),)),
    "tanh": Operation(np.tanh, (lambda f, u: (np.cosh(u) ** -2,),)),
}
OPERATIONS = FUNCTIONS | {
    "+": Operation(np.add, (lambda f, u, v: (), lambda f, u, v: ())),
    "-": Operation(np.subtract, (lambda f, u, v: (), lambda f, u, v: (-1.0,))),
    "*": Operation(np.multiply, (lambda f, u, v: (v,), lambda f, u, v: (u,))),
    "/": Operation(np.divide, (lambda f, u, v: (1 / v,), lambda f, u, v: (f, -1 / v))),
    "^": Operation(np.power, (lambda f, u, v: (v, u ** (v - 1)), lambda f, u, v: (f, np.log(u)))),
    "neg": Operation(np.negative, (lambda f, u: (-1.0,),)),
}
PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "neg": 3, "^": 4}
