"""Lays out a fit's picture: the data with their curves, and below them the residuals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lsq_core.common import Array, Range
from lsq_core.data.columns import split_unit
from lsq_core.minimum import Minimum
from lsq_core.plotting.gathering import Gathered
from lsq_core.plotting.marks import CROWD, CURVE_WIDTH, Mark, Panel, Style, key, pieces
from lsq_core.plotting.points import PointMarks
from lsq_core.plotting.scales import Axis, Scale, extent, padded
from lsq_core.plotting.trends import BAND_OPACITIES, Trend
from lsq_core.plotting.wording import Equation

_CATEGORY_MARGIN = 0.6
_MARGIN = 0.05  # of the span of the data, on each side
_RESIDUAL_MARGIN = 0.18
_GUIDE = {"width": 1.2, "dash": "dot"}


@dataclass(frozen=True)
class Options:
    x_label: str = ""
    y_label: str = ""
    x_log: bool = False
    y_log: bool = False
    band_level: float | None = None  # such as 0.95
    equation: Equation | None = None
    read_offs: Sequence[tuple[float, float]] = ()  # points on a curve
    fit_name: str = "Best fit"


@dataclass(frozen=True)
class Picture:
    main: Panel
    residuals: Panel | None
    notes: list[str]  # lines of the legend that stand for no mark


@np.errstate(all="ignore")
def draw(data: Gathered, fit: Minimum | None, options: Options) -> Picture:
    """With no fit, the bare data."""
    points = data.points
    read_x, read_y = np.reshape(options.read_offs, (-1, 2)).T
    x, span = _x_axis(data, options, read_x)
    styles = [Style.of_group(group, len(data.groups)) for group in range(len(data.groups))] or [Style()]
    has_bands = fit is not None and fit.problem.loss.supports_inference and not data.is_against_fitted
    level = options.band_level if has_bands else None
    curve_styles = [Style()] if data.is_against_fitted else styles
    trends = [Trend(fit, data, k, x.scale, span, level) for k in range(len(curve_styles))] if fit else []
    y = _y_axis(data, options, read_y, trends)

    drawn = [trend.marks(y, style) for trend, style in zip(trends, curve_styles, strict=False)]
    names = options.equation.groups if options.equation else data.groups
    dots = PointMarks(points, x, y, styles, list(names) or ["Data" if fit else ""])
    marks = [
        *_breaks(x, y),
        *(band for bands, _ in drawn for band in bands),
        *dots.changed(),
        *_layered([curve for _, curve in drawn], dots),
        *(_trend_keys(data, options, level) if fit else []),
        *_read_offs(read_x, read_y, x, y),
        *dots.keys(),
    ]
    notes = [*(options.equation.lines if options.equation else ()), *_cautions(data, options)]
    return Picture(Panel(x, y, marks), _residuals(data, x, styles) if fit else None, notes)


def _layered(curves: list[Mark], dots: PointMarks) -> list[Mark]:
    """A few points stand on their curves, but a crowd would hide them."""
    fitted = [*dots.bars("x"), *dots.bars("y"), *dots.fitted()]
    layers = [*curves, *fitted] if len(dots.points.x) <= CROWD else [*fitted, *curves]
    return [*layers, *dots.left_out()]


def _x_axis(data: Gathered, options: Options, read_x: Array) -> tuple[Axis, Range]:
    """And the stretch of it that curves are drawn over."""
    title = options.x_label or data.x_title
    if names := data.categories:
        ends = -_CATEGORY_MARGIN, len(names) - 1 + _CATEGORY_MARGIN
        return Axis(title, Scale(names=names), ends), ends
    values, bars = np.r_[data.points.x, read_x], data.points.bar_ends("x")
    scale = Scale.suited_to(options.x_log, values, bars)
    axis = Axis(title, scale, padded(scale.place_points(values), scale.place(bars), share=_MARGIN))
    low, high = extent(scale.place(values), scale.place(bars))
    return axis, (low, high) if low < high else (axis.floor, axis.range[1])


def _y_axis(data: Gathered, options: Options, read_y: Array, trends: list[Trend]) -> Axis:
    """It holds every point and bar. It holds a curve or a band too, unless that runs far from them."""
    values, bars = np.r_[data.points.y, read_y], data.points.bar_ends("y")
    scale = Scale.suited_to(options.y_log, values, bars)
    low, high = extent(scale.place_points(values), scale.place(bars))
    lowest = scale.shelf.edge if scale.shelf else low - (high - low)
    held = [low, high]
    for reach in (scale.place(part) for trend in trends for part in trend.reach()):
        ends = np.fmin.reduce(reach, axis=None), np.fmax.reduce(reach, axis=None)
        held += [end for end in ends if lowest < end < high + (high - low)]
    return Axis(options.y_label or data.y_title, scale, padded(held, share=_MARGIN))


def _breaks(x: Axis, y: Axis) -> list[Mark]:
    """A line across the plot where a log axis is broken."""
    lines = []
    if x.scale.shelf:
        lines.append((np.full(2, x.floor), np.array(y.range)))
    if y.scale.shelf:
        lines.append((np.array(x.range), np.full(2, y.floor)))
    return [Mark("line", *line, "axis", look={"width": 1, "dash": "dash"}) for line in lines]


def _trend_keys(data: Gathered, options: Options, band_level: float | None) -> list[Mark]:
    keys = []
    if data.is_against_fitted or not data.groups:
        name = "Observed = fitted" if data.is_against_fitted else options.fit_name
        keys.append(key("line", "fit", name, width=CURVE_WIDTH))
    if band_level:
        role = "data" if data.groups else "fit"
        for name, opacity in BAND_OPACITIES.items():
            keys.append(key("area", role, f"{100 * band_level:g}% {name} band", opacity=opacity))
    return keys


def _read_offs(read_x: Array, read_y: Array, x: Axis, y: Axis) -> list[Mark]:
    """Each has a dotted line from one axis to the curve, and on to the other axis."""
    if not len(read_x):
        return []
    across, up = x.scale.place_points(read_x), y.scale.place_points(read_y)
    left, bottom = np.full(len(across), x.range[0]), np.full(len(up), y.range[0])
    guides = pieces(np.c_[left, across, across]), pieces(np.c_[up, up, bottom])
    look = {"symbol": "diamond", "size": 10, "halo": True}
    return [
        Mark("line", *guides, "guess", look=_GUIDE),
        Mark("markers", across, up, "guess", "Read off", look),
    ]


def _cautions(data: Gathered, options: Options) -> list[str]:
    cautions, shown = [], int((~data.points.is_left_out).sum())
    if shown < data.fitted_rows:
        cautions.append(f"{shown:,} of {data.fitted_rows:,} points are drawn, extremes included")
    if data.unplaced_rows:
        cautions.append(f"Left out, with no fitted value to draw at: {data.unplaced_rows}")
    if data.is_of_counts:
        cautions.append("Bars: ±√(fitted count)")
    if data.categories and options.x_log:
        cautions.append("Categories have no log axis")
    return cautions


def _residuals(data: Gathered, x: Axis, styles: list[Style]) -> Panel:
    points = data.points.as_residuals()
    fitted = points.take(~points.is_left_out)
    size = max(np.abs(extent(fitted.y, fitted.bar_ends("y"))))
    unit = split_unit(data.y_title)[1]
    y = Axis(
        f"Residual ({unit})" if unit else "Residual", Scale(), padded([-size, size], share=_RESIDUAL_MARGIN)
    )
    dots = PointMarks(points, x, y, styles, [""] * len(styles))
    zero = Mark("line", np.array(x.range), np.zeros(2), "axis" if data.groups else "fit", look={"width": 1.5})
    return Panel(x, y, [*_breaks(x, y), *dots.changed(), *_layered([zero], dots)])
