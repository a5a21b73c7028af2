"""The settings of the data, the model and the six steps."""

from dataclasses import dataclass
from typing import Any

from lsq_core import Formula
from lsq_core.curves import CURVES
from lsq_core.data.columns import SUITED, TIME_UNITS
from lsq_core.data.r_random import MAX_SEED
from lsq_core.data.selection import TRANSFORMS, PointEdit
from lsq_core.models.linear import MAX_DEGREE
from lsq_core.models.linear.design import MAX_PARAMETERS
from lsq_core.models.losses import LOSSES
from lsq_core.search.grid import MAX_AXES, MAX_POINTS
from lsq_core.search.optimizers import MAX_ITERATIONS, METHODS
from lsq_ui.scene.examples import EXAMPLES
from lsq_ui.scene.kinds import ROW, Choice, Flag, Labels, Number, Numbers, PointEdits, Several, Text
from lsq_ui.scene.models import MODELS
from lsq_ui.scene.settings.declaring import MEANING, NUMBERS, setting

UPLOAD = "upload"
WORKSPACE = "fit"  # the step that is Fit my data. The others make up Learn.
MAX_GUESSES = 40
MAX_PASSES = 12
MAX_PINS = 4
MAX_POINT_EDITS = 1_000
MAX_LEFT_OUT = 100
MAX_SAMPLES = 5_000
# The table of steps. Each is the module of that name in `views/steps`.
STEP_LABELS = {
    "guess": "Guess",
    "grid": "Grid",
    "optimize": "Optimize",
    "solve": "Solve",
    "uncertainty": "Uncertainty",
    "check": "Check",
    WORKSPACE: "Fit my data",
}
AT_FILE_PANEL: dict[str, Any] = {"step": WORKSPACE}  # the settings that show how a file was read


_MODERATE = Number(-1e12, 1e12)
_TRANSFORM = Choice({"none": "as it is"} | {name: transform.label for name, transform in TRANSFORMS.items()})
_SOURCES = Choice({name: example.label for name, example in EXAMPLES.items()} | {UPLOAD: "Your file"})
_TRUTHS = Choice({"line": "Straight line"} | {name: curve.label for name, curve in CURVES.items()})
_METHODS = Choice(Labels(METHODS))
_TIME_UNITS = Choice({SUITED: "a unit that suits"} | {unit: unit for unit in TIME_UNITS})
_PARAMETERS = Numbers(MAX_PARAMETERS)


@dataclass(frozen=True)
class GeneralSettings:
    step: str = setting("grid", "Step", Choice(STEP_LABELS))
    tab: str = setting("", "Tab", Text(20))

    data: str = setting("lesson", "Data", _SOURCES, MEANING)
    file: str = setting("", "File", Text(30), MEANING)  # tells one upload from the next; it opens nothing

    truth: str = setting("line", "True curve", _TRUTHS, MEANING)
    n: int = setting(30, "Rows, n", Number(3, 1_000_000, whole=True), NUMBERS)
    intercept: float = setting(20.0, "True intercept", _MODERATE, NUMBERS)
    slope: float = setting(10.0, "True slope", _MODERATE, NUMBERS)
    true_values: tuple[float, ...] = setting((), "True", Numbers(5, each=_MODERATE), NUMBERS)
    noise: float = setting(20.0, "Noise, σ", Number(0, 1e12), NUMBERS)
    x_range: tuple[float, ...] = setting((0.0, 25.0), "x", Numbers(2, 2, _MODERATE, ranges=True), NUMBERS)
    spacing: str = setting("random", "x values", Choice({"random": "Random", "even": "Even"}), NUMBERS)
    seed: float = setting(4.0, "Seed", Number(-MAX_SEED, MAX_SEED), NUMBERS)
    fan: float = setting(0.0, "Noise grows", Number(0, 10), NUMBERS)
    tails: float = setting(0.0, "Heavy tails", Number(0, 1), NUMBERS)
    bend: float = setting(0.0, "Curvature", Number(-20, 20), NUMBERS)
    outlier: float = setting(0.0, "Outlier, in σ", Number(-50, 50), NUMBERS)

    x: tuple[str, ...] = setting(("x",), "x", Several(Text(), 10, least=1), MEANING)
    y: str = setting("y", "y", Text(), MEANING)
    x_as: str = setting("none", "Take x", _TRANSFORM, MEANING)
    y_as: str = setting("none", "Take y", _TRANSFORM, MEANING)
    time_unit: str = setting("days", "Elapsed time in", _TIME_UNITS, MEANING)
    group: str = setting("", "Keep rows by", Text(), NUMBERS)
    keep: str = setting("", "that are", Text(), NUMBERS)
    complete: bool = setting(False, "Drop rows with a gap in any column", Flag(), NUMBERS)
    weight: str = setting("", "Errors, weights", Text(), NUMBERS)
    weight_as: str = setting(
        "relative", "Taken as", Choice({"relative": "Relative weights", "errors": "Error bars"}), NUMBERS
    )
    left_out: tuple[int, ...] = setting((), "Left out", Numbers(MAX_LEFT_OUT, each=ROW), NUMBERS)
    edits: tuple[PointEdit, ...] = setting(
        (), "Edited points", PointEdits(MAX_POINT_EDITS), NUMBERS, fragment=True
    )

    model: str = setting("line", "Model", Choice(Labels(MODELS)), MEANING)
    degree: int = setting(2, "Degree", Number(1, MAX_DEGREE, whole=True), MEANING)
    origin: bool = setting(False, "No intercept (through the origin)", Flag(), MEANING)
    formula: str = setting("a*x^b + c", "Formula", Text(check=Formula), MEANING)
    initial: tuple[float, ...] = setting((), "Start", _PARAMETERS, NUMBERS, lapses=True)
    loss: str = setting("squares", "Loss", Choice(Labels(LOSSES)), NUMBERS)
    centre: str = setting(
        "no",
        "Shape of the bowl",
        Choice({"no": "Raw x", "centre": "Centre x", "scale": "Centre and scale"}),
        MEANING,
    )

    across: str = setting("", "Across", Text(), lapses=True)
    up: str = setting("", "Up", Text(), lapses=True)
    others: str = setting("refit", "The others", Choice({"refit": "Re-fitted", "hold": "Held at best"}))

    guess: tuple[float, ...] = setting((), "Your", Numbers(2), lapses=True)
    guesses: tuple[float, ...] = setting((), "Guesses", Numbers(2 * MAX_GUESSES), lapses=True, fragment=True)
    reveal: bool = setting(False, "Reveal", Flag())
    residuals: str = setting(
        "squares", "Residuals", Choice({"squares": "Squares", "sticks": "Sticks", "no": "Off"})
    )
    editing: bool = setting(False, "Edit the data points", Flag())
    tool: str = setting("move", "Data points", Choice({"move": "Move", "add": "Add", "remove": "Remove"}))

    span: int = setting(2, "Grid axes", Number(1, MAX_AXES, whole=True), lapses=True)
    window: tuple[float, ...] = setting((), "Range", Numbers(2 * MAX_AXES, ranges=True), lapses=True)
    passes: tuple[float, ...] = setting(
        (), "Passes", Numbers(2 * MAX_AXES * MAX_PASSES, ranges=True), lapses=True
    )
    points: int | None = setting(
        None, "Points a side", Number(2, MAX_POINTS, whole=True, optional=True), lapses=True
    )
    scale: float | None = setting(None, "Profile zoom", Number(1.000000001, 1e6, optional=True))
    unzoomed: bool = setting(False, "Show the profiles unzoomed", Flag())

    methods: tuple[str, ...] = setting(
        ("brent", "bfgs", "nelder-mead", "gradient-descent"),
        "Optimizers",
        Several(_METHODS, len(METHODS), least=1),
    )
    start: tuple[float, ...] = setting((), "Start", _PARAMETERS, lapses=True)
    interval: tuple[float, ...] = setting(
        (-1e4, 1e4), "Brent’s interval", Numbers(2, 2, _MODERATE, ranges=True), lapses=True
    )
    step_size: float | None = setting(None, "Step size", Number(1e-300, 1e100, optional=True), lapses=True)
    iterations: int = setting(2_500, "Iteration limit", Number(1, MAX_ITERATIONS, whole=True))
    solid: bool = setting(False, "Show the bowl in 3-D", Flag())

    level: float = setting(95.0, "Level, %", Number(1, 99.99))
    bands: bool = setting(True, "Confidence and prediction bands", Flag())
    samples: int = setting(0, "Samples", Number(0, MAX_SAMPLES, whole=True))

    row: int | None = setting(None, "Selected row", Number(0, 1e9, whole=True, optional=True))
    pins: tuple[str, ...] = setting((), "Pinned fits", Several(Text(50_000), MAX_PINS), fragment=True)

    tour: str = setting("", "Tour", Text(100))
    stop: int = setting(1, "Stop", Number(1, 1_000, whole=True))
