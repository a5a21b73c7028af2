"""HTML from `templates/`, which escape everything that they are given."""

from typing import Any

import orjson
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from lsq_core.inference.anova import anova_rows, f_test
from lsq_ui.text.equations import equation
from lsq_ui.text.numbers import count, digits_to_differ, duration, number, p_value
from lsq_ui.text.presentation import presentation_of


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
    equation=equation,
    f_test=f_test,
    anova_rows=anova_rows,
    presentation_of=presentation_of,
    digits_to_differ=digits_to_differ,
    zip=zip,
)


def render(template: str, macro: str, *arguments: Any, **named: Any) -> Markup:
    """The HTML from one macro of a template."""
    return getattr(_templates.get_template(template).module, macro)(*arguments, **named)
