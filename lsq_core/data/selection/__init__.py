"""From a table to the rows and columns that are fitted, with an account of every row left out."""

from lsq_core.data.selection.selected import Selected, left_out_points, select
from lsq_core.data.selection.wishes import (
    GAP_ELSEWHERE,
    LEFT_OUT,
    REMOVED,
    TRANSFORMS,
    ZERO_WEIGHT,
    PointEdit,
    Selection,
)

__all__ = [
    "GAP_ELSEWHERE",
    "LEFT_OUT",
    "REMOVED",
    "TRANSFORMS",
    "ZERO_WEIGHT",
    "PointEdit",
    "Selected",
    "Selection",
    "left_out_points",
    "select",
]
