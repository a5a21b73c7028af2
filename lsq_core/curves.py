"""The menu of curves, with defaults for simulating each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from lsq_core.common import Range
from lsq_core.data.columns import Column
from lsq_core.errors import InputError
from lsq_core.models.formula import Formula


@dataclass(eq=False, repr=False)
class Curve(Formula):
    """A formula of one x, with a name and true values to simulate."""

    label: str
    text: str
    truth: tuple[float, ...]
    truth_ranges: tuple[Range, ...]
    x_range: Range
    sigma: float
    least_x: float = -math.inf

    def __post_init__(self) -> None:
        super().__init__(self.text)

    def check_predictors(self, columns: Sequence[Column]) -> None:
        if len(columns) > 1:
            raise InputError("This curve takes one x. Untick the other predictors, or choose another model.")
        super().check_predictors(columns)
        low, high = columns[0].values.min(), columns[0].values.max()
        if low == high:
            raise InputError(
                f"x is {low:g} in every row, so no curve can be fitted. Choose a column that varies."
            )
        if low < self.least_x:
            raise InputError(
                f"This curve is undefined at x = {low:g}. Leave out the rows where x is negative."
            )


CURVES = {
    "growth": Curve("Exponential growth", "a*exp(r*x)", (5, 0.3), ((1, 20), (0.05, 0.5)), (0, 10), 5),
    "decay": Curve(
        "Exponential decay",
        "a*exp(-k*x) + c",
        (80, 0.5, 20),
        ((20, 150), (0.2, 2), (0, 50)),
        (0, 10),
        4,
    ),
    "decay-to-zero": Curve("Decay to zero", "a*exp(-k*x)", (80, 0.4), ((20, 150), (0.1, 2)), (0, 10), 4),
    "two-exponentials": Curve(
        "Two exponentials",
        "a1*exp(-k1*x) + a2*exp(-k2*x)",
        (40, 0.15, 60, 1.5),
        ((20, 100), (0.05, 0.3), (20, 100), (1, 3)),
        (0, 10),
        1,
    ),
    "power": Curve("Power", "a*x^b", (3, 1.5), ((1, 10), (0.25, 3)), (1, 10), 5, least_x=0),
    "logistic": Curve(
        "Logistic",
        "K/(1+exp(-r*(x-x0)))",
        (100, 0.6, 10),
        ((40, 200), (0.2, 2), (4, 16)),
        (0, 20),
        5,
    ),
    "michaelis-menten": Curve(
        "Michaelis–Menten", "Vmax*x/(Km+x)", (100, 4), ((40, 200), (0.5, 15)), (0, 25), 5
    ),
    "dose-response": Curve(
        "Dose–response",
        "bottom + (top - bottom)/(1 + (EC50/x)^hill)",
        (10, 100, 6, 2.5),
        ((0, 40), (60, 200), (3, 10), (1.5, 5)),
        (0, 25),
        3,
        least_x=0,
    ),
    "gaussian": Curve(
        "Gaussian peak",
        "A*exp(-(x-mu)^2/(2*s^2)) + c",
        (50, 10, 2, 10),
        ((20, 100), (5, 15), (1, 4), (0, 50)),
        (0, 20),
        3,
    ),
    "lorentzian": Curve(
        "Lorentzian peak",
        "A/(1+((x-x0)/gamma)^2) + c",
        (50, 10, 2, 10),
        ((20, 100), (5, 15), (1, 4), (0, 50)),
        (0, 20),
        3,
    ),
    "sine": Curve(
        "Sine wave",
        "A*sin(w*x+phi) + c",
        (3, 2, 0.5, 5),
        ((1, 10), (0.5, 5), (-3, 3), (0, 10)),
        (0, 10),
        0.8,
    ),
    "damped": Curve(
        "Damped oscillation",
        "A*exp(-k*x)*cos(w*x+phi) + c",
        (6, 0.2, 2, 0.5, 5),
        ((1, 10), (0.05, 0.4), (1, 5), (-3, 3), (0, 10)),
        (0, 10),
        0.3,
    ),
}
