"""A tree written out for R, for Python or for reading."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from lsq_core.models.formula.tree import FUNCTIONS, PRECEDENCE, Tree

_ATOM = max(PRECEDENCE.values()) + 1
_MINUS_SIGNS = ("-", "−")
_SPELLINGS: dict[str, dict[str, str]] = {
    "text": {},
    "r": {},
    "python": {name: f"np.{name}" for name in (*FUNCTIONS, "pi")} | {"atan": "np.arctan", "^": "**"},
}


class _Piece(NamedTuple):
    text: str
    precedence: int = _ATOM

    def at_least(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"

    def after_operator(self, precedence: int) -> str:
        """Two signs in a row are legal, but hard to read."""
        text = self.at_least(precedence)
        return f"({text})" if text.startswith(_MINUS_SIGNS) else text


def write(tree: Tree, language: str, names: Mapping[str, str]) -> str:
    spelling = _SPELLINGS[language]
    predictors = {int(name[1:] or 1) - 1: name for name in tree.predictors}
    pieces: list[_Piece] = []
    for kind, value, places in tree.nodes:
        if kind == "op":
            piece = _operation(value, spelling.get(value, value), [pieces[place] for place in places])
        elif kind == "num":
            piece = _Piece(spelling.get("pi", "pi") if value == math.pi else repr(value).removesuffix(".0"))
        else:
            name = tree.parameters[value] if kind == "par" else predictors[value]
            text = names.get(name, name)
            piece = _Piece(text, PRECEDENCE["neg"] if text.startswith(_MINUS_SIGNS) else _ATOM)
        pieces.append(piece)
    return pieces[-1].text


def _operation(name: str, spelled: str, operands: list[_Piece]) -> _Piece:
    if name in FUNCTIONS:
        return _Piece(f"{spelled}({operands[0].text})")
    precedence = PRECEDENCE[name]
    if name == "neg":
        return _Piece("-" + operands[0].after_operator(precedence), precedence)
    left = operands[0].at_least(precedence + (name == "^"))
    right = operands[1].after_operator(precedence + (name != "^"))
    return _Piece(f"{left} {spelled} {right}" if name in "+-" else left + spelled + right, precedence)
