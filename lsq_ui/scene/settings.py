"""Every setting, declared once. Its control, its place in a link and its checks all come from here.

Links are a stored format: a setting's name, meaning and default may not change. See docs/links-and-tours.md.
"""

from dataclasses import dataclass, field, fields
from enum import Enum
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
from lsq_ui.scene.kinds import ROW, Choice, Flag, Kind, Labels, Number, Numbers, PointEdits, Several, Text
from lsq_ui.scene.models import MODELS

UPLOAD = "upload"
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
}
AT_FILE_PANEL: dict[str, Any] = {"step": "solve", "tab": "file"}  # the settings that show how a file was read


class Disturbance(Enum):
    """How much a change to a setting disturbs."""

    MEANING = 1  # the parameters mean something else, so windows, starts and guesses lapse
    NUMBERS = 2  # the same parameters, another surface
    VIEW = 3  # the same surface


@dataclass(frozen=True)
class Setting:
    label: str
    kind: Kind
    disturbance: Disturbance
    lapses: bool  # it holds parameters' names, or numbers in their units
    in_fragment: bool  # it may be long, and a server never sees the fragment of an address


def _setting(
    default: Any,
    label: str,
    kind: Kind,
    disturbance: Disturbance = Disturbance.VIEW,
    lapses: bool = False,
    fragment: bool = False,
) -> Any:
    return field(default=default, metadata={"setting": Setting(label, kind, disturbance, lapses, fragment)})


MEANING, NUMBERS = Disturbance.MEANING, Disturbance.NUMBERS
_MODERATE = Number(-1e12, 1e12)
_TRANSFORM = Choice({"none": "as it is"} | {name: transform.label for name, transform in TRANSFORMS.items()})
_SOURCES = Choice({name: example.label for name, example in EXAMPLES.items()} | {UPLOAD: "Your file"})
_TRUTHS = Choice({"line": "Straight line"} | {name: curve.label for name, curve in CURVES.items()})
_METHODS = Choice(Labels(METHODS))
_TIME_UNITS = Choice({SUITED: "a unit that suits"} | {unit: unit for unit in TIME_UNITS})
_PARAMETERS = Numbers(MAX_PARAMETERS)


@dataclass(frozen=True)
class Scene:
    step: str = _setting("grid", "Step", Choice(STEP_LABELS))
    tab: str = _setting("", "Tab", Text(20))

    data: str = _setting("lesson", "Data", _SOURCES, MEANING)
    file: str = _setting("", "File", Text(20), MEANING)  # tells one upload from the next; it opens nothing

    truth: str = _setting("line", "True curve", _TRUTHS, MEANING)
    n: int = _setting(30, "Rows, n", Number(3, 1_000_000, whole=True), NUMBERS)
    intercept: float = _setting(20.0, "True intercept", _MODERATE, NUMBERS)
    slope: float = _setting(10.0, "True slope", _MODERATE, NUMBERS)
    true_values: tuple[float, ...] = _setting((), "True", Numbers(4, each=_MODERATE), NUMBERS)
    noise: float = _setting(20.0, "Noise, σ", Number(0, 1e12), NUMBERS)
    x_range: tuple[float, ...] = _setting((0.0, 25.0), "x", Numbers(2, 2, _MODERATE, ranges=True), NUMBERS)
    spacing: str = _setting("random", "x values", Choice({"random": "Random", "even": "Even"}), NUMBERS)
    seed: float = _setting(4.0, "Seed", Number(-MAX_SEED, MAX_SEED), NUMBERS)
    fan: float = _setting(0.0, "Noise grows", Number(0, 10), NUMBERS)
    tails: float = _setting(0.0, "Heavy tails", Number(0, 1), NUMBERS)
    bend: float = _setting(0.0, "Curvature", Number(-20, 20), NUMBERS)
    outlier: float = _setting(0.0, "Outlier, in σ", Number(-50, 50), NUMBERS)

    x: tuple[str, ...] = _setting(("x",), "x", Several(Text(), 10, least=1), MEANING)
    y: str = _setting("y", "y", Text(), MEANING)
    x_as: str = _setting("none", "Take x", _TRANSFORM, MEANING)
    y_as: str = _setting("none", "Take y", _TRANSFORM, MEANING)
    time_unit: str = _setting("days", "Elapsed time in", _TIME_UNITS, MEANING)
    group: str = _setting("", "Keep rows by", Text(), NUMBERS)
    keep: str = _setting("", "that are", Text(), NUMBERS)
    complete: bool = _setting(False, "Drop rows with a gap in any column", Flag(), NUMBERS)
    weight: str = _setting("", "Errors, weights", Text(), NUMBERS)
    weight_as: str = _setting(
        "relative", "Taken as", Choice({"relative": "Relative weights", "errors": "Error bars"}), NUMBERS
    )
    left_out: tuple[int, ...] = _setting((), "Left out", Numbers(MAX_LEFT_OUT, each=ROW), NUMBERS)
    edits: tuple[PointEdit, ...] = _setting(
        (), "Edited points", PointEdits(MAX_POINT_EDITS), NUMBERS, fragment=True
    )

    model: str = _setting("line", "Model", Choice(Labels(MODELS)), MEANING)
    degree: int = _setting(2, "Degree", Number(1, MAX_DEGREE, whole=True), MEANING)
    origin: bool = _setting(False, "No intercept (through the origin)", Flag(), MEANING)
    formula: str = _setting("a*x^b + c", "y =", Text(check=Formula), MEANING)
    initial: tuple[float, ...] = _setting((), "Start", _PARAMETERS, NUMBERS, lapses=True)
    loss: str = _setting("squares", "Loss", Choice(Labels(LOSSES)), NUMBERS)
    centre: str = _setting(
        "no",
        "Shape of the bowl",
        Choice({"no": "Raw x", "centre": "Centre x", "scale": "Centre and scale"}),
        MEANING,
    )

    across: str = _setting("", "Across", Text(), lapses=True)
    up: str = _setting("", "Up", Text(), lapses=True)
    others: str = _setting("refit", "The others", Choice({"refit": "Re-fitted", "hold": "Held at best"}))

    guess: tuple[float, ...] = _setting((), "Your", Numbers(2), lapses=True)
    guesses: tuple[float, ...] = _setting((), "Guesses", Numbers(2 * MAX_GUESSES), lapses=True, fragment=True)
    reveal: bool = _setting(False, "Reveal", Flag())
    residuals: str = _setting(
        "squares", "Residuals", Choice({"squares": "Squares", "sticks": "Sticks", "no": "Off"})
    )
    tool: str = _setting("move", "Data points", Choice({"move": "Move", "add": "Add", "remove": "Remove"}))

    span: int = _setting(2, "Grid axes", Number(1, MAX_AXES, whole=True), lapses=True)
    window: tuple[float, ...] = _setting((), "Range", Numbers(2 * MAX_AXES, ranges=True), lapses=True)
    passes: tuple[float, ...] = _setting(
        (), "Passes", Numbers(2 * MAX_AXES * MAX_PASSES, ranges=True), lapses=True
    )
    points: int | None = _setting(
        None, "Points a side", Number(2, MAX_POINTS, whole=True, optional=True), lapses=True
    )
    scale: float | None = _setting(None, "Profile zoom", Number(1.000000001, 1e6, optional=True))
    unzoomed: bool = _setting(False, "Show the profiles unzoomed", Flag())

    methods: tuple[str, ...] = _setting(
        ("brent", "bfgs", "nelder-mead", "gradient-descent"),
        "Optimizers",
        Several(_METHODS, len(METHODS), least=1),
    )
    start: tuple[float, ...] = _setting((), "Start", _PARAMETERS, lapses=True)
    interval: tuple[float, ...] = _setting(
        (-1e4, 1e4), "Brent’s interval", Numbers(2, 2, _MODERATE, ranges=True), lapses=True
    )
    step_size: float | None = _setting(None, "Step size", Number(1e-300, 1e100, optional=True), lapses=True)
    iterations: int = _setting(2_500, "Iteration limit", Number(1, MAX_ITERATIONS, whole=True))
    solid: bool = _setting(False, "Show the bowl in 3-D", Flag())

    level: float = _setting(95.0, "Level, %", Number(1, 99.99))
    bands: bool = _setting(True, "Confidence and prediction bands", Flag())
    samples: int = _setting(0, "Samples", Number(0, MAX_SAMPLES, whole=True))

    row: int | None = _setting(None, "Selected row", Number(0, 1e9, whole=True, optional=True))
    pins: tuple[str, ...] = _setting((), "Pinned fits", Several(Text(50_000), MAX_PINS), fragment=True)

    tour: str = _setting("", "Tour", Text(100))
    stop: int = _setting(1, "Stop", Number(1, 1_000, whole=True))


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Scene)}
FITTED = tuple(name for name, setting in SETTINGS.items() if setting.disturbance is not Disturbance.VIEW)
OPENING = {name: Scene(data=name, **example.settings) for name, example in EXAMPLES.items()} | {
    UPLOAD: Scene(data=UPLOAD)
}
_MEANINGS = [name for name, setting in SETTINGS.items() if setting.disturbance is Disturbance.MEANING]
_LAPSED = {name: getattr(Scene, name) for name, setting in SETTINGS.items() if setting.lapses}


def lapsing_defaults(scene: Scene) -> dict[str, Any]:
    """An example's window and start hold only while the parameters mean what they meant in it."""
    opening = OPENING[scene.data]
    if all(getattr(scene, name) == getattr(opening, name) for name in _MEANINGS):
        return {name: getattr(opening, name) for name in _LAPSED}
    return _LAPSED


def is_simulated(scene: Scene) -> bool:
    return scene.data in EXAMPLES and EXAMPLES[scene.data].load is None


def parse_setting(name: str, texts: list[str]) -> object:
    """The checked value that these texts give the setting. Raises InputError."""
    return SETTINGS[name].kind.parse(texts)
