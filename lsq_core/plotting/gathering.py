"""Turns a fit's rows into the points of its picture. This is all that depends on how many rows there are."""

from dataclasses import dataclass, replace

import numpy as np

from lsq_core.common import Array
from lsq_core.data.columns import Column
from lsq_core.data.units import with_powers
from lsq_core.inference.diagnostics import rows_to_show
from lsq_core.minimum import Minimum
from lsq_core.plotting.points import NO_GROUP, Observations, Points

CATEGORY_WIDTH = 0.7  # of the step from one category to the next, shared by the groups
_SPREAD = 0.7  # of a group's share of that, over which its points are spread
_WIDEST_STEP = 0.07  # between neighbouring points of a category
_MOST_CHANGED = 2_000


@dataclass(frozen=True)
class Gathered:
    points: Points
    x_title: str
    y_title: str
    categories: tuple[str, ...]  # along x
    groups: tuple[str, ...]
    is_against_fitted: bool  # there is no one x
    fitted_rows: int  # of which the points may be a sample
    unplaced_rows: int  # left out, with no fitted value to stand at
    is_of_counts: bool  # so their bars come from the fit


@np.errstate(all="ignore")
def gather(used: Observations, fit: Minimum | None, left_out: Observations | None = None) -> Gathered:
    """`used` are the rows of the fit, if there is one, in its order."""
    is_against_fitted = fit is not None and len(used.x) > 1
    groups = used.group.levels if used.group else None
    fitted = used.y.values - fit.residuals if fit else np.full(len(used.rows), np.nan)
    points = _points(used, fitted if is_against_fitted else used.x[0].values, fitted, groups)
    is_of_counts = fit is not None and fit.problem.loss.knows_noise
    if fit and (weights := fit.problem.as_squares_at(fit.values).weights) is not None:
        points = replace(points, variances=1 / weights)
    if is_of_counts:
        points = replace(points, y_errors=np.sqrt(points.variances))
    if fit and fit.is_perfect:  # what is left is rounding
        points = replace(points, residuals=np.zeros(fit.n))
    points = points.take(_sample(points))
    categories = () if is_against_fitted else used.x[0].levels or ()
    unplaced_rows = 0
    if left_out and len(left_out.rows):
        if categories:  # one that has no other row still needs its place
            categories = tuple(dict.fromkeys([*categories, *(left_out.x[0].levels or ())]))
        fitted = _predicted(left_out, used, fit)
        x = fitted if is_against_fitted else _coded(left_out.x[0], categories)
        others = replace(_points(left_out, x, fitted, groups), is_left_out=np.ones(len(x), dtype=bool))
        points = points.joined(others.take(np.isfinite(x)))
        unplaced_rows = int((~np.isfinite(x)).sum())
    if categories:
        points = replace(points, x=_spread(points, len(groups or [""])))
    return Gathered(
        points=points,
        x_title=with_powers(f"Fitted {used.y.label}" if is_against_fitted else used.x[0].label),
        y_title=with_powers(used.y.label),
        categories=categories,
        groups=groups or (),
        is_against_fitted=is_against_fitted,
        fitted_rows=len(used.rows),
        unplaced_rows=unplaced_rows,
        is_of_counts=is_of_counts,
    )


def group_centre(group: np.ndarray | int, groups: int) -> np.ndarray | float:
    """How far from its category's place a group stands."""
    return CATEGORY_WIDTH * ((group + 0.5) / groups - 0.5)


def _coded(column: Column, levels: tuple[str, ...] | None) -> Array:
    """A category as its position among other levels than its own, or NaN if it is not one of them."""
    if column.levels is None or levels is None:
        return column.values
    positions = [levels.index(level) if level in levels else np.nan for level in column.levels]
    return np.array(positions, dtype=float)[column.values.astype(int)]


def _points(data: Observations, x: Array, fitted: Array, groups: tuple[str, ...] | None) -> Points:
    n = len(data.rows)
    nothing, never = np.broadcast_to(np.nan, n), np.zeros(n, dtype=bool)
    codes = np.nan_to_num(_coded(data.group, groups), nan=NO_GROUP) if data.group else never
    return Points(
        x=x,
        y=data.y.values,
        x_errors=nothing if data.x_errors is None else data.x_errors,
        y_errors=nothing if data.y_errors is None else data.y_errors,
        residuals=data.y.values - fitted,
        variances=np.broadcast_to(1.0, n),
        groups=codes.astype(np.int8),
        rows=data.rows,
        is_changed=never if data.is_changed is None else data.is_changed,
        is_left_out=never,
    )


def _predicted(left_out: Observations, used: Observations, fit: Minimum | None) -> Array:
    """NaN for a row of a category or a group that the fit does not know."""
    predicted = np.full(len(left_out.rows), np.nan)
    if fit is None:
        return predicted
    x = np.array([_coded(column, known.levels) for column, known in zip(left_out.x, used.x, strict=True)])
    levels = fit.problem.groups.levels if fit.problem.groups else None
    codes = _coded(left_out.group, levels) if left_out.group and levels else np.zeros(len(predicted))
    for code, level in enumerate(levels or [None]):
        if (chosen := (codes == code) & np.isfinite(x).all(axis=0)).any():
            predicted[chosen] = fit.predict(*x[:, chosen], group=level)
    return predicted


def _sample(points: Points) -> np.ndarray:
    """Beside the extremes, a sample keeps the changed rows and one of every group."""
    shown = rows_to_show(points.x, points.y, points.residuals)
    if len(shown) == len(points.x):
        return shown
    unseen = np.setdiff1d(np.flatnonzero(np.bincount(points.groups)), points.groups[shown])
    firsts = np.array([np.argmax(points.groups == group) for group in unseen], dtype=int)
    return np.unique(np.r_[shown, firsts, np.flatnonzero(points.is_changed)[:_MOST_CHANGED]])


def _spread(points: Points, groups: int) -> Array:
    """The points of a category stand side by side in the table's order, so that none hides another."""
    x = points.x + group_centre(np.maximum(points.groups, 0), groups)
    for centre in np.unique(x):
        members = np.flatnonzero(x == centre)
        step = min(_WIDEST_STEP, _SPREAD * CATEGORY_WIDTH / groups / len(members))
        x[members[np.argsort(points.rows[members])]] += step * (
            np.arange(len(members)) - (len(members) - 1) / 2
        )
    return x
