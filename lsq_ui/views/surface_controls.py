"""The controls that shape the surface, which several steps share."""

from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control, menu, segments


def surface_controls(context: Context, with_others: bool = True) -> list[Control]:
    """Which pair is on the surface, and what the other parameters do meanwhile."""
    scene, names = context.scene, context.study.squares_problem.names
    if len(names) <= 2:
        return []
    options = {name: name for name in names}
    across, up = (names[k] for k in context.pair)
    pair = [menu(scene, "across", options, value=across), menu(scene, "up", options, value=up)]
    return [*pair, segments(scene, "others")] if with_others else pair


def centring_controls(context: Context) -> list[Control]:
    """Raw, centred or scaled x, for a model whose curve that leaves alone."""
    return [segments(context.scene, "centre", main=True)] if context.study.can_centre else []
