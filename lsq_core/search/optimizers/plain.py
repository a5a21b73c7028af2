"""Gradient descent and Newton's method, written to be read."""

import numpy as np

from lsq_core.search.optimizers.objective import History, Objective, Settings

# A run ends when its steps are this small, or this large, beside the point it has reached or left.
SETTLED = 1e-10
RUNAWAY = 1e6


def gradient_descent(objective: Objective, settings: Settings) -> History:
    """Step downhill, in proportion to the slope.

    The slope is that of SSQ / 2n, so that a step size means the same whatever the number of rows.
    """
    rate = settings.step_size / (2 * objective.problem.n)
    point = settings.start
    path = [point]
    first_length = None
    for iteration in range(settings.max_iterations):
        step = rate * objective.gradient(point)
        point = point - step
        path.append(point)
        if iteration % 10 == 0 or iteration < 100:  # looking costs as much as stepping
            length = np.sqrt(step.dot(step))
            first_length = first_length or length
            if not SETTLED * np.sqrt(point.dot(point)) < length < RUNAWAY * first_length:
                break
    return History(path)


def newton(objective: Objective, settings: Settings) -> History:
    """Jump to the bottom of the bowl that has the slope and curvature found here.

    A linear model's surface is that bowl, so one jump is enough. Elsewhere it seeks any level point,
    and is as content with a saddle as with a minimum.
    """
    point = settings.start
    path = [point]
    for _ in range(settings.max_iterations):
        slope = objective.gradient(point)
        try:
            step = np.linalg.solve(objective.hessian(point), slope)
        except np.linalg.LinAlgError:  # flat in some direction: the bowl has no bottom
            return History(path, gave_up="singular")
        if not (np.abs(step) > SETTLED * np.abs(point) + SETTLED**1.3 * np.abs(point).max()).any():
            break
        point = point - step
        path.append(point)
        if abs(slope @ step) <= objective.solver.blur(point):  # the jump changed nothing that can be seen
            break
    return History(path)
