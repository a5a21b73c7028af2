"""The kinds of setting. Each turns text from a control or a link into a checked value, and back."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from lsq_core import InputError
from lsq_core.data.selection import PointEdit

AUTO = "auto"
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?", re.IGNORECASE)


class Kind(Protocol):
    def parse(self, texts: list[str]) -> Any: ...
    def texts(self, value: Any) -> list[str]: ...


def number_text(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(value) + 0.0).removesuffix(".0").replace("e+", "e")


def _only(texts: list[str]) -> str:
    if len(texts) != 1:
        raise InputError("Give one value.")
    return texts[0]


@dataclass(frozen=True)
class Number:
    low: float = -1e100
    high: float = 1e100
    whole: bool = False
    optional: bool = False

    def parse(self, texts: list[str]) -> float | None:
        text = _only(texts).strip().replace("−", "-")
        if self.optional and text == AUTO:
            return None
        if not _NUMBER.fullmatch(text):
            raise InputError(
                "Write the number with a point and no commas." if "," in text else "Type a number."
            )
        value = float(text)
        if not self.low <= value <= self.high or (self.whole and value != int(value)):
            low, high = (f"{limit:,.10g}".replace("-", "−") for limit in (self.low, self.high))
            noun = "whole number" if self.whole else "number"
            raise InputError(f"Use a {noun} from {low} to {high}.")
        return int(value) if self.whole else value

    def texts(self, value: float | None) -> list[str]:
        return [AUTO if value is None else number_text(value)]


@dataclass(frozen=True)
class Numbers:
    """Empty means "work it out". A link joins them with commas."""

    most: int
    least: int = 0
    each: Number = Number()
    ranges: bool = False  # low, high, low, high, …

    def parse(self, texts: list[str]) -> tuple[float, ...]:
        texts = [] if texts == [AUTO] else texts
        if not self.least <= len(texts) <= self.most or (self.ranges and len(texts) % 2):
            raise InputError("That is the wrong count of numbers.")
        values: Any = tuple(self.each.parse([text]) for text in texts)
        if self.ranges and any(low >= high for low, high in zip(values[::2], values[1::2], strict=True)):
            raise InputError("That range is empty or reversed: it must run from low to high.")
        return values

    def texts(self, value: tuple[float, ...]) -> list[str]:
        return [",".join(map(number_text, value)) or AUTO]


class Labels(Mapping[str, str]):
    """The labels of a table's entries, by their keys."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self._table = table

    def __getitem__(self, key: str) -> str:
        return self._table[key].label

    def __iter__(self) -> Iterator[str]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)


@dataclass(frozen=True)
class Choice:
    options: Mapping[str, str]  # label by value

    def parse(self, texts: list[str]) -> str:
        if (text := _only(texts)) not in self.options:
            raise InputError(f"Choose from {', '.join(self.options)}.")
        return text

    def texts(self, value: str) -> list[str]:
        return [value]


@dataclass(frozen=True)
class Flag:
    def parse(self, texts: list[str]) -> bool:
        if texts not in (["yes"], ["no"], []):
            raise InputError("Use yes or no.")
        return texts == ["yes"]

    def texts(self, value: bool) -> list[str]:
        return ["yes" if value else "no"]


@dataclass(frozen=True)
class Text:
    longest: int = 2_000
    check: Callable[[str], object] = str

    def parse(self, texts: list[str]) -> str:
        if len(text := _only(texts)) > self.longest:
            raise InputError(f"Use at most {self.longest:,} characters.")
        self.check(text)
        return text

    def texts(self, value: str) -> list[str]:
        return [value]


@dataclass(frozen=True)
class Several:
    """A link repeats the setting's name for each, since a column's name may hold any character."""

    each: Text | Choice
    most: int
    least: int = 0

    def parse(self, texts: list[str]) -> tuple[str, ...]:
        values = tuple(dict.fromkeys(self.each.parse([text]) for text in texts if text))
        if not self.least <= len(values) <= self.most:
            raise InputError(f"Choose {self.least} to {self.most}.")
        return values

    def texts(self, value: tuple[str, ...]) -> list[str]:
        return list(value) or [""]


@dataclass(frozen=True)
class NamedNumbers:
    """A link repeats the setting's name for each `name=number`."""

    most: int

    def parse(self, texts: list[str]) -> tuple[tuple[str, float], ...]:
        entries = [text.rpartition("=") for text in Several(Text(), self.most).parse(texts)]
        if not all(name for name, _, _ in entries):
            raise InputError("Write each as name=number.")
        return tuple({name: Number().parse([number]) or 0.0 for name, _, number in entries}.items())

    def texts(self, value: tuple[tuple[str, float], ...]) -> list[str]:
        return [f"{name}={number_text(number)}" for name, number in value] or [""]


@dataclass(frozen=True)
class NamedTexts:
    """A link repeats the setting for each name and again for its text, since both may hold anything."""

    most: int

    def parse(self, texts: list[str]) -> tuple[tuple[str, str], ...]:
        texts = [] if texts == [""] else [Text().parse([text]) for text in texts]
        if len(texts) % 2 or len(texts) > 2 * self.most:
            raise InputError(f"Give up to {self.most} names, each followed by its value.")
        return tuple({name: text for name, text in zip(texts[::2], texts[1::2], strict=True) if text}.items())

    def texts(self, value: tuple[tuple[str, str], ...]) -> list[str]:
        return [text for pair in value for text in pair] or [""]


@dataclass(frozen=True)
class PointEdits:
    """`row:x:y` moves or adds a point and a bare `row` removes it, oldest first. Rows count from 0."""

    most: int

    def parse(self, texts: list[str]) -> tuple[PointEdit, ...]:
        entries = [entry.split(":") for entry in _only(texts).split(",") if entry]
        if len(entries) > self.most or any(len(entry) not in (1, 3) for entry in entries):
            raise InputError(f"Give up to {self.most:,} edits, each a row or row:x:y.")
        edits: list[Any] = []
        for row, *point in entries:
            index = ROW.parse([row])
            x, y = [Number().parse([text]) for text in point] or (math.nan, math.nan)
            edits.append((index, x, y))
        return tuple(edits)

    def texts(self, value: tuple[PointEdit, ...]) -> list[str]:
        entries = (edit[:1] if math.isnan(edit[1]) else edit for edit in value)
        return [",".join(":".join(map(number_text, entry)) for entry in entries)]


ROW = Number(0, 1e9, whole=True)
