"""A fit's picture as a Plotly figure."""

import html
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from lsq_core.common import Array
from lsq_core.data.columns import Column
from lsq_core.errors import InputError
from lsq_core.minimum import Minimum
from lsq_core.plotting.gathering import gather
from lsq_core.plotting.marks import GROUP_COLOURS, Mark
from lsq_core.plotting.picture import Options, draw
from lsq_core.plotting.points import Observations
from lsq_core.plotting.scales import Axis
from lsq_core.plotting.wording import equation_of, read_offs

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

# The page's light theme.
COLOURS = {"data": "#2b3a52", "fit": "#d4490a", "guess": "#9327c9", "axis": "#64748b", "gridline": "#e9edf3"}
COLOURS |= {f"group-{k}": colour for k, colour in enumerate(GROUP_COLOURS, 1)}
_ABOVE, _BELOW = (0.27, 1), (0, 0.23)  # shares of the height
_CAPS = {"x": "line-ns-open", "y": "line-ew-open"}
_MOST_DECADE_TICKS = 8


def plot(
    fit: Minimum,
    *,
    title: str = "",
    x_label: str = "",
    y_label: str = "",
    x_log: bool = False,
    y_log: bool = False,
    equation: bool = False,
    bands: bool = False,
    level: float = 0.95,
    residuals: bool = True,
    y_at: float | Sequence[float] = (),
    x_at: float | Sequence[float] = (),
    group: str | None = None,
) -> "Figure":
    """The data, the fitted curves and the residuals. `Fit.plot` describes the options."""
    from plotly.graph_objects import Figure

    if not 0 < level < 1:
        raise InputError("The confidence level must lie between 0 and 1, such as 0.95.")
    options = Options(
        x_label=x_label,
        y_label=y_label,
        x_log=x_log,
        y_log=y_log,
        band_level=level if bands else None,
        equation=equation_of(fit) if equation else None,
        read_offs=read_offs(fit, np.ravel(y_at).tolist(), np.ravel(x_at).tolist(), group),
    )
    picture = draw(gather(_observations(fit), fit), fit, options)
    main, below = picture.main, picture.residuals if residuals else None
    traces = [_note(note) for note in picture.notes] + [_trace(mark, main.x, main.y) for mark in main.marks]
    layout = {
        "template": "simple_white",
        "title": {"text": _plain(title), "x": 0.5, "xref": "paper"},
        "font": {"family": "Arial, Helvetica, sans-serif", "size": 14},
        "margin": {"t": 50 if title else 20, "r": 20},
        "height": 560 if below else 450,
        "legend": {"traceorder": "normal", "itemsizing": "trace"},
        "xaxis": _axis(main.x),
        "yaxis": _axis(main.y),
    }
    if below:
        traces += [_trace(mark, below.x, below.y) | {"xaxis": "x2", "yaxis": "y2"} for mark in below.marks]
        layout |= {
            "xaxis": _axis(main.x) | {"title": None, "showticklabels": False, "matches": "x2"},
            "yaxis": _axis(main.y) | {"domain": _ABOVE},
            "xaxis2": _axis(below.x) | {"anchor": "y2"},
            "yaxis2": _axis(below.y) | {"domain": _BELOW, "anchor": "x2", "nticks": 4},
        }
    return Figure(traces, layout)


def _observations(fit: Minimum) -> Observations:
    problem = fit.problem
    groups, known = problem.groups, problem.uncertainty
    return Observations(
        x=problem.predictors,
        y=problem.response,
        rows=problem.rows,
        x_errors=known.x_errors,
        y_errors=known.weights**-0.5 if known.is_known and known.weights is not None else None,
        group=Column(groups.name, groups.codes, groups.levels) if groups else None,
    )


def _plain(text: str) -> str:
    """Plotly reads some HTML in any text, and a notebook reads TeX between dollars."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def _axis(axis: Axis) -> dict[str, Any]:
    """Plotly too gives a log axis's range in powers of ten."""
    made: dict[str, Any] = {
        "title": {"text": _plain(axis.title)},
        "range": axis.range,
        "exponentformat": "power",
    }
    made |= {"showgrid": True, "gridcolor": COLOURS["gridline"]}
    scale, (low, high) = axis.scale, (axis.floor, axis.range[1])
    if scale.names:
        return made | {"tickvals": list(range(len(scale.names))), "ticktext": list(map(_plain, scale.names))}
    if not scale.is_log:
        return made
    if not scale.shelf:
        return made | {"type": "log", "minorloglabels": "complete"}
    powers = np.arange(np.floor(low), np.ceil(high))
    ticks = np.outer(10**powers, [1, 2, 5] if len(powers) < 4 else [1]).ravel()
    ticks = ticks[ticks >= 10**low][:: 1 + len(powers) // _MOST_DECADE_TICKS]
    labels = [scale.shelf.label, *(f"{tick:g}" for tick in ticks)]
    return made | {"type": "log", "tickvals": [10**scale.shelf.place, *ticks], "ticktext": labels}


def _note(text: str) -> dict[str, Any]:
    return {"x": [None], "y": [None], "mode": "none", "name": _plain(text), "showlegend": True}


def _hovered(axis: Axis, places: Array) -> list[str]:
    scale = axis.scale
    if scale.names:
        return [_plain(scale.names[round(place)]) for place in places]
    texts = np.char.mod("%.8g", scale.value(places))
    return (
        np.where(places < scale.shelf.edge, scale.shelf.label, texts).tolist()
        if scale.shelf
        else texts.tolist()
    )


def _trace(mark: Mark, x: Axis, y: Axis) -> dict[str, Any]:
    look, colour = mark.look, COLOURS[mark.role]
    trace: dict[str, Any] = {
        "x": x.scale.value(mark.x),
        "y": y.scale.value(mark.y),
        "name": _plain(mark.name),
        "showlegend": bool(mark.name),
        "legendgroup": mark.role if mark.role.startswith("group") else None,
        "opacity": look.get("opacity", 1),
        "hoverinfo": "skip",
    }
    if mark.kind == "area":
        return trace | {"mode": "none", "fill": "toself", "fillcolor": colour}
    if mark.kind == "markers":
        marker = {"color": colour, "size": look.get("size", 8), "symbol": look.get("symbol", "circle")}
        if np.isfinite(mark.x).all():
            texts = [", ".join(pair) for pair in zip(_hovered(x, mark.x), _hovered(y, mark.y), strict=True)]
            trace |= {"hoverinfo": "text+name", "hovertext": texts}
        return trace | {"mode": "markers", "marker": marker}
    trace |= {"mode": "lines", "line": {"color": colour, "width": look["width"], "dash": look.get("dash")}}
    if cap := look.get("cap"):
        # Plotly's line markers reach 1.4 times their size.
        caps = {"symbol": _CAPS[look["bars"]], "size": cap / 1.4, "line": {"width": look["width"]}}
        trace |= {"mode": "lines+markers", "marker": caps | {"color": colour}}
    return trace
