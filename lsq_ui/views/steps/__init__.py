"""One module a step, each ending in its `STEP`. Steps do not import each other."""

from importlib import import_module

from lsq_ui.scene.settings.general import STEP_LABELS
from lsq_ui.views.step import Step

STEPS: dict[str, Step] = {name: import_module(f"{__name__}.{name}").STEP for name in STEP_LABELS}
