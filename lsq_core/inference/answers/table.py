"""A fit as a small named table, for a terminal and for Jupyter."""

import html

import pandas as pd

from lsq_core.common import TINY
from lsq_core.inference.answers.parameters import Answers

_LEVEL = 0.95


def as_text(answers: Answers) -> str:
    return "\n".join([answers.equation.text(), "", *aligned(_rows(answers)), "", *_remarks(answers)])


def aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def as_html(answers: Answers) -> str:
    header, *rows = _rows(answers)
    with pd.option_context("display.max_colwidth", None):
        table = pd.DataFrame(rows, columns=header).to_html(index=False, border=0)
    remarks = "<br>".join(map(html.escape, _remarks(answers)))
    return f"<div><p>{html.escape(answers.equation.text())}</p>{table}<p>{remarks}</p></div>"


def _rows(answers: Answers) -> list[list[str]]:
    if answers.statistics is None:
        return [["parameter", "value"], *([name, str(each)] for name, each in answers.estimates.items())]
    return [
        ["parameter", "value ± standard error", f"{_LEVEL:.0%} interval"],
        *(
            [name, str(each), each.range_text(each.interval(_LEVEL))]
            for name, each in answers.estimates.items()
        ),
    ]


def _remarks(answers: Answers) -> list[str]:
    minimum, problem, statistics = answers.minimum, answers.problem, answers.statistics
    size = f"n = {minimum.n:,}, df = {minimum.df:,}, {problem.height_name} = {minimum.ssq:.6g}"
    if statistics is None:
        return [size, "This loss gives no standard errors."]
    if not problem.errors_known:
        scatter = f"residual SD = {statistics.sigma:.4g}, R² = {statistics.r_squared:.4f}"
        return [f"{size}, {scatter}", "The ± come from the scatter."]
    source = "the counts' own noise" if problem.loss.knows_noise else "the error bars"
    chance = f"p = {statistics.chi_square_p:.3g}" if statistics.chi_square_p > TINY else f"p < {TINY}"
    goodness = f"{statistics.sigma**2:.3g} per df, {chance}"
    return [f"{size} ({goodness})", f"The ± come from {source}."]
