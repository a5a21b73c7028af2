"""How a script states the model, and which way of fitting it is safe on these data."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import ClassVar, cast

import numpy as np

from lsq_core import Formula
from lsq_core.common import lazy
from lsq_core.models.formula import BoundFormula
from lsq_core.models.linear.bound import BoundDesign
from lsq_core.models.linear.design import Design, Term
from lsq_ui.export.literals import LANGUAGES
from lsq_ui.export.script_data import ScriptData
from lsq_ui.export.starts import ScriptStart


class ScriptModel(ScriptStart, ABC):
    template: ClassVar[str]  # in each language's `models` folder
    shifts: Mapping[int, float] = MappingProxyType({})

    def __init__(self, data: ScriptData, language: str) -> None:
        super().__init__(data.study.fit)
        self.data, self.language = data, language

    @property
    @abstractmethod
    def way(self) -> str:
        """How the script fits: "exact" by QR, by the "library" routine for curves, or "by_hand"."""

    @abstractmethod
    def expression_in(self, variables: Mapping[str, str], x: Sequence[str]) -> str:
        """The model as source, with these variables for its parameters and its predictors."""


class ScriptFormula(ScriptModel):
    template = "formula"

    @lazy
    def variables(self) -> dict[str, str]:
        return LANGUAGES[self.language].variables(self.problem.names)

    def expression_in(self, variables: Mapping[str, str], x: Sequence[str]) -> str:
        formula = cast(Formula, self.problem.model)
        predictors = {name: x[int(name[1:] or 1) - 1] for name in formula.predictors}
        source = formula.source(self.language, {**variables, **predictors})
        return source if predictors else f"{source} + 0*{x[0]}"

    @property
    def way(self) -> str:
        return "library" if self.suits_library else "by_hand"


class ScriptDesign(ScriptModel):
    template = "linear"

    @property
    def design(self) -> Design:
        return cast(BoundDesign, self.problem.bound.plain).design

    @property
    def way(self) -> str:
        return "exact" if self.problem.solver.is_exact else "by_hand"

    @lazy
    def shifts(self) -> dict[int, float]:  # type: ignore[override]
        """By predictor, a round number near its middle, where raw powers would be nearly collinear."""
        design = self.design
        is_tied = self.problem.bound is not self.problem.bound.plain or self.problem.parameters.bounds.exist
        if is_tied or not self.is_collinear:
            return {}
        return {
            k: round(design.centres[k], 2 - int(np.floor(np.log10(design.scales[k]))))
            for k, column in enumerate(self.problem.predictors)
            if column.levels is None
        }

    def powers_of(self, predictor: int) -> list[int]:
        """The places of the coefficients that shifting this predictor mixes."""
        return [k for k, term in enumerate(self.design.terms) if term.predictor in (None, predictor)]

    @property
    def columns(self) -> list[str]:
        """The design matrix, as source."""
        return [self._column(term, self.data.predictors) for term in self.design.terms]

    def expression_in(self, variables: Mapping[str, str], x: Sequence[str]) -> str:
        def product(variable: str, term: Term) -> str:
            if term.predictor is None:
                return variable
            column = self._column(term, x)
            return f"{variable}*{column if term.level is None else f'({column})'}"

        return " + ".join(map(product, variables.values(), self.design.terms))

    def _column(self, term: Term, x: Sequence[str]) -> str:
        literal = LANGUAGES[self.language].literal
        if term.predictor is None:
            return "1" if self.language == "r" else f"np.ones(len({x[0]}))"
        name = x[term.predictor]
        if term.level is not None:
            return f"{name} == {literal((self.problem.predictors[term.predictor].levels or ())[term.level])}"
        if not (shift := self.shifts.get(term.predictor)):
            return self._power(name, term.power)
        shifted = f"({name} {'-' if shift > 0 else '+'} {literal(abs(shift))})"
        if self.design.intercept:
            return self._power(shifted, term.power)
        return name if term.power == 1 else f"{name} * {self._power(shifted, term.power - 1)}"

    def _power(self, base: str, power: int) -> str:
        operator = "^" if self.language == "r" else "**"
        return base if power == 1 else f"{base}{operator}{power}"

    @property
    def lm_terms(self) -> list[str]:
        design, x = self.design, self.data.predictors
        terms = [
            f"I({self._column(term, x)})"
            if term.power > 1 or term.predictor in self.shifts
            else x[term.predictor]
            for term in design.terms
            if term.predictor is not None
        ]
        return [*dict.fromkeys(terms if design.intercept else ["0", *terms])]


def script_model(data: ScriptData, language: str) -> ScriptModel:
    kinds = {BoundDesign: ScriptDesign, BoundFormula: ScriptFormula}
    return kinds[type(data.study.problem.bound.plain)](data, language)
