"""A scene's priors and its posterior, for the page and the scripts."""

import lsq_core as lsq
from lsq_core.common import Array
from lsq_core.inference.bayes.posterior import Posterior, likelihood_widths
from lsq_ui.views.context import Context

NormalPriors = dict[str, tuple[float, float]]  # mean and sd by name


def normal_priors(context: Context) -> NormalPriors:
    names, means = context.study.problem.names, dict(context.scene.prior_mean)
    return {name: (means.get(name, 0.0), sd) for name, sd in context.scene.prior_sd if name in names}


def known_sigma(context: Context) -> float | None:
    """It lies unused while error bars or counts give the noise."""
    return None if context.study.problem.errors_known else context.scene.known_sigma


def posterior_of(context: Context, rows: int | None = None) -> Posterior:
    study, priors, sigma = context.study, normal_priors(context), known_sigma(context)

    def find() -> Posterior:
        return lsq.posterior(study.problem, priors, sigma, rows=rows, start=study.fit.values)

    if rows not in (None, study.problem.n):
        return find()
    return study.results.get(("posterior", *priors.items(), sigma), find)


def data_widths(context: Context) -> Array:
    """The likelihood's width along each parameter, which sets the scale of pictures and of a first prior."""
    study, sigma = context.study, known_sigma(context)
    return study.results.get(
        ("widths", sigma), lambda: likelihood_widths(study.problem, sigma, study.fit.values)
    )
