"""Numbers, equations and HTML for people to read. Templates escape everything that they are given."""

import math
from collections.abc import Sequence
from typing import Any

import orjson
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

import lsq_core as lsq
from lsq_core.common import Array

UNDEFINED = "–"


def number(value: float, digits: int = 4) -> str:
    """To this many significant digits, or to the units if those are more."""
    if not math.isfinite(value):
        return UNDEFINED if math.isnan(value) else "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    text = f"{value:.{digits - 1}e}"
    lead, _, exponent = text.partition("e")
    power = int(exponent)
    text = f"{value:.{max(digits - 1 - power, 0)}f}" if -5 < power < max(digits, 7) else f"{lead}e{power}"
    return text.replace("-", "−")


def p_value(value: float) -> str:
    return "< 1e−300" if value < 1e-300 else number(value, 3)


def count(amount: int, thing: str) -> str:
    return f"{amount:,} {thing}{'' if amount == 1 else 's'}"


def duration(seconds: float) -> str:
    if math.isnan(seconds):
        return UNDEFINED
    return f"{number(seconds * 1000, 2)} ms" if seconds < 1 else f"{number(seconds, 2)} s"


def digits_to_differ(low: float, high: float, least: int = 4) -> int:
    """Enough significant digits to show the gap between two numbers."""
    size, gap = max(abs(low), abs(high)), abs(high - low)
    return min(max(math.ceil(math.log10(size / gap)) + 2, least), 15) if 0 < gap < math.inf else least


def equation_digits(fit: lsq.Fit) -> int:
    """Four, or more where large terms cancel, so that the equation as printed draws the same curve."""
    cancelling = fit.term_size / fit.total_ssq**0.5 if fit.total_ssq else 0
    return min(max(math.ceil(math.log10(cancelling + 1)) + 2, 4), 15)


def plus_minus(value: float, error: float) -> str:
    """Both to the same decimal place: the error's third digit."""
    if not (value and 0 < error < math.inf):
        return f"{number(value)} ± {number(error, 3)}"
    digits = 3 + math.floor(math.log10(abs(value))) - math.floor(math.log10(error))
    return f"{number(value, min(max(digits, 1), 15))} ± {number(error, 3)}"


def equation(problem: lsq.Problem, values: Array | Sequence[float], digits: int = 4) -> str:
    texts = [number(value, digits) for value in values]
    if problem.design is None:
        return ", ".join(f"{name} = {text}" for name, text in zip(problem.names, texts, strict=True))
    terms = [
        text if term.predictor is None else f"{text} {term.name}"
        for text, term in zip(texts, problem.design.terms, strict=True)
    ]
    later = "".join(f" − {term[1:]}" if term.startswith("−") else f" + {term}" for term in terms[1:])
    return f"{problem.response.name} = {terms[0]}{later}"


def height_name(problem: lsq.Problem) -> str:
    """What the surface's height is called."""
    if problem.is_squares:
        return "χ²" if problem.errors_known else "SSQ"
    return "Σ|e|" if isinstance(problem.loss, lsq.Absolute) else "Huber loss"


def baselines(problem: lsq.Problem) -> list[tuple[str, str]]:
    """Each predictor whose first category has no coefficient, and that category."""
    first_terms = {term.predictor: term for term in reversed(problem.design.terms)} if problem.design else {}
    return [
        (column.name, column.levels[0])
        for index, column in enumerate(problem.predictors)
        if column.levels and first_terms[index].level
    ]


def edits_json(**edits: Any) -> str:
    """The `data-edits` of a button."""
    return orjson.dumps(list(edits.items())).decode()


_templates = Environment(
    loader=PackageLoader("lsq_ui"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update(number=number, p_value=p_value, count=count, duration=duration)
_templates.globals.update(
    edits=edits_json,
    baselines=baselines,
    equation=equation,
    height_name=height_name,
    digits_to_differ=digits_to_differ,
    zip=zip,
)


def render(template: str, macro: str, *arguments: Any, **named: Any) -> Markup:
    return getattr(_templates.get_template(template).module, macro)(*arguments, **named)
