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

_FIRST_GUESS = (0.75, 0.2)  # of the way along each axis
_ROUND_VALUES = 50  # about this many along an axis, of which the first guess is one


def surface_ranges(context: Context) -> list[Range]:
    """The surface's axes, which hold both the fit and the guess."""
    fit, pair, guess = context.study.fit, context.pair, context.scene.guess
    wanted, subject = windows.guessing_window(fit, pair), [(value, value) for value in fit.values[pair]]
    if len(guess) == len(pair):
        subject = [(min(best, mine), max(best, mine)) for (best, _), mine in zip(subject, guess, strict=True)]
        if not windows.contains(wanted, np.array(guess)):
            wanted = [
                windows.round_outward(*padded(span, [mine])) for span, mine in zip(wanted, guess, strict=True)
            ]
    return context.frame("guess", wanted, subject)


def current_guess(context: Context) -> tuple[float, ...]:
    """The guess, which starts as a plainly poor one."""
    if len(context.scene.guess) == len(context.pair):
        return context.scene.guess
    starts = []
    for (low, high), share in zip(surface_ranges(context), _FIRST_GUESS, strict=False):
        step = windows.round_up((high - low) / _ROUND_VALUES)
        starts.append(float(f"{round((low + share * (high - low)) / step) * step:.14g}"))
    return tuple(starts)


def all_guesses(context: Context) -> Array:
    """Every guess so far, the current one last."""
    size, guesses, current = len(context.pair), context.scene.guesses, current_guess(context)
    earlier = guesses[: len(guesses) // size * size]
    return np.reshape(earlier if earlier[-size:] == current else earlier + current, (-1, size))


def make_guess(context: Context, texts: list[str]) -> Scene:
    size = len(context.pair)
    guess = Numbers(size, size).parse(texts)
    earlier = tuple(all_guesses(context).ravel().tolist())
    history = earlier if earlier[-size:] == guess else earlier + guess
    return replace(context.scene, guess=guess, guesses=history[-MAX_GUESSES * size :])


def grid_from_guesses(context: Context, texts: list[str]) -> Scene:
    """Ranges that hold the better half of the guesses."""
    tried = all_guesses(context)
    if len(tried) < 3:
        raise InputError("Make at least two guesses first.")
    heights = at_points(context.study.fit, context.pair, tried, context.scene.others == "refit")[1]
    better = tried[np.argsort(heights)[: max(len(tried) // 2, 2)]]
    ranges = [windows.round_outward(*padded(column, share=0.3)) for column in better.T]
    return changed(context.scene, step="grid", window=grid.flat(ranges))
