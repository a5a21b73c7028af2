"""Each model's equation, in the names of the chosen columns."""

from contextlib import suppress
from functools import lru_cache

import numpy as np

from lsq_core import InputError
from lsq_core.data.columns import Column, split_unit
from lsq_core.models.bound import Model
from lsq_core.models.equations import Equation
from lsq_core.models.linear import MAX_DEGREE
from lsq_core.plotting.wording import in_brief
from lsq_ui.scene.models import MODELS
from lsq_ui.views.context import Context

_ANY_VALUES = np.arange(MAX_DEGREE + 2.0)


def _axis_names(context: Context) -> tuple[tuple[str, ...], str]:
    """Of each x and of y, as they are fitted."""
    with suppress(InputError):
        selected = context.study.selected
        return tuple(column.name for column in selected.x), selected.y.name
    return context.scene.x, context.scene.y


def axis_symbols(context: Context) -> tuple[str, str]:
    x, y = _axis_names(context)
    return split_unit(x[0])[0], split_unit(y)[0]


@lru_cache(maxsize=256)
def _without_data(model: Model, x: tuple[str, ...], y: str) -> str:
    predictors = [Column(name, _ANY_VALUES) for name in x]
    model = model.for_columns(x, y)
    model.bind(predictors, _ANY_VALUES, None)  # refuses a formula of more predictors than these
    return Equation.of(model, predictors, Column(y, _ANY_VALUES)).text()


def model_equation(context: Context) -> str:
    """Empty if the model cannot be read beside these columns."""
    with suppress(InputError):
        fit = context.study.fit
        return in_brief(fit.problem) or fit.equation.text()
    with suppress(InputError):
        model, (x, y) = context.study.model, _axis_names(context)
        if len(x) == 1:
            return _without_data(model, x, y)
    return ""


def model_labels(context: Context) -> dict[str, str]:
    """For the menu. The chosen model's equation stands under it, so its own entry stays short."""
    scene, (x, y) = context.scene, _axis_names(context)
    labels = {name: entry.label for name, entry in MODELS.items()}
    for name, entry in MODELS.items():
        if name != scene.model and "formula" not in entry.settings:
            with suppress(InputError):
                labels[name] += f": {_without_data(entry.build(scene), x[:1], y)}"
    return labels
