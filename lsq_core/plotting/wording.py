"""What a picture takes from a fit's answers: the equation with its values, and points read off the curve."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lsq_core.errors import InputError
from lsq_core.inference.answers.parameters import Answers
from lsq_core.inference.answers.read_off import CurveReader
from lsq_core.minimum import Minimum
from lsq_core.problem import Problem

_MOST_LINES = 5  # of one value each; more values run on in one line
_MOST_CATEGORIES = 4  # that are spelled out
_MOST_GROUPS = 8  # whose values the legend has room for


@dataclass(frozen=True)
class Equation:
    lines: list[str]  # the model, and the values that all groups share
    groups: list[str]  # each group's name, with its own values


def in_brief(problem: Problem) -> str:
    """A model with too many categories to spell out, in words. Empty for any other."""
    if not any(len(column.levels or ()) > _MOST_CATEGORIES for column in problem.predictors):
        return ""
    x = ", ".join(column.name for column in problem.predictors)
    return f"{problem.response.name} by {x}, with a term for each category"


def equation_of(fit: Minimum) -> Equation:
    answers, groups = Answers(fit), fit.problem.groups
    equation, estimates, levels = answers.equation, answers.estimates, groups.levels if groups else ()

    def values(ending: str = "") -> list[str]:
        labelled = zip(equation.labels, equation.tree.parameters, strict=True)
        return [
            f"{label} = {estimates[name + ending]}" for label, name in labelled if name + ending in estimates
        ]

    if brief := in_brief(fit.problem):
        return Equation([brief], list(levels))
    shared = values()
    lines = [equation.text(), *(shared if len(shared) <= _MOST_LINES else [", ".join(shared)])]
    if len(levels) > _MOST_GROUPS:
        return Equation(lines, list(levels))
    own = {level: ", ".join(values(f"[{level}]")) for level in levels}
    return Equation(lines, [f"{level}: {text}" if text else level for level, text in own.items()])


def read_offs(
    fit: Minimum, y_at: Sequence[float] = (), x_at: Sequence[float] = (), group: str | None = None
) -> list[tuple[float, float]]:
    """The curve's point at each of `y_at`, and its points at the mean of an unknown's readings, `x_at`."""
    if not (y_at or x_at):
        return []
    first, *others = fit.problem.predictors
    if others or first.levels:
        raise InputError("A read-off can be marked only on a curve of one x that holds numbers.")
    reader = CurveReader(Answers(fit), group, None)
    points = [(x, reader.y_at(x).value) for x in y_at]
    if x_at:
        found = reader.x_at(x_at)
        # Another solution outside the data would stretch the axes for little.
        others_inside = [x for x in found.other_solutions if first.values.min() <= x <= first.values.max()]
        points += [(x, float(np.mean(x_at))) for x in (found.value, *others_inside)]
    return points
