"""The current guess, the earlier ones, and the actions that make and use them."""

from dataclasses import replace

import numpy as np

from lsq_core import InputError
from lsq_core.common import Array, Range
from lsq_core.search import windows
from lsq_core.search.grid import at_points
from lsq_ui.scene.changes import changed
from lsq_ui.scene.kinds import Numbers
from lsq_ui.scene.settings import Scene
from lsq_ui.scene.settings.general import MAX_GUESSES
from lsq_ui.views.context import Context
from lsq_ui.views.figures.description import padded
from lsq_ui.views.searches import grid
from lsq_ui.views.searches.first_try import SHARES_OF_THE_WAY, is_in_sight

_FIRST_GUESS = (0.75, 0.2)  # of the way along each axis
_ROUND_VALUES = 50  # about this many along an axis, of which the first guess is one


def surface_ranges(context: Context) -> list[Range]:
    """The surface's axes, which hold both the fit and the guess."""
    fit, pair, guess = context.study.fit, context.pair, current_guess(context)
    wanted = windows.guessing_window(fit, pair)
    if not windows.contains(wanted, np.array(guess)):
        wanted = [
            windows.round_outward(*padded(span, [mine])) for span, mine in zip(wanted, guess, strict=True)
        ]
    subject = [(min(both), max(both)) for both in zip(fit.values[pair], guess, strict=True)]
    return context.frame("guess", wanted, subject)


def current_guess(context: Context) -> tuple[float, ...]:
    """Until one is made it follows from the scene alone, so that a link shows the same."""
    if len(context.scene.guess) == len(context.pair):
        return context.scene.guess
    key = "first guess", *context.pair, context.scene.others
    return context.study.results.get(key, lambda: _first_guess(context))


def _first_guess(context: Context) -> tuple[float, ...]:
    """Plainly poor, but on the plot. In a thin valley that is near its floor, but far along it."""
    fit, pair = context.study.fit, context.pair
    low, high = np.transpose(windows.guessing_window(fit, pair))
    far = low + (high - low) * _FIRST_GUESS[: len(pair)]
    anchor = fit.values[pair]
    if len(pair) > 1 and fit.problem.solver.has_one_basin:
        floor = at_points(fit, pair[1:], far[None, 1:], refit_others=True)[0][0, pair]
        anchor = next(
            (point for _, point in _nearer(anchor, floor) if _is_in_sight(context, point)),
            anchor,
        )
    for share, point in _nearer(anchor, far):
        guess = tuple(map(_rounded, point, share * (high - low) / _ROUND_VALUES))
        if _is_in_sight(context, np.array(guess)):
            break
    return guess


def _nearer(anchor: Array, far: Array) -> list[tuple[float, Array]]:
    """Points ever nearer the anchor, each with its share of the way."""
    return [(share, anchor + share * (far - anchor)) for share in SHARES_OF_THE_WAY]


def _is_in_sight(context: Context, point: Array) -> bool:
    return is_in_sight(context.study, on_surface(context, point[None])[0][0])


def _rounded(value: float, roughly: float) -> float:
    step = windows.round_up(roughly)
    return float(f"{round(value / step) * step:.14g}")


def on_surface(context: Context, points: Array) -> tuple[Array, Array]:
    """All the parameters, and the height, at each of these points."""
    return at_points(context.study.fit, context.pair, points, context.scene.others == "refit")


def all_guesses(context: Context) -> Array:
    """Every guess so far, the current one last."""
    size, guesses, current = len(context.pair), context.scene.guesses, current_guess(context)
    earlier = guesses[: len(guesses) // size * size]
    return np.reshape(earlier if earlier[-size:] == current else earlier + current, (-1, size))


def make_guess(context: Context, texts: list[str]) -> Scene:
    size = len(context.pair)
    guess, tried = Numbers(size, size).parse(texts), all_guesses(context)
    history = tried if tuple(tried[-1]) == guess else np.vstack([tried, guess])
    return replace(context.scene, guess=guess, guesses=_kept(context, history))


def _kept(context: Context, history: Array) -> tuple[float, ...]:
    """Past the limit the oldest go, but neither the best nor the first, which sets the bars' scale."""
    if (excess := len(history) - MAX_GUESSES) > 0:
        best = np.argsort(on_surface(context, history)[1])[0]
        spare = [place for place in range(1, len(history)) if place != best]
        history = np.delete(history, spare[:excess], axis=0)
    return tuple(history.ravel().tolist())


def grid_from_guesses(context: Context, texts: list[str]) -> Scene:
    """Ranges that hold the better half of the guesses."""
    tried = all_guesses(context)
    if len(tried) < 3:
        raise InputError("Make at least two guesses first.")
    heights = on_surface(context, tried)[1]
    better = tried[np.argsort(heights)[: max(len(tried) // 2, 2)]]
    ranges = [windows.round_outward(*padded(column, share=0.3)) for column in better.T]
    return changed(context.scene, step="grid", window=grid.flat(ranges))
