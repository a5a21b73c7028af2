"""What R's `summary` says about a fit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lsq_core.inference.anova import AnovaRow, f_test
from lsq_core.inference.statistics import Statistics


@dataclass(frozen=True, repr=False)
class Summary:
    coefficients: pd.DataFrame
    sigma: float
    df: int
    r_squared: float
    adj_r_squared: float
    f_test: AnovaRow | None

    def __repr__(self) -> str:
        lines = [
            self.coefficients.to_string(float_format="{:.6g}".format),
            "",
            f"Residual standard error: {self.sigma:.4g} on {self.df} degrees of freedom",
            f"R-squared: {self.r_squared:.4g}, adjusted: {self.adj_r_squared:.4g}",
        ]
        if test := self.f_test:
            lines.append(f"F: {test.f:.4g} on {test.df} and {self.df} degrees of freedom, p: {test.p:.4g}")
        return "\n".join(lines)


def summarize(statistics: Statistics) -> Summary:
    columns = np.column_stack([statistics.minimum.values, statistics.std_errors, statistics.t_tests])
    return Summary(
        statistics.table(columns, ["estimate", "std_error", "t", "p"]),
        statistics.sigma,
        statistics.df,
        statistics.r_squared,
        statistics.adj_r_squared,
        f_test(statistics),
    )
