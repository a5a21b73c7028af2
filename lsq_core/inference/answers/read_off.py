"""Reading a fitted curve: y at a given x, and x from an unknown's readings of y.

The error in x is that of (mean reading − curve), divided by the curve's slope there.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lsq_core.common import Array
from lsq_core.data.columns import Column
from lsq_core.errors import InputError
from lsq_core.inference.answers.crossings import crossings, search_points, slope_at
from lsq_core.inference.answers.estimate import Prediction, ReadOff
from lsq_core.inference.answers.parameters import Answers
from lsq_core.models.equations import column_unit
from lsq_core.models.formula.syntax.names import listed, symbol

_FLATNESS_LEVEL = 0.95
_SAME_SHARE = 1e-6  # relative spread of error bars that are one percentage of y
_ROUNDING = 1e-9  # of the data's span, by which an end may be missed


class CurveReader:
    """Of one group's curve. `error` is the standard deviation of one reading, if not like the data's."""

    def __init__(self, answers: Answers, group: object, error: float | None) -> None:
        self.answers, self.problem, self.group, self.error = answers, answers.problem, group, error
        if error is not None and not _numbers(error, "The error of a reading")[0] >= 0:
            raise InputError("The error of a reading cannot be negative.")
        self.problem.inputs(self.problem.x, group)  # refuses a group that is wrong or missing
        self.rows: np.ndarray | slice = slice(None)
        self.parameter_names = self.problem.model_names
        if (groups := self.problem.groups) and group is not None:
            code = groups.code_of(group)
            self.rows = groups.rows[code]
            self.parameter_names = tuple(groups.names[place] for place in groups.places[code])
        self.x = [column.values[self.rows] for column in self.problem.predictors]

    def y_at(self, x: Any) -> Prediction:
        predictors, given = self.problem.predictors, list(np.atleast_1d(np.array(x, dtype=object)))
        if len(given) != len(predictors):
            raise InputError(
                f"Give one value for each x: {listed(column.name for column in predictors)}. "
                "For many points, use predict."
            )
        point = [_coded(column, value) for column, value in zip(predictors, given, strict=True)]
        value = float(self._heights(point)[0])
        if not math.isfinite(value):
            raise InputError(f"The curve has no finite value at {', '.join(map(str, given))}.")
        return Prediction(
            value=value,
            std_error=float(self.curve_errors(point)[0]),
            least_reading=0 if self.problem.loss.knows_noise else -math.inf,
            **self._about(self.problem.response, point, value),
        )

    def x_at(self, readings: ArrayLike) -> ReadOff:
        column, *others = self.problem.predictors
        if others or column.levels:
            raise InputError("x can be read off only a curve of one x that holds numbers.")
        values = _numbers(readings, "A reading")
        height = float(values.mean())
        at, *further = self._solutions(height)
        about = self._about(column, [np.array([at])], height)
        mean_error = about["reading_error"] / math.sqrt(len(values))
        slope = slope_at(lambda x: self._heights([x]), at, self.x[0])
        if not slope or self._is_unbounded(at, height, mean_error):
            raise InputError(
                f"The curve is too flat at {height:.6g}, beside the noise, to say where "
                f"{symbol(column.name)} is: its {_FLATNESS_LEVEL:.0%} interval has no end."
            )
        if further:
            also = f"also at {further[0]:.4g}" if len(further) == 1 else f"{len(further)} other solutions"
            about["note"] = "; ".join(filter(None, [about["note"], also.replace("-", "−")]))
        error = math.hypot(self.curve_errors([np.array([at])])[0], mean_error) / abs(slope)
        return ReadOff(value=at, std_error=error, other_solutions=tuple(further), **about)

    def reading_errors(self, x: Sequence[Array], heights: Array) -> Array:
        """Of one reading at each point: a count's own, the scatter, or as the neighbouring rows' bars."""
        problem, noise = self.problem, self.answers.noise
        if self.error is not None:
            return np.full(len(heights), float(self.error))
        if problem.loss.knows_noise:
            return np.sqrt(problem.loss.variances(heights))
        if problem.weights is None:
            return np.full(len(heights), noise)
        sizes = problem.weights[self.rows] ** -0.5
        ratios = np.abs(problem.y[self.rows]) / sizes
        if np.ptp(ratios) < _SAME_SHARE * ratios.max():
            return noise * np.abs(heights) / ratios[0]
        along, at = (self.x[0], x[0]) if len(x) == 1 else (self._heights(self.x), heights)
        places, which = np.unique(along, return_inverse=True)
        return noise * np.interp(at, places, np.sqrt(np.bincount(which, sizes**2) / np.bincount(which)))

    @np.errstate(all="ignore")
    def _heights(self, x: Sequence[Array]) -> Array:
        return self.answers.minimum.predict(*x, group=self.group)

    @np.errstate(all="ignore")
    def curve_errors(self, x: Sequence[Array]) -> Array:
        statistics = self.answers.statistics
        if statistics is None:
            return np.full(len(x[0]), np.nan)
        return self.answers.noise * np.sqrt(statistics.unit_variances(self.problem.inputs(x, self.group)))

    def _about(self, column: Column, point: Sequence[Array], height: float) -> dict[str, Any]:
        """What both kinds of read-off say."""
        is_outside = any(_outside(own, at[0]) for own, at in zip(self.x, point, strict=True))
        notes = ["extrapolated"] if is_outside else []
        at_bounds = self.answers.minimum.at_bounds
        notes += [f"{name} held at its bound" for name in self.parameter_names if name in at_bounds]
        return {
            "name": symbol(column.name),
            "unit": str(column_unit(column)),
            "note": "; ".join(notes),
            "multiplier": self.answers.multiplier,
            "is_extrapolated": is_outside,
            "reading_error": float(self.reading_errors(point, np.array([height]))[0]),
        }

    def _solutions(self, height: float) -> list[float]:
        """The nearest to the data, and then any others within one span of them."""
        (x,) = self.x
        found = crossings(lambda at: self._heights([at]) - height, x)
        if not len(found):
            heights = self._heights([np.linspace(x.min(), x.max(), 200)])
            raise InputError(
                f"The curve never reaches {height:.6g}, so there is no solution. Over the data it runs "
                f"from {np.nanmin(heights):.4g} to {np.nanmax(heights):.4g}."
            )
        distances = _outside(x, found)
        nearest, *others = np.argsort(distances, kind="stable")
        return [float(found[nearest]), *(float(found[k]) for k in others if distances[k] <= np.ptp(x))]

    @np.errstate(all="ignore")
    def _is_unbounded(self, at: float, height: float, mean_error: float) -> bool:
        """Whether, to one side, the readings stay within the curve's band for ever (Fieller's case)."""
        points = search_points(self.x[0])
        band = self.answers.multiplier(_FLATNESS_LEVEL) * np.hypot(self.curve_errors([points]), mean_error)
        agrees = np.abs(self._heights([points]) - height) < band
        return any(side.any() and agrees[side].all() for side in (points < at, points > at))


def _outside(x: Array, at: Any) -> Any:
    """How far beyond the data."""
    distance = np.maximum(x.min() - at, at - x.max())
    return np.where(distance > _ROUNDING * np.ptp(x), distance, 0.0)


def _numbers(given: Any, subject: str) -> Array:
    try:
        values = np.array(given, dtype=float).ravel()
    except (TypeError, ValueError):
        values = np.empty(0)
    if not (len(values) and np.isfinite(values).all()):
        raise InputError(f"{subject} must be a finite number, such as 0.45.")
    return values


def _coded(column: Column, value: Any) -> Array:
    if column.levels is None:
        return _numbers(value, f"“{column.name}”")
    if str(value) not in column.levels:
        raise InputError(f"“{column.name}” has no category “{value}”. Choose from {listed(column.levels)}.")
    return np.array([float(column.levels.index(str(value)))])
