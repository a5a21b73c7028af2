"""The posterior of one or two parameters, on a grid that closes in on its mass.

Nodes are spaced as sinh, so they are fine at the peak and still reach far into the tails. With two
parameters each line of the grid closes in by itself, which follows a curved ridge. That is done in both
orders, and the two total masses must agree.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.interpolate import PchipInterpolator

from lsq_core.checkpoints import checkpoint
from lsq_core.common import TINY, Array, Range
from lsq_core.inference.bayes.answer import Answer
from lsq_core.inference.bayes.summits import Summit
from lsq_core.inference.bayes.target import NoAnswerError, Target

_OUTER_NODES = (41, 41, 121)  # by round
_INNER_NODES = (41, 31, 31, 51)
POINTS = 2 * sum(_OUTER_NODES) * sum(_INNER_NODES)
_REACH = 1e5  # widths of the summit
_FAINT = 1e-7  # of the heaviest node's mass: the hill ends here
_VALLEY = 1e-4  # or in a dip this deep, beyond which a curve often has an endless plateau
_AGREEMENT = 0.03  # between the logs of the two total masses
_HEAVY_TAIL = 2e-3  # an end node with this share of the variance shows that it does not converge
_FINER = 16  # points that a marginal is interpolated to, for each node
_QUARTILES_APART = 1.35  # standard deviations


class _Lines(NamedTuple):
    """Densities along many lines at once. Arrays have the shape (lines, nodes) or (lines,)."""

    nodes: Array
    masses: Array  # by node, as a share of the heaviest
    log_areas: Array
    spills: Array  # the mass at an end that is no bound, but only as far as the grid can reach

    def quantiles(self, lines: np.ndarray, shares: Array) -> Array:
        """One for each of these lines."""
        below = cumulative_trapezoid(self.masses[lines] + TINY, initial=0)
        wanted, each = shares * below[:, -1], np.arange(len(lines))
        cell = (below[:, 1:-1] < wanted[:, None]).sum(axis=1)
        part = (wanted - below[each, cell]) / (below[each, cell + 1] - below[each, cell] + TINY)
        return self.nodes[lines, cell] + part * (self.nodes[lines, cell + 1] - self.nodes[lines, cell])


def _close_in(
    log_density: Callable[[Array], Array], centres: Array, width: float, limits: Range, rounds: Sequence[int]
) -> tuple[_Lines, Array]:
    """Each round keeps the unbroken run of nodes about the heaviest. Also returns the last densities."""
    each, centres, widths = np.arange(len(centres)), np.clip(centres, *limits), np.full(len(centres), width)
    low, high = np.clip([centres - _REACH * width, centres + _REACH * width], *limits)
    far_ends = np.column_stack([low, high])
    for count in rounds:
        checkpoint()
        ends = np.arcsinh((np.array([low, high]) - centres) / widths)
        steps = np.linspace(ends[0], ends[1], count, axis=1)
        nodes = np.clip(centres[:, None] + widths[:, None] * np.sinh(steps), low[:, None], high[:, None])
        nodes[:, 0], nodes[:, -1] = low, high
        spacing = np.cosh(steps) * (widths * (ends[1] - ends[0]) / (count - 1))[:, None]
        log_masses = np.fmax(log_density(nodes) + np.log(spacing), -np.inf)
        top, peak = log_masses.max(axis=1), log_masses.argmax(axis=1)[:, None]
        masses = np.nan_to_num(np.exp(log_masses - top[:, None]))
        places, is_faint = np.arange(count), masses < _FAINT
        is_dip = masses[:, 1:-1] < np.minimum(masses[:, :-2], masses[:, 2:])
        is_faint[:, 1:-1] |= is_dip & (masses[:, 1:-1] < _VALLEY)
        first = np.where(is_faint & (places < peak), places, 0).max(axis=1)
        last = np.where(is_faint & (places > peak), places, count - 1).min(axis=1)
        masses[(places < first[:, None]) | (places > last[:, None])] = 0
        is_open = (nodes[:, [0, -1]] == far_ends) & (far_ends != limits)
        spills = (masses[:, [0, -1]] * is_open).max(axis=1)
        lines = _Lines(nodes, masses, top + np.log(np.trapezoid(masses)), spills)
        low, high = nodes[each, first], nodes[each, last]
        lower, centres, upper = (lines.quantiles(each, np.full(len(each), s)) for s in (0.25, 0.5, 0.75))
        widths = (upper - lower) / _QUARTILES_APART
    return lines, masses / spacing


class _Marginal:
    """One parameter's density. At each of its nodes, any other is integrated out along a line."""

    def __init__(self, target: Target, summit: Summit, k: int) -> None:
        self.target, self.summit, self.k = target, summit, k
        self.across: _Lines | None = None
        width = float(np.linalg.norm(summit.factor[k]))
        self.line, (density,) = _close_in(
            self._log_density, summit.values[[k]], width, self._limits(k), _OUTER_NODES
        )
        (self.nodes,), (masses,) = self.line.nodes, self.line.masses
        runs_off = self.line.spills[0] > _FAINT
        if runs_off or (self.across and (self.across.spills * masses).max() > _FAINT):
            name = target.problem.names[k if runs_off else 1 - k]
            raise NoAnswerError(
                f"The posterior of “{name}” runs off the grid: it is improper, or its tails are too long. "
                "Give it a prior."
            )
        if not (np.diff(self.nodes) > 0).all() or not masses.any():
            raise _unresolved()
        places = np.arange(len(self.nodes))
        self.values = np.interp(np.linspace(0, places[-1], _FINER * len(places)), places, self.nodes)
        self.density = PchipInterpolator(places, density / density.max())(
            np.interp(self.values, self.nodes, places)
        )
        self.density /= np.trapezoid(self.density, self.values)
        self.below = cumulative_trapezoid(self.density, self.values, initial=0)
        self.mean = np.trapezoid(masses * self.nodes) / np.trapezoid(masses)
        squares = masses * np.square(self.nodes - self.mean)
        is_heavy = (squares[[0, 1, -2, -1]] > _HEAVY_TAIL * squares.sum()).reshape(2, 2).any(axis=1)
        has_variance = not (is_heavy & np.isinf(self._limits(k))).any()
        self.sd = np.sqrt(np.trapezoid(squares) / np.trapezoid(masses)) if has_variance else np.inf

    def _limits(self, k: int) -> Range:
        return self.target.bounds.lower[k], self.target.bounds.upper[k]

    def _log_density(self, nodes: Array) -> Array:
        target, k, (values, factor, _) = self.target, self.k, self.summit
        if target.problem.p == 1:
            return target.log_posterior(nodes.T)[None]

        def along_lines(others: Array) -> Array:
            points = np.empty((*others.shape, 2))
            points[..., k], points[..., 1 - k] = nodes.T, others
            return target.log_posterior(points.reshape(-1, 2)).reshape(others.shape)

        (own, shared), (_, width) = np.linalg.qr(factor[[k, 1 - k]].T, mode="r")
        ridge = values[1 - k] + shared / own * (nodes[0] - values[k])
        self.across, _ = _close_in(along_lines, ridge, abs(width), self._limits(1 - k), _INNER_NODES)
        return self.across.log_areas[None]


def _unresolved() -> NoAnswerError:
    return NoAnswerError(
        "The grid cannot resolve this posterior: it has separate peaks, or too thin a ridge. "
        "Priors can choose one peak."
    )


class Gridded(Answer):
    how = "Summed on a grid, over the hill around the highest peak."

    @np.errstate(all="ignore")
    def __init__(self, target: Target, summits: list[Summit]) -> None:
        self.marginals = [_Marginal(target, summits[0], k) for k in range(target.problem.p)]
        log_areas = [each.line.log_areas[0] for each in self.marginals]
        covers_all = all(
            each.nodes[0] <= summit.values[each.k] <= each.nodes[-1]
            for each in self.marginals
            for summit in summits[1:]
        )
        if not (covers_all and np.ptp(log_areas) < _AGREEMENT):
            raise _unresolved()
        self.mean = np.array([each.mean for each in self.marginals])
        self.sd = np.array([each.sd for each in self.marginals])

    def quantiles(self, k: int, shares: Sequence[float]) -> Array:
        return np.interp(shares, self.marginals[k].below, self.marginals[k].values)

    def density(self, k: int, values: Array) -> Array:
        return np.interp(values, self.marginals[k].values, self.marginals[k].density, left=0, right=0)

    def draws(self, count: int, random: np.random.Generator) -> Array:
        outer, shares = self.marginals[0], random.random((2, count))
        first = np.interp(shares[0], outer.below, outer.values)
        if outer.across is None:
            return first[:, None]
        line = np.searchsorted(outer.nodes[1:-1], first)
        before, after = (outer.across.quantiles(each, shares[1]) for each in (line, line + 1))
        part = (first - outer.nodes[line]) / np.diff(outer.nodes)[line]
        return np.column_stack([first, before + part * (after - before)])
