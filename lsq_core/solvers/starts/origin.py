"""Exponentials in calendar years or Unix times, whose multiplier at x = 0 is beyond floating point."""

import math
from functools import lru_cache

import numpy as np

from lsq_core.models.bound import Model
from lsq_core.models.formula import Formula
from lsq_core.models.formula.source import write
from lsq_core.models.formula.structure import offsets, parameters_under, tamed, varies_with_x
from lsq_core.models.losses import Absolute, Squares
from lsq_core.solvers.starts.rows import Rows
from lsq_core.solvers.starts.search import search_basins
from lsq_core.solvers.surface import Surface

_FAR = 2  # spans of x between 0 and the data
_EXTREME = math.exp(250)  # a multiplier within this and its inverse can still be squared
_WORSE = 1.02  # a search that ends this much higher has missed the basin
_EXACT = 1e-6  # a residual beside y that the search cannot tell from none
_NUDGE, _UNDONE = 1e-5, 1e-8


def with_needed_origin(surface: Surface) -> tuple[Model, float]:
    """The model and the x that it measures from: 0, unless the fit needs another and draws the same curves.

    It does not depend on the loss, so that fits under different losses can be compared.
    """
    formula, x = surface.model, surface.x[0]
    if not (isinstance(formula, Formula) and len(surface.x) == 1 and _has_bare_exponential(formula)):
        return formula, 0.0
    low, high = float(x.min()), float(x.max())
    if not (min(abs(low), abs(high)) > _FAR * (high - low) > 0 and _can_slide(formula)):
        return formula, 0.0
    origin = float(f"{low:.{math.ceil(math.log10(abs(low) / (high - low))) + 3}g}")
    rows, moved = Rows.of(surface), formula.measured_from(origin)
    for loss in (Squares(), Absolute()):
        plain, lowest = search_basins(formula, rows, loss), search_basins(moved, rows, loss).lowest
        sizes = np.abs(plain.values[:1])
        is_extreme = ((sizes > _EXTREME) | (sizes < 1 / _EXTREME)).any()
        if is_extreme or plain.lowest > _WORSE * lowest + loss.total(_EXACT * rows.y * rows.root_weights):
            return moved, origin
    return formula, 0.0


def _has_bare_exponential(formula: Formula) -> bool:
    """One whose exponent has no parameter to centre it."""
    tree = formula.tree
    centres = {offset.parameter for offset in offsets(tree)}
    exponents = [node.operands[-1] for node in tree.nodes if node.value in ("exp", "^")]
    return any(varies_with_x(tree)[k] and not parameters_under(tree)[k] & centres for k in exponents)


@lru_cache(maxsize=256)
def _can_slide(formula: Formula) -> bool:
    """Whether the parameters can undo a shift of x: then the slope in x is a blend of their own."""
    random = np.random.default_rng(0)
    values, x = random.uniform(0.5, 1.5, len(formula.parameters)), random.uniform(0.1, 3, 30)
    formula = Formula(write(tamed(formula.tree), "text", {}))
    change = formula.evaluate(values, [x + _NUDGE]) - formula.evaluate(values, [x - _NUDGE])
    slopes = formula.derivatives(values, [x])
    if not np.isfinite(change.sum() + slopes.sum()):
        return False
    unexplained = change - np.linalg.lstsq(slopes.T, change)[0] @ slopes
    return bool(np.linalg.norm(unexplained) < _UNDONE * np.linalg.norm(change))
