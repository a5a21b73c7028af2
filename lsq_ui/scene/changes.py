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
# After these a parameter's name may stand for something else.
_REMODELLING = {"model", "formula", "truth"}
_CONSTRAINTS = {"fixed": (), "lower": (), "upper": (), "common": ()}
_ON_THE_PAIR = {"window": (), "passes": (), "guess": (), "guesses": (), "trial": ()}


def changed(scene: Scene, **values: Any) -> Scene:
    """The scene with these values, and without whatever they leave meaningless."""
    values = {name: value for name, value in values.items() if value != getattr(scene, name)}
    if "data" in values:
        opened = replace(OPENING[values["data"]], step=scene.step, lens=scene.lens)
        return replace(opened, **values)
    new, opening = replace(scene, **values), OPENING[scene.data]
    follow: dict[str, Any] = {}
    if values.keys() & _RENUMBERING:
        follow |= {"edits": (), "left_out": (), "row": None}
    if values.keys() & _REPLOTTING:
        follow["edits"] = ()
    if "truth" in values:
        follow |= {"model": new.truth} | _simulation_suiting(new.truth, opening)
    if values.keys() & _REMODELLING:
        follow |= _CONSTRAINTS
    follow |= _following_columns(scene, values)
    if "tool" in values:
        follow["editing"] = True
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
    if Disturbance.MEANING not in disturbances:
        return new
    lapsed = lapsing_defaults(new)
    if values.keys() == {"centre"}:  # the parameters' units change, but not their number or a cell's cost
        lapsed = lapsed | {"span": scene.span, "points": scene.points}
    return replace(new, **lapsed)


def _following_columns(scene: Scene, values: dict[str, Any]) -> dict[str, Any]:
    """What was said of one column does not pass to the next."""
    follow: dict[str, Any] = {}
    if "x" in values:
        follow |= {"x_label": "", "y_at": ()}
    if "y" in values:
        others = tuple(name for name in scene.more_y if name != values["y"])
        follow |= {"y_label": "", "x_at": (), "more_y": others}
        if scene.weight and scene.weight_as == "errors":
            bars = dict(scene.bars) | {scene.y: scene.weight}
            follow |= {"bars": tuple(bars.items()), "weight": ""}
    if values.keys() & {"by", "more_y", "more_y_as"}:
        follow["read_group"] = ""
    return follow


def _simulation_suiting(truth: str, opening: Scene) -> dict[str, Any]:
    if truth == opening.truth or truth not in CURVES:
        return {name: getattr(opening if truth == opening.truth else Scene, name) for name in _SIMULATION}
    return {"true_values": (), "x_range": CURVES[truth].x_range, "noise": CURVES[truth].sigma}
