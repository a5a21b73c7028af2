"""A fit's result as plain data, for the result column and the report. `templates/results.html` shows it."""

from dataclasses import dataclass, field

import lsq_core as lsq
from lsq_ui.study.study import Study
from lsq_ui.text.numbers import count
from lsq_ui.views.context import Context
from lsq_ui.views.workspace.answers import Answer, worked_out, x_read_off, y_read_off
from lsq_ui.views.workspace.equations import model_equation
from lsq_ui.views.workspace.estimates import Estimates, estimates_of
from lsq_ui.views.workspace.verdicts import Goodness, GroupTest, goodness_of, tests_of_groups


@dataclass(frozen=True)
class Results:
    equation: str  # the model, in the columns' names
    failure: str = ""  # why there is no fit; all that follows is then empty
    estimates: Estimates = field(default_factory=Estimates)
    cautions: list[str] = field(default_factory=list)
    rows: str = ""  # how many were used, dropped and changed
    goodness: Goodness | None = None
    tests: list[GroupTest] = field(default_factory=list)
    worked: list[Answer] = field(default_factory=list)  # one for each expression
    y_at: Answer | None = None
    x_at: Answer | None = None

    @property
    def answers(self) -> list[Answer]:
        """Those that have a value."""
        return [each for each in (*self.worked, self.y_at, self.x_at) if each and each.values]

    def copy(self, as_latex: bool = False) -> str:
        values = [*self.estimates.common, *(value for each in self.answers for value in each.values)]
        lines = [value.as_latex() if as_latex else value.as_text() for value in values]
        if self.estimates.by_group:
            lines.insert(0, self.estimates.latex_table() if as_latex else self.estimates.text_table())
        return ("\n\n" if as_latex else "\n").join(lines)


def results_of(context: Context) -> Results:
    """Never raises InputError: each part that cannot be had says why."""
    equation = model_equation(context)
    try:
        study = context.study
        estimates = estimates_of(study.fit, context.scene.all_digits)
    except lsq.InputError as refusal:
        return Results(equation, str(refusal))
    return Results(
        equation,
        estimates=estimates,
        cautions=_cautions(study),
        rows=_account_of_rows(study),
        goodness=goodness_of(study),
        tests=tests_of_groups(context),
        worked=worked_out(context),
        y_at=y_read_off(context),
        x_at=x_read_off(context),
    )


def _cautions(study: Study) -> list[str]:
    made = [
        f"The group “{name}” has no point left, so it is not fitted." for name in study.selected.empty_groups
    ]
    if study.scene.left_out and study.scene.more_y:
        made.append("A row is left out in every y column. To drop one value alone, empty its cell.")
    if study.fit.is_fragile:
        made.append("The terms cancel in nearly all 16 digits, so these numbers will not redraw the curve.")
    if study.initial:
        made.append(f"{study.fit_name}: a lower minimum may lie elsewhere.")
    for name, level in study.problem.bound.baselines:
        made.append(f"Each category of {name} is given as its difference from {level}.")
    return made


def _account_of_rows(study: Study) -> str:
    parts = [f"{count(study.fit.n, 'point')} fitted"]
    parts += [f"{amount:,} dropped ({reason})" for reason, amount in study.dropped.items()]
    if changed := len(study.source.changed):
        parts.append(f"{count(changed, 'cell')} changed by hand")
    if moved := int(study.edited.sum()):
        parts.append(f"{count(moved, 'point')} moved or added by hand")
    return "; ".join(parts) + "."
