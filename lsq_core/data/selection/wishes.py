"""What is asked of a table: its columns, their transforms, and the rows to leave out."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lsq_core.common import Array
from lsq_core.data.columns import Column


@dataclass(frozen=True)
class Transform:
    label: str
    apply: Callable[[Array], Array]
    slope: Callable[[Array], Array]  # carries error bars through


TRANSFORMS = {
    "log": Transform("natural log", np.log, lambda values: 1 / values),
    "log10": Transform("log base 10", np.log10, lambda values: 1 / (values * np.log(10))),
    "sqrt": Transform("square root", np.sqrt, lambda values: 0.5 / np.sqrt(values)),
}

# Reasons to drop a row that name no column.
GAP_ELSEWHERE, REMOVED, LEFT_OUT = "a gap in another column", "removed by hand", "left out by hand"
ZERO_WEIGHT = "its weight is zero"

# A row and its new x and y. NaN removes the row, and a row past the table's end is a new one.
PointEdit = tuple[int, float, float]
ErrorBars = Callable[[str], Column | None]  # from a column's name


@dataclass(frozen=True)
class Selection:
    """Applied in this order: transforms, point edits, dropping rows, centring."""

    x: tuple[str, ...]
    y: str
    weight: str | None = None
    weight_is_error: bool = False
    x_transform: str | None = None
    y_transform: str | None = None
    edits: tuple[PointEdit, ...] = ()
    keep: tuple[str, str] | None = None  # a column, and the category whose rows stay
    complete_rows: bool = False  # drop a row for a gap in any column, as R's na.omit does
    computed: tuple[str, ...] = ()  # columns whose gaps do not count for that
    left_out: tuple[int, ...] = ()
    centre: bool = False
    scale: bool = False
    time_unit: str = "days"  # for columns of dates: a key of TIME_UNITS, or SUITED
    by: str | None = None  # the column of groups
    more_y: tuple[str, ...] = ()  # columns beside y, which hold more points at the same x
    y_groups: tuple[str, ...] = ()  # the group of y and of each column beside it, if they are groups

    @property
    def more_y_are_groups(self) -> bool:
        return bool(self.y_groups)

    @property
    def not_kept(self) -> str:
        """The reason for which `keep` drops a row."""
        return "{} is not {}".format(*self.keep) if self.keep else ""
