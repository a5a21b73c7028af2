"""The vocabulary of a picture, and each group's look."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lsq_core.common import Array
from lsq_core.plotting.scales import Axis

# Six of Okabe and Ito's colours and two of Paul Tol's, which stay apart in colour blindness.
GROUP_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#882255", "#e69f00", "#332288", "#cc79a7", "#56b4e9")
# Seven against eight colours, so that no pair repeats within 56 groups.
_SYMBOLS = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "x")
CURVE_WIDTH, _THIN_WIDTH = 2, 1.1
CROWD = 100  # more points than this are drawn smaller, and beneath the curves


@dataclass(frozen=True)
class Mark:
    """Coordinates are places on the axes. NaN breaks a line or an area, and follows each bar's two ends."""

    kind: str  # "markers", "line", "area" or "bars"
    x: Array
    y: Array
    role: str  # names a colour
    name: str = ""  # its entry in the legend
    look: dict[str, Any] = field(default_factory=dict)
    rows: np.ndarray | None = None  # each marker's row in the table


@dataclass(frozen=True)
class Panel:
    x: Axis
    y: Axis
    marks: list[Mark]


@dataclass(frozen=True)
class Style:
    points: str = "data"
    curve: str = "fit"
    symbol: str = "circle"
    width: float = CURVE_WIDTH

    @classmethod
    def of_group(cls, group: int, groups: int) -> "Style":
        role = f"group-{group % len(GROUP_COLOURS) + 1}"
        width = CURVE_WIDTH if groups <= len(GROUP_COLOURS) else _THIN_WIDTH
        return cls(role, role, _SYMBOLS[group % len(_SYMBOLS)], width)


def marker_size(count: int) -> float:
    if count <= CROWD:
        return 8
    return 6 if count <= 500 else 4


def pieces(rows: ArrayLike) -> Array:
    """One line that breaks after each row."""
    rows = np.asarray(rows, dtype=float)
    return np.column_stack([rows, np.full(len(rows), np.nan)]).ravel()


def key(kind: str, role: str, name: str, **look: Any) -> Mark:
    """An entry in the legend, which draws nothing."""
    nowhere = np.array([np.nan])
    return Mark(kind, nowhere, nowhere, role, name, look)
