"""Values written as R or Python source. Text from a file reaches a script only through these."""

import keyword
import math
import re
import textwrap
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar

from lsq_core.data.columns import split_unit

_WIDTH = 96
_R_WORDS = "if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA"
_R_MISSING = ("NA_integer_", "NA_real_", "NA_character_", "NA_complex_")
_ARGUMENTS_OF_C = ("recursive", "use.names")


def decimal(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0")


def comment(text: str) -> str:
    """On one line, so that none of it can leave the comment."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _quoted(text: str, escape: Callable[[str], str]) -> str:
    common = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\0": " "}  # R's strings cannot hold a NUL
    return '"' + "".join(common.get(letter) or escape(letter) for letter in text) + '"'


def wrapped(items: Iterable[str], indent: int) -> str:
    """With commas between them, on lines that break only there."""
    joined = ", ".join(item.replace(" ", "\0") for item in items)  # no source holds a NUL
    lines = textwrap.wrap(joined, _WIDTH - indent, break_long_words=False, break_on_hyphens=False)
    return f"\n{' ' * indent}".join(lines).replace("\0", " ")


def _enclosed(items: list[str], brackets: tuple[str, str]) -> str:
    body = ", ".join(items)
    return (body if len(body) <= _WIDTH - 20 else f"\n    {wrapped(items, 4)}").join(brackets)


def _identifier(name: str) -> str:
    """ASCII letters, digits and underscores, with a letter first."""
    letters = (_greek_name(letter) or letter for letter in unicodedata.normalize("NFKD", name))
    plain = re.sub(r"[^A-Za-z0-9_]+", "_", "".join(letters).replace("^", "")).lstrip("_")
    plain = plain if name.endswith("_") else plain.rstrip("_")
    return plain if plain[:1].isalpha() else f"v{plain}"


def _greek_name(letter: str) -> str:
    name = unicodedata.name(letter, "")
    return name.split()[-1].lower().replace("lamda", "lambda") if name.startswith("GREEK") else ""


class Language(ABC):
    name: ClassVar[str]
    library: ClassVar[str] = ""  # goes before a mathematical function
    brackets: ClassVar[tuple[str, str]]
    missing: ClassVar[str]
    reserved: ClassVar[frozenset[str]]  # words, and the script's own names that a parameter would hide

    @abstractmethod
    def _escape(self, letter: str) -> str: ...

    @abstractmethod
    def _named(self, values: Mapping[str, float]) -> str: ...

    @abstractmethod
    def entry(self, values: str, name: str) -> str:
        """One of some named values."""

    @abstractmethod
    def column(self, table: str, variable: str) -> str: ...

    def call(self, function: str, argument: str) -> str:
        return f"{self.library}{function}({argument})"

    def literal(self, value: str | float | Iterable) -> str:
        if isinstance(value, str):
            return _quoted(value, self._escape)
        if isinstance(value, Mapping):
            return self._named(value)
        if not isinstance(value, Iterable):
            return decimal(value) if math.isfinite(value) else self.missing
        return _enclosed([self.literal(item) for item in value], self.brackets)

    def variables(self, names: Iterable[str], taken: Iterable[str] = ()) -> dict[str, str]:
        """A usable variable for each name, as like it as can be. One that is usable as it is goes first."""
        unusable = {*self.reserved, *taken}
        chosen = {name: name if name == _identifier(name) and name not in unusable else "" for name in names}
        for name in [name for name, variable in chosen.items() if not variable]:
            variable = _identifier(split_unit(name)[0])
            while variable in unusable or variable in chosen.values():
                variable += "_"
            chosen[name] = variable
        return chosen


class _R(Language):
    name, brackets, missing = "r", ("c(", ")"), "NA"
    reserved = frozenset([*_R_WORDS.split(), *_R_MISSING, *_ARGUMENTS_OF_C, "pi", "weight", "equation"])

    def _escape(self, letter: str) -> str:
        """ASCII means the same in every locale."""
        if " " <= letter <= "~":
            return letter
        return f"\\u{ord(letter):04x}" if ord(letter) <= 0xFFFF else f"\\U{ord(letter):08x}"

    def _named(self, values: Mapping[str, float]) -> str:
        if not values:
            return "numeric()"
        # An argument's name is recoded for the locale, where a string is not.
        if not all(name.isascii() and name not in _ARGUMENTS_OF_C for name in values):
            return f"setNames({self.literal([*values.values()])}, {self.literal([*values])})"
        bare = self.variables(values)
        names = [name if bare[name] == name else self.literal(name) for name in values]
        pairs = zip(names, map(self.literal, values.values()), strict=True)
        return _enclosed([*map(" = ".join, pairs)], self.brackets)

    def entry(self, values: str, name: str) -> str:
        return f"{values}[[{self.literal(name)}]]"

    def column(self, table: str, variable: str) -> str:
        return f"{table}${variable}"


class _Python(Language):
    name, brackets, missing = "python", ("[", "]"), "np.nan"
    library = "np."
    reserved = frozenset([*keyword.kwlist, "np"])

    def _escape(self, letter: str) -> str:
        return repr(letter)[1:-1]

    def _named(self, values: Mapping[str, float]) -> str:
        pairs = [f"{self.literal(name)}: {self.literal(value)}" for name, value in values.items()]
        return _enclosed(pairs, ("{", "}"))

    def entry(self, values: str, name: str) -> str:
        return f"{values}[{self.literal(name)}]"

    def column(self, table: str, variable: str) -> str:
        return self.entry(table, variable)


LANGUAGES = {language.name: language for language in (_R(), _Python())}
