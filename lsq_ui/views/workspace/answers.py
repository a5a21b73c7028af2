"""What the user asks of a fit: expressions worked out, and values read off the curve."""

from collections.abc import Callable
from dataclasses import dataclass, field

import lsq_core as lsq
from lsq_core.common import Range
from lsq_core.inference.answers.estimate import ReadOff
from lsq_ui.scene.kinds import number_text
from lsq_ui.text.numbers import count, number
from lsq_ui.views.context import Context
from lsq_ui.views.workspace.equations import axis_symbols
from lsq_ui.views.workspace.estimates import Value, value_of

_LEVEL = 0.95
_MOST_EXPRESSIONS = 10
_MOST_OTHERS_LISTED = 4


@dataclass(frozen=True)
class Answer:
    values: tuple[Value, ...] = ()  # one, or one for each group
    intervals: dict[str, str] = field(default_factory=dict)  # by label
    caution: str = ""
    refusal: str = ""  # why there is no value


@dataclass(frozen=True)
class Questions:
    """What the boxes hold."""

    expressions: list[str]  # with an empty one to type in
    hint: str
    can_read: bool  # there is a curve against one x
    x: str
    y: str
    y_at: str
    x_at: str
    levels: tuple[str, ...]
    level: str | None


def _levels(context: Context) -> tuple[str, ...]:
    groups = context.study.problem.groups
    return groups.levels if groups else ()


def _level(context: Context) -> str | None:
    return context.study.group_to_read(context.scene.read_group)


def questions_of(context: Context) -> Questions:
    scene, (x, y) = context.scene, axis_symbols(context)
    names = context.study.problem.names
    example = f"{names[-2]}/{names[-1]}" if len(_levels(context)) == 2 <= len(names) else f"1/{names[-1]}"
    return Questions(
        [*scene.derive, ""][:_MOST_EXPRESSIONS],
        f"such as {example}",
        context.study.has_curve,
        x,
        y,
        " ".join(map(number_text, scene.y_at)),
        "  ".join(map(number_text, scene.x_at)),
        _levels(context),
        _level(context),
    )


def _or_refusal(find: Callable[..., Answer], *arguments: object) -> Answer:
    try:
        return find(*arguments)
    except lsq.InputError as refusal:
        return Answer(refusal=str(refusal))


def worked_out(context: Context) -> list[Answer]:
    fit = context.study.fit

    def derive(text: str, group: str | None) -> Answer:
        return Answer((value_of(fit.derive(text, group), context.scene.all_digits),))

    def in_groups(text: str) -> Answer:
        """A group that has no value says why, and the others stand."""
        each = {group: _or_refusal(derive, text, group) for group in fit.answers.groups_meant(text)}
        values = tuple(value for answer in each.values() for value in answer.values)
        group, reason = next(((group, one.refusal) for group, one in each.items() if one.refusal), ("", ""))
        return Answer(values, refusal=f"For {group}: {reason}" if values and reason else reason)

    return [*map(in_groups, context.scene.derive)]


def y_read_off(context: Context) -> Answer | None:
    return _or_refusal(_y_at, context) if context.scene.y_at and context.study.has_curve else None


def x_read_off(context: Context) -> Answer | None:
    return _or_refusal(_x_at, context) if context.scene.x_at and context.study.has_curve else None


def _interval(context: Context, label: str, found: ReadOff, ends: Range) -> dict[str, str]:
    """Nothing where the fit gives no interval, or one of no width."""
    text = found.range_text(ends, context.scene.all_digits) if ends[0] < ends[1] else ""
    return {f"{_LEVEL:.0%} {label}": text} if text else {}


def _answer(context: Context, name: str, found: ReadOff, intervals: dict[str, str]) -> Answer:
    name += f" on {level}" if (level := _level(context)) else ""
    cautions = ["Extrapolated: this lies beyond the data."] if found.is_extrapolated else []
    if others := found.other_solutions:
        listed = ", ".join(map(number, others[:_MOST_OTHERS_LISTED]))
        more = ", …" if len(others) > _MOST_OTHERS_LISTED else "."
        cautions.append(
            f"There are {len(others) + 1} solutions: the curve has this height also at {listed}{more}"
        )
    return Answer((value_of(found, context.scene.all_digits, name),), intervals, " ".join(cautions))


def _y_at(context: Context) -> Answer:
    (x,) = context.scene.y_at
    found = context.study.fit.y_at(x, _level(context))
    intervals = _interval(context, "confidence, for the curve", found, found.interval(_LEVEL))
    intervals |= _interval(context, "prediction, for a new reading", found, found.prediction_interval(_LEVEL))
    return _answer(context, f"{found.name}({number_text(x)})", found, intervals)


def _x_at(context: Context) -> Answer:
    readings = context.scene.x_at
    found = context.study.fit.x_at(readings, _level(context))
    label = f"interval, with the noise of {count(len(readings), 'reading')}"
    return _answer(context, found.name, found, _interval(context, label, found, found.interval(_LEVEL)))
