"""A scene's simulation, and the truth behind it."""

from collections.abc import Sequence

import numpy as np
from numpy.polynomial import Polynomial

import lsq_core as lsq
from lsq_core.common import Array
from lsq_core.curves import CURVES
from lsq_core.data.simulation import Simulation
from lsq_ui.scene.settings import Scene


def true_values(scene: Scene) -> tuple[float, ...]:
    """The parameters of the simulated line or curve."""
    if scene.truth not in CURVES:
        return scene.intercept, scene.slope
    usual = CURVES[scene.truth].truth
    return scene.true_values if len(scene.true_values) == len(usual) else usual


def simulation_of(scene: Scene) -> Simulation:
    values, curve = np.array(true_values(scene), dtype=float), CURVES.get(scene.truth)
    return Simulation(
        lambda x: curve.evaluate(values, [x]) if curve else values[0] + values[1] * x,
        scene.n,
        scene.noise,
        (scene.x_range[0], scene.x_range[1]),
        scene.seed,
        scene.spacing,
        lsq.Flaws(scene.fan, scene.tails, scene.bend, scene.outlier),
    )


def true_coefficients(
    scene: Scene, simulation: Simulation, powers: Sequence[int], x_shift: tuple[float, float]
) -> Array | None:
    """The simulated line in a model with these powers of x, or None if it cannot express it."""
    x = Polynomial(x_shift)
    curve = scene.intercept + scene.slope * x
    if 2 in powers:  # a straight line is held to the straight part
        curve += simulation.bend(x)
    by_power = dict(enumerate(curve.coef.tolist()))
    if not powers or (by_power[0] and 0 not in powers):
        return None
    return np.array([by_power.get(power, 0.0) for power in powers])
