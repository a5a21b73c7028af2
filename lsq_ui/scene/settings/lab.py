"""The settings of a laboratory's fit: computed columns, error bars, groups and constraints."""

from dataclasses import dataclass

from lsq_core.data.columns import MAX_LEVELS
from lsq_core.models.linear.design import MAX_PARAMETERS
from lsq_ui.scene.kinds import Choice, NamedNumbers, NamedTexts, Several, Text
from lsq_ui.scene.settings.declaring import MEANING, NUMBERS, setting

MAX_COMPUTED = 20
_BY_PARAMETER = NamedNumbers(2 * MAX_LEVELS)
_SIDE_BY_SIDE = Choice({"replicates": "Replicates", "groups": "Groups", "both": "Both"})


@dataclass(frozen=True)
class LabSettings:
    computed: tuple[tuple[str, str], ...] = setting((), "Computed columns", NamedTexts(MAX_COMPUTED), NUMBERS)
    # By column: the column that holds its error bars, or a size such as "0.05" or "2%".
    bars: tuple[tuple[str, str], ...] = setting((), "Error bars", NamedTexts(50), NUMBERS)

    by: str = setting("", "Groups", Text(), MEANING)
    more_y: tuple[str, ...] = setting((), "More y", Several(Text(), MAX_LEVELS - 1), MEANING)
    more_y_as: str = setting("replicates", "The y columns are", _SIDE_BY_SIDE, MEANING)
    common: tuple[str, ...] = setting((), "Shared", Several(Text(), MAX_PARAMETERS), MEANING)

    fixed: tuple[tuple[str, float], ...] = setting((), "Fixed", _BY_PARAMETER, MEANING)
    lower: tuple[tuple[str, float], ...] = setting((), "At least", _BY_PARAMETER, NUMBERS)
    upper: tuple[tuple[str, float], ...] = setting((), "At most", _BY_PARAMETER, NUMBERS)
