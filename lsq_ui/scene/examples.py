"""The menu of data: each example's table or simulation, its credit, and the settings it opens with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from lsq_core import datasets
from lsq_core.data.counts import seedlings
from lsq_ui.config import Config

Track = tuple[float, float, float]  # a slider's low, high and step


@dataclass(frozen=True)
class Example:
    label: str
    credit: str
    settings: dict[str, Any]
    load: Callable[[Config], pd.DataFrame] | None = None  # None for simulated data
    tracks: dict[str, Track] = field(
        default_factory=lambda: {"intercept": (-40, 80, 0.5), "slope": (0, 20, 0.05), "noise": (0, 60, 0.25)}
    )


def _anscombe(number: int, shape: str) -> Example:
    return Example(
        f"Anscombe {number}: {shape}",
        "F. J. Anscombe (1973), The American Statistician 27: 17–21.",
        {},
        lambda config: datasets.anscombe(number),
    )


EXAMPLES = {
    "lesson": Example(
        "The grid lesson",
        "Simulated as in Brett Melbourne’s grid-search lesson.",
        {"window": (10, 50, 5, 15)},
    ),
    "origin": Example(
        "Through the origin",
        "Simulated as in Ian Dworkin’s optimization lesson.",
        {"n": 20, "intercept": 0, "slope": 1, "noise": 1, "x_range": (1, 20), "spacing": "even", "seed": 1}
        | {"origin": True, "window": (-2, 2), "points": 401, "start": (3,)},
        tracks={"intercept": (-10, 10, 0.1), "slope": (-2, 2, 0.01), "noise": (0, 5, 0.02)},
    ),
    "flies": Example(
        "Fly sex combs",
        "Ian Dworkin (2005), Evolution & Development 7: 89–100; doi:10.5061/dryad.8376.",
        {"x": ("tarsus",), "y": "SCT", "complete": True},
        lambda config: datasets.flies(config.data_dir, config.cache_dir),
    ),
    "penguins": Example(
        "Palmer penguins",
        "Gorman, Williams & Fraser (2014), Palmer Station LTER; packaged by Horst, Hill & Gorman. CC0.",
        {"x": ("flipper_length_mm",), "y": "body_mass_g"},
        lambda config: datasets.penguins(),
    ),
    **{
        f"anscombe-{number}": _anscombe(number, shape)
        for number, shape in enumerate(("scatter", "a curve", "an outlier", "one lever"), start=1)
    },
    "yeast": Example(
        "Yeast growth",
        "T. Carlson (1913), as tabulated by R. Pearl (1927).",
        {"x": ("hours",), "y": "yeast", "model": "logistic"},
        lambda config: datasets.yeast(),
    ),
    "pendulum": Example(
        "A pendulum lab",
        "Simulated, with noise of the size of the error bars.",
        {"x": ("L (m)",), "y": "T (s)", "bars": (("T (s)", "dT (s)"),)}
        | {"model": "formula", "formula": "T = 2*pi*sqrt(L/g)"},
        lambda config: datasets.pendulum(),
    ),
    "puromycin": Example(
        "Puromycin: an enzyme, two conditions",
        "M. A. Treloar (1974), in Bates & Watts (1988), Nonlinear Regression Analysis and Its Applications; "
        "as in R’s datasets.",
        {"x": ("conc (ppm)",), "y": "rate (counts/min²)", "by": "state", "model": "michaelis-menten"},
        lambda config: datasets.puromycin(),
    ),
    "counts": Example(
        "Counts of seedlings",
        "Simulated: Poisson counts whose mean is linear in the hours of sun.",
        {"x": ("sun (h)",), "y": "seedlings", "loss": "poisson"},
        lambda config: seedlings(),
    ),
    "sine": Example(
        "A sine wave, many basins",
        "Simulated.",
        {
            "truth": "sine",
            "true_values": (2, 1.5, 0.5, 0),
            "n": 60,
            "noise": 0.5,
            "x_range": (0, 15),
            "seed": 2,
        }
        | {"model": "sine", "across": "w", "up": "phi", "others": "hold", "window": (0.2, 3, -3.2, 3.2)}
        | {"start": (2, 0.8, 0, 0), "methods": ("bfgs",)},
    ),
}
