"""The frequentist lens: the width of the basin as intervals, and what happens over many samples."""

import math

import numpy as np

import lsq_core as lsq
from lsq_ui.scene.changes import changed
from lsq_ui.scene.settings import Scene
from lsq_ui.scene.settings.general import MAX_SAMPLES
from lsq_ui.study.preconditions import require_inference
from lsq_ui.study.study import Study
from lsq_ui.text.markup import render
from lsq_ui.text.numbers import digits_to_differ, number
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control, boxes, button, buttons, flag, folded
from lsq_ui.views.figures.prepared import prepare
from lsq_ui.views.figures.profiles import MOST_PROFILES
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.shared_controls import surface_controls
from lsq_ui.views.step import Action, Area, Reading, Step, View, choose_tab
from lsq_ui.views.steps.uncertainty.estimates import (
    can_sample_again,
    level_control,
    profile_intervals,
    samples_in_view,
)
from lsq_ui.views.steps.uncertainty.plots import (
    add_bands,
    add_fan,
    cut_profile,
    histogram,
    region_surface,
)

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


def _has_one_curve(study: Study) -> bool:
    return study.has_curve and study.problem.groups is None


def _readings(context: Context, level: float) -> list[Reading]:
    fit, readings = context.study.fit, []
    for k in context.pair:
        low, high = profile_intervals(context.study, level)[k]
        digits = digits_to_differ(*fit.statistics.wald(level)[k])
        ends = " to ".join(number(end, digits) if math.isfinite(end) else "open" for end in (low, high))
        detail = f"{context.scene.level:g}% interval {ends}"
        readings.append(Reading("fit", fit.problem.names[k], number(fit.values[k], digits), detail))
    return readings


def show(context: Context) -> View:
    scene, study = context.scene, context.study
    require_inference(study)
    fit, level, shown = study.fit, scene.level / 100, context.order[:MOST_PROFILES]
    scatter = Scatter(context).add_fit()
    samples, cloud, warning = None, None, ""
    if scene.bands and _has_one_curve(study):
        add_bands(scatter, level)
    try:
        samples = samples_in_view(context)
    except lsq.InputError as refusal:  # the intervals stand without them
        warning = str(refusal)
    if samples:
        cloud = samples.values[np.isfinite(samples.values).all(axis=1)]
        if _has_one_curve(study) and len(cloud) and not fit.is_fragile:
            add_fan(scatter, cloud)
    surface = region_surface(context, level, cloud)

    tabs = {"profiles": "Profiles", "samples": "Samples"} if samples else {}
    tab = choose_tab(scene, tabs) if tabs else ""
    if samples and tab == "samples":
        truth = study.truth if can_sample_again(study) else None
        table = render(
            "uncertainty.html", "samples", fit, shown, samples, truth, level, can_sample_again(study)
        )
        below = Area([histogram(context, k, samples) for k in shown], table, tabs, tab)
    else:
        table = render(
            "uncertainty.html",
            "intervals",
            fit,
            shown,
            study.intervals(level),
            level,
            len(context.pair),
        )
        below = Area([cut_profile(context, k, level) for k in shown], table, tabs, tab)
    notice = "The broader the basin, the wider the interval."
    if fit.problem.p > 1:
        notice = "The region reaches past the intervals: it must catch both parameters at once."
    if not np.isfinite(profile_intervals(study, level)).all():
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
    many = button("× 1,000", samples="1000", tab="samples")
    clear = button("Clear", disabled=not scene.samples, samples="0")
    made = [
        level_control(scene),
        buttons("samples", once, many, clear, main=True),
    ]
    if simulates:
        flaws = {name: getattr(scene, name) for name in _FLAWS if getattr(scene, name)}
        current = next((name for name, (_, preset) in PRESETS.items() if preset == flaws), "own")
        options = {name: label for name, (label, _) in PRESETS.items()}
        if current == "own":
            options["own"] = "Your own mix"
        made.append(
            Control("preset", "menu", ("Assumptions",), (current,), tuple(options.items()), main=True)
        )
    if not context.study.simulation:  # else it stands with the data
        made += folded(boxes("seed", [scene.seed]))
    bands = [flag(scene, "bands")] if _has_one_curve(context.study) else []
    return [*made, *folded(*bands, *surface_controls(context, with_others=False), opens=False)]


def _preset(context: Context, texts: list[str]) -> Scene:
    if texts[:1] not in ([name] for name in PRESETS):
        return context.scene
    return changed(context.scene, **dict.fromkeys(_FLAWS, 0.0) | PRESETS[texts[0]][1])


_ACTIONS: dict[str, Action] = {
    "sample_once": lambda context, _: changed(
        context.scene, samples=min(context.scene.samples + 1, MAX_SAMPLES), tab="samples"
    ),
    "preset": _preset,
}
LENS = Step(show, controls, _ACTIONS)
