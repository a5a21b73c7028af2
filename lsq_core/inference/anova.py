"""What R's `anova` says about a linear model."""

import math
from dataclasses import dataclass

from lsq_core.errors import InputError
from lsq_core.inference.statistics import Statistics


@dataclass(frozen=True)
class AnovaRow:
    term: str
    df: int
    sum_sq: float
    mean_sq: float
    f: float = math.nan
    p: float = math.nan

    @classmethod
    def tested(cls, term: str, df: int, sum_sq: float, against: Statistics) -> "AnovaRow":
        return cls(term, df, sum_sq, sum_sq / df, *against.f_and_p(sum_sq, df))


def term_rows(statistics: Statistics) -> list[AnovaRow]:
    """Each term's sequential sum of squares. A curve has none."""
    has_spread = statistics.problem.total_ssq > 0
    return [
        AnovaRow.tested(term, df, sum_sq if has_spread else 0.0, statistics)
        for term, df, sum_sq in statistics.problem.solver.sequential_sums()
    ]


def anova_rows(statistics: Statistics) -> list[AnovaRow]:
    if not (terms := term_rows(statistics)):
        raise InputError(
            "An ANOVA table needs a model that is linear in its parameters, fitted by plain least squares "
            "with no groups, fixed values or bounds. `compare` tests any two nested fits."
        )
    return [*terms, AnovaRow("Residuals", statistics.df, statistics.minimum.ssq, statistics.sigma**2)]


def f_test(statistics: Statistics) -> AnovaRow | None:
    """All the terms together, against the mean alone (or against zero, without an intercept)."""
    terms = term_rows(statistics)
    df, sum_sq = sum(row.df for row in terms), sum(row.sum_sq for row in terms)
    return AnovaRow.tested("Model", df, sum_sq, statistics) if terms else None
