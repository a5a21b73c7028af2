"""Models typed as text, such as `a*exp(-k*x) + c`."""

from lsq_core.models.formula.model import BoundFormula, Formula
from lsq_core.models.formula.parser import FormulaError

__all__ = ["BoundFormula", "Formula", "FormulaError"]
