"""How a script states a model with groups and constraints, and the fits that its tests compare."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lsq_core import InputError
from lsq_core.common import lazy
from lsq_core.inference.comparison import Comparison
from lsq_core.inference.groups import group_tests
from lsq_core.minimum import Minimum
from lsq_ui.export.lab.sliding import slides_to_nearest
from lsq_ui.export.literals import LANGUAGES
from lsq_ui.export.script_data import ScriptData
from lsq_ui.export.script_model import script_model
from lsq_ui.export.starts import ScriptStart, rounded

_HOPELESS_INFLATION = 3e6  # nls calls its gradient singular near 1e7
_OFFSET = 1e-6  # of y's size: the scatter that nls is to assume of data that have none
_OWN_NAMES = ("y", "error", "model")


class Refit(NamedTuple):
    start: dict[str, float]
    fixed: dict[str, float]


def _named(fit: Minimum, values: np.ndarray) -> dict[str, float]:
    return dict(zip(fit.problem.names, values.tolist(), strict=True))


class LabModel:
    def __init__(self, data: ScriptData, language: str) -> None:
        self._data, self._language = data, LANGUAGES[language]
        self.plain, self._fit, self._problem = (
            script_model(data, language),
            data.study.fit,
            data.study.problem,
        )
        self.groups = self._problem.groups.levels if self._problem.groups else ()
        self.shifts = self.plain.shifts
        self.is_of_counts = self._problem.loss.knows_noise
        self._variables = self._language.variables(self._problem.model_names, [*data.predictors, *_OWN_NAMES])
        columns = [column.name for column in self._problem.predictors]
        self._x = [*self._language.variables(columns, self._variables.values()).values()]
        self.inputs = ", ".join([*data.predictors, *(["group"] if self.groups else [])])

        self._others: dict[str, ScriptStart] = {}  # by variable
        self.tests: list[tuple[str, str, str]] = []  # a question, and the smaller and the larger fit
        self.untested: list[str] = []
        for question, variable, test in self._questions():
            if isinstance(test, str):
                self.untested.append(f"{question} {test}")
            else:
                smaller, larger = (self._variable_of(fit, variable) for fit in test)
                self.tests.append((question, smaller, larger))
        self._starts = [self.plain, *self._others.values()]
        self._refuse_the_unreachable()

    def _questions(self) -> Iterator[tuple[str, str, tuple[Minimum, Minimum] | str]]:
        if not (self.groups and self._problem.loss.supports_inference):
            return

        def fits(test: Comparison | str) -> tuple[Minimum, Minimum] | str:
            return test if isinstance(test, str) else (test.smaller, test.larger)

        found = group_tests(self._fit)
        yield f"One curve or {len(self.groups)}?", "one_curve", fits(found.one_curve)
        for name, test in found.by_parameter.items():
            other_way = "separate" if name in found.groups.shared else "shared"
            yield f"Does {name} differ?", f"{other_way}_{self._variables[name]}", fits(test)

    def _variable_of(self, fit: Minimum, wanted: str) -> str:
        if fit is self._fit:
            return "fit"
        known = next((name for name, other in self._others.items() if other.fit is fit), None)
        if known is None:
            self._others[wanted] = ScriptStart(fit)
        return known or wanted

    def _refuse_the_unreachable(self) -> None:
        """Better no script than one that gives other numbers."""
        if self.way == "corners" and self.has_bounds:
            reason = f"bounds under the {self._problem.loss.label} loss"
        elif self.is_of_counts and (self._fit.predict() < 0).any():
            reason = "a curve that is held at zero counts"
        elif not slides_to_nearest(self._fit):
            reason = "errors in x where the curve ends or bends sharply within an error bar"
        elif self._is_too_collinear:
            reason = "parameters that so nearly stand in for each other. Measure x from nearer the data"
        elif len(self._fit.at_bounds) == self._problem.p:
            reason = "a fit whose parameters are all on their bounds"
        else:
            return
        raise InputError(f"A script cannot reproduce {reason}. The report and the CSV files hold this fit.")

    @property
    def is_linear(self) -> bool:
        """Whether the residuals are linear in the parameters, so that any step gives exact derivatives."""
        problem = self._problem
        return problem.loss.sums_squares and len(problem.linear_parameters) == problem.p

    @property
    def _is_too_collinear(self) -> bool:
        if self.way == "linear":
            return False
        if self.is_linear:
            return max(each.inflation for each in self._starts) > _HOPELESS_INFLATION
        return any(each.is_collinear for each in self._starts)

    @lazy
    def way(self) -> str:
        """By QR if "linear", by a bare call for a "curve", and past "corners" by linear programs.

        The "general" way takes everything else, as least squares of a function that the script states.
        """
        problem = self._problem
        if not problem.loss.has_curvature:
            return "corners"
        if self.groups or self.has_fixed or self.has_bounds or not problem.is_of_differences:
            return "general"
        if self.plain.way == "exact":
            return "linear"
        return "curve" if self.plain.suits_library and len(self._data.predictors) == 1 else "general"

    @property
    def has_fixed(self) -> bool:
        return bool(self._problem.parameters.fixed)

    @property
    def has_bounds(self) -> bool:
        return self._problem.parameters.bounds.exist

    @property
    def has_held(self) -> bool:
        return self.has_fixed or self.has_bounds

    @property
    def arguments(self) -> list[str]:
        return [*self._x, *self._variables.values()]

    @property
    def expression(self) -> str:
        return self.plain.expression_in(self._variables, self._x)

    @property
    def lookups(self) -> list[str]:
        """Each of the model's parameters, from named values `b`."""
        names = self._problem.model_names
        if self.groups:
            return [f"own(b, {self._language.literal(name)}, group)" for name in names]
        return [self._language.entry("b", name) for name in names]

    @property
    def bare_start(self) -> dict[str, float]:
        """By the script's variables, where `main` goes by the parameters' names."""
        return {self._variables[name]: value for name, value in self.main.start.items()}

    @property
    def main(self) -> Refit:
        return self._refit(self.plain)

    @property
    def others(self) -> dict[str, Refit]:
        return {variable: self._refit(start) for variable, start in self._others.items()}

    def _refit(self, start: ScriptStart) -> Refit:
        return Refit(_named(start.fit, start.start), start.problem.parameters.fixed)

    @property
    def lower(self) -> dict[str, float]:
        return self._limits(0)

    @property
    def upper(self) -> dict[str, float]:
        return self._limits(1)

    def _limits(self, side: int) -> dict[str, float]:
        by_fit = (_named(each.fit, each.problem.parameters.bounds[side]) for each in self._starts)
        return {name: limit for limits in by_fit for name, limit in limits.items() if np.isfinite(limit)}

    @property
    def sizes(self) -> dict[str, float]:
        """Steps for derivatives, unless the parameters' own values will do."""
        if all(each.has_plain_sizes for each in self._starts):
            return {}
        return {name: size for each in self._starts for name, size in _named(each.fit, each.sizes).items()}

    @property
    def offset(self) -> float:
        if all(each.has_scatter for each in self._starts):
            return 0.0
        typical = np.sqrt(self._problem.y_squares / self._problem.n) or 1.0
        return float(rounded(np.array([_OFFSET * typical]), 1)[0])
