"""Each parameter's posterior, with its credible interval beside the confidence interval."""

import numpy as np

from lsq_ui.text.numbers import number
from lsq_ui.views.figures.description import Axis, Figure, area, line, padded
from lsq_ui.views.steps.uncertainty.bayes.belief import Belief

_POINTS = 70  # over the plot, and again over the posterior, which may be far narrower
_HEIGHTS = (-0.34, 1.08)  # the posterior's top is 1
_CREDIBLE_AT, _CONFIDENCE_AT = -0.1, -0.24


def marginal(belief: Belief, k: int) -> Figure:
    posterior, name = belief.posterior, belief.posterior.problem.names[k]
    assert belief.credible is not None
    (low, high), (first, last) = belief.credible[k], belief.of_posterior(k)
    (span,) = belief.context.frame(
        f"marginal {k}", [padded(belief.of_data(k), belief.of_posterior(k), share=0)]
    )
    x = np.unique(np.r_[np.linspace(*span, _POINTS), np.linspace(first, last, _POINTS), low, high])
    density = posterior.density(k, x)
    top, inside = density.max(), (low <= x) & (x <= high)
    traces = [
        area(np.r_[low, x[inside], high], np.r_[0, density[inside] / top, 0], "sample", opacity=0.3),
        line(x, density / top, "sample", width=2.5),
        line([low, high], [_CREDIBLE_AT] * 2, "sample", width=5),
    ]
    if posterior.priors.are_normal[k]:
        traces.insert(
            0, line(x, posterior.priors.density(k, x) / top, "guess", "Prior", width=2, dash="dash")
        )
    if belief.confidence is not None:
        traces.append(line(np.clip(belief.confidence[k], *span), [_CONFIDENCE_AT] * 2, "fit", width=5))
    alt = f"The posterior of {name}, with its credible interval from {number(low)} to {number(high)}."
    return Figure(f"marginal-{k}", "Marginal", alt, Axis(name, span), Axis("", _HEIGHTS, "names"), traces)
