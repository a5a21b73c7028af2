"""Bands, profiles, histograms and the confidence region."""

import math

import numpy as np

from lsq_core.common import Array, Range
from lsq_core.resampling import Samples
from lsq_ui.study.study import Study
from lsq_ui.text.numbers import number
from lsq_ui.views.context import Context
from lsq_ui.views.figures.description import Axis, Figure, area, line, markers, padded, pieces, spot
from lsq_ui.views.figures.profiles import profile_figure, refitted_profile
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.figures.surface import Surface
from lsq_ui.views.searches.budget import backdrop
from lsq_ui.views.steps.uncertainty.estimates import (
    can_sample_again,
    profile_intervals,
)

_FRAMED_LEVEL = 0.99  # so that raising the level to here needs no new axes
_CURVES_IN_FAN = 60
_CLOUD_POINTS = 1_000
_OPEN_END = 5  # Wald half-widths that are shown of an interval with no end
_LINE_BAND_POINTS = 61
_CURVE_BAND_POINTS = 150
_HISTOGRAM_BINS = 30
_HISTOGRAM_QUANTILES = (0.002, 0.998)
_HISTOGRAM_ERRORS = 3  # standard errors shown to either side, at least
_FRAMED_QUANTILES = (0.01, 0.99)  # of the samples on the surface


def _region_extent(study: Study, level: float, dimensions: int) -> Array:
    """About how far the region of this many parameters runs along each, of shape (p, 2)."""
    fit = study.fit
    stretch = math.sqrt(
        fit.statistics.critical_rise(max(level, _FRAMED_LEVEL), dimensions)
        / fit.statistics.critical_rise(level)
    )
    offsets, wald = (
        ends - fit.values[:, None] for ends in (profile_intervals(study, level), fit.statistics.wald(level))
    )
    return fit.values[:, None] + stretch * np.where(np.isfinite(offsets), offsets, _OPEN_END * wald)


def add_bands(scatter: Scatter, level: float) -> None:
    """The confidence and prediction bands, beneath everything else."""
    fit, weights = scatter.study.fit, scatter.study.problem.weights
    is_straight = len(scatter.along) == 2
    x = np.linspace(*scatter.x_axis.range, _LINE_BAND_POINTS if is_straight else _CURVE_BAND_POINTS)
    with np.errstate(all="ignore"):
        centre = fit.predict(x)
        halves = fit.bands(x, level=level, weights=1 if weights is None else weights.mean())
    defined = np.isfinite(centre + halves[1])
    x, centre = x[defined], centre[defined]
    names = ("Confidence", "Prediction" if weights is None else "Prediction, mean weight")
    for half, name, opacity in zip(halves, names, (0.3, 0.12), strict=True):
        edge = scatter.clipped(np.r_[centre + half[defined], (centre - half[defined])[::-1]])
        scatter.under.insert(0, area(np.r_[x, x[::-1]], edge, "fit", name, opacity))


def add_fan(scatter: Scatter, cloud: Array) -> None:
    """The curves of the latest samples."""
    every = 1 if len(scatter.along) == 2 else 4
    fan = scatter.heights(cloud[-_CURVES_IN_FAN:])[:, ::every]
    x = np.broadcast_to(scatter.along[::every], fan.shape)
    opacity = 0.5 if len(fan) > 10 else 1
    scatter.under.append(line(pieces(x), pieces(fan), "sample", "Samples", width=1, opacity=opacity))


def cut_profile(context: Context, k: int, level: float) -> Figure:
    study = context.study
    fit, ends, cut = study.fit, profile_intervals(study, level)[k], study.fit.statistics.region_ssq(level, 1)
    (span,) = context.frame(f"interval {k}", [padded(_region_extent(study, level, 1)[k], share=0.1)])
    top = fit.ssq + 1.25 * (fit.statistics.region_ssq(max(level, _FRAMED_LEVEL), 1) - fit.ssq)
    closed = ends[np.isfinite(ends)]
    traces = [
        refitted_profile(context, k, span, top),
        line(span, [cut, cut], "region", "Cut", dash="dash"),
        markers(closed, [cut] * len(closed), "region", size=10, halo=True),
        spot(fit.values[k], fit.ssq, "fit", size=10),
    ]
    for method, others in list(context.study.intervals(level).items())[1:]:
        traces.append(markers(others[k], [cut, cut], "other", method, size=9))
    alt = f"It meets the cut at {' and '.join(map(number, closed)) or 'no value'}."
    return profile_figure(fit.problem, k, span, (fit.ssq - 0.08 * (top - fit.ssq), top), traces, alt)


def histogram(context: Context, k: int, samples: Samples) -> Figure:
    study, name = context.study, context.study.problem.names[k]
    values = samples.values[:, k][np.isfinite(samples.values[:, k])]
    landmark = study.truth if can_sample_again(study) else None
    centre = (study.fit.values if landmark is None else landmark)[k]
    bulk = np.quantile(values, _HISTOGRAM_QUANTILES) if len(values) else values
    (span,) = context.frame(
        f"histogram {k}",
        [padded(bulk, centre + study.fit.statistics.std_errors[k] * _HISTOGRAM_ERRORS * np.array([-1, 1]))],
    )
    counts, edges = np.histogram(values, np.linspace(*span, _HISTOGRAM_BINS + 1))
    top = max(counts.max(), 4) * 1.1
    role, label = ("fit", study.fit_name) if landmark is None else ("truth", "Truth")
    traces = [
        area(np.repeat(edges, 2), np.r_[0, np.repeat(counts, 2), 0], "sample", opacity=0.75),
        line([centre, centre], [0, top], role, label),
    ]
    alt = f"Histogram of {len(values):,} estimates of {name}, about {number(centre)}."
    return Figure(
        f"histogram-{k}",
        f"Estimates of {name}",
        alt,
        Axis(name, span),
        Axis("samples", (0, top), "whole"),
        traces,
    )


def region_surface(context: Context, level: float, cloud: Array | None) -> Surface:
    study, pair = context.study, context.pair
    held = _region_extent(study, level, len(pair))[pair]
    if cloud is not None and len(cloud):
        held = np.hstack([held, np.quantile(cloud[:, pair], _FRAMED_QUANTILES, axis=0).T])
    window: list[Range] = context.frame("uncertainty", [padded(row, share=0.15) for row in held])
    surface = Surface(context, backdrop(context, window, "refit"))
    contour = study.fit.statistics.region_ssq(level, len(pair))
    surface.traces = [trace for trace in surface.traces if trace["role"] != "contour"]
    if cloud is not None:
        surface.traces.append(
            markers(*surface.place(cloud[:_CLOUD_POINTS]), "dot", "Samples", size=4 if len(cloud) > 50 else 7)
        )
    name = f"{context.scene.level:g}% region"
    if len(pair) == 2:
        # An open end is drawn well outside the window.
        low, high = np.array(window).T[:, :, None]
        across, up = np.clip(profile_intervals(study, level)[pair], 2 * low - high, 2 * high - low)
        box = across[[0, 1, 1, 0, 0]], up[[0, 0, 1, 1, 0]]
        region = surface.contours(np.array([contour - surface.grid.floor]))
        surface.traces += [
            line(*box, "region", "Intervals", dash="dash", width=1.5, halo=True),
            line(*region, "region", name, width=3, halo=True),
        ]
    else:
        surface.traces.append(line(window[0], [contour] * 2, "region", name, dash="dash"))
    surface.mark_landmarks()
    return surface
