"""Text to tokens. A known name is one token, whatever characters it holds."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsq_core.errors import InputError
from lsq_core.models.formula.tree import FUNCTIONS

_LETTERS = "A-Za-zΑ-Ωα-ορ-ω"  # all but π
NAME = re.compile(rf"[{_LETTERS}][{_LETTERS}0-9_]*|π")
_TOKEN = re.compile(
    rf"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<name>{NAME.pattern})"
    r"|(?P<quoted>`[^`]+`)|(?P<symbol>\*\*|[-+*/^()−–×·÷])|(?P<stray>\S)"
)
_GOES_ON = re.compile(r"\w\w|\d\.")  # a name's last character and the next
_LOOKALIKES = str.maketrans("\u00b5\u2126\u2206\u00a0", "\u03bc\u03a9\u0394 ")  # micro, ohm, increment
_SYNONYMS = {"**": "^", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "π": "pi", "ln": "log"}
_STRAY_REMEDIES = {
    ",": "Write decimals with a point, and give each function one argument.",
    "=": "Write only the right-hand side.",
    "²": "Write ^2.",
    "³": "Write ^3.",
    "√": "Write sqrt(…).",
    "|": "Write abs(…).",
    "`": "Put one on each side of a name.",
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

    @property
    def name(self) -> str:
        return self.text[1:-1] if self.kind == "quoted" else self.text

    @property
    def is_function(self) -> bool:
        return self.kind == "name" and self.meaning in FUNCTIONS

    def mistake(self, explanation: str) -> FormulaError:
        error = FormulaError(f"At character {self.position + 1}: {explanation}")
        error.position = self.position
        return error

    def as_stray(self) -> FormulaError:
        remedy = _STRAY_REMEDIES.get(self.text, "Use numbers, names, + - * / ^ and round brackets.")
        shown = f"“{self.text}”" if self.text.isprintable() else "an invisible character"
        return self.mistake(f"{shown} cannot be used in a formula. {remedy}")


def folded(text: str) -> str:
    """Characters that look alike made the same, each in its place."""
    return text.translate(_LOOKALIKES)


def tokenize(text: str, first: int = 0, phrases: Sequence[str] = ()) -> Iterator[Token]:
    """From character `first` on. `phrases` are names that would otherwise fall apart, longest first."""
    text = folded(text)
    while found := _TOKEN.search(text, first):
        start = found.start()
        phrase = next((phrase for phrase in phrases if _stands_at(text, start, phrase)), "")
        token = Token("name", phrase, start) if phrase else Token(found.lastgroup or "", found[0], start)
        first = start + len(token.text)
        yield token


def _stands_at(text: str, start: int, phrase: str) -> bool:
    return text.startswith(phrase, start) and not _GOES_ON.match(text, start + len(phrase) - 1)
