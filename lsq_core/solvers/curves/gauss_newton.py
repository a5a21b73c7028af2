"""Gauss–Newton as the textbook has it: solve the tangent model by QR, move, and repeat.

Solve shows its steps. It also finds every curve's last digits: rounding blurs SSQs at half the digits, so
from there on a step is judged by the residuals' projection on the tangent plane, which keeps them all.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dtrtrs

from lsq_core.common import EPSILON, Array
from lsq_core.models.linear.factorization import upper_triangle
from lsq_core.models.losses import Squares
from lsq_core.solvers.condensed import condensed
from lsq_core.solvers.surface import Surface

_STATIONARY = 1e-10  # the share of the SSQ that a step from a minimum may still promise
_STILL = 1e-12  # a step of this share of every parameter is none


@dataclass(frozen=True)
class Tangent:
    """The linearized model: SSQ(values + d) ≈ ssq − ‖effects‖² + ‖effects − factor·d‖²."""

    values: Array
    ssq: float  # inf where the model or a derivative is undefined
    factor: Array
    effects: Array
    lengths: Array  # of the Jacobian's columns
    rounding: float  # the length of the residuals' rounding error

    @property
    def promise(self) -> float:
        """How far a whole step would lower the SSQ of the tangent model."""
        return float(self.effects @ self.effects)

    @property
    def blur(self) -> float:
        """Changes in the SSQ below this may be rounding."""
        return self.rounding * (2 * math.sqrt(self.ssq) + self.rounding)

    @property
    def is_stationary(self) -> bool:
        return self.promise <= _STATIONARY * self.ssq + 100 * self.blur


def tangent_at(surface: Surface, values: Array) -> Tangent:
    """Callers silence floating-point warnings."""
    p, triangle = len(values), None
    for residuals, slopes in _linearized_parts(surface, values):
        block = np.concatenate([slopes, [residuals]])
        triangle = upper_triangle(block if triangle is None else np.hstack([triangle.T, block]))
    assert triangle is not None
    squares = np.vecdot(triangle.T, triangle.T)
    ssq = float(squares[p]) if math.isfinite(squares.sum()) else math.inf
    lengths = np.sqrt(squares[:p])
    rounding = EPSILON * (math.sqrt(surface.y_squares) + float(lengths @ np.abs(values)))
    return Tangent(values, ssq, triangle[:p, :p], triangle[:p, p], lengths, rounding)


def _linearized_parts(surface: Surface, values: Array) -> Iterable[tuple[Array, Array]]:
    if surface.groups:
        return [condensed(surface if surface.loss.sums_squares else surface.with_loss(Squares()), values)]
    return (part.linearize(values) for part in surface.in_blocks())


def gauss_newton(surface: Surface, here: Tangent, halvings: int) -> Iterator[Tangent]:
    """The points after `here`. A step that goes uphill is halved, up to this many times."""
    while here.ssq < math.inf:
        step, is_singular = dtrtrs(here.factor, here.effects)
        if is_singular or not (np.abs(step) > _STILL * np.abs(here.values)).any():
            return
        attempts = 1 if here.promise <= here.blur else 1 + halvings
        trials = (tangent_at(surface, here.values + step / 2**attempt) for attempt in range(attempts))
        for trial in trials:
            is_level = trial.ssq <= here.ssq + 10 * here.blur
            if trial.ssq < here.ssq - here.blur or (is_level and trial.promise < here.promise):
                break
        else:
            return
        yield (here := trial)
