"""Uncertainty: one surface, read through three lenses. Each lens is a module that ends in its `LENS`."""

from lsq_core import InputError
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control, segments
from lsq_ui.views.step import Step
from lsq_ui.views.steps.uncertainty import bayes, frequentist, likelihood

LENSES: dict[str, Step] = {
    "frequentist": frequentist.LENS,
    "likelihood": likelihood.LENS,
    "bayes": bayes.LENS,
}


def controls(context: Context) -> list[Control]:
    """The choice of lens stays when a lens refuses, since another may not."""
    choice = segments(context.scene, "lens", main=True)
    try:
        return [choice, *LENSES[context.scene.lens].controls(context)]
    except InputError:
        return [choice]


STEP = Step(
    lambda context: LENSES[context.scene.lens].show(context),
    controls,
    {name: action for lens in LENSES.values() for name, action in lens.actions.items()},
    report=lambda context: LENSES[context.scene.lens].report(context),
    cannot_show=("bounds",),
    shows_intervals=True,
)
