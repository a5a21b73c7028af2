"""Simulated counts, for the example of Poisson noise."""

import numpy as np
import pandas as pd

_SEED = 3


def seedlings() -> pd.DataFrame:
    """Poisson counts whose mean is 1 + 1.2 × the hours of sun."""
    hours = np.arange(1, 25) / 2
    counts = np.random.RandomState(_SEED).poisson(1 + 1.2 * hours)  # its stream never changes
    return pd.DataFrame({"sun (h)": hours, "seedlings": counts})
