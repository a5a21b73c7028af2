"""Text to tree, by precedence climbing. The text is only ever read, never run."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from lsq_core.errors import InputError
from lsq_core.models.formula.tree import FUNCTIONS, PRECEDENCE, Node, Tree

MAX_LENGTH = 500
MAX_DEPTH = 40
MAX_PARAMETERS = 10
MAX_NAME_LENGTH = 30

_EXAMPLE = "a*exp(-k*x) + c"
_RESPONSE = re.compile(r"\s*(?:[yY]|f\(x\))\s*[=~]")
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<name>[A-Za-z][A-Za-z0-9_]*|π)"
    r"|(?P<symbol>\*\*|[-+*/^()−–×·÷])|(?P<stray>\S)"
)
_PREDICTOR = re.compile(r"x([1-9][0-9]?)?")
_SYNONYMS = {"**": "^", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "π": "pi", "ln": "log"}
_STRAY_REMEDIES = {
    ",": "Write decimals with a point, and give each function one argument.",
    "=": "Write only the right-hand side.",
    "²": "Write ^2.",
    "³": "Write ^3.",
    "√": "Write sqrt(…).",
    "|": "Write abs(…).",
} | dict.fromkeys("[]{}", "Use round brackets.")


class FormulaError(InputError):
    """A mistake at `position`, counted from 0 in the text as typed."""

    position = 0


class Token(NamedTuple):
    kind: str
    text: str
    position: int

    @property
    def meaning(self) -> str:
        return _SYNONYMS.get(self.text, self.text)

    def mistake(self, explanation: str) -> FormulaError:
        error = FormulaError(f"At character {self.position + 1}: {explanation}")
        error.position = self.position
        return error


@lru_cache(maxsize=256)
def parse(text: str) -> Tree:
    if len(text) > MAX_LENGTH:
        raise InputError(f"The formula has {len(text):,} characters; the limit is {MAX_LENGTH}. Shorten it.")
    first = response.end() if (response := _RESPONSE.match(text)) else 0
    tokens = [Token(found.lastgroup or "", found[0], found.start()) for found in _TOKEN.finditer(text, first)]
    if not tokens:
        raise InputError(f"The formula is empty. Type one such as {_EXAMPLE}.")
    for token in tokens:
        if token.kind == "stray":
            raise _stray(token)
    parser = _Parser([*tokens, Token("end", "", len(text.rstrip()))])
    parser.expression(1, 0)
    if parser.ahead.kind != "end":
        raise parser.ahead.mistake("this “)” has no “(” before it. Remove it or add one.")
    _refuse_pointless(parser.parameters, parser.predictors)
    return Tree(
        tuple(parser.nodes),
        tuple(parser.parameters),
        tuple(sorted(parser.predictors, key=_place)),
        " ".join(text[first:].split()),
    )


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.taken = tokens, 0
        self.nodes: list[Node] = []
        self.parameters: dict[str, Token] = {}  # each name's first appearance
        self.predictors: dict[str, Token] = {}

    @property
    def ahead(self) -> Token:
        return self.tokens[self.taken]

    def take(self) -> Token:
        self.taken += 1
        return self.tokens[self.taken - 1]

    def add(self, node: Node) -> int:
        self.nodes.append(node)
        return len(self.nodes) - 1

    def expression(self, weakest: int, depth: int) -> int:
        """Read on while operators bind at least as tightly as `weakest`. Returns the node's place."""
        if depth > MAX_DEPTH:
            raise self.ahead.mistake(f"the formula is nested more than {MAX_DEPTH} deep. Simplify it.")
        left = self.operand(depth)
        if self.ahead.kind in ("number", "name") or self.ahead.text == "(":
            before, after = self.tokens[self.taken - 1].text, self.ahead.text
            raise self.ahead.mistake(f"an operator is missing. To multiply, write {before}*{after}.")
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
        if token.kind == "name":
            return self.call(token, depth) if token.meaning in FUNCTIONS else self.add(self.variable(token))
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

    def call(self, token: Token, depth: int) -> int:
        if self.ahead.text != "(":
            raise token.mistake(f"“{token.text}” is a function. Write {token.text}(…).")
        return self.add(Node("op", token.meaning, (self.operand(depth),)))

    def variable(self, token: Token) -> Node:
        name = token.meaning
        if name == "pi":
            return Node("num", math.pi)
        if _PREDICTOR.fullmatch(name):
            self.predictors.setdefault(name, token)
            if "x" in self.predictors and len(self.predictors) > 1:
                raise token.mistake(
                    "x is mixed with numbered predictors. Use x alone, or x1, x2, …; "
                    "write a power as x^2, and give a parameter another name."
                )
            return Node("x", _place(name))
        if len(name) > MAX_NAME_LENGTH:
            raise token.mistake(f"a name may have up to {MAX_NAME_LENGTH} characters. Shorten it.")
        if self.ahead.text == "(":
            raise token.mistake(
                f"“{name}” is not a function. To multiply, write {name}*(…). "
                f"The functions are {', '.join(FUNCTIONS)} and ln."
            )
        if name == "y":
            raise token.mistake("y is what the formula predicts. Give this parameter another name.")
        if name == "e" and self.ahead.meaning == "^":
            raise token.mistake("“e” would be fitted as a parameter. Write exp(…), or give it another name.")
        self.parameters.setdefault(name, token)
        if len(self.parameters) > MAX_PARAMETERS:
            raise token.mistake(f"a formula may have up to {MAX_PARAMETERS} parameters. Remove “{name}”.")
        return Node("par", list(self.parameters).index(name))


def _place(predictor: str) -> int:
    return int(predictor[1:] or 1) - 1


def _stray(token: Token) -> FormulaError:
    remedy = _STRAY_REMEDIES.get(token.text, "Use numbers, names, + - * / ^ and round brackets.")
    description = unicodedata.name(token.text, "").split()
    if description[:1] == ["GREEK"] and "LETTER" in description:
        remedy = f"Spell it out: {description[-1].lower().replace('lamda', 'lambda')}."
    shown = f"“{token.text}”" if token.text.isprintable() else "an invisible character"
    return token.mistake(f"{shown} cannot be used in a formula. {remedy}")


def _refuse_pointless(parameters: dict[str, Token], predictors: dict[str, Token]) -> None:
    if not parameters:
        raise InputError(f"The formula has no parameter to fit. Add one, as in {_EXAMPLE}.")
    if predictors:
        return
    for name, token in parameters.items():
        if name[-1] in "xX" and len(name) <= 2:
            meant = "*".join([*name[:-1], "x"])
            raise token.mistake(f"“{name}” is read as a parameter, so the formula has no x. Write {meant}.")
    if len(parameters) > 1:  # one alone fits the mean
        raise InputError(
            f"The formula has no x. Call the predictor x, whatever its column's name: {_EXAMPLE}."
        )
