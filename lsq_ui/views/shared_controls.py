"""The controls that several steps have."""

from lsq_core import InputError
from lsq_ui.scene.examples import EXAMPLES
from lsq_ui.scene.settings import Scene
from lsq_ui.scene.settings.general import UPLOAD
from lsq_ui.scene.source import Source
from lsq_ui.study.study import Study
from lsq_ui.text.numbers import count
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control, boxes, button, buttons, menu, segments

_MOST_STARTS = 24


def source_menu(context: Context) -> Control:
    sources = {name: example.label for name, example in EXAMPLES.items()}
    if context.scene.data == UPLOAD or context.finder.keys.upload:
        sources[UPLOAD] = "Your file"
    return menu(context.scene, "data", sources)


def column_menu(scene: Scene, name: str, columns: list[str], chosen: str, none: str = "") -> Control:
    """The chosen column is always listed, or the menu would show another in its place."""
    options = ({"": none} if none else {}) | {column: column for column in columns}
    return menu(scene, name, options | {chosen: options.get(chosen, chosen)}, chosen)


def predictor_controls(scene: Scene, source: Source) -> tuple[list[Control], list[Control]]:
    """Those always shown, and those under "More"."""
    predictors = list(dict.fromkeys([*source.numeric, *source.categories]))
    unused = [(name, name) for name in predictors if name not in (*scene.x, scene.y)]
    another = Control("toggle_x", "menu", ("Add a predictor",), ("",), (("", "Choose…"), *unused))
    if len(scene.x) == 1:
        return [column_menu(scene, "x", predictors, scene.x[0])], [another] if unused else []
    checks = tuple(button(f"x{k}: {name}", on=True, toggle_x=name) for k, name in enumerate(scene.x, start=1))
    return [Control("x", "checks", ("Predictors",), buttons=checks), another], []


def subset_controls(scene: Scene, source: Source) -> list[Control]:
    groups = {name: name for name in source.categories}
    made = [menu(scene, "group", {"": "All rows"} | groups)] if groups else []
    if scene.group in groups:
        made.append(menu(scene, "keep", {name: name for name in source.categories[scene.group]}))
    return made


def start_boxes(study: Study) -> list[Control]:
    """None for the curves of many groups."""
    names = study.squares_problem.names
    if len(names) > _MOST_STARTS:
        return []
    try:
        values = study.initial or [float(f"{value:.4g}") for value in study.start]
    except InputError:  # the search found none, which is when the boxes are needed most
        values = [1.0] * len(names)
    return [boxes("initial", values, [f"Start {name}" for name in names])]


def put_back_controls(scene: Scene) -> list[Control]:
    """For every step, and even for one that has nothing to show without those rows."""
    if not scene.left_out:
        return []
    put_back = button(f"Put back {count(len(scene.left_out), 'row')} left out", left_out="auto")
    return [buttons("left_out", put_back, main=True)]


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
