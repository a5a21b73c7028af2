"""The figure that is handed in, and its residuals."""

from lsq_core import InputError
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control, flag, text_box
from lsq_ui.views.figures.description import Axis, Figure, markers, padded
from lsq_ui.views.figures.residuals import residual_plot
from lsq_ui.views.figures.scatter import Scatter

_SWITCHES = ("x_log", "y_log", "show_equation", "show_bands")


def result_figures(context: Context) -> tuple[Figure, Figure | None]:
    """With no fit there are no residuals, and the figure shows the bare data."""
    try:
        return Scatter(context).add_fit().figure(), residual_plot(context)
    except InputError:
        x, y = context.study.selected.x[0], context.study.selected.y
        axes = Axis(x.label, padded(x.values)), Axis(y.label, padded(y.values))
        return Figure("scatter", "", "The data", *axes, [markers(x.values, y.values, "data")]), None


def figure_controls(context: Context) -> list[Control]:
    scene = context.scene
    switches = tuple(flag(scene, name).buttons[0] for name in _SWITCHES)
    texts = [text_box(scene, name) for name in ("title", "x_label", "y_label")]
    return [*texts, Control("figure", "checks", buttons=switches)]
