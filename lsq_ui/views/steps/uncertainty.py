"""Uncertainty: the width of the basin as intervals, and what happens over many samples."""

import math
from collections.abc import Callable

import numpy as np

import lsq_core as lsq
from lsq_core.common import Array, Range
from lsq_core.inference.profiles import crossings
from lsq_core.resampling import Samples, bootstrap, sample_again
from lsq_ui.scene.changes import changed
from lsq_ui.scene.settings import MAX_SAMPLES, Scene
from lsq_ui.study.study import Study
from lsq_ui.text.markup import render
from lsq_ui.text.numbers import digits_to_differ, number
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control, boxes, button, buttons, flag
from lsq_ui.views.figures.description import Axis, Figure, area, line, markers, padded, pieces, spot
from lsq_ui.views.figures.prepared import prepare
from lsq_ui.views.figures.profiles import MOST_PROFILES, profile_figure, refitted_profile
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.figures.surface import Surface
from lsq_ui.views.sidebar import surface_controls
from lsq_ui.views.step import Area, Reading, View, choose_tab

_LEVELS = (*range(50, 90), *(level / 10 for level in range(900, 1_000)))
_FRAMED_LEVEL = 0.99  # so that raising the level to here needs no new axes
_CURVES_IN_FAN = 60
_CLOUD_POINTS = 1_000
_VALUES_WHILE_MOVING = 150_000

# Whether intervals survive one depends on the model and the data, so the samples' table says.
PRESETS: dict[str, tuple[str, dict[str, float]]] = {
    "none": ("All hold", {}),
    "tails": ("Heavy tails", {"tails": 1}),
    "mild-fan": ("Noise grows a little", {"fan": 0.7}),
    "fan": ("Noise grows steeply", {"fan": 8}),
    "bend": ("Curvature", {"bend": 3}),
    "outlier": ("An outlier at the end", {"outlier": 6}),
}
_FLAWS = ("fan", "tails", "bend", "outlier")


def require_squares(study: Study) -> None:
    if not study.problem.is_squares:
        raise lsq.InputError(
            "Intervals and diagnostics come from least squares, and do not hold for another loss."
        )


def require_inference(study: Study) -> None:
    require_squares(study)
    if study.fit.is_perfect and not study.problem.errors_known:
        raise lsq.InputError("The fit is perfect: every residual is zero, so there is no scatter to measure.")


def can_sample_again(study: Study) -> bool:
    return study.is_plain_simulation and not study.scene.edits


def _samples(study: Study, count: int) -> Samples:
    if not (study.simulation and can_sample_again(study)):
        return bootstrap(study.fit, count, int(study.scene.seed))
    draw, rows = study.simulation.sampler()[1], study.selected.rows
    draw(1)  # the sample on screen
    return sample_again(study.fit, lambda samples: draw(samples)[:, rows], count)


def _samples_in_view(context: Context) -> Samples | None:
    study, count = context.study, context.scene.samples
    if not count:
        return None
    if context.moving and ("samples", count) not in study.results:  # the table says how many
        count = min(count, max(_VALUES_WHILE_MOVING // study.fit.n, 1))
    return study.results.get(("samples", count), lambda: _samples(study, count))


def _intervals(study: Study, level: float) -> Array:
    return study.results.get(("crossings", level), lambda: crossings(study.fit, level))


def _reach(study: Study, level: float, dimensions: int) -> Array:
    """About how far the region of this many parameters runs along each, of shape (p, 2)."""
    fit = study.fit
    stretch = math.sqrt(fit.critical_rise(max(level, _FRAMED_LEVEL), dimensions) / fit.critical_rise(level))
    offsets, wald = (ends - fit.values[:, None] for ends in (_intervals(study, level), fit.wald(level)))
    return fit.values[:, None] + stretch * np.where(np.isfinite(offsets), offsets, 5 * wald)


def _add_bands(scatter: Scatter, level: float) -> None:
    fit, x = scatter.study.fit, np.linspace(*scatter.x_axis.range, 61 if len(scatter.along) == 2 else 150)
    weights = fit.problem.weights
    with np.errstate(all="ignore"):
        centre, halves = (
            fit.predict(x),
            fit.bands(x, level=level, weights=1 if weights is None else weights.mean()),
        )
    defined = np.isfinite(centre + halves[1])
    x, centre = x[defined], centre[defined]
    names = ("Confidence", "Prediction" if weights is None else "Prediction, mean weight")
    for half, name, opacity in zip(halves, names, (0.3, 0.12), strict=True):
        edge = scatter.clipped(np.r_[centre + half[defined], (centre - half[defined])[::-1]])
        scatter.under.insert(0, area(np.r_[x, x[::-1]], edge, "fit", name, opacity))


def _profile(context: Context, k: int, level: float) -> Figure:
    study = context.study
    fit, ends, cut = study.fit, _intervals(study, level)[k], study.fit.region_ssq(level, 1)
    (span,) = context.frame(f"interval {k}", [padded(_reach(study, level, 1)[k], share=0.1)])
    top = fit.ssq + 1.25 * (fit.region_ssq(max(level, _FRAMED_LEVEL), 1) - fit.ssq)
    closed = ends[np.isfinite(ends)]
    traces = [
        refitted_profile(context, k, span, top),
        line(span, [cut, cut], "region", "Cut", dash="dash"),
        markers(closed, [cut] * len(closed), "region", size=10, halo=True),
        spot(fit.values[k], fit.ssq, "fit", size=10),
    ]
    if not fit.problem.design:
        traces.append(markers(fit.wald(level)[k], [cut, cut], "other", "Wald", size=9))
    alt = f"It meets the cut at {' and '.join(map(number, closed)) or 'no value'}."
    return profile_figure(fit.problem, k, span, (fit.ssq - 0.08 * (top - fit.ssq), top), traces, alt)


def _histogram(context: Context, k: int, samples: Samples) -> Figure:
    study, name = context.study, context.study.problem.names[k]
    values = samples.values[:, k][np.isfinite(samples.values[:, k])]
    landmark = study.truth if can_sample_again(study) else None
    centre = (study.fit.values if landmark is None else landmark)[k]
    bulk = np.quantile(values, [0.002, 0.998]) if len(values) else values
    (span,) = context.frame(
        f"histogram {k}", [padded(bulk, centre + study.fit.errors[k] * np.array([-3, 3]))]
    )
    counts, edges = np.histogram(values, np.linspace(*span, 31))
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


def _surface(context: Context, level: float, cloud: Array | None) -> Surface:
    study, pair = context.study, context.pair
    held = _reach(study, level, len(pair))[pair]
    if cloud is not None and len(cloud):
        held = np.hstack([held, np.quantile(cloud[:, pair], [0.01, 0.99], axis=0).T])
    window: list[Range] = context.frame("uncertainty", [padded(row, share=0.15) for row in held])
    surface, contour = (
        Surface(context, context.backdrop(window, "refit")),
        study.fit.region_ssq(level, len(pair)),
    )
    surface.traces = [trace for trace in surface.traces if trace["role"] != "contour"]
    if cloud is not None:
        surface.traces.append(
            markers(*surface.place(cloud[:_CLOUD_POINTS]), "dot", "Samples", size=4 if len(cloud) > 50 else 7)
        )
    name = f"{context.scene.level:g}% region"
    if len(pair) == 2:
        box = np.clip(_intervals(study, level)[pair], *(np.array(window) @ [[2, -1], [-1, 2]]).T[:, :, None])
        surface.traces += [
            line(
                box[0, [0, 1, 1, 0, 0]],
                box[1, [0, 0, 1, 1, 0]],
                "region",
                "Intervals",
                dash="dash",
                width=1.5,
                halo=True,
            ),
            line(
                *surface.contours(np.array([contour - surface.grid.floor])),
                "region",
                name,
                width=3,
                halo=True,
            ),
        ]
    else:
        surface.traces.append(line(window[0], [contour] * 2, "region", name, dash="dash"))
    surface.mark_landmarks()
    return surface


def _readings(context: Context, level: float) -> list[Reading]:
    fit, readings = context.study.fit, []
    for k in context.pair:
        low, high = _intervals(context.study, level)[k]
        digits = digits_to_differ(*fit.wald(level)[k])
        ends = " to ".join(number(end, digits) if math.isfinite(end) else "open" for end in (low, high))
        detail = f"{context.scene.level:g}% interval {ends}"
        readings.append(Reading("fit", fit.problem.names[k], number(fit.values[k], digits), detail))
    return readings


def show(context: Context) -> View:
    scene, study = context.scene, context.study
    require_inference(study)
    fit, level, shown = study.fit, scene.level / 100, context.order[:MOST_PROFILES]
    scatter, samples, cloud, warning = Scatter(context).add_fit(), None, None, ""
    if scene.bands and study.has_curve:
        _add_bands(scatter, level)
    try:
        samples = _samples_in_view(context)
    except lsq.InputError as refusal:  # the intervals stand without them
        warning = str(refusal)
    if samples:
        cloud = samples.values[np.isfinite(samples.values).all(axis=1)]
        if study.has_curve and len(cloud) and not fit.is_fragile:
            fan = scatter.heights(cloud[-_CURVES_IN_FAN:])
            every = 1 if len(scatter.along) == 2 else 4
            x, y = (
                pieces(np.broadcast_to(scatter.along[::every], fan[:, ::every].shape)),
                pieces(fan[:, ::every]),
            )
            scatter.under.append(
                line(x, y, "sample", "Samples", width=1, opacity=0.5 if len(fan) > 10 else 1)
            )
    surface = _surface(context, level, cloud)

    tabs = {"profiles": "Profiles", "samples": "Samples"} if samples else {}
    tab = choose_tab(scene, tabs) if tabs else ""
    if samples and tab == "samples":
        truth = study.truth if can_sample_again(study) else None
        table = render(
            "uncertainty.html", "samples", fit, shown, samples, truth, level, can_sample_again(study)
        )
        below = Area([_histogram(context, k, samples) for k in shown], table, tabs, tab)
    else:
        table = render(
            "uncertainty.html", "intervals", fit, shown, _intervals(study, level), level, len(context.pair)
        )
        below = Area([_profile(context, k, level) for k in shown], table, tabs, tab)
    notice = "The broader the basin, the wider the interval."
    if fit.problem.p > 1:
        notice = (
            "The region reaches past the intervals because it must catch "
            "both parameters at once; each interval catches one."
        )
    if not np.isfinite(_intervals(study, level)).all():
        notice = "An open end means that the profile never meets the cut: the data set no limit on that side."
    return View(
        scatter.figure(),
        Area([surface.figure(others="refit")]),
        below,
        _readings(context, level),
        notice,
        "Take 1,000 samples, then break an assumption."
        if can_sample_again(study)
        else "Bootstrap 1,000 times, and compare.",
        warning,
        replay=lambda: {"prepared": prepare(scatter, surface)},
    )


def controls(context: Context) -> list[Control]:
    require_inference(context.study)  # else none of these would do anything
    scene, simulates = context.scene, can_sample_again(context.study)
    once = button("Sample again" if simulates else "Bootstrap", primary=True, sample_once="")
    many, clear = (
        button("× 1,000", samples="1000", tab="samples"),
        button("Clear", disabled=not scene.samples, samples="0"),
    )
    made = [
        boxes("level", [scene.level], stops=_LEVELS, main=True),
        *([flag(scene, "bands")] if context.study.has_curve else []),
        buttons("samples", once, many, clear, main=True),
    ]
    if simulates:
        flaws = {name: getattr(scene, name) for name in _FLAWS if getattr(scene, name)}
        current = next((name for name, (_, preset) in PRESETS.items() if preset == flaws), "own")
        options = {name: label for name, (label, _) in PRESETS.items()} | (
            {"own": "Your own mix"} if current == "own" else {}
        )
        made.append(
            Control("preset", "menu", ("Assumptions",), (current,), tuple(options.items()), main=True)
        )
    if not context.study.simulation:  # else it stands with the data
        made.append(boxes("seed", [scene.seed]))
    return [*made, *surface_controls(context, with_others=False)]


def _preset(context: Context, texts: list[str]) -> Scene:
    if texts[:1] not in ([name] for name in PRESETS):
        return context.scene
    return changed(context.scene, **dict.fromkeys(_FLAWS, 0.0) | PRESETS[texts[0]][1])


actions: dict[str, Callable[[Context, list[str]], Scene]] = {
    "sample_once": lambda context, _: changed(
        context.scene, samples=min(context.scene.samples + 1, MAX_SAMPLES), tab="samples"
    ),
    "preset": _preset,
}
