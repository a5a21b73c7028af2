"""Where to start a fit that has no closed form: `draws` proposes, `race` descends and `search` chooses."""

from collections.abc import Callable, Sequence

import numpy as np

from lsq_core.common import Array
from lsq_core.models.formula import BoundFormula
from lsq_core.models.losses import Absolute
from lsq_core.solvers.linear import BowlSolver, LinearSolver
from lsq_core.solvers.starts.held import Quest, search_holding
from lsq_core.solvers.starts.rows import Rows
from lsq_core.solvers.starts.search import Starts
from lsq_core.solvers.starts.shared import SharedSearch
from lsq_core.solvers.surface import Surface

__all__ = ["Starts", "find_starts", "find_starts_of_each", "starts_despite_outliers"]

_RIVALS = 2


def find_starts(surface: Surface) -> Starts:
    """One start for each of the few lowest basins. The same data give the same starts."""
    return find_starts_of_each([surface])[0]


def find_starts_of_each(surfaces: Sequence[Surface]) -> list[Starts]:
    """Quicker than one by one, for surfaces of one model and loss."""
    starts = []
    for surface, values in zip(surfaces, _starts([(each, Rows.of(each)) for each in surfaces]), strict=True):
        found = _ranked(surface, values)
        # With nothing defined, the fit will say what is not.
        anywhere = surface.parameters.bounds.clip(np.ones((1, surface.p)))
        starts.append(found if len(found.values) else Starts(anywhere, np.full(1, np.inf)))
    return starts


def starts_despite_outliers(surface: Surface, cleanings: Sequence[Callable[[Rows], Rows]]) -> Starts:
    """Outliers draw the search to themselves, and can hide a basin. These are the ones found without them."""
    if surface.groups:  # the other groups keep a shared value in its basin
        return Starts(np.empty((0, surface.p)), np.empty(0))
    rows = Rows.of(surface)
    found = _starts([(surface, clean(rows)) for clean in cleanings])
    return _ranked(surface, np.vstack([values[:_RIVALS] for values in found]))


def _starts(searches: Sequence[tuple[Surface, Rows]]) -> list[Array]:
    surfaces = [surface for surface, _ in searches]
    model, loss = surfaces[0].bound.plain, surfaces[0].loss
    if not isinstance(model, BoundFormula):
        return [_linear_starts(surface) for surface in surfaces]
    if surfaces[0].groups:
        return [SharedSearch(surface, model.formula).run() for surface in surfaces]
    quests = [Quest(rows, each.parameters.held, each.parameters.model_bounds) for each, rows in searches]
    found = search_holding(model.formula, quests, loss)
    return [values[:, each.parameters.places] for values, each in zip(found, surfaces, strict=True)]


def _linear_starts(surface: Surface) -> Array:
    """A linear model under some other loss starts from its fits under those that have closed forms."""
    plain = surface.with_differences()
    solvers = [BowlSolver(plain)] + ([] if surface.groups else [LinearSolver(plain.with_loss(Absolute()))])
    return surface.parameters.bounds.clip(np.array([solver.minimize().values for solver in solvers]))


@np.errstate(all="ignore")
def _ranked(surface: Surface, values: Array) -> Starts:
    sample = surface.with_rows(Rows.chosen_from(surface.n))
    return Starts.ranked(values, surface.loss.total(sample.residuals(values)))
