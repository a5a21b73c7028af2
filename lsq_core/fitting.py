"""The best fit, as users meet it. What it says about the data is worked out in `inference`."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lsq_core.common import Array, lazy
from lsq_core.errors import InputError
from lsq_core.inference.anova import anova_rows
from lsq_core.inference.answers import table
from lsq_core.inference.answers.estimate import Estimate, Prediction, ReadOff
from lsq_core.inference.answers.parameters import Answers
from lsq_core.inference.answers.read_off import CurveReader
from lsq_core.inference.likelihood import log_likelihood
from lsq_core.inference.statistics import Statistics
from lsq_core.inference.summary import Summary, summarize
from lsq_core.minimum import Minimum
from lsq_core.models.calls import FROM_ARRAYS, from_table
from lsq_core.models.equations import Equation
from lsq_core.models.parameters import Start
from lsq_core.plotting.notebook import plot
from lsq_core.problem import Problem


class Fit(Minimum):
    """Prints as a table. Under a robust loss, estimates have no ±, and tests and intervals are refused."""

    def __repr__(self) -> str:
        return table.as_text(self.answers)

    def _repr_html_(self) -> str:
        return table.as_html(self.answers)

    @lazy
    def answers(self) -> Answers:
        return Answers(self)

    @property
    def equation(self) -> Equation:
        """The model in the columns' names, as `.text()`, `.latex()` or `.mathml()`."""
        return self.answers.equation

    @property
    def estimates(self) -> dict[str, Estimate]:
        """Every parameter by name, fixed ones too, with its standard error and unit."""
        return self.answers.estimates

    @property
    def units(self) -> dict[str, str]:
        """By parameter; empty for a pure number, and where the columns' units do not settle it."""
        return {name: estimate.unit for name, estimate in self.estimates.items()}

    def derive(self, text: str, group: object = None) -> Estimate:
        """An expression of the parameters, with its standard error, correlations included.

        With a `group`, a bare name such as “Km” means that group's.

        Example:
            >>> import lsq_core as lsq
            >>> lsq.fit(lsq.Problem(lsq.simulate())).derive("root = -intercept/slope")
            root = −3.4 ± 1.0
        """
        return self.answers.derive(text, group)

    def y_at(self, x: Any, group: object = None, *, error: float | None = None) -> Prediction:
        """The curve at one x, or at one value of each predictor. See `x_at` for the other arguments."""
        return CurveReader(self.answers, group, error).y_at(x)

    def x_at(self, readings: ArrayLike, group: object = None, *, error: float | None = None) -> ReadOff:
        """The x of an unknown, from one or more readings of its y, counting their own noise.

        Args:
            readings: Their mean is read off the curve.
            group: Whose curve, in a fit by groups.
            error: The standard deviation of one reading, if it is not like the data's.

        Raises:
            InputError: If the curve never reaches the readings, or is too flat there to say.
        """
        return CurveReader(self.answers, group, error).x_at(readings)

    def plot(self, **options: Any) -> Any:
        """A Plotly figure of the data, the fitted curves and the residuals.

        Args:
            **options: `title`, `x_label` and `y_label` are texts. `x_log`, `y_log`, `equation` and `bands`
                turn those on, and `residuals=False` turns those off. `level` is that of the bands. `y_at`
                and `x_at` mark read-offs, on the curve of `group`.
        """
        return plot(self, **options)

    @property
    def log_likelihood(self) -> float:
        """At the fit, as R's `logLik`."""
        return log_likelihood(self)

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

    def bands(
        self, *x: Array, level: float = 0.95, weights: Array | float = 1.0, group: object = None
    ) -> tuple[Array, Array]:
        """Half-widths of the confidence band, and of the prediction band for new points of this weight."""
        columns = [np.asarray(column, dtype=float) for column in x]
        return self.statistics.bands(self.problem.inputs(columns, group), level, weights)


def fit(problem: Problem | None = None, start: Start = None, *mistaken: object, **misnamed: object) -> Fit:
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
    if isinstance(problem, pd.DataFrame):
        raise InputError(f"fit takes a Problem, which names the columns: {from_table(problem)}.")
    if not isinstance(problem, Problem):
        raise InputError(f"fit takes a Problem, made from a table. For arrays x and y: {FROM_ARRAYS}.")
    if mistaken or misnamed:
        raise InputError(
            "fit takes only a Problem and a start. Give all else to the Problem: "
            'lsq.fit(lsq.Problem(data, x="x", y="y", model=model, errors="dy"), start={"k": 1}).'
        )
    return Fit.of(problem, start)
