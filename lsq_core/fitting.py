"""The best fit, as users meet it. What it says about the data is worked out in `inference`."""

import numpy as np
import pandas as pd

from lsq_core.common import Array, lazy
from lsq_core.inference.anova import anova_rows
from lsq_core.inference.statistics import Statistics
from lsq_core.inference.summary import Summary, summarize
from lsq_core.minimum import Minimum
from lsq_core.models.parameters import Start
from lsq_core.problem import Problem


class Fit(Minimum):
    """`params`, `n`, `ssq` and `predict` hold for any loss. The methods here need least squares."""

    @lazy
    def statistics(self) -> Statistics:
        return Statistics(self)

    @property
    def std_errors(self) -> pd.Series:
        return self.problem.parameters.series(self.statistics.std_errors)

    def conf_int(self, level: float = 0.95) -> pd.DataFrame:
        """Estimate ± t·standard error: `low` and `high` by parameter."""
        return self.statistics.table(self.statistics.wald(level), ["low", "high"])

    def summary(self) -> Summary:
        """Prints like R's `summary`."""
        return summarize(self.statistics)

    def anova(self) -> pd.DataFrame:
        """Sequential sums of squares of a linear model: df, sum_sq, mean_sq, f and p by term."""
        return pd.DataFrame(anova_rows(self.statistics)).set_index("term")

    def bands(self, *x: Array, level: float = 0.95, weights: Array | float = 1.0) -> tuple[Array, Array]:
        """Half-widths of the confidence band, and of the prediction band for new points of this weight."""
        return self.statistics.bands([np.asarray(column, dtype=float) for column in x], level, weights)


def fit(problem: Problem, start: Start = None) -> Fit:
    """The bottom of a problem's surface.

    Args:
        problem: The data, model and loss.
        start: Values by name or in order. A curve goes downhill from them; with none, it finds the lowest
            basin. A linear model needs none.

    Raises:
        InputError: If there is no minimum, or the data do not determine it.

    Example:
        >>> import lsq_core as lsq
        >>> lsq.fit(lsq.Problem(lsq.simulate())).params.round(2).to_dict()
        {'intercept': 32.1, 'slope': 9.51}
    """
    return Fit.of(problem, start)
