"""Where to start a fit that has no closed form: `draws` proposes, `race` descends and `search` chooses."""

from collections.abc import Callable, Sequence

import numpy as np

from lsq_core.common import Array
from lsq_core.models.formula import BoundFormula
from lsq_core.models.losses import Absolute
from lsq_core.solvers.linear import BowlSolver, LinearSolver
from lsq_core.solvers.starts.held import search_holding
from lsq_core.solvers.starts.rows import Rows
from lsq_core.solvers.starts.search import Starts
from lsq_core.solvers.starts.shared import SharedSearch
from lsq_core.solvers.surface import Surface

__all__ = ["Starts", "find_starts", "starts_despite_outliers"]

_RIVALS = 2


def find_starts(surface: Surface) -> Starts:
    """One start for each of the few lowest basins. The same data give the same starts."""
    found = _ranked(surface, _starts(surface, Rows.of(surface)))
    # With nothing defined, the fit will say what is not.
    anywhere = surface.parameters.bounds.clip(np.ones((1, surface.p)))
    return found if len(found.values) else Starts(anywhere, np.full(1, np.inf))


def starts_despite_outliers(surface: Surface, cleanings: Sequence[Callable[[Rows], Rows]]) -> Starts:
    """Outliers draw the search to themselves, and can hide a basin. These are the ones found without them."""
    if surface.groups:  # the other groups keep a shared value in its basin
        return Starts(np.empty((0, surface.p)), np.empty(0))
    rows = Rows.of(surface)
    return _ranked(surface, np.vstack([_starts(surface, clean(rows))[:_RIVALS] for clean in cleanings]))


def _starts(surface: Surface, rows: Rows) -> Array:
    model, parameters = surface.bound.plain, surface.parameters
    if not isinstance(model, BoundFormula):
        # A linear model under some other loss: from its fits under those that have closed forms.
        plain = surface.with_differences()
        solvers = [BowlSolver(plain)] + (
            [] if surface.groups else [LinearSolver(plain.with_loss(Absolute()))]
        )
        return parameters.bounds.clip(np.array([solver.minimize().values for solver in solvers]))
    if surface.groups:
        return SharedSearch(surface, model.formula).run()
    fixed = parameters.for_model(np.full(surface.p, np.nan))
    return search_holding(model.formula, fixed, parameters.model_bounds, rows, surface.loss)[
        :, parameters.places
    ]


@np.errstate(all="ignore")
def _ranked(surface: Surface, values: Array) -> Starts:
    sample = surface.with_rows(Rows.chosen_from(surface.n))
    return Starts.ranked(values, surface.loss.total(sample.residuals(values)))
