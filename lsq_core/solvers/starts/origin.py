"""Exponentials in calendar years or Unix times, whose multiplier at x = 0 is beyond floating point."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from lsq_core.common import Array
from lsq_core.models.formula import Formula
from lsq_core.models.formula.source import write
from lsq_core.models.formula.structure import offsets, parameters_under, tamed, varies_with_x
from lsq_core.models.losses import Absolute, Squares
from lsq_core.solvers.starts.rows import Rows
from lsq_core.solvers.starts.search import find_starts

_FAR = 2  # spans of x between 0 and the data
_EXTREME = math.exp(250)  # a multiplier within this and its inverse can still be squared
_WORSE = 1.02  # a search that ends this much higher has missed the basin
_NUDGE = 1e-5


def needed_origin(formula: Formula, x: Sequence[Array], y: Array, root_weights: Array | None) -> float:
    """The x to measure from: 0, unless the fit needs another and draws the same curves from it.

    It does not depend on the loss, so that fits under different losses can be compared.
    """
    low, high = float(x[0].min()), float(x[0].max())
    is_far = min(abs(low), abs(high)) > _FAR * (high - low) > 0
    if not (len(x) == 1 and is_far and _has_bare_exponential(formula) and _can_slide(formula)):
        return 0.0
    origin = float(f"{low:.{math.ceil(math.log10(abs(low) / (high - low))) + 3}g}")
    rows = Rows.in_order(x, y, root_weights)
    for loss in (Squares(), Absolute()):
        plain, moved = (find_starts(each, rows, loss) for each in (formula, formula.measured_from(origin)))
        sizes = np.abs(plain.values[0])
        is_extreme = ((sizes > _EXTREME) | (sizes < 1 / _EXTREME)).any()
        rounding = loss.total(1e-6 * rows.y * rows.root_weights)
        if is_extreme or not plain.lowest <= _WORSE * moved.lowest + rounding:
            return origin
    return 0.0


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
    return bool(np.linalg.norm(unexplained) < 1e-8 * np.linalg.norm(change))
