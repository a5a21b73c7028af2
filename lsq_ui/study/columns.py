"""A table's computed columns, and every column's error bars."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lsq_core import InputError
from lsq_core.common import Array, lazy
from lsq_core.data.columns import Column, read_numbers, split_unit
from lsq_core.data.reading import error_columns
from lsq_core.models.formula.expression import Expression
from lsq_ui.scene.settings import Scene
from lsq_ui.scene.source import Source

_SIZE = re.compile(r"±?\s*((?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?)\s*(%?)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def error_size(text: str) -> tuple[float, bool]:
    """The number in “0.05”, “0,05” or “2%”, and whether it is a percentage."""
    if not (match := _SIZE.fullmatch(text.strip())):
        raise InputError(f"“{text}” is no column and no size. Give error bars as in 0.05 or 2%.")
    if _THOUSANDS.fullmatch(match[1]):
        raise InputError(f"“{match[1]}” can be read in two ways. Write it with a point or with no comma.")
    return float(match[1].replace(",", ".")), bool(match[2])


def name_of_formula(formula: str) -> str:
    """With no spaces, so that a bracket at its end is not taken for a unit."""
    return "".join(formula.replace("`", "").split())


class Columns:
    """A computed column that fails is all gaps, with its reason in `problems`."""

    def __init__(self, opened: Source, scene: Scene) -> None:
        self._opened, self._time_unit = opened, scene.time_unit
        self._texts, self.given_bars = dict(scene.computed), dict(scene.bars)
        if scene.more_y and scene.y in self.given_bars:
            self.given_bars = self._bars_beside(scene.more_y, self.given_bars[scene.y]) | self.given_bars
        self.computed: dict[str, Expression] = {}  # each comes after those that it uses
        self.problems: dict[str, str] = {}
        self._values: dict[str, Array] = {}
        self._slopes: dict[str, dict[str, Array]] = {}  # by each column that it uses
        for name in self._texts:
            self._compute([name])

    def _bars_beside(self, names: Sequence[str], bars_of_y: str) -> dict[str, str]:
        """Columns beside y take its error bars, unless those are a column and they have one of their own."""
        frame = self._opened.frame
        own = error_columns(frame) if bars_of_y in frame else {}
        return {name: own.get(name, bars_of_y) for name in names}

    @lazy
    def source(self) -> Source:
        """The opened table, with the computed columns after its own."""
        if not self.added:
            return self._opened
        frame = self._opened.frame.copy(deep=False)
        for name in self.added:
            frame[name] = self._values.get(name, np.nan)
        return replace(self._opened, frame=frame)

    @property
    def added(self) -> tuple[str, ...]:
        return tuple(name for name in self._texts if name not in self._opened.frame)

    def check(self, names: Sequence[str]) -> None:
        """Refuses a fit that needs a column which failed."""
        for name in names:
            if name in self.problems and name in self.added:
                raise InputError(f"The column “{name}” cannot be computed. {self.problems[name]}")

    def error_bars(self, name: str) -> Column | None:
        """Its own, or else those that it inherits from the columns that it is computed from."""
        if name in self.given_bars:
            return self._own_bars(name)
        with np.errstate(all="ignore"):
            shares = [slope * self._own_bars(each).values for each, slope in self._dependence(name).items()]
            return Column(f"± {split_unit(name)[0]}", np.hypot.reduce(np.abs(shares))) if shares else None

    def _dependence(self, name: str) -> dict[str, Array | float]:
        """The slope by each column with error bars. Adding these first counts a column used twice once."""
        if name in self.given_bars:
            return {name: 1.0}
        total: dict[str, Array | float] = {}
        for used, slope in self._slopes.get(name, {}).items():
            for measured, inner in self._dependence(used).items():
                total[measured] = total.get(measured, 0.0) + slope * inner
        return total

    def _own_bars(self, name: str) -> Column:
        given, frame = self.given_bars[name], self.source.frame
        if given in frame:
            self.check([given])
            return read_numbers(frame, given, "error bars", self._time_unit)
        size, is_percentage = error_size(given)
        values = read_numbers(frame, name, "a column with error bars", self._time_unit).values
        sizes = np.abs(values) * size / 100 if is_percentage else np.full(len(values), size)
        return Column(f"± {given.lstrip('± ')}", sizes)

    def _compute(self, chain: list[str]) -> None:
        """The last column of `chain`, in which each uses the next."""
        name = chain[-1]
        if name in self.computed or name in self.problems:
            return
        try:
            if name in self._opened.frame:
                raise InputError(f"The table has a column “{name}” already. Choose another name.")
            expression = Expression(self._texts[name], self._names_for(name))
            inputs = {used: self._input(used, chain) for used in expression.used}
        except InputError as refusal:
            self.problems.setdefault(name, str(refusal))
            return
        with np.errstate(all="ignore"):
            values, self._slopes[name] = expression.evaluate(inputs)
        values = np.broadcast_to(values, len(self._opened.frame))
        self.computed[name], self._values[name] = expression, np.where(np.isfinite(values), values, np.nan)

    def _names_for(self, name: str) -> list[str]:
        """A column that is named after its formula would otherwise take any typo in it for itself."""
        is_unnamed = split_unit(name)[0] == name_of_formula(self._texts[name])
        return [
            *map(str, self._opened.frame),
            *(each for each in self.added if each != name or not is_unnamed),
        ]

    def _input(self, name: str, chain: list[str]) -> Array:
        if name not in self.added:
            return read_numbers(self._opened.frame, name, "what a formula uses", self._time_unit).values
        if name in chain:
            circle = chain[chain.index(name) :]
            uses = ", which uses ".join(f"“{each}”" for each in [*circle[1:], name])
            self.problems |= dict.fromkeys(circle, f"It is circular: “{name}” uses {uses}. Change a formula.")
        else:
            self._compute([*chain, name])
        if name in self.problems:
            raise InputError(f"It uses “{name}”, which cannot be computed.")
        return self._values[name]
