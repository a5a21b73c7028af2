"""The vocabulary of a figure. A trace's `role` names a colour in the stylesheet."""

import base64
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lsq_core.common import Array, Range
from lsq_core.plotting.marks import pieces as pieces
from lsq_core.plotting.scales import padded as padded

Trace = dict[str, Any]
SHADES = 64  # a raster's values run from 1 to this; 0 is blank
FLOAT32_LIMIT = 1e38  # a round number that single precision holds
_SAFE_IN_FLOAT32 = (1e-20, 1e20)  # sizes of an axis, with room for points far off it
_FLOAT32_SPANS_FROM_ZERO = 50  # an axis further out than this needs double precision
_FEW = 80  # values that are not worth packing tightly
_STEPS_ACROSS = 1_500
_MISSING = 65_535

# One look for each idea, everywhere.
LOOKS: dict[str, Trace] = {
    "data": {"symbol": "circle"},
    "fit": {"symbol": "cross", "width": 2.5},
    "truth": {"symbol": "diamond", "dash": "dash"},
    "cell": {"symbol": "square", "dash": "dot", "width": 6},
    "guess": {"symbol": "circle", "width": 3},
    "other": {"symbol": "x", "dash": "dashdot"},
    "brent": {"symbol": "diamond"},
    "bfgs": {"symbol": "square"},
    "nelder-mead": {"symbol": "triangle-up", "dash": "dash"},
    "cg": {"symbol": "triangle-down", "dash": "dashdot"},
    "lm": {"symbol": "x", "dash": "dot"},
    "gradient-descent": {"symbol": "circle"},
    "newton": {"symbol": "triangle-right", "dash": "longdash"},
}


def _trace(kind: str, x: ArrayLike, y: ArrayLike, role: str, name: str, style: Trace) -> Trace:
    x, y = np.atleast_1d(np.asarray(x, dtype=float)), np.atleast_1d(np.asarray(y, dtype=float))
    return {"kind": kind, "x": x, "y": y, "role": role, "name": name} | LOOKS.get(role, {}) | style


def line(x: ArrayLike, y: ArrayLike, role: str, name: str = "", **style: Any) -> Trace:
    """NaN breaks the line. A named trace appears in the key."""
    return _trace("line", x, y, role, name, style)


def markers(x: ArrayLike, y: ArrayLike, role: str, name: str = "", **style: Any) -> Trace:
    return _trace("markers", x, y, role, name, style)


def spot(x: float, y: float, role: str, name: str = "", **style: Any) -> Trace:
    """One large outlined marker."""
    return markers([x], [y], role, name, **{"size": 13, "halo": True} | style)


def area(x: ArrayLike, y: ArrayLike, role: str, name: str = "", opacity: float = 0.2) -> Trace:
    """A filled polygon."""
    return _trace("area", x, y, role, name, {"opacity": opacity})


def raster(shades: np.ndarray, x: Range, y: Range, role: str, name: str = "") -> Trace:
    """`shades[row, column]`, with rows going up. `x` and `y` are the centres of the first and last cells."""
    rows, columns = shades.shape
    return {
        "kind": "raster",
        "shades": pack(shades, "u1"),
        "columns": columns,
        "rows": rows,
        "across": x,
        "up": y,
        "role": role,
        "name": name,
    }


def pack(values: ArrayLike, dtype: str = "f8") -> dict[str, Any]:
    """An array as little-endian bytes in base 64, which the browser reads as a typed array."""
    return {
        "packed": dtype,
        "bytes": base64.b64encode(np.ascontiguousarray(values, f"<{dtype}").data).decode(),
    }


def _pack_roughly(values: Array, view: Range) -> dict[str, Any]:
    """Whole steps of under a pixel, as differences, low bytes apart from high: this compresses well."""
    low, step = float(np.fmin.reduce(values)), (view[1] - view[0]) / _STEPS_ACROSS
    if not np.fmax.reduce(values) - low < step * (_MISSING - 1) or not np.isfinite(low):
        return pack(values)
    steps = np.fmin((values - low) / step + 0.5, _MISSING).astype("<u2")
    steps[1:] -= steps[:-1].copy()
    return pack(steps.view("u1").reshape(-1, 2).T, "u1") | {"low": low, "step": step}


def _pack_finely(values: Array, view: Range) -> dict[str, Any]:
    """Single precision where that still leaves five digits across the plot."""
    size = max(-view[0], view[1])
    smallest, largest = _SAFE_IN_FLOAT32
    largest = min(largest, _FLOAT32_SPANS_FROM_ZERO * (view[1] - view[0]))
    if len(values) > _FEW and smallest < size < largest:
        return pack(np.clip(values, -FLOAT32_LIMIT, FLOAT32_LIMIT), "f4")
    return pack(values)


@dataclass
class Axis:
    title: str
    range: Range
    ticks: str = "plain"  # or "whole"; "powers" for log₁₀ of a value; "counts" for log₁₀ of 1 + a count
    names: tuple[str, ...] = ()  # of categories, with the ticks "names"
    shelf: dict[str, Any] | None = None  # for points that have no place among the ticks "log"


@dataclass
class Figure:
    id: str
    title: str
    alt: str  # what a screen reader says
    x: Axis
    y: Axis
    traces: list[Trace]
    colorbar: dict[str, Any] | None = None
    square: bool = False
    gesture: str = ""  # what pressing on it does; see assets/js/gestures
    extras: dict[str, Any] = field(default_factory=dict)

    def to_json(self, moving: bool) -> dict[str, Any]:
        """With its arrays packed: during a drag, only to within a pixel."""

        def packed(trace: Trace) -> Trace:
            if "x" not in trace:
                return trace
            x, y, is_exact = trace["x"], trace["y"], trace.get("exact")
            if moving and len(x) > _FEW:
                order = np.argsort(x) if trace["kind"] == "markers" and not is_exact else slice(None)
                x, y = _pack_roughly(x[order], self.x.range), _pack_roughly(y[order], self.y.range)
            elif is_exact:
                x, y = pack(x), pack(y)
            else:
                x, y = _pack_finely(x, self.x.range), _pack_finely(y, self.y.range)
            rows = pack(trace["table_rows"], "u4") if "table_rows" in trace and not moving else None
            return trace | {"x": x, "y": y, "table_rows": rows}

        return vars(self) | {"traces": [packed(trace) for trace in self.traces]}
