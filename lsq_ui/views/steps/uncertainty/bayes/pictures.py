"""The prior, the likelihood and the posterior over the surface's parameters, and curves drawn from it."""

import math

import numpy as np

from lsq_core.common import Array
from lsq_core.inference.bayes.posterior import Posterior
from lsq_ui.text.numbers import number
from lsq_ui.views.figures.description import (
    SHADES,
    Axis,
    Figure,
    Trace,
    area,
    line,
    markers,
    pieces,
    raster,
    spot,
)
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.figures.surface import contour_lines
from lsq_ui.views.searches.belief import normal_priors
from lsq_ui.views.steps.uncertainty.bayes.belief import Belief
from lsq_ui.views.steps.uncertainty.bayes.controls import first_priors

# Points a side.
_AT_REST, _IN_MOTION, _FEWEST = 140, 64, 16
_ALONG_ONE = 240
_EVALUATIONS_AT_REST, _EVALUATIONS_IN_MOTION = 5e6, 4e5
_COLOUR_ROOT = 4  # colour follows this root of the density, so that the tails show
_LEGEND = ((0, "0"), (0.03, "0.03"), (0.3, "0.3"), (1, "peak"))
_CONTOUR_FALLS = np.array([0.5, 2, 4.5])  # in log density: 1, 2 and 3 sds from the top of a bell
_DEEPEST_FALL = 1e6
_HEIGHTS = (-0.04, 1.18)  # of densities that are scaled to a top of 1
_FAN_POINTS = 60  # along each curve
_MOST_CURVES = 120  # of all groups together


def _falls(logs: Array) -> Array:
    """How far each log density lies below the highest in sight."""
    top = logs[np.isfinite(logs)].max(initial=-np.inf)
    return np.fmin(top - logs, _DEEPEST_FALL) if math.isfinite(top) else np.full(logs.shape, _DEEPEST_FALL)


def density_traces(axes: list[Array], logs: Array, role: str, name: str = "") -> list[Trace]:
    """A heatmap with contours, or over one parameter a filled curve."""
    falls = _falls(logs)
    if len(axes) == 1:
        x, y = axes[0], np.exp(-falls)
        return [
            area(np.r_[x[0], x, x[-1]], np.r_[0, y, 0], role, opacity=0.2),
            line(x, y, role, name, width=2.5),
        ]
    shades = np.exp(-falls.T / _COLOUR_ROOT) * (SHADES - 1) + 1.5
    across, up = ((float(axis[0]), float(axis[-1])) for axis in axes)
    contours = line(*contour_lines(axes, falls, _CONTOUR_FALLS), "contour", width=1)
    return [raster(shades, across, up, "surface"), contours]


def draw_markers(belief: Belief, draws: Array) -> list[Trace]:
    pair = belief.context.pair
    if len(pair) == 1 or not len(draws):
        return []
    across, up = draws[:, pair].T
    return [markers(across, up, "dot" if belief.is_too_thin_to_see else "bright-dot", "Draws", size=4)]


def fan(scatter: Scatter, draws: Array) -> list[Trace]:
    """The curve of each draw, for each group."""
    study = scatter.study
    if not (study.has_curve and len(draws)) or study.fit.is_fragile:
        return []
    levels = study.problem.groups.levels if study.problem.groups else [None]
    draws = draws[: max(_MOST_CURVES // len(levels), 1)]
    places = np.arange(len(scatter.along))
    if len(places) > _FAN_POINTS:  # a curve, which may have a pole just beyond the data
        first, last = np.searchsorted(scatter.along, [scatter.x.min(), scatter.x.max()]).tolist()
        places = np.linspace(first, last, _FAN_POINTS).astype(int).clip(max=places[-1])
    y = np.vstack([scatter.heights(draws, group=level)[:, places] for level in levels])
    x = np.broadcast_to(scatter.along[places], y.shape)
    return [line(pieces(x), pieces(y), "sample", "Draws", width=1, opacity=0.55)]


def axes_over(belief: Belief, is_rough: bool) -> list[Array]:
    problem = belief.posterior.problem
    points = _IN_MOTION if is_rough else _AT_REST
    if len(belief.window) == 1:
        points = _ALONG_ONE
    elif not problem.solver.is_exact:
        budget = _EVALUATIONS_IN_MOTION if is_rough else _EVALUATIONS_AT_REST
        points = min(points, max(math.isqrt(int(budget / problem.n)), _FEWEST))
    return [np.linspace(*span, points) for span in belief.window]


class Pictures:
    def __init__(self, belief: Belief) -> None:
        self.belief, self.context = belief, belief.context
        self.axes = axes_over(belief, self.context.moving)
        self.logs = belief.posterior.window(self.context.pair, self.axes)
        self.names = [belief.posterior.problem.names[k] for k in self.context.pair]
        self.is_curve = len(self.axes) == 1
        self.ranges = [*belief.window, _HEIGHTS][:2]
        self.of_posterior = density_traces(self.axes, self.logs.log_posterior, "sample", "Posterior")

    def product(self) -> list[Figure]:
        """Three small pictures on the surface's axes."""
        prior = density_traces(self.axes, self.logs.log_prior, "guess")
        likelihood = density_traces(self.axes, self.logs.log_likelihood, "fit")
        posterior = [trace | {"name": ""} for trace in self.of_posterior]
        x, y = (Axis("", span, "names") for span in self.ranges)
        over = f"over {' and '.join(self.names)}, on the axes of the posterior’s own plot."
        return [
            Figure("prior", "Prior", f"The prior {over}", x, y, prior),
            Figure("likelihood", "× likelihood", f"The likelihood {over}", x, y, likelihood),
            Figure("posterior", "= posterior", f"Their product {over}", x, y, posterior),
        ]

    def landmarks(self) -> list[Trace]:
        study, pair = self.context.study, self.context.pair
        marked = [(study.truth, "truth", "Truth"), (study.fit.values, "fit", study.fit_name)]
        return [
            spot(values[pair[0]], 0 if self.is_curve else values[pair[1]], role, name)
            for values, role, name in marked
            if values is not None
        ]

    def surface(self, over: list[Trace]) -> Figure:
        """The posterior. The browser adds the prior and its handles."""
        belief, traces = self.belief, [*self.of_posterior, *over, *self.landmarks()]
        if self.is_curve:
            traces.insert(
                0, line(self.axes[0], np.exp(-_falls(self.logs.log_likelihood)), "fit", "Likelihood")
            )
        x, y = map(Axis, [*self.names, "share of the peak"], self.ranges)
        spans = " and ".join(
            f"{name} from {number(low)} to {number(high)}"
            for name, (low, high) in zip(self.names, belief.window, strict=True)
        )
        ticks = [(share ** (1 / _COLOUR_ROOT), label) for share, label in _LEGEND]
        return Figure(
            "surface",
            _title(belief.posterior),
            f"The posterior over {spans}.",
            x,
            y,
            traces,
            colorbar=None if self.is_curve else {"title": "density", "ticks": ticks},
            gesture="prior",
            extras={"prior": self._handles()},
        )

    def _handles(self) -> dict:
        """While both priors are flat, a handle waits where a first prior would be."""
        priors = normal_priors(self.context)
        is_flat = priors.keys().isdisjoint(self.names)
        shown = first_priors(self.context) if is_flat else priors
        return {"axes": [shown.get(name) for name in self.names], "is_flat": is_flat}


def _title(posterior: Posterior) -> str:
    if posterior.trouble:
        return "Prior × likelihood"
    return (
        "Posterior" if posterior.method == "exact" or posterior.problem.p <= 2 else "Posterior, approximate"
    )
