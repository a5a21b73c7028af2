"""A fit's parameters as text: those of all the data, and a table of each group's own."""

import re
from dataclasses import dataclass, field, replace

import lsq_core as lsq
from lsq_core.inference.answers.estimate import Estimate
from lsq_core.models.equations.notations import LATEX, latex_text

_AS_FORMULA = re.compile(r"^(?=[=+@-])")  # a spreadsheet would run a cell that begins so


def _inert(name: str) -> str:
    return _AS_FORMULA.sub("'", " ".join(name.split()))


@dataclass(frozen=True)
class Value:
    name: str
    text: str  # such as “9.81 ± 0.05 m/s²”
    unit: str
    latex: str
    latex_name: str
    note: str = ""  # such as why it has no ±
    alias: str = ""  # what the equation calls a coefficient that is named after its term

    @property
    def without_unit(self) -> str:
        return self.text.removesuffix(self.unit).rstrip()

    @property
    def remark(self) -> str:
        return f" ({self.note})" if self.note else ""

    @property
    def latex_remark(self) -> str:
        return latex_text(self.remark) if self.note else ""

    def as_text(self) -> str:
        return f"{_inert(self.name)} = {self.text}{self.remark}"

    def as_latex(self) -> str:
        return f"${self.latex_name} = {self.latex}{self.latex_remark}$"


@dataclass(frozen=True)
class Estimates:
    common: list[Value] = field(default_factory=list)  # with no groups, all of them
    group_name: str = ""
    headings: list[str] = field(default_factory=list)  # the parameters that differ by group
    by_group: dict[str, list[Value]] = field(default_factory=dict)

    def text_table(self) -> str:
        """With tabs, so that it pastes into a spreadsheet's cells."""
        rows = [[*map(_inert, (self.group_name, *self.headings))]]
        for level, values in self.by_group.items():
            rows.append([_inert(level), *(value.text + value.remark for value in values)])
        return "\n".join("\t".join(row) for row in rows)

    def latex_table(self) -> str:
        rows = [[f"${latex_text(name)}$" for name in (self.group_name, *self.headings)]]
        for level, values in self.by_group.items():
            rows.append(
                [f"${latex_text(level)}$", *(f"${value.latex}{value.latex_remark}$" for value in values)]
            )
        lines = [" & ".join(row) + r" \\" for row in rows]
        return "\n".join([rf"\begin{{tabular}}{{l{'r' * len(self.headings)}}}", *lines, r"\end{tabular}"])


def value_of(estimate: Estimate, all_digits: bool, name: str = "") -> Value:
    name = name or estimate.name
    return Value(
        name,
        estimate.text(all_digits),
        estimate.unit,
        estimate.latex(all_digits),
        LATEX.name(name),
        estimate.note,
    )


def estimates_of(fit: lsq.Fit, all_digits: bool) -> Estimates:
    names, groups = fit.problem.model_names, fit.problem.groups
    aliases = {name: label for name, label in zip(names, fit.equation.labels, strict=True) if label != name}

    def value(name: str, level: str = "") -> Value:
        estimate = fit.estimates[groups.name_of(name, level) if groups else name]
        return replace(value_of(estimate, all_digits), alias=aliases.get(name, ""))

    if groups is None:
        return Estimates([*map(value, names)])
    separate = [name for name in names if name not in groups.shared]
    by_group = {level: [value(name, level) for name in separate] for level in groups.levels}
    return Estimates([*map(value, groups.shared)], groups.name, separate, by_group if separate else {})
