"""A number to hand in: its value, uncertainty and unit."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from lsq_core.common import Range
from lsq_core.data.units import RAISED
from lsq_core.inference.answers.rounding import rounded
from lsq_core.models.equations.notations import LATEX, latex_text


@dataclass(frozen=True, repr=False, kw_only=True)
class Estimate:
    """Prints rounded to its uncertainty, which is one standard error.

    Example:
        >>> print(Estimate(value=9.8132, std_error=0.0478, unit="m/s²"))
        9.81 ± 0.05 m/s²
    """

    value: float
    std_error: float = math.nan  # NaN where none is claimed
    unit: str = ""
    name: str = ""
    note: str = ""  # what a reader must know, such as why there is no ±
    is_fixed: bool = False
    at_bound: str = ""  # "lower" or "upper", for a parameter that ended there
    multiplier: Callable[[float], float] | None = field(default=None, compare=False)  # t, by level

    def interval(self, level: float = 0.95) -> Range:
        """Value ± t·standard error, or NaN where there is no standard error."""
        return self._around(self.std_error, level)

    def _around(self, error: float, level: float) -> Range:
        half_width = self.multiplier(level) * error if self.multiplier else math.nan
        return self.value - half_width, self.value + half_width

    def text(self, all_digits: bool = False) -> str:
        """Without the name and the note."""
        value, error, power = rounded(self.value, self.std_error, all_digits=all_digits)
        number = f"{value} ± {error}" if error else value
        if power:
            number = f"{f'({number})' if error else number} × 10{str(power).translate(RAISED)}"
        return f"{number.replace('-', '−')} {self.unit}".rstrip()

    def latex(self, all_digits: bool = False, *, named: bool = False) -> str:
        """For math mode, and with `named` as an equation."""
        value, error, power = rounded(self.value, self.std_error, all_digits=all_digits)
        number = rf"{value} \pm {error}" if error else value
        if error and (power or self.unit):
            number = f"({number})"
        if power:
            number += rf" \times 10^{{{power}}}"
        if self.unit:
            number += rf"\,{latex_text(self.unit)}"
        return f"{LATEX.name(self.name)} = {number}" if named else number

    def range_text(self, ends: Range, all_digits: bool = False) -> str:
        """An interval, such as “9.70 to 9.92 m/s²”, with the digits that its width calls for."""
        if not all(map(math.isfinite, ends)):
            return ""
        texts = []
        for end in ends:
            value, _, power = rounded(end, (ends[1] - ends[0]) / 4, all_digits=all_digits)
            texts.append(value.replace("-", "−") + (f" × 10{str(power).translate(RAISED)}" if power else ""))
        return f"{' to '.join(texts)} {self.unit}".rstrip()

    def __float__(self) -> float:
        return self.value

    def __str__(self) -> str:
        return f"{self.text()} ({self.note})" if self.note else self.text()

    def __repr__(self) -> str:
        return f"{self.name} = {self}" if self.name else str(self)


@dataclass(frozen=True, repr=False, kw_only=True)
class ReadOff(Estimate):
    """A point on the fitted curve."""

    is_extrapolated: bool
    reading_error: float  # the standard deviation of one reading of y there
    other_solutions: tuple[float, ...] = ()  # further x, in or near the data, that give the same y


@dataclass(frozen=True, repr=False, kw_only=True)
class Prediction(ReadOff):
    """The curve's y at some x. `interval` is for the curve itself."""

    least_reading: float = -math.inf

    def prediction_interval(self, level: float = 0.95) -> Range:
        """Where one new reading would fall."""
        low, high = self._around(math.hypot(self.std_error, self.reading_error), level)
        return max(low, self.least_reading), high
