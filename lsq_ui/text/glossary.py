"""The terms that the page explains in place. `glossary.toml` has them, and says what each field does."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True)
class Term:
    name: str
    means: str
    words: list[str]  # that stand for it in the page's text
    headings: list[str]
    controls: list[str]

    @property
    def title(self) -> str:
        """Symbols such as σ and n keep their case."""
        is_word = re.match("[a-z]{3}", self.name)
        return self.name[0].upper() + self.name[1:] if is_word else self.name


def _term(
    name: str,
    means: str,
    found: bool = True,
    also: Iterable[str] = (),
    headings: Iterable[str] = (),
    controls: Iterable[str] = (),
) -> Term:
    return Term(name, means, [name, *also] if found else [*also], [*headings], [*controls])


_ENTRIES = tomllib.loads(files(__package__).joinpath("glossary.toml").read_text("utf-8"))
GLOSSARY = {name: _term(name, **entry) for name, entry in _ENTRIES.items()}
_BY_SPELLING = {word.lower(): term.name for term in GLOSSARY.values() for word in term.words + term.headings}
_WORDS = [re.escape(word.lower()) for term in GLOSSARY.values() for word in term.words]
_ANY_WORD = re.compile(rf"(?<!\w)(?=({'|'.join(sorted(_WORDS, key=len, reverse=True))})(?!\w))")


def terms_in(texts: Iterable[str]) -> list[str]:
    """The names of the terms that the page would find in these."""
    lowered = [text.lower() for text in texts]
    spellings = {*lowered, *_ANY_WORD.findall("\n".join(lowered))}
    return sorted({_BY_SPELLING[each] for each in spellings & _BY_SPELLING.keys()})
