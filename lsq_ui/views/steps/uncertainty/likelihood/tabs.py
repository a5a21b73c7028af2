"""What stands beneath the two plots: the product, the bowl turned over, profiles, and why squares."""

import math
from collections.abc import Callable

import numpy as np

from lsq_core.inference.likelihood import likelihood_fall
from lsq_core.models.losses.noise import LAPLACE, NORMAL
from lsq_ui.scene.settings import Scene
from lsq_ui.text.markup import edits_json, render
from lsq_ui.text.numbers import number
from lsq_ui.views.figures.description import Axis, Figure, area, line, markers, padded, pieces, spot
from lsq_ui.views.figures.profiles import MOST_PROFILES
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.searches.trial import Trial, best_sigma
from lsq_ui.views.step import Area
from lsq_ui.views.steps.uncertainty.likelihood.bells import best_peak, density_name, outline
from lsq_ui.views.steps.uncertainty.likelihood.hill import profile_of, side_view

SIGMA_SPAN = (0.25, 3)  # times the likeliest σ at the fit
_COUNTS = "counts"  # the example
_SIGMA_POINTS = 80
_SIGMA_FALL = 1.0  # how far below the summit σ's plot reaches, for each row
_GRIP_CLEARANCE = 0.15  # of the plot's height, so that the axis does not cut σ's handle
_HEADROOM = 1.5  # times the highest density about the best fit
_MOST_STEMS = 200
_FACTORS_WRITTEN = 2
_FRAMED_LEVEL = 0.995  # so that raising the level to here needs no new axes
_PLAIN_POWERS = range(-4, 5)


def power_of_ten(log: float) -> tuple[str, str]:
    """The digits and the power of ten of exp(log), which may be far too small for a double."""
    if log == -math.inf:
        return "0", ""
    power, fraction = divmod(log / math.log(10), 1)
    if power in _PLAIN_POWERS:
        return number(math.exp(log), 3), ""
    lead, _, carried = f"{10**fraction:.2e}".partition("e")
    return lead, f"{power + int(carried):,.10g}".replace("-", "−")


def _densities(trial: Trial, scatter: Scatter) -> Figure:
    shown, name = trial.study.shown, density_name(trial)
    x, densities = scatter.points["x"], np.exp(trial.row_logs[shown])
    top = max(_HEADROOM * best_peak(trial.study, shown), 1.1 * densities.max())
    (y_range,) = trial.context.frame("likelihood densities", [(0, top)])
    traces = [markers(x, densities, "sample", scatter.points["name"], size=scatter.points["size"])]
    if len(shown) <= _MOST_STEMS:
        traces.insert(0, line(pieces(np.c_[x, x]), pieces(np.outer(densities, [0, 1])), "sample"))
    alt = f"Each point’s {name}, from {number(densities.min(), 2)} to {number(densities.max(), 2)}."
    return Figure("densities", f"Each point’s {name}", alt, scatter.x_axis, Axis(name, y_range), traces)


def _sigma_curve(trial: Trial) -> Figure:
    context, summit = trial.context, trial.fit.log_likelihood
    low, high = best_sigma(trial.study) * np.array(SIGMA_SPAN)
    fall = _SIGMA_FALL * trial.problem.n
    wanted = [(0, max(high, 1.2 * trial.sigma)), (summit - fall, summit + fall / 4)]
    x_range, y_range = context.frame("likelihood sigma", wanted)
    sigmas = np.linspace(low, x_range[1], _SIGMA_POINTS)
    logs = np.maximum(trial.likelihood.of_sigmas(trial.height, sigmas), summit - 10 * fall)
    lowest_grip = y_range[0] + _GRIP_CLEARANCE * (y_range[1] - y_range[0])
    place = float(np.clip(trial.sigma, *x_range)), float(np.clip(trial.log, lowest_grip, y_range[1]))
    traces = [line(sigmas, logs, "underside", width=2.5), spot(*place, "guess", size=18)]
    likeliest = number(float(trial.likelihood.likeliest_sigma(trial.height)))
    alt = f"The log-likelihood of your {trial.noun} against σ. It is highest at σ = {likeliest}."
    figure = Figure("sigma", "Drag σ", alt, Axis("σ", x_range), Axis("log L", y_range), traces)
    figure.gesture, figure.extras = "trial-sigma", {"grips": {"x": place[:1], "y": place[1:]}}
    return figure


def _product(trial: Trial, scatter: Scatter) -> Area:
    plots = [_densities(trial, scatter)]
    if not trial.problem.errors_known:
        plots.append(_sigma_curve(trial))
    leftmost = trial.study.shown[np.argsort(scatter.points["x"])[:_FACTORS_WRITTEN]]
    factors = [power_of_ten(log) for log in trial.row_logs[leftmost]]
    log_share = min(trial.log - trial.fit.log_likelihood, 0)
    shares = math.exp(log_share), power_of_ten(log_share + math.log(100))
    return Area(plots, render("likelihood.html", "product", trial, factors, power_of_ten(trial.log), *shares))


def _turn(trial: Trial, scatter: Scatter) -> Area:
    bowl, hill = side_view(trial, "bowl", is_hill=False), side_view(trial, "hill", is_hill=True)
    return Area([bowl, hill], render("likelihood.html", "turn", trial))


def _profile(trial: Trial, k: int) -> Figure:
    fit, fall, wald = trial.fit, likelihood_fall(trial.level), trial.wald
    name, best, ends = trial.problem.names[k], fit.values[k], trial.intervals[k]
    depth = likelihood_fall(max(trial.level, _FRAMED_LEVEL))
    closed = ends[np.isfinite(ends)]
    reach = math.sqrt(2 * depth) * best_sigma(trial.study) * fit.unit_errors[k]
    subject = [best - reach, best + reach, *closed, *([] if wald is None else wald[k])]
    (span,) = trial.context.frame(f"likelihood interval {k}", [padded(subject, share=0.08)])
    values, heights = profile_of(trial, k, span)
    falls = np.maximum(trial.likelihood.of_heights(heights) - trial.summit, -10 * depth)
    traces = [
        line(values, falls, "underside", width=2.5, hover=True),
        line(span, [-fall] * 2, "region", "χ² cut", dash="dash"),
        markers(closed, [-fall] * len(closed), "region", size=10, halo=True),
        spot(best, 0, "fit", size=10),
    ]
    if wald is not None:
        label = "z" if trial.problem.errors_known else "t"
        traces.append(line(wald[k], [-0.88 * depth] * 2, "other", label, dash=None, width=5))
    meets = " and ".join(map(number, closed)) or "no value"
    alt = f"The fall in log-likelihood against {name}. It meets the cut at {meets}."
    axes = Axis(name, span), Axis("Δ log L", (-depth, 0.12 * depth))
    return Figure(f"profile-{k}", f"Profile of {name}", alt, *axes, traces)


def interval_table(trial: Trial, shown: list[int]) -> str:
    return render("likelihood.html", "intervals", trial, shown, likelihood_fall(trial.level))


def _profiles(trial: Trial, scatter: Scatter) -> Area:
    shown = trial.context.order[:MOST_PROFILES]
    return Area([_profile(trial, k) for k in shown], interval_table(trial, shown))


def counts_edits(scene: Scene) -> str:
    """The edits that open the example of counts at this tab, unless it is open."""
    return "" if scene.data == _COUNTS else edits_json(data=_COUNTS, lens="likelihood", tab=scene.tab)


def _why(trial: Trial, scatter: Scatter) -> Area:
    """One row's noise and what a miss costs under it, beside another noise of the same spread."""
    likelihood, shown = trial.likelihood, trial.study.shown
    row = shown[np.argsort(trial.predicted[shown])[len(shown) // 4]]  # low, where counts are lopsided
    predicted, sd = float(trial.predicted[row]), float(trial.sds[row])
    noise, other = likelihood.noise, LAPLACE if likelihood.noise is NORMAL else NORMAL
    y, density = likelihood.shape(predicted, sd)
    other_y = other.outcomes(predicted, sd)
    other_logs = other.log_densities(other_y, np.asarray(predicted), sd)
    with np.errstate(divide="ignore"):
        costs = -np.log(density)
    edge, heights = outline(likelihood, predicted, sd)
    own, name = noise.name.capitalize(), density_name(trial)
    wanted = [
        padded(y - predicted, share=0.02),
        (0, 1.1 * max(density.max(), math.exp(other_logs.max()))),
    ]
    x_range, density_range = trial.context.frame(f"{noise.name} noise", wanted)
    (cost_range,) = trial.context.frame(f"{noise.name} cost", [padded(-other_logs)])
    shapes = [
        area(edge - predicted, heights, "guess", opacity=0.35),
        line(other_y - predicted, np.exp(other_logs), "other"),
    ]
    cost_lines = [
        line(other_y - predicted, -other_logs, "other"),
        (markers if noise.is_discrete else line)(y - predicted, costs, "guess"),
    ]
    x_axis, alt = Axis("residual", x_range), f"{own} noise beside {other.name} noise of the same spread."
    plots = [
        Figure("noise-shape", "Noise", alt, x_axis, Axis(name, density_range), shapes),
        Figure(
            "noise-cost",
            "Minus its log",
            f"Minus the log of each: {alt}",
            x_axis,
            Axis("cost", cost_range),
            cost_lines,
        ),
    ]
    return Area(
        plots, render("likelihood.html", "why", noise.name, other.name, counts_edits(trial.context.scene))
    )


TABS: dict[str, tuple[str, Callable[[Trial, Scatter], Area]]] = {
    "product": ("Product", _product),
    "turn": ("Hill", _turn),
    "profiles": ("Profiles", _profiles),
    "why": ("Why squares?", _why),
}
