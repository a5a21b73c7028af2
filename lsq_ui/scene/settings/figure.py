"""The settings of the figure that is handed in."""

from dataclasses import dataclass

from lsq_ui.scene.kinds import Flag, Text
from lsq_ui.scene.settings.declaring import setting


@dataclass(frozen=True)
class FigureSettings:
    title: str = setting("", "Title", Text(200))
    x_label: str = setting("", "x label", Text(200))
    y_label: str = setting("", "y label", Text(200))
    x_log: bool = setting(False, "Log x axis", Flag())
    y_log: bool = setting(False, "Log y axis", Flag())
    show_equation: bool = setting(False, "Equation", Flag())
    show_bands: bool = setting(False, "Bands", Flag())
