"""Models that are linear in their parameters: lines, polynomials and several predictors."""

from collections.abc import Sequence
from dataclasses import dataclass

from lsq_core.common import Array
from lsq_core.data.columns import Column
from lsq_core.errors import InputError
from lsq_core.models.bound import Model
from lsq_core.models.linear.bound import BoundDesign
from lsq_core.models.linear.design import Design

MAX_DEGREE = 10


@dataclass(frozen=True)
class Polynomial(Model):
    """Powers of each numeric predictor. Categories are coded as R codes them.

    Args:
        degree: The highest power, from 1 to 10.
        intercept: Without one, the curve passes through the origin.

    Example:
        >>> import lsq_core as lsq
        >>> lsq.Problem(lsq.simulate(), model=lsq.Polynomial(2)).names
        ('intercept', 'x', 'x^2')
    """

    degree: int
    intercept: bool = True

    def __post_init__(self) -> None:
        if self.degree not in range(1, MAX_DEGREE + 1):
            raise InputError(f"A polynomial's degree must be a whole number from 1 to {MAX_DEGREE}.")

    @property
    def can_centre(self) -> bool:
        return self.intercept

    def describe(self) -> str:
        degree = f" of degree {self.degree}" if self.degree > 1 else ""
        return degree if self.intercept else f"{degree}, with no intercept"

    def bind(self, predictors: Sequence[Column], y: Array, weights: Array | None) -> BoundDesign:
        return BoundDesign(Design(int(self.degree), self.intercept, predictors), predictors, y, weights)


class Line(Polynomial):
    """A straight line, or with several predictors a plane. `Line(intercept=False)` passes through 0."""

    def __init__(self, intercept: bool = True) -> None:
        super().__init__(1, intercept)
