"""What the names of side-by-side y columns say: which are replicates of one another, and what all hold."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lsq_core.data.columns import split_unit

_COPY = re.compile(r"(.*\S) \((\d{1,2})\)")  # as the reader names a repeated heading
_NUMBERED = re.compile(r"(.*?[^\s_.#-])(?:[\s_.-]+(?i:rep(?:licate)?|trial|run))?[\s_.#-]*(?<!\d)(\d{1,2})")


class Heading(NamedTuple):
    """“wt 2 (mM)” has the stem “wt”, the number 2 and the unit “mM”."""

    stem: str
    number: int
    unit: str


def _heading(name: str) -> Heading:
    if copy := _COPY.fullmatch(name):
        symbol, unit = split_unit(copy[1])
        return Heading(symbol, int(copy[2]), unit)
    symbol, unit = split_unit(name)
    numbered = _NUMBERED.fullmatch(symbol)
    return Heading(numbered[1], int(numbered[2]), unit) if numbered else Heading(symbol, 1, unit)


def replicated(names: Sequence[str]) -> tuple[str, ...]:
    """Each column's stem, if every stem's columns count from 1, as “wt 1”, “wt 2” and “mut 1” do."""
    headings, numbers = [*map(_heading, names)], defaultdict(list)
    for heading in headings:
        numbers[heading.stem].append(heading.number)
    count_up = all(sorted(each) == [*range(1, len(each) + 1)] for each in numbers.values())
    return tuple(heading.stem for heading in headings) if count_up and len(numbers) < len(names) else ()


def are_alike(name: str, other: str) -> bool:
    """Whether two columns seem to hold one quantity."""
    first, second = _heading(name), _heading(other)
    return first.unit == second.unit and (bool(first.unit) or first.stem == second.stem)


def common_name(names: Sequence[str], are_groups: bool) -> str:
    """For the columns as one. The first one's name would be false of the others' points."""
    stems, units = set(replicated(names)), {_heading(name).unit for name in names}
    symbol = stems.pop() if len(stems) == 1 and not are_groups else "y"
    unit = units.pop() if len(units) == 1 else ""
    return f"{symbol} ({unit})" if unit else symbol
