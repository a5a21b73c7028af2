"""The Data and Model controls, which every step has."""

from contextlib import suppress
from dataclasses import replace

from lsq_core import InputError
from lsq_core.curves import CURVES
from lsq_ui.scene.examples import EXAMPLES
from lsq_ui.scene.models import MODELS
from lsq_ui.scene.settings import OPENING, SETTINGS, Scene, is_simulated, lapsing_defaults
from lsq_ui.scene.settings.general import UPLOAD
from lsq_ui.study.simulated import true_values
from lsq_ui.views.context import Context
from lsq_ui.views.controls import (
    Button,
    Control,
    boxes,
    button,
    buttons,
    flag,
    menu,
    segments,
    sliders,
    text_box,
    track_over,
)
from lsq_ui.views.shared_controls import (
    column_menu,
    predictor_controls,
    put_back_controls,
    source_menu,
    start_boxes,
    subset_controls,
)
from lsq_ui.views.steps import STEPS
from lsq_ui.views.ways_out import choices_in_force, obstacles_to

_FOLDS = ("data-more", "model-more", "step-more")  # in Learn
SECTIONS = ("data", "model", "step", *_FOLDS, "curve", "curve-more", "handed-in")
_ROW_COUNTS = (*range(3, 60), *range(60, 200, 5), *range(200, 500, 20), *range(500, 2_001, 50))
_FLAW_TRACKS = {"fan": (0, 8, 0.05), "tails": (0, 1, 0.01), "bend": (-6, 6, 0.05), "outlier": (-20, 20, 0.1)}
_DEGREE_TRACK = (1, 10, 1)
_LINE_X_RANGE = (0, 25)
_MOST_NOISE = 4  # times a curve's usual noise
Sections = tuple[list[Control], list[Control]]  # those always shown, and those under "More"


def control_sections(context: Context) -> dict[str, list[Control]]:
    """All of a scene's controls, by section of the page."""
    step = STEPS[context.scene.step]
    sections: dict[str, list[Control]] = {name: [] for name in SECTIONS}
    if step.sections:
        return sections | step.sections(context)
    sections["data"], sections["data-more"] = data_controls(context)
    sections["model"], sections["model-more"] = model_controls(context)
    sections["step"] = put_back_controls(context.scene)
    if choices := choices_in_force(context):
        checks = tuple(Button(choice.detail, choice.edits, on=True) for choice in choices)
        sections["model"].append(Control("in-force", "checks", ("From Fit my data",), buttons=checks))
    with suppress(InputError):  # a step's controls need a fit
        for control in [] if obstacles_to(step, context) else step.controls(context):
            sections["step-more" if control.folded else "step"].append(control)
    for name in _FOLDS:
        sections[name] = _with_those_in_force(sections[name], context.scene)
    return sections


def _with_those_in_force(folded: list[Control], scene: Scene) -> list[Control]:
    """Marks each choice that differs from the example's, so that its fold opens."""
    usual = vars(OPENING[scene.data]) | lapsing_defaults(scene)
    return [
        replace(control, in_force=True)
        if control.opens and control.name in SETTINGS and getattr(scene, control.name) != usual[control.name]
        else control
        for control in folded
    ]


def data_controls(context: Context) -> Sections:
    scene = context.scene
    shown: list[Control] = []
    folded: list[Control] = []
    if is_simulated(scene):
        shown, folded = _simulation_controls(scene)
    else:
        with suppress(InputError):  # with no table there is nothing to choose from
            shown, folded = _column_controls(context)
    if scene.edits and not STEPS[scene.step].edits_points:
        shown.append(buttons("edits", button("Reset the edited points", edits="")))
    return [source_menu(context), *shown], folded


def _hides_answer(scene: Scene) -> bool:
    return scene.step == "guess" and not scene.reveal


def _withheld(control: Control) -> Control:
    """It keeps its rows, so that nothing moves at Reveal."""
    return Control(control.name, "withheld", control.labels, opens=False)


def _simulation_controls(scene: Scene) -> Sections:
    tracks = EXAMPLES[scene.data].tracks
    if curve := CURVES.get(scene.truth):
        names = [f"True {name}" for name in curve.parameters]
        truth = [sliders("true_values", true_values(scene), [*map(track_over, curve.truth_ranges)], names)]
        noise, (low, high) = track_over((0, _MOST_NOISE * curve.sigma)), curve.x_range
    else:
        truth = [sliders(name, [getattr(scene, name)], [tracks[name]]) for name in ("intercept", "slope")]
        noise, (low, high) = tracks["noise"], _LINE_X_RANGE
    if _hides_answer(scene):
        truth = [*map(_withheld, truth)]
    shown = [
        boxes("n", [scene.n], stops=_ROW_COUNTS),
        *(control for control in truth if control.name != "intercept"),
        sliders("noise", [scene.noise], [noise]),
        boxes("seed", [scene.seed], buttons=(button("New sample", new_sample=""),)),
    ]
    x_track = track_over((2 * low - high, 2 * high - low))
    folded = [
        *(control for control in truth if control.name == "intercept"),
        sliders("x_range", scene.x_range, [x_track] * 2, ("x from", "x to")),
        segments(scene, "spacing"),
        menu(scene, "truth"),
        *(sliders(name, [getattr(scene, name)], [track]) for name, track in _FLAW_TRACKS.items()),
    ]
    return shown, folded


def _column_controls(context: Context) -> Sections:
    scene, source, is_own = context.scene, context.study.source, not context.finder.keys.shared
    has_bars = any(choice.subject == "error bars" for choice in choices_in_force(context))
    numeric = {name: name for name in source.numeric}
    takes_several = len(scene.x) > 1
    shown, another = predictor_controls(scene, source)
    shown.append(column_menu(scene, "y", source.numeric, scene.y))
    folded = [menu(scene, "x_as"), menu(scene, "y_as"), *another, *subset_controls(scene, source)]
    if scene.weight or (len(numeric) > 2 and not has_bars):
        folded.append(menu(scene, "weight", {"": "None"} | numeric))
    if scene.weight:
        folded.append(segments(scene, "weight_as"))
    (shown if OPENING[scene.data].complete else folded).append(flag(scene, "complete"))
    row = [button("Swap x and y", disabled=takes_several or scene.x[0] not in numeric, swap="")]
    if scene.data == UPLOAD:
        row.append(button("Preview", step="solve", tab="file"))
        if is_own:
            row.append(Button("Remove", command="remove-file"))
    folded.append(buttons("columns", *row))
    return shown, folded


def model_controls(context: Context) -> Sections:
    scene = context.scene
    shaping = MODELS[scene.model].settings
    shown, folded = [menu(scene, "model")], [segments(scene, "loss")]
    if "degree" in shaping:
        shown.append(sliders("degree", [scene.degree], [_DEGREE_TRACK]))
    if "origin" in shaping:
        (shown if scene.origin else folded).append(flag(scene, "origin"))
    if "formula" in shaping:
        shown.append(text_box(scene, "formula"))
    with suppress(InputError):
        study = context.study
        if study.is_editable and scene.data != UPLOAD and not (scene.by or scene.more_y):
            folded.append(buttons("why-squares", button("Add an outlier", add_outlier="")))
        if "initial" in (*shaping, *MODELS[scene.model].folded):
            starts = start_boxes(study)
            if _hides_answer(scene) and not study.initial:  # an automatic start is close to the fit
                starts = [*map(_withheld, starts)]
            (shown if "initial" in shaping else folded).extend(starts)
            if study.initial:  # never folded away, since it decides the result
                shown.append(buttons("automatic-start", button("Automatic start", initial="auto")))
    return shown, folded
