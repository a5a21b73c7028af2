"""Models typed as text, such as `a*exp(-k*x) + c`."""

from lsq_core.models.formula.expression import Expression
from lsq_core.models.formula.model import BoundFormula, Formula
from lsq_core.models.formula.syntax.tokens import FormulaError

__all__ = ["BoundFormula", "Expression", "Formula", "FormulaError"]
