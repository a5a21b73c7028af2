"""The interface of a loss, with defaults that follow from its formula alone."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, Self

import numpy as np

from lsq_core.common import TINY, Array
from lsq_core.data.uncertainty import Uncertainty
from lsq_core.models.formula import Formula
from lsq_core.models.losses.noise import Noise
from lsq_core.models.losses.normal_equations import squares_step

_SMALLEST_RESIDUAL = 0.02  # of a typical one; a smaller would get all the weight
_NO_RESIDUAL = 1e-10  # of the largest


class Loss(ABC):
    """A fit minimizes the summed cost of its residuals, each first multiplied by √weight.

    A subclass needs only `label`, `height` and `formula`. The solvers, the browser and the exported scripts
    then work from the formula. A likelihood also overrides `residuals` and `sensitivity`.
    """

    label: ClassVar[str]  # in a menu
    height: ClassVar[str]  # what the summed cost is called
    remark: ClassVar[str] = ""  # a sentence for one who reads its fit
    noise: ClassVar[Noise | None] = None  # under which its fit is the likeliest

    supports_inference: ClassVar[bool] = False  # standard errors, tests and intervals
    sums_squares: ClassVar[bool] = False  # the cost is r²
    has_curvature: ClassVar[bool] = True
    has_exact_steps: ClassVar[bool] = False  # `least` is defined, and `step` needs no reweighting
    is_of_differences: ClassVar[bool] = True  # `residuals` is y − predicted
    knows_noise: ClassVar[bool] = False  # its size follows from the prediction, by `variances`

    @property
    @abstractmethod
    def formula(self) -> str:
        """The cost of a residual `r`, such as "log(1 + r^2)"."""

    @classmethod
    def suited_to(cls, pilot: Callable[[], Array]) -> Self:
        """This loss at the data's scale. `pilot` gives a robust fit's residuals, if they are needed."""
        return cls()

    def height_name(self, errors_known: bool) -> str:
        return self.height

    def check(self, y: Array, uncertainty: Uncertainty) -> None:  # noqa: B027
        """Raises InputError if this loss cannot take such data."""

    def check_fit(self, y: Array, predicted: Array) -> None:  # noqa: B027
        """Raises InputError if a minimum with these predictions is no answer."""

    def variances(self, predicted: Array) -> Array:
        """Of y about its prediction, where the loss `knows_noise`."""
        raise NotImplementedError(f"{self.label} does not know the noise.")

    def residuals(self, y: Array, predicted: Array) -> Array:
        return y - predicted

    def sensitivity(self, y: Array, predicted: Array) -> Array | None:
        """How fast each residual falls as its prediction rises. None stands for 1."""
        return None

    def costs(self, residuals: Array) -> Array:
        return self._evaluate(residuals)[0]

    def pull(self, residuals: Array) -> Array:
        """The cost's derivative."""
        return self._evaluate(residuals)[1]

    def total(self, residuals: Array) -> Array:
        """The summed cost along the last axis."""
        return self.costs(residuals).sum(axis=-1)

    def squared_scatter(self, height: float, n: int) -> float:
        """About the sum of squares of the residuals that matter to a fit of this height."""
        return height

    def root_weights(self, residuals: Array) -> Array:
        """√weight by row, for the weighted squares that pull as this loss does at these residuals."""
        sizes = np.abs(residuals)
        place = 2 * sizes.shape[-1] // 3  # past the rows that a fit passes through
        typical = np.partition(sizes, place)[..., place, None]
        typical = typical + _NO_RESIDUAL * sizes.max(axis=-1, keepdims=True)
        sizes = np.maximum(sizes, _SMALLEST_RESIDUAL * typical + TINY)
        return np.sqrt(self.pull(sizes) / (2 * sizes))

    def step(self, slopes: Array, residuals: Array, damping: Array, lengths: Array) -> Array:
        """For each of many linearized fits, a step downhill that `damping` restrains."""
        return squares_step(slopes, residuals, damping, lengths)

    def least(self, columns: Array, targets: Array) -> Array:
        """For each of many fits, the d that minimizes the loss of targets − d·columns.

        `columns` are about orthonormal, of shape (fits, k, n). Callers silence floating-point warnings.
        """
        raise NotImplementedError(f"{self.label} has no exact steps.")

    @property
    def cost_program(self) -> list[list] | None:
        """The formula in postfix, with a difference as its x. None where the cost needs y itself."""
        if not self.is_of_differences:
            return None
        return [["x" if kind == "par" else kind, value] for kind, value in Formula(self.formula).program]

    def _evaluate(self, residuals: Array) -> tuple[Array, Array]:
        costs, slopes = Formula(self.formula).linearize(np.reshape(residuals, (-1, 1)), [np.zeros(1)])
        return costs.reshape(np.shape(residuals)), slopes.reshape(np.shape(residuals))


def robust_spread(residuals: Array) -> float:
    """The standard deviation that normal residuals with this median size would have."""
    sizes = np.abs(residuals)
    typical = float(np.median(sizes))
    if typical <= 10 * _NO_RESIDUAL * sizes.mean():  # most points lie on the curve
        typical = float(sizes.mean()) or 1.0
    return typical / 0.6745


def usual_reach(residuals: Array) -> float:
    """The size beyond which a residual is an outlier's."""
    return 3 * robust_spread(residuals)
