"""A fit's parameters as estimates, and what can be worked out from them by the delta method."""

import math
import re
from dataclasses import replace

import numpy as np

from lsq_core.common import lazy
from lsq_core.data.columns import split_unit
from lsq_core.data.units import Unit
from lsq_core.errors import InputError
from lsq_core.inference.answers.estimate import Estimate
from lsq_core.inference.statistics import Statistics
from lsq_core.minimum import Minimum
from lsq_core.models.equations import Equation, column_unit
from lsq_core.models.formula import Expression
from lsq_core.models.formula.syntax.names import symbol

_LABEL = re.compile(r"\s*([^=\[`]+?)\s*=")  # as in “g = 4*pi^2/slope”


class Answers:
    """Under a loss that has no standard errors, they are NaN."""

    def __init__(self, minimum: Minimum) -> None:
        self.minimum, self.problem = minimum, minimum.problem
        self.statistics = Statistics(minimum) if self.problem.loss.supports_inference else None

    @property
    def noise(self) -> float:
        """The size of a weighted residual."""
        if self.statistics is None:
            return math.nan
        return 0.0 if self.minimum.is_perfect and not self.problem.errors_known else self.statistics.noise

    def multiplier(self, level: float) -> float:
        """Standard errors from a value to the end of its interval."""
        return math.sqrt(self.statistics.critical_rise(level)) if self.statistics else math.nan

    @lazy
    def equation(self) -> Equation:
        return Equation.of(self.problem.model, self.problem.predictors, self.problem.response)

    @lazy
    def units(self) -> dict[str, Unit]:
        """Of every parameter, fixed or not, in the model's order."""
        units, groups = self.equation.units, self.problem.groups
        if groups is None:
            return units
        return {groups.name_of(name, level): unit for name, unit in units.items() for level in groups.levels}

    @lazy
    def column_units(self) -> list[Unit]:
        return [column_unit(column) for column in (self.problem.response, *self.problem.predictors)]

    @lazy
    def estimates(self) -> dict[str, Estimate]:
        found = {
            name: Estimate(value=float(value), note="fixed", is_fixed=True)
            for name, value in self.problem.parameters.fixed.items()
        }
        minimum = self.minimum
        for name, value, size in zip(self.problem.names, minimum.values, minimum.unit_errors, strict=True):
            if side := minimum.at_bounds.get(name):
                found[name] = Estimate(value=float(value), note=f"at its {side} bound", at_bound=side)
            else:
                error = float(self.noise * size)
                found[name] = Estimate(value=float(value), std_error=error, multiplier=self.multiplier)
        return {
            name: replace(found[name], name=name, unit=unit.spelled_like(self.column_units))
            for name, unit in self.units.items()
        }

    def expression(self, text: str, group: object = None) -> tuple[str, Expression]:
        """What the result is called, and how it is worked out. With a `group`, “Km” means that one's."""
        label = _LABEL.match(text) if isinstance(text, str) else None
        # Blanks in the label's place keep a mistake's position true.
        right = " " * label.end() + text[label.end() :] if label else text
        spellings = [{name: self._short(name) for name in self.units}, self._labels]
        if group is not None:
            ending = f"[{self._level(group)}]"
            spellings += [
                {name: form.removesuffix(ending) for name, form in forms.items()} for forms in spellings
            ]
        expression = Expression(right, self.units, *spellings)
        return label[1] if label else expression.text, expression

    def _level(self, group: object) -> str:
        if (groups := self.problem.groups) is None:
            raise InputError(f"There is no group “{group}”: this fit has no groups.")
        return groups.levels[groups.code_of(group)]

    def groups_meant(self, text: str) -> tuple[str | None, ...]:
        """Every group, if the text names a parameter that each has, as “Vmax/Km” does. Else None alone."""
        try:
            self.expression(text)
        except InputError:
            if groups := self.problem.groups:
                return groups.levels
        return (None,)

    @lazy
    def _labels(self) -> dict[str, str]:
        """What the equation calls each parameter, such as b2 for the coefficient of x²."""
        labels = dict(zip(self.equation.tree.parameters, self.equation.labels, strict=True))
        if (groups := self.problem.groups) is None:
            return labels
        return {
            (own := groups.name_of(name, level)): label + own.removeprefix(name)
            for name, label in labels.items()
            for level in groups.levels
        }

    def _short(self, name: str) -> str:
        """A coefficient “L (m)^2” may be typed as L^2."""
        for column in self.problem.predictors:
            if name.startswith(column.name):
                return symbol(column.name) + name.removeprefix(column.name)
        return name

    def derive(self, text: str, group: object = None) -> Estimate:
        name, expression = self.expression(text, group)
        values = {used: self.estimates[used].value for used in expression.used}
        value, slopes = expression.evaluate(values)
        if not np.isfinite(value):
            raise InputError(f"At the fitted values, {expression.text} {expression.failure(values)}.")
        unit = expression.unit(self.units, self.column_units)
        # A label may give the unit that a conversion hides, as in “Km (µM) = 1000*Km”.
        label, given = split_unit(name) if name != expression.text else (name, "")
        if given and (not unit or Unit.read(unit).powers == Unit.read(given).powers):
            name, unit = label, given
        if group is not None:
            name += f" for {self._level(group)}"
        bare = Estimate(value=float(value), unit=unit, name=name)
        if bounded := [used for used in expression.used if used in self.minimum.at_bounds]:
            return replace(bare, note=f"no ±, because {bounded[0]} is at a bound")
        if not set(expression.used) & set(self.problem.names):
            return replace(bare, note="uses no fitted parameter", is_fixed=True)
        gradient = np.array([slopes.get(free, 0.0) for free in self.problem.names])
        if not np.isfinite(gradient).all():
            return replace(bare, note="no ±, because its slope is infinite here")
        error = self.noise * math.hypot(*gradient @ self.minimum.covariance_factor)
        return replace(bare, std_error=error, multiplier=self.multiplier)
