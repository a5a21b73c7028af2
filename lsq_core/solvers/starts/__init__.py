"""Where to start a fit that has no closed form: `draws` proposes, `race` descends and `search` chooses."""

from collections.abc import Callable, Sequence

import numpy as np

from lsq_core.common import Array
from lsq_core.data.uncertainty import Uncertainty
from lsq_core.models.formula import BoundFormula
from lsq_core.models.losses import Absolute, Squares
from lsq_core.solvers.linear import BowlSolver, LinearSolver
from lsq_core.solvers.starts.rows import Rows
from lsq_core.solvers.starts.search import Starts, search_basins
from lsq_core.solvers.surface import Surface

__all__ = ["Starts", "find_starts", "starts_despite_outliers"]

_RIVALS = 2


def find_starts(surface: Surface) -> Starts:
    """One start for each of the few lowest basins. The same data give the same starts."""
    found = _ranked(surface, _model_starts(surface, Rows.of(surface)))
    # With nothing defined, the fit will say what is not.
    return found if len(found.values) else Starts(np.ones((1, surface.p)), np.full(1, np.inf))


def starts_despite_outliers(surface: Surface, cleanings: Sequence[Callable[[Rows], Rows]]) -> Starts:
    """Outliers draw the search to themselves, and can hide a basin. These are the ones found without them."""
    rows = Rows.of(surface)
    found = [_model_starts(surface, clean(rows))[:_RIVALS] for clean in cleanings]
    return _ranked(surface, np.vstack(found))


def _model_starts(surface: Surface, rows: Rows) -> Array:
    """Values for all of the model's parameters."""
    if isinstance(surface.bound, BoundFormula):
        return search_basins(surface.bound.formula, rows, surface.loss).values
    # A linear model under some other loss: from its fits under the two that have closed forms.
    plain = Surface(surface.predictors, surface.y, surface.model, Squares(), Uncertainty(surface.weights))
    solvers = BowlSolver(plain), LinearSolver(plain.with_loss(Absolute()))
    return np.array([solver.minimize().values for solver in solvers])


@np.errstate(all="ignore")
def _ranked(surface: Surface, model_values: Array) -> Starts:
    values = model_values[:, surface.parameters.places]
    sample = surface.with_rows(Rows.chosen_from(surface.n))
    return Starts.ranked(values, surface.loss.total(sample.residuals(values)))
