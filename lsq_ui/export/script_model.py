"""How a script states the model, and which way of fitting it is safe on these data."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from types import MappingProxyType
from typing import ClassVar, cast

import numpy as np

from lsq_core import Formula
from lsq_core.common import Array, lazy
from lsq_core.models.formula import BoundFormula
from lsq_core.models.linear.bound import BoundDesign
from lsq_core.models.linear.design import Design, Term
from lsq_ui.export.literals import LANGUAGES
from lsq_ui.export.script_data import ScriptData

_MOST_INFLATION = 1e5  # of a standard error by the other columns; lm drops a column near 1e7
_LEAST_SCATTER = 1e-10  # SSQ over Σy², below which nls cannot tell that it has converged
_LEAST_SHARE, _MOST_SHARE = 1e-3, 1e2  # a parameter over its size, for finite differences to work
_SAME_BASIN = 1.05  # times the minimum
_ROUNDING = 1e-12  # of y's own height, which is all the room that a perfect fit leaves


def _rounded(values: Array, digits: int) -> Array:
    return np.array([float(f"{value:.{digits}g}") for value in values])


class ScriptModel(ABC):
    template: ClassVar[str]  # in each language's `models` folder
    shifts: Mapping[int, float] = MappingProxyType({})

    def __init__(self, data: ScriptData, language: str) -> None:
        self.data, self.language, self.fit = data, language, data.study.fit
        self.problem = self.fit.problem

    @property
    @abstractmethod
    def way(self) -> str:
        """How the script fits: "exact" by QR, by the "library" routine for curves, or "by_hand"."""

    @lazy
    def _influence(self) -> Array:
        """How far each parameter moves the weighted fitted values, the others held."""
        with np.errstate(all="ignore"):
            return np.linalg.norm(self.problem.solver.slopes(self.fit.values), axis=1)

    @lazy
    def sizes(self) -> Array:
        """For each parameter, a change that moves the curve about as much as y varies."""
        return _rounded(
            (self.fit.problem.total_ssq or self.fit.problem.y_squares or 1) ** 0.5 / self._influence, 1
        )

    @lazy
    def is_collinear(self) -> bool:
        return bool((self._influence * self.fit.unit_errors).max() > _MOST_INFLATION)

    @lazy
    def start(self) -> Array:
        """The page's fit in as few digits as keep it in the same basin."""
        fit = self.fit
        height_of_y = float(self.problem.loss.total(self.problem.weigh(self.problem.y)))
        ceiling = _SAME_BASIN * fit.ssq + _ROUNDING * height_of_y
        candidates = (_rounded(fit.values, digits) for digits in range(3, 17))
        return next((values for values in candidates if self.problem.ssq(values) <= ceiling), fit.values)


class ScriptFormula(ScriptModel):
    template = "formula"

    @lazy
    def variables(self) -> dict[str, str]:
        return LANGUAGES[self.language].variables(self.problem.names)

    @property
    def expression(self) -> str:
        formula = cast(Formula, self.problem.model)
        predictors = {name: self.data.predictors[int(name[1:] or 1) - 1] for name in formula.predictors}
        return formula.source(self.language, self.variables | predictors)

    @lazy
    def _suits_library(self) -> bool:
        """nls and least_squares need some scatter, and step each parameter by a share of its own value."""
        if not self.problem.loss.sums_squares or self.is_collinear:
            return False
        shares = np.abs(self.fit.values) / self.sizes
        has_scatter = self.fit.ssq > _LEAST_SCATTER * self.fit.problem.y_squares
        return bool(has_scatter and ((shares > _LEAST_SHARE) & (shares < _MOST_SHARE)).all())

    @property
    def way(self) -> str:
        return "library" if self._suits_library else "by_hand"


class ScriptDesign(ScriptModel):
    template = "linear"

    @property
    def design(self) -> Design:
        return cast(BoundDesign, self.problem.bound).design

    @property
    def way(self) -> str:
        return "exact" if self.problem.solver.is_exact else "by_hand"

    @lazy
    def shifts(self) -> dict[int, float]:  # type: ignore[override]
        """By predictor, a round number near its middle, where raw powers would be nearly collinear."""
        design = self.design
        if not self.is_collinear:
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
        return [*map(self._column, self.design.terms)]

    def _column(self, term: Term) -> str:
        literal = LANGUAGES[self.language].literal
        if term.predictor is None:
            return "1" if self.language == "r" else f"np.ones(len({self.data.predictors[0]}))"
        name = self.data.predictors[term.predictor]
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
        design = self.design
        terms = [
            f"I({self._column(term)})" if term.power > 1 else self.data.predictors[term.predictor]
            for term in design.terms
            if term.predictor is not None
        ]
        return [*dict.fromkeys(terms if design.intercept else ["0", *terms])]


def script_model(data: ScriptData, language: str) -> ScriptModel:
    kinds = {BoundDesign: ScriptDesign, BoundFormula: ScriptFormula}
    return kinds[type(data.study.problem.bound)](data, language)
