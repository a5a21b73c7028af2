"""The design matrix of a model that is linear in its parameters.

The user's parameters b multiply raw columns X: 1, x, x², and so on. The arithmetic uses columns Z made
from t = (x − centre) / scale instead, which span the same space and stay well conditioned even for
calendar years. With Z = X·T, coefficients g of Z give b = T·g.
"""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from lsq_core.common import EPSILON, Array, lazy
from lsq_core.data.columns import Column
from lsq_core.errors import InputError
from lsq_core.models.linear import double_double as dd

MAX_PARAMETERS = 60
_MOST_DECADES = 120  # that a power may span, and still be squared


@dataclass(frozen=True)
class Term:
    """One column of the design matrix: the intercept, a power of a predictor or one of its categories."""

    name: str
    group: str  # its row in the ANOVA table
    predictor: int | None = None
    power: int = 0
    level: int | None = None


class Design:
    def __init__(self, degree: int, intercept: bool, predictors: Sequence[Column]) -> None:
        self.degree, self.intercept = degree, intercept
        self.terms = [Term("intercept", "intercept")] if intercept else []
        self.centres, self.scales = [0.0] * len(predictors), [1.0] * len(predictors)
        spans_constant = intercept
        for index, column in enumerate(predictors):
            if column.levels is None:
                self._add_powers(index, column, degree)
            else:
                self._add_levels(index, column, skip_first=spans_constant)
                spans_constant = True
        if len(self.terms) > MAX_PARAMETERS:
            raise InputError(
                f"This model has {len(self.terms)} parameters; the limit is {MAX_PARAMETERS}. "
                "Use fewer predictors or a lower degree."
            )
        self.is_line = degree == 1 and len(predictors) == 1 and predictors[0].levels is None

    @staticmethod
    def by_row(designs: Sequence["Design"], codes: np.ndarray) -> "Design":
        """One whose `working` centres and scales each row as the design that its code chooses does."""
        mixed = copy.copy(designs[0])
        mixed.centres = list(np.transpose([design.centres for design in designs])[:, codes])
        mixed.scales = list(np.transpose([design.scales for design in designs])[:, codes])
        return mixed

    def _add_powers(self, index: int, column: Column, degree: int) -> None:
        low, high = float(column.values.min()), float(column.values.max())
        size = max(-low, high)
        if high - low <= 4 * EPSILON * size and (self.intercept or size == 0):
            raise InputError(
                f"“{column.name}” is {low:g} in every row, so no slope can be estimated. "
                "Choose a column that varies."
            )
        # A power of two scales without rounding.
        scale = 2.0 ** math.frexp((high - low) / 2 or size)[1]
        if degree * max(abs(math.log10(size)), abs(math.log10(scale))) > _MOST_DECADES:
            raise InputError(
                f"Powers of “{column.name}” leave the range of floating point. Change its units."
            )
        self.centres[index], self.scales[index] = float(column.values.mean()), scale
        for power in range(1, degree + 1):
            name = column.name if power == 1 else f"{column.name}^{power}"
            self.terms.append(Term(name, name, index, power))

    def _add_levels(self, index: int, column: Column, skip_first: bool) -> None:
        levels = column.levels or ()
        if len(levels) < 2:
            raise InputError(f"“{column.name}” has one category in these rows, so it explains nothing.")
        for level in range(skip_first, len(levels)):
            self.terms.append(Term(column.name + levels[level], column.name, index, level=level))

    @lazy
    def names(self) -> tuple[str, ...]:
        if self.is_line:
            return ("intercept", "slope") if self.intercept else ("slope",)
        names: list[str] = []
        for term in self.terms:
            name = term.name
            while name in names:
                name += "′"
            names.append(name)
        return tuple(names)

    def raw(self, x: Sequence[Array]) -> Array:
        """X, one row a term."""
        return np.array(
            [self._indicator(t, x) if not t.power else x[t.predictor or 0] ** t.power for t in self.terms]
        )

    def _indicator(self, term: Term, x: Sequence[Array]) -> Array:
        return np.ones(len(x[0])) if term.predictor is None else (x[term.predictor] == term.level) * 1.0

    def working(self, x: Sequence[Array], spare_rows: int = 0) -> Array:
        """Z, one row a term. Without an intercept its powers are x, x·t, x·t², which all vanish at 0."""
        rows = np.empty((len(self.terms) + spare_rows, len(x[0])))
        for row, term in enumerate(self.terms):
            if term.predictor is None or not term.power:
                rows[row] = self._indicator(term, x)
                continue
            values, scale = x[term.predictor], self.scales[term.predictor]
            if term.power == 1:
                centred = (values - self.centres[term.predictor]) / scale
                rows[row] = centred if self.intercept else values / scale
            else:
                np.multiply(rows[row - 1], centred, out=rows[row])
        return rows

    def working_exactly(self, x: Sequence[Array]) -> tuple[Array, Array]:
        """Z, and the part of each entry that rounding lost."""
        rows = self.working(x)
        lost = np.zeros_like(rows)
        for row, term in enumerate(self.terms):
            if term.predictor is None or not term.power:
                continue
            if term.power == 1:
                high, low = dd.two_sum(x[term.predictor], -self.centres[term.predictor])
                centred = high / self.scales[term.predictor], low / self.scales[term.predictor]
                lost[row] = centred[1] if self.intercept else 0
            else:
                rows[row], lost[row] = dd.multiply((rows[row - 1], lost[row - 1]), centred)
        return rows, lost

    @lazy
    def program(self) -> list[tuple[str, Any]]:
        """Z·g in postfix, in the form of `Formula.program`."""
        program: list[tuple[str, Any]] = [("num", 0)]
        for index, term in enumerate(self.terms):
            program.append(("par", index))
            if term.level is not None:
                program += [("x", term.predictor), ("num", term.level), ("op", "=="), ("op", "*")]
            elif term.predictor is not None:
                x, scaled = ("x", term.predictor), [("num", self.scales[term.predictor]), ("op", "/")]
                program += [x, ("num", self.centres[term.predictor]), ("op", "-"), *scaled]
                program += [("num", term.power - (not self.intercept)), ("op", "^"), ("op", "*")]
                program += [] if self.intercept else [x, *scaled, ("op", "*")]
            program.append(("op", "+"))
        return program

    def _change_of_basis(self, entry: Callable[[Any, Any, int, int], Any], number: type) -> np.ndarray:
        """`entry(centre, scale, j, i)` is the weight of power i in power j, by the binomial theorem."""
        matrix = np.eye(len(self.terms), dtype=float if number is float else object)
        for column, term in enumerate(self.terms):
            if term.predictor is None or not term.power:
                continue
            centre, scale = number(self.centres[term.predictor]), number(self.scales[term.predictor])
            degree = term.power - (not self.intercept)
            for power in range(degree + 1):
                row = 0 if self.intercept and power == 0 else column - degree + power
                matrix[row, column] = math.comb(degree, power) * entry(centre, scale, degree, power)
        return matrix

    def _to_raw(self, number: type) -> np.ndarray:
        extra = not self.intercept
        return self._change_of_basis(lambda c, s, j, i: (-c) ** (j - i) / s ** (j + extra), number)

    @lazy
    def to_raw(self) -> Array:
        """T."""
        return self._to_raw(float)

    @lazy
    def to_working(self) -> Array:
        """T⁻¹."""
        return self._to_working(float)

    @lazy
    def to_working_exactly(self) -> np.ndarray:
        return self._to_working(Fraction)

    def _to_working(self, number: type) -> np.ndarray:
        extra = not self.intercept
        return self._change_of_basis(lambda c, s, j, i: c ** (j - i) * s ** (i + extra), number)

    def to_raw_exactly(self, high: Array, low: Array) -> Array:
        """T·(high + low) in rational arithmetic, because its terms can cancel."""
        working = np.array([Fraction(a) + Fraction(b) for a, b in zip(high, low, strict=True)])
        return (self._to_raw(Fraction) @ working).astype(float)
