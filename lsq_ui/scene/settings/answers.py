"""The settings of what is asked of a fit."""

from dataclasses import dataclass

from lsq_ui.scene.kinds import Flag, Numbers, Several, Text
from lsq_ui.scene.settings.declaring import setting


@dataclass(frozen=True)
class AnswerSettings:
    derive: tuple[str, ...] = setting((), "Work out", Several(Text(), 10))
    y_at: tuple[float, ...] = setting((), "y at x =", Numbers(1))
    x_at: tuple[float, ...] = setting((), "x at y =", Numbers(50), fragment=True)  # one unknown's readings
    read_group: str = setting("", "On the curve of", Text())
    all_digits: bool = setting(False, "All digits", Flag())
