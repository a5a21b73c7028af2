"""What a script works out from its fit, and reads off its curve."""

import math

import numpy as np

from lsq_core.inference.answers.estimate import ReadOff
from lsq_ui.export.asked import Asked
from lsq_ui.export.literals import Language
from lsq_ui.export.starts import rounded
from lsq_ui.views.context import Context

_BRACKET = 0.05  # of the span of x, to each side of a solution
_LEAST_BRACKET = 1e-7
_MOST_HALVINGS = 40
_NOISE_DIGITS = 9


class LabAnswers:
    def __init__(self, context: Context, language: Language, is_shifted: bool) -> None:
        self._language, self._fit, self._asked = language, context.study.fit, Asked(context)
        asked, groups = self._asked, self._fit.problem.groups
        self.refusals, self.x_of_y_at = asked.refusals, context.scene.y_at if asked.y_at else ()
        self.group = groups.levels.index(asked.group) if groups and asked.group else 0
        values = "unshifted(b)" if is_shifted else "b"
        terms = {name: language.entry(values, name) for name in self._fit.estimates}
        self.derived = {
            label: self._fit.answers.expression(*asked.expressions[label])[1].source(language.name, terms)
            for label in asked.derived
        }
        self.unclaimed = [k for k, each in enumerate(asked.derived.values()) if math.isnan(each.std_error)]

    @property
    def exist(self) -> bool:
        return bool(self.derived or self._asked.y_at or self._asked.x_at)

    @property
    def y_noise(self) -> str:
        assert self._asked.y_at
        return self._reading_error(self._asked.y_at, self._language.column("y_at", "value"))

    @property
    def solutions(self) -> list[tuple[list[float], str]]:
        """For each x that gives the readings, two ends about it, and the error of one reading."""
        if not (found := self._asked.x_at):
            return []
        noise = self._reading_error(found, "height")
        every = [found.value, *found.other_solutions]
        return [(self._bracket(x, every), noise) for x in every]

    def _reading_error(self, read: ReadOff, height: str) -> str:
        """As source. An error bar is that of the rows nearest the reading."""
        problem = self._fit.problem
        if problem.loss.knows_noise:
            return self._language.call("sqrt", height)
        if problem.weights is None:
            return "noise"
        scale = 1.0 if problem.errors_known else self._fit.answers.noise or 1.0
        size = self._language.literal(rounded(np.array([read.reading_error / scale]), _NOISE_DIGITS)[0])
        return size if problem.errors_known else f"{size} * noise"

    def _bracket(self, x: float, every: list[float]) -> list[float]:
        """Round numbers, between which the curve passes the readings once."""
        gaps = [abs(other - x) / 4 for other in every if other != x]
        span = float(np.ptp(self._fit.problem.x[0]))
        # Doses span many decades, so the ends also stay within x's own.
        reach = min([_BRACKET * span, max(abs(x) / 4, _LEAST_BRACKET * span), *gaps])
        for _ in range(_MOST_HALVINGS):
            places = 1 - math.floor(math.log10(reach))
            ends = [round(x - reach, places), round(x + reach, places)]
            before, after = self._fit.predict(np.array(ends), group=self._asked.group) - self._asked.height
            if -np.inf < before * after < 0:
                break
            reach /= 2
        return ends
