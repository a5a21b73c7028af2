"""A tree set for reading, in any notation. A sign moves to the front of its term: a − 2·x, not a + (−2)·x."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lsq_core.models.equations.notations import Notation
from lsq_core.models.formula.tree import FUNCTIONS, Tree

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_WITHIN_NAMES = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER}  # as in a column “1/f”


class _Piece(NamedTuple):
    text: str  # without its sign
    rank: int = _ATOM
    is_negative: bool = False


def typeset(
    tree: Tree, notation: Notation, labels: Sequence[str], x: Sequence[str], values: Mapping[str, str]
) -> str:
    """Parameters appear as their `values`, or else as their `labels`."""
    setter = _Setter(notation)
    pieces: list[_Piece] = []
    for kind, value, places in tree.nodes:
        if kind == "op":
            piece = setter.operation(value, *(pieces[place] for place in places))
        elif kind == "num":
            piece = setter.name("π") if value == math.pi else setter.number(repr(value).removesuffix(".0"))
        elif kind == "par" and tree.parameters[value] in values:
            piece = setter.number(values[tree.parameters[value]])
        else:
            piece = setter.name(labels[value] if kind == "par" else x[value])
        pieces.append(piece)
    return setter.signed(pieces[-1])


class _Setter:
    def __init__(self, notation: Notation) -> None:
        self.notation = notation

    def name(self, name: str) -> _Piece:
        ranks = [rank for sign, rank in _WITHIN_NAMES.items() if sign in name and not name.startswith("[")]
        return _Piece(self.notation.name(name), min(ranks, default=_ATOM))

    def number(self, text: str) -> _Piece:
        text = text.replace("−", "-")
        digits, _, exponent = text.removeprefix("-").partition("e")
        piece = _Piece(self.notation.number.format(digits), _ATOM, text.startswith("-"))
        if not exponent:
            return piece
        ten, power = self.notation.number.format(10), self.signed(self.number(str(int(exponent))))
        return self.operation("*", piece, _Piece(self.notation.power(ten, power), _POWER))

    def signed(self, piece: _Piece) -> str:
        if not piece.is_negative:
            return piece.text
        return self.notation.negative.format(self.unsigned(piece, _PRODUCT))

    def unsigned(self, piece: _Piece, rank: int) -> str:
        return piece.text if piece.rank >= rank else self.notation.brackets.format(piece.text)

    def enclosed(self, piece: _Piece) -> str:
        is_bare = piece.rank == _ATOM and not piece.is_negative
        return piece.text if is_bare else self.notation.brackets.format(self.signed(piece))

    def operation(self, name: str, *operands: _Piece) -> _Piece:
        notation, left, right = self.notation, operands[0], operands[-1]
        if name in FUNCTIONS:
            called = notation.name("ln" if name == "log" else name) + notation.brackets.format(
                self.signed(left)
            )
            special = notation.functions.get(name)
            return _Piece(special.format(self.signed(left)) if special else called)
        if name == "neg":
            return left._replace(is_negative=not left.is_negative)
        if name == "^":
            exponent = self.signed(right) if notation.fraction else self.enclosed(right)
            return _Piece(notation.power(self.enclosed(left), exponent), _POWER)
        if name in ("+", "-"):
            sign = "-" if (name == "-") != right.is_negative else "+"
            later = self.unsigned(right, _PRODUCT if sign == "-" else _SUM)
            return _Piece(self.signed(left) + notation.signs[sign] + later, _SUM)
        is_negative = left.is_negative != right.is_negative
        if name == "/" and notation.fraction:
            return _Piece(notation.fraction.format(left.text, right.text), _PRODUCT, is_negative)
        later = self.unsigned(right, _POWER if name == "/" else _PRODUCT)
        return _Piece(self.unsigned(left, _PRODUCT) + notation.signs[name] + later, _PRODUCT, is_negative)
