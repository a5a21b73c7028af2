"""The Bayes lens: prior × likelihood = posterior, on the same surface."""

from contextlib import suppress

import numpy as np
from markupsafe import Markup

from lsq_core import InputError
from lsq_ui.text.markup import render
from lsq_ui.text.numbers import number
from lsq_ui.views.context import Context
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.searches.belief import known_sigma, normal_priors, posterior_of
from lsq_ui.views.step import Area, Reading, Reported, Step, View, choose_tab
from lsq_ui.views.steps.uncertainty.bayes.arrivals import Arrivals
from lsq_ui.views.steps.uncertainty.bayes.belief import Belief, span_text
from lsq_ui.views.steps.uncertainty.bayes.controls import ACTIONS, controls, is_ridge
from lsq_ui.views.steps.uncertainty.bayes.marginals import marginal
from lsq_ui.views.steps.uncertainty.bayes.pictures import Pictures, draw_markers, fan
from lsq_ui.views.steps.uncertainty.bayes.walker import Walker

_TABS = {"product": "Product", "intervals": "Intervals", "rows": "Rows", "walker": "Walker"}
_SAME_ENDS = 1e-6  # of an interval's length


def _readings(belief: Belief) -> list[Reading]:
    problem, sigma = belief.posterior.problem, known_sigma(belief.context)
    if belief.credible is None:
        return [Reading("", "Posterior", "No answer")]
    detail = f"{belief.context.scene.level:g}% credible"
    readings = [
        Reading("sample", problem.names[k], span_text(*belief.credible[k]), detail)
        for k in belief.context.pair
    ]
    if not problem.errors_known:
        readings.append(
            Reading(
                "", "σ", "prior 1/σ" if sigma is None else number(sigma), "" if sigma is None else "known"
            )
        )
    return readings


def _repeats_confidence(belief: Belief) -> bool:
    credible, confidence = belief.credible, belief.confidence
    if credible is None or confidence is None or belief.posterior.priors.are_normal.any():
        return False
    return bool((np.abs(credible - confidence) <= _SAME_ENDS * np.ptp(credible, axis=1, keepdims=True)).all())


def _lesson(belief: Belief) -> str:
    """What this prior amounts to."""
    posterior, problem = belief.posterior, belief.posterior.problem
    if posterior.trouble:
        return ""
    if _repeats_confidence(belief):
        return "A flat prior gives the confidence intervals again."
    if not posterior.priors.are_normal.any():
        return "With a flat prior, the posterior has the likelihood’s shape."
    if not problem.solver.is_exact:
        return "The posterior is high only where both the prior and the likelihood are."
    if not is_ridge(belief.context):
        return "This prior pulls the fit towards its centre. Centred on zero, it would be ridge regression."
    return (
        f"This is ridge regression: the peak minimizes {problem.height_name} + {_penalty(posterior.ridge())}."
    )


def _penalty(strengths: dict[str, float]) -> str:
    if len(set(strengths.values())) > 1:
        return "a multiple of each squared coefficient that has a prior"
    (name, strength), *others = strengths.items()
    if others:
        return f"{number(strength, 3)} × the sum of {len(strengths)} squared coefficients"
    square = f"{name}²" if name in ("intercept", "slope") else f"the squared coefficient “{name}”"
    return f"{number(strength, 3)} × {square}"


def _warning(belief: Belief) -> str:
    if belief.is_too_thin_to_see:
        return render(
            "bayes.html", "thin", belief.context.study.can_centre and belief.context.scene.centre == "no"
        )
    return belief.posterior.trouble or ""


def _intervals_table(belief: Belief, shown: list[int]) -> Markup:
    columns = [("sample", "Credible", belief.credible), ("fit", "Confidence", belief.confidence)]
    return _table(belief, shown, columns)


def _table(belief: Belief, shown: list[int], columns: list[tuple[str, str, np.ndarray | None]]) -> Markup:
    known = [
        (role, label, [span_text(*ends[k]) for k in shown])
        for role, label, ends in columns
        if ends is not None
    ]
    names = [belief.posterior.problem.names[k] for k in shown]
    return render("bayes.html", "intervals", belief.context.scene.level, names, known)


def show(context: Context) -> View:
    belief, tab = Belief(context, posterior_of(context)), choose_tab(context.scene, _TABS)
    posterior, pair, pictures = belief.posterior, context.pair, Pictures(belief)
    scatter = Scatter(context).add_fit()
    scatter.under[:0] = fan(scatter, belief.draws)
    walker = None
    with suppress(InputError):  # with no summit to start from, the three pictures stay
        walker = Walker(belief) if tab == "walker" else None
    data = scatter.figure()
    surface = pictures.surface([walker.path()] if walker else draw_markers(belief, belief.draws))
    below = Area(tabs=_TABS, tab=tab)
    view = View(data, Area([surface]), below, _readings(belief), warning=_warning(belief))
    if walker:
        below.plots = [walker.trace_plot(k) for k in pair]
        table = _table(belief, pair, [("walker-trace", "By the walker", walker.ends)])
        below.html = render("bayes.html", "walker", walker, table if walker.has_mixed else "")
        view.notice = "The walker takes every step uphill, and one downhill only by chance."
        view.try_this = "Play, then try steps of 0.03 and 30."
        view.replay = lambda: {"walk": walker.replay(scatter)}
    elif tab == "rows":
        arrivals = Arrivals(belief)
        below.plots = [arrivals.funnel(k) for k in pair]
        below.html = render("bayes.html", "rows", context.scene.level, arrivals, posterior)
        view.notice = "Each posterior is the prior for the next row."
        view.try_this = "Press Play, with and without a prior."
        view.replay = lambda: {"arrivals": arrivals.film(scatter, [data, surface])}
    elif tab == "intervals" and not posterior.trouble:
        below.plots = [marginal(belief, k) for k in pair]
        below.html = render("bayes.html", "marginals", _intervals_table(belief, pair), posterior)
        view.notice, view.try_this = _lesson(belief), "Drag the prior, and watch the two bars."
    else:
        below.plots = pictures.product()
        below.html = render(
            "bayes.html", "product", _lesson(belief), normal_priors(context), posterior, pictures.logs.others
        )
        view.notice = (
            "The prior is what you believed before the data, and the posterior what you believe after."
        )
        view.try_this = "Drag the purple handle."
    return view


def report(context: Context) -> Reported:
    belief = Belief(context, posterior_of(context))
    table = (
        "" if belief.credible is None else _intervals_table(belief, list(range(belief.posterior.problem.p)))
    )
    section = render("bayes.html", "report", belief.posterior, table, _lesson(belief))
    return Reported(sections={"Posterior": section})


LENS = Step(show, controls, ACTIONS, report)
