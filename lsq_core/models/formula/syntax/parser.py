"""Tokens to nodes, by precedence climbing. The text is only ever read, never run."""

import math
from collections.abc import Callable, Container, Iterable

from lsq_core.errors import InputError
from lsq_core.models.formula.syntax.tokens import Token
from lsq_core.models.formula.tree import FUNCTIONS, PRECEDENCE, Node

MAX_LENGTH = 500
MAX_DEPTH = 40

Variable = Callable[[Token, Token], Node]  # the leaf for a name, given the token after it


def refuse_long(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise InputError(f"The formula has {len(text):,} characters; the limit is {MAX_LENGTH}. Shorten it.")


def parse(tokens: Iterable[Token], variable: Variable, known: Container[str] = ()) -> tuple[Node, ...]:
    """At least one token, as nodes in postfix order. A `known` name may be that of a function, or pi."""
    parser = _Parser(list(tokens), variable, known)
    parser.expression(1, 0)
    if parser.ahead.kind != "end":
        raise parser.ahead.mistake("this “)” has no “(” before it. Remove it or add one.")
    return tuple(parser.nodes)


class _Parser:
    def __init__(self, tokens: list[Token], variable: Variable, known: Container[str]) -> None:
        self.tokens = [*tokens, Token("end", "", tokens[-1].position + len(tokens[-1].text))]
        self.variable, self.known, self.taken = variable, known, 0
        self.nodes: list[Node] = []

    @property
    def ahead(self) -> Token:
        if self.tokens[self.taken].kind == "stray":
            raise self.tokens[self.taken].as_stray()
        return self.tokens[self.taken]

    def take(self) -> Token:
        token = self.ahead
        self.taken += 1
        return token

    def add(self, node: Node) -> int:
        self.nodes.append(node)
        return len(self.nodes) - 1

    def expression(self, weakest: int, depth: int) -> int:
        """Read on while operators bind at least as tightly as `weakest`. Returns the node's place."""
        if depth > MAX_DEPTH:
            raise self.ahead.mistake(f"the formula is nested more than {MAX_DEPTH} deep. Simplify it.")
        left = self.operand(depth)
        if self.ahead.kind in ("number", "name", "quoted") or self.ahead.text == "(":
            before, after = self.tokens[self.taken - 1], self.ahead
            remedy = f"To multiply, write {before.text}*{after.text}."
            if before.kind == after.kind == "name":
                remedy += " If it is one column's name, put it in `backticks`."
            raise after.mistake(f"an operator is missing. {remedy}")
        while PRECEDENCE.get(self.ahead.meaning, 0) >= weakest:
            name = self.take().meaning
            right = self.expression(PRECEDENCE[name] + (name != "^"), depth + 1)
            left = self.add(Node("op", name, (left, right)))
        return left

    def operand(self, depth: int) -> int:
        token = self.take()
        if token.kind == "number":
            if not math.isfinite(float(token.text)):
                raise token.mistake("this number is too large for floating point. Use a smaller one.")
            return self.add(Node("num", float(token.text)))
        if token.kind in ("name", "quoted"):
            return self.add(self.named(token, depth))
        if token.text == "(":
            inside = self.expression(1, depth + 1)
            if self.take().text != ")":
                raise token.mistake("this “(” is never closed. Add a “)”.")
            return inside
        if token.meaning in ("+", "-"):
            inside = self.expression(PRECEDENCE["neg"], depth + 1)
            return inside if token.meaning == "+" else self.add(Node("op", "neg", (inside,)))
        place = "at the end" if token.kind == "end" else f"before “{token.text}”"
        raise token.mistake(f"something is missing {place}. Add a number or a name.")

    def named(self, token: Token, depth: int) -> Node:
        following = self.tokens[self.taken]
        if token.is_function and following.text == "(":
            return Node("op", token.meaning, (self.operand(depth),))
        if token.name in self.known:
            return self.variable(token, following)
        if token.is_function:
            raise token.mistake(f"“{token.text}” is a function. Write {token.text}(…).")
        return Node("num", math.pi) if token.meaning == "pi" else self.variable(token, following)


def refuse_call(token: Token, following: Token) -> None:
    if following.text == "(":
        raise token.mistake(
            f"“{token.name}” is not a function. To multiply, write {token.text}*(…). "
            f"The functions are {', '.join(FUNCTIONS)} and ln."
        )
