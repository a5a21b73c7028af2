"""The ways in which a name may be typed: whole, by its symbol, or either in backticks."""

import re
from collections.abc import Iterable, Mapping

from lsq_core.data.columns import split_unit
from lsq_core.models.formula.syntax.parser import parse
from lsq_core.models.formula.syntax.tokens import NAME, FormulaError, Token, folded, tokenize
from lsq_core.models.formula.tree import Node

_MOST_LISTED = 12
_LAST_LETTER = re.compile(r"\w{3,},? ([^\W\d_]\d?)$")


def symbol(name: str) -> str:
    """“T” for “T (s)”."""
    return split_unit(name)[0]


def letter(name: str) -> str:
    """“L” for “Length L (m)”. Other names have only their symbol."""
    found = _LAST_LETTER.search(symbol(name))
    return found[1] if found else symbol(name)


def typed(name: str) -> str:
    """As it can always be typed."""
    return name if NAME.fullmatch(name) else f"`{name}`"


def listed(names: Iterable[str]) -> str:
    shown = [f"“{name}”" for name in names]
    return ", ".join(shown[:_MOST_LISTED]) + (", …" if len(shown) > _MOST_LISTED else "")


class Names:
    """Each of `short_forms` gives names another spelling, unless an earlier one has taken it."""

    def __init__(self, names: Iterable[str], *short_forms: Mapping[str, str]) -> None:
        self._meanings = {folded(name): [name] for name in names}
        for forms in short_forms:
            added: dict[str, list[str]] = {}
            for name, form in forms.items():
                added.setdefault(folded(form), []).append(name)
            self._meanings = added | self._meanings

    @classmethod
    def of_columns(cls, names: Iterable[str], *, by_letter: bool = True) -> "Names":
        names = list(names)
        shorteners = (symbol, letter) if by_letter else (symbol,)
        return cls(names, *({name: shorten(name) for name in names} for shorten in shorteners))

    def __contains__(self, spelling: object) -> bool:
        return spelling in self._meanings

    def meaning(self, token: Token) -> str:
        meant, *others = self._meanings[token.name]
        if others:
            raise token.mistake(f"“{token.name}” could be {listed([meant, *others])}. Write the whole name.")
        return meant

    def tokens(self, text: str, first: int = 0, *, over_arithmetic: bool = False) -> list[Token]:
        """A name such as “T^2” is read as arithmetic if T is known too, unless names go `over_arithmetic`."""
        phrases = [each for each in self._meanings if each.strip() and not NAME.fullmatch(each)]
        phrases = [each for each in phrases if each in folded(text)]
        phrases = [each for each in phrases if not self._is_arithmetic(each, not over_arithmetic)]
        return list(tokenize(text, first, sorted(phrases, key=len, reverse=True)))

    def _is_arithmetic(self, phrase: str, may_hold_names: bool) -> bool:
        def variable(token: Token, following: Token) -> Node:
            if not (may_hold_names and token.name in self):
                raise FormulaError
            return Node("par", 0)

        try:
            parse(tokenize(phrase), variable)
        except FormulaError:
            return False
        return True
