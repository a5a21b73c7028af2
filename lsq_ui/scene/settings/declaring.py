"""What it takes to declare a setting."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from lsq_ui.scene.kinds import Kind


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


def setting(
    default: Any,
    label: str,
    kind: Kind,
    disturbance: Disturbance = Disturbance.VIEW,
    lapses: bool = False,
    fragment: bool = False,
) -> Any:
    return field(default=default, metadata={"setting": Setting(label, kind, disturbance, lapses, fragment)})


MEANING, NUMBERS = Disturbance.MEANING, Disturbance.NUMBERS
