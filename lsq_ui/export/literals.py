"""Values written as R or Python source. Text from a file reaches a script only through these."""

import keyword
import math
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass

_WIDTH = 96
_R_WORDS = "if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA"
_R_MISSING = ("NA_integer_", "NA_real_", "NA_character_", "NA_complex_")


def decimal(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0")


def comment(text: str) -> str:
    """On one line, so that none of it can leave the comment."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _quoted(text: str, escape: Callable[[str], str]) -> str:
    common = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\0": " "}  # R's strings cannot hold a NUL
    return '"' + "".join(common.get(letter) or escape(letter) for letter in text) + '"'


def _r_escape(letter: str) -> str:
    """ASCII means the same in every locale."""
    if " " <= letter <= "~":
        return letter
    return f"\\u{ord(letter):04x}" if ord(letter) <= 0xFFFF else f"\\U{ord(letter):08x}"


@dataclass(frozen=True)
class Language:
    escape: Callable[[str], str]
    brackets: tuple[str, str]
    missing: str
    reserved: frozenset[str]  # words, and the script's own names that a formula's parameters would hide

    def literal(self, value: str | float | Iterable, indent: int = 4) -> str:
        if isinstance(value, str):
            return _quoted(value, self.escape)
        if not isinstance(value, Iterable):
            return decimal(value) if math.isfinite(value) else self.missing
        items = [self.literal(item) for item in value]
        body, margin = ", ".join(items), " " * indent
        if len(body) > _WIDTH - 20:
            # Lines may break only between items, and no literal holds a NUL.
            joined = ", ".join(item.replace(" ", "\0") for item in items)
            lines = textwrap.wrap(joined, _WIDTH - indent, break_long_words=False, break_on_hyphens=False)
            body = "".join(f"\n{margin}{line}" for line in lines).replace("\0", " ")
        return body.join(self.brackets)

    def variables(self, names: Iterable[str]) -> dict[str, str]:
        """A usable variable for each of a formula's parameters."""
        chosen = {name: name for name in names}
        for name in self.reserved.intersection(chosen):
            variable = f"{name}_"
            while variable in chosen:
                variable += "_"
            chosen[name] = variable
        return chosen


LANGUAGES = {
    "r": Language(
        _r_escape, ("c(", ")"), "NA", frozenset([*_R_WORDS.split(), *_R_MISSING, "weight", "equation"])
    ),
    "python": Language(
        lambda letter: repr(letter)[1:-1], ("[", "]"), "np.nan", frozenset([*keyword.kwlist, "np"])
    ),
}
