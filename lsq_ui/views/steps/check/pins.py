"""Pinned fits: their names, and how each stands to the current fit."""

from dataclasses import dataclass

import numpy as np

import lsq_core as lsq
from lsq_core.inference import comparison
from lsq_core.inference.anova import AnovaRow
from lsq_core.solvers.rounding import is_lower
from lsq_ui.scene.kinds import Choice, PointEdits
from lsq_ui.scene.links import read_link, write_link
from lsq_ui.scene.models import MODELS
from lsq_ui.scene.settings import FITTED, SETTINGS, Scene
from lsq_ui.text.numbers import count
from lsq_ui.views.context import Context

_IN_THE_MODEL_NAME = {"model", "degree", "origin", "formula", "x", "x_as"}
_LONGEST_VALUE = 40


@dataclass(frozen=True)
class PinnedFit:
    """A pinned fit beside the current one. It has a `fit` only where the two can be compared."""

    label: str
    fit: lsq.Fit | None = None
    aic: float = np.nan
    test: AnovaRow | None = None
    why_not: str = ""  # why it has no `fit`, or else no `test`


def pin_of(scene: Scene) -> str:
    """A link with only the settings that decide the fit."""
    return write_link(scene, FITTED)


def model_label(scene: Scene) -> str:
    names = {"polynomial": f"Degree {scene.degree}", "formula": scene.formula}
    name = names.get(scene.model, MODELS[scene.model].label)
    predictors = ", ".join(x if scene.x_as == "none" else f"{scene.x_as}({x})" for x in scene.x)
    has_no_intercept = scene.origin and "origin" in MODELS[scene.model].settings
    return f"{name} in {predictors}" + (", no intercept" if has_no_intercept else "")


def _setting_text(scene: Scene, name: str) -> str:
    setting, value = SETTINGS[name], getattr(scene, name)
    if isinstance(setting.kind, Choice):
        text = setting.kind.options[value]
    elif isinstance(setting.kind, PointEdits):
        text = count(len(value), "edit")
    elif name == "left_out":  # a link counts rows from 0, and the page does not
        text = count(len(value), "row")
    else:
        text = ", ".join(setting.kind.texts(value))[:_LONGEST_VALUE] or "none"
    return f"{setting.label}: {text}"


def _label(pinned: Scene, current: Scene) -> str:
    """The model, and whatever else sets it apart from the current scene."""
    names = ["data"] if pinned.data != current.data else [n for n in FITTED if n not in _IN_THE_MODEL_NAME]
    differences = [
        _setting_text(pinned, name)
        for name in names
        if SETTINGS[name].kind.texts(getattr(pinned, name))
        != SETTINGS[name].kind.texts(getattr(current, name))
    ]
    return model_label(pinned) + (f" ({'; '.join(differences)})" if differences else "")


def _why_no_test(fit: lsq.Fit, current: lsq.Fit, test: AnovaRow | None) -> str:
    small, large = sorted((fit, current), key=lambda each: each.problem.p)
    if small.problem.p == large.problem.p:
        return "they have the same number of parameters"
    if test is None:
        return "no values were found that turn the larger model into the smaller"
    if is_lower(small.ssq, large.ssq, large.problem):
        return "the larger model fits worse than its special case, so it needs another start"
    if np.isnan(test.f):
        return "the larger model fits perfectly, and leaves no scatter to test against"
    return ""


def pinned_fit(context: Context, link: str) -> PinnedFit:
    """The fit that a pin's link names, tested against the current one."""
    pinned, current = read_link(link)[0], context.study.fit
    label = _label(pinned, context.scene)
    try:
        study = context.at(pinned).study
        fit = study.fit
    except lsq.InputError as refusal:
        return PinnedFit(label, why_not=f"It cannot be fitted. {refusal}")
    has_same_rows = np.array_equal(study.selected.rows, context.study.selected.rows)
    if obstacle := comparison.obstacle(fit, current) or ("" if has_same_rows else comparison.OTHER_ROWS):
        return PinnedFit(label, why_not=f"Not comparable: {obstacle}.")
    test = comparison.nested_test(fit, current)
    why_not = _why_no_test(fit, current, test)
    return PinnedFit(label, fit, comparison.aic(fit), None if why_not else test, why_not)
