"""What one changed setting does to the others."""

from dataclasses import replace
from typing import Any

from lsq_core.curves import CURVES
from lsq_ui.scene.settings import OPENING, SETTINGS, Scene, lapsing_defaults
from lsq_ui.scene.settings.declaring import Disturbance

_SIMULATION = ("true_values", "x_range", "noise")
# After these a row is another row, or stands on other axes.
_RENUMBERING = {"n", "seed", "spacing", "truth"}
_REPLOTTING = {"x", "y", "x_as", "y_as", "time_unit"}
_ON_THE_PAIR = {"window": (), "passes": (), "guess": (), "guesses": ()}


def changed(scene: Scene, **values: Any) -> Scene:
    """The scene with these values, and without whatever they leave meaningless."""
    values = {name: value for name, value in values.items() if value != getattr(scene, name)}
    if "data" in values:
        return replace(OPENING[values["data"]], step=scene.step, **values)
    new, opening = replace(scene, **values), OPENING[scene.data]
    follow: dict[str, Any] = {}
    if values.keys() & _RENUMBERING:
        follow |= {"edits": (), "left_out": (), "row": None}
    if values.keys() & _REPLOTTING:
        follow["edits"] = ()
    if "truth" in values:
        follow |= {"model": new.truth} | _simulation_suiting(new.truth, opening)
    if "step" in values:
        follow["tab"] = ""
    if values.keys() & {"across", "up"}:
        follow |= _ON_THE_PAIR
    if "span" in values:
        follow |= {"window": (), "passes": (), "points": None}
    if values.keys() & {"window", "points", "others"}:
        follow["passes"] = ()
    disturbances = {SETTINGS[name].disturbance for name in values}
    if Disturbance.NUMBERS in disturbances:
        follow["passes"] = ()
    new = replace(new, **follow | values)
    return replace(new, **lapsing_defaults(new)) if Disturbance.MEANING in disturbances else new


def _simulation_suiting(truth: str, opening: Scene) -> dict[str, Any]:
    if truth == opening.truth or truth not in CURVES:
        return {name: getattr(opening if truth == opening.truth else Scene, name) for name in _SIMULATION}
    return {"true_values": (), "x_range": CURVES[truth].x_range, "noise": CURVES[truth].sigma}
