"""Dimensional analysis: the units that a formula forces on its parameters, and the unit of a result.

Exponents of units obey linear equations, which are solved by elimination. The terms of a sum must agree,
or nothing is known. Weaker rules, such as that a function takes a pure number, hold where they can: people
take the log of a length.
"""

import math
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from lsq_core.data.units import Unit
from lsq_core.models.formula.evaluation import node_values
from lsq_core.models.formula.structure import parameters_under, varies_with_x
from lsq_core.models.formula.tree import Tree

# Any other number may hide a unit or convert one, as 9.81, 60 and 1000 do.
_PURE_NUMBERS = {*range(1, 10), 0.25, 0.5, 0.75, 1.5, 2.5, math.pi}
_FINEST_ROOT = 6


class _Free(NamedTuple):
    """A unit to be solved for."""

    kind: str
    key: Hashable


def parameter_units(tree: Tree, x: Sequence[Unit], y: Unit) -> list[Unit]:
    """What each parameter's unit must be for a formula of `x` to give `y`."""
    parameters = [_free("parameter", name) for name in tree.parameters]
    analysis = _Analysis(tree, parameters, x)
    analysis.require(analysis.units[-1], y)
    if not analysis.settle():
        return [Unit.unknown(("parameter", name)) for name in tree.parameters]
    return [analysis.solved(unit) for unit in parameters]


def result_unit(tree: Tree, parameters: Sequence[Unit]) -> Unit:
    """Of a tree with no x. What was left open in the parameters' units stays open."""
    given = [Unit({_frozen(each): power for each, power in unit.powers.items()}) for unit in parameters]
    analysis = _Analysis(tree, given, [])
    return analysis.solved(analysis.units[-1]) if analysis.settle() else Unit.unknown("result")


def _free(kind: str, key: Hashable) -> Unit:
    return Unit({_Free(kind, key): 1})


def _frozen(symbol: Hashable) -> Hashable:
    return ("open", symbol) if isinstance(symbol, _Free) else symbol


class _Analysis:
    def __init__(self, tree: Tree, parameters: Sequence[Unit], x: Sequence[Unit]) -> None:
        self.tree, self.is_consistent = tree, True
        self.solutions: dict[Hashable, Unit] = {}
        self.likely_pure: list[tuple[Unit, ...]] = []  # each only if those before it in its tuple are
        self.units: list[Unit] = []
        for place, (kind, value, _) in enumerate(tree.nodes):
            if kind == "op":
                self.units.append(self._operation(place))
            elif kind == "num":
                self.units.append(_free("node", place))
                self.likely_pure += [(self.units[-1],)] if value in _PURE_NUMBERS else []
            else:
                self.units.append(parameters[value] if kind == "par" else x[value])

    def solved(self, unit: Unit) -> Unit:
        for symbol, solution in self.solutions.items():  # each holds only symbols that were solved later
            if power := unit.powers.get(symbol):
                unit = unit * (solution / Unit({symbol: 1})) ** power
        return unit

    def require(self, left: Unit, right: Unit) -> None:
        self.is_consistent &= self._make_pure(left / right)

    def settle(self) -> bool:
        for chain in self.likely_pure:
            for unit in chain:
                if not self._make_pure(unit):
                    break
        return self.is_consistent

    def _make_pure(self, unit: Unit) -> bool:
        unit = self.solved(unit)
        symbol = next((symbol for symbol in unit.powers if isinstance(symbol, _Free)), None)
        if symbol is None:
            return not unit.powers
        self.solutions[symbol] = Unit({symbol: 1}) / unit ** (1 / unit.powers[symbol])
        return True

    def _operation(self, place: int) -> Unit:
        _, name, operands = self.tree.nodes[place]
        first, last = self.units[operands[0]], self.units[operands[-1]]
        if name in ("+", "-"):
            has_number = any(self._is_constant(operand) for operand in operands)
            if has_number and (first.has_own_zero or last.has_own_zero):
                return Unit.unknown(("shifted", place))
            self.require(first, last)
            return first
        if name in ("*", "/"):
            return first * last if name == "*" else first / last
        if name in ("neg", "abs", "sqrt"):
            return first ** Fraction(1, 2) if name == "sqrt" else first
        if name == "^":
            return self._power(place)
        if name not in ("log", "log10") or varies_with_x(self.tree)[place]:  # log(K) says nothing of K
            self.likely_pure.append((first,))
        self.likely_pure.append((result := _free("node", place),))
        return result

    def _power(self, place: int) -> Unit:
        base, exponent = self.tree.nodes[place].operands
        if (fraction := self._simple_fraction(exponent)) is not None:
            return self.units[base] ** fraction
        # Like powers share their unit, so that x^n cancels in x^n/(K^n + x^n).
        result = _free("power", tuple(node[:2] for node in self.tree.subtree(place)))
        self.likely_pure.append((self.units[exponent],))
        is_open = any(
            isinstance(each, _Free) and each.kind == "parameter" for each in self.units[base].powers
        )
        if varies_with_x(self.tree)[place] or not is_open:  # K^n says nothing of K
            self.likely_pure.append((self.units[base], result))
        return result

    def _is_constant(self, place: int) -> bool:
        return not (parameters_under(self.tree)[place] or varies_with_x(self.tree)[place])

    @np.errstate(all="ignore")
    def _simple_fraction(self, place: int) -> Fraction | None:
        if not self._is_constant(place):
            return None
        ones = np.ones(len(self.tree.parameters))
        value = float(node_values(self.tree, ones, [np.ones(1)] * self.tree.predictor_count)[place])
        fraction = Fraction(value if math.isfinite(value) else 0).limit_denominator(_FINEST_ROOT)
        return fraction if math.isclose(fraction, value) else None
