"""One interface for a model bound to data. Linear designs and typed formulas both meet it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from lsq_core.common import Array
from lsq_core.data.columns import Column


class BoundModel(ABC):
    """Methods take `values` of shape (p,) or (sets, p), and `x` as one array a predictor.

    Results are NaN or inf where the model is undefined. The defaults suit a model with no special form.
    """

    names: tuple[str, ...]
    program: Sequence[Sequence]  # the model in postfix, for a stack machine; it takes `working` values
    linear_parameters: tuple[int, ...]  # those that one linear solve settles, once the others are given
    text = ""  # the right-hand side, where `equation` does not show it
    is_line = False  # one straight line in one x, with nothing fixed
    is_straight = False  # in its one x, for every row
    is_through_zero = False  # R² is then measured from zero, as in R
    has_kinks = False
    powers: Sequence[int] = ()  # of x, by parameter, in a polynomial

    @abstractmethod
    def predict(self, values: Array, x: Sequence[Array]) -> Array:
        """Of shape (n,) or (sets, n)."""

    @abstractmethod
    def linearize(self, values: Array, x: Sequence[Array], by: Sequence[int]) -> tuple[Array, Array]:
        """The prediction, and its exact derivatives `by` these parameters, of shape (…, len(by), n)."""

    @abstractmethod
    def equation(self, response: str, values: Sequence[str]) -> str:
        """For reading, with these texts for the parameters' values."""

    @property
    def plain(self) -> "BoundModel":
        """The model of one group, with nothing fixed."""
        return self

    @property
    def compact(self) -> "BoundModel":
        """The same, but with derivatives by the `plain` model's parameters: a row has no others but zeros."""
        return self

    def on(self, predictors: Sequence[Column], y: Array, weights: Array | None) -> "BoundModel":
        """Bound to some of its rows, or to another y. It refuses nothing."""
        return self

    def working(self, values: Array) -> Array:
        """The parameters in a basis in which the model's terms do not cancel."""
        return values

    @property
    def to_working(self) -> Array:
        """The matrix that turns a change of the parameters into one of the `working` values."""
        return np.eye(len(self.names))

    def term_size(self, values: Array) -> float:
        """The length of the largest term, where terms can cancel."""
        return 0.0

    def plainest(self, values: Array) -> Array:
        """The same curve with positive amplitudes, widths and frequencies, where the model allows."""
        return values

    def nearest_equivalent(self, values: Array, reference: Array) -> Array:
        """The same curves, by the signs, turns of phase and order of terms that lie nearest `reference`."""
        return values

    def trouble(self, values: Array, x: Sequence[Array]) -> str | None:
        """The first thing that is not finite, as in “takes the log of zero at x = 0”."""
        return None

    @property
    def baselines(self) -> list[tuple[str, str]]:
        """Each categorical predictor with the level that its coefficients are measured from."""
        return []


class Model(ABC):
    """A model before it has met any data."""

    @property
    def can_centre(self) -> bool:
        """Whether moving or scaling x leaves the fitted curve as it was."""
        return False

    def for_columns(self, predictors: Sequence[str], response: str) -> "Model":
        """The model as it reads beside columns of these names."""
        return self

    @abstractmethod
    def describe(self) -> str:
        """What follows the model's name in a report, such as “ of degree 2”."""

    @abstractmethod
    def bind(self, predictors: Sequence[Column], y: Array, weights: Array | None) -> BoundModel:
        """Raises InputError if the model cannot take these predictors."""
