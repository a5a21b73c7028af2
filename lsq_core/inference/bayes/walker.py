"""One plain random-walk Metropolis chain, with its whole history, to be watched. It is never the answer."""

import math
from numbers import Integral
from typing import NamedTuple

import numpy as np

from lsq_core.checkpoints import checkpoint
from lsq_core.common import Array
from lsq_core.errors import InputError
from lsq_core.inference.bayes.chains import BEST_STRIDE
from lsq_core.inference.bayes.mixing import Mixing
from lsq_core.inference.bayes.posterior import Posterior
from lsq_core.inference.likelihood import is_spread
from lsq_core.models.parameters import Start

FEWEST_STEPS, MOST_STEPS = 20, 20_000
_WARM_UP = 0.2  # of the steps
_MOST_R_HAT = 1.1
_LEAST_SIZE = 40
_MOST_MISPLACED = 0.2  # of the path, beside the quarter that belongs beyond each quartile
_USUAL_RATES = (0.15, 0.6)  # of acceptance

VERDICTS = {
    "mixed": "The walker has mixed: it has crossed the posterior many times.",
    "steps too small": "Not mixed: the steps are too small. Most are accepted, but they go nowhere.",
    "steps too large": "Not mixed: the steps are too large. Most are refused, so the walker stands still.",
    "too short": "Not mixed: a fair share of steps is accepted, but the walk has not covered the posterior.",
    "no answer": "There is no settled posterior to judge this walk by.",
}


class Walk(NamedTuple):
    path: Array  # (steps + 1, p): the start, then where it stands after each step
    proposals: Array  # (steps, p): step i proposes to go there from path[i]
    accepted: np.ndarray  # (steps,)
    chances: Array  # (steps,): of being accepted
    log_posteriors: Array  # (steps + 1,): along the path
    step_sds: Array  # (p,): of a proposed move
    warm_up: int  # the first steps, which `mixing` and `verdict` leave out
    mixing: Mixing
    verdict: str  # a key of VERDICTS

    @property
    def acceptance_rate(self) -> float:
        return float(self.accepted.mean())


@np.errstate(all="ignore")
def walk(
    posterior: Posterior,
    start: Start = None,
    step: float = 1.0,
    steps: int = 2_000,
    seed: int = 1,
    *,
    tilted: bool = False,
) -> Walk:
    """Propose a normal step, and take it with the chance posterior there ÷ posterior here.

    Args:
        posterior: What to walk over.
        start: Values by name or in order; by default the summit.
        step: The size of steps, as a multiple of one that suits the summit's width.
        steps: How many to propose.
        seed: For the proposals and their acceptance.
        tilted: Shape the steps like the summit. Otherwise each parameter moves independently.
    """
    if not is_spread(step):
        raise InputError("The step size must be a finite number above zero.")
    if not (isinstance(steps, Integral) and FEWEST_STEPS <= steps <= MOST_STEPS):
        raise InputError(f"A walk takes from {FEWEST_STEPS} to {MOST_STEPS:,} steps.")
    target, (top, factor, _) = posterior.target, posterior.summits[0]
    here = posterior.problem.parameters.read_start(start, lambda: top)
    log_here = float(target.log_posterior(here))
    if not math.isfinite(log_here):
        raise InputError(
            "The posterior is zero at this start. Start within the bounds, where the model is defined."
        )
    if not tilted:
        factor = np.diag(1 / np.linalg.norm(np.linalg.inv(factor), axis=0))  # widths with the others held
    factor = factor * step * BEST_STRIDE / math.sqrt(len(top))
    for_moves, for_lots = np.random.default_rng(seed).spawn(
        2
    )  # so that a longer walk begins as a shorter one
    moves, lots = for_moves.standard_normal((steps, len(top))) @ factor.T, for_lots.random(steps)

    path, logs, chances = [here], [log_here], np.empty(steps)
    for i, move in enumerate(moves):
        checkpoint(i / steps)
        log_there = float(target.log_posterior(here + move))
        chances[i] = math.exp(min(log_there - log_here, 0))
        if lots[i] < chances[i]:
            here, log_here = here + move, log_there
        path.append(here)
        logs.append(log_here)

    places, accepted, warm_up = np.array(path), lots < chances, int(_WARM_UP * steps)
    mixing = Mixing.of(places[warm_up:, None])
    verdict = _verdict(posterior, places[warm_up:], mixing, accepted[warm_up:].mean())
    step_sds = np.linalg.norm(factor, axis=1)
    return Walk(
        places, places[:-1] + moves, accepted, chances, np.array(logs), step_sds, warm_up, mixing, verdict
    )


def _verdict(posterior: Posterior, path: Array, mixing: Mixing, rate: float) -> str:
    """One chain can look settled on a lesser peak, so it is also held against the posterior's quartiles."""
    if posterior.trouble:
        return "no answer"
    below_quartiles = (path[..., None] < posterior.ends(0.5)).mean(axis=0)
    is_in_place = np.abs(below_quartiles - [0.25, 0.75]).max() < _MOST_MISPLACED
    if is_in_place and mixing.r_hat.max() < _MOST_R_HAT and mixing.effective_size.min() > _LEAST_SIZE:
        return "mixed"
    if rate < _USUAL_RATES[0]:
        return "steps too large"
    return "steps too small" if rate > _USUAL_RATES[1] else "too short"
