"""Numbers that stand for a missing value, such as -999."""

import re

import numpy as np

from lsq_core.data.reading.columns.numbers import NumberColumn
from lsq_core.data.reading.options import AmbiguityError
from lsq_core.data.reading.raw import Row
from lsq_core.data.reading.report import Report, quoted

_DECLARATION = re.compile(
    r"(?:missing|no[ _-]?data|fill[ _]?value|fehlwert)(?:[ _](?:data|values?|codes?|flags?))*"
    r"(?:\s*[:=]|(?:\s+(?:is|are|as|by|with|denoted|coded|indicated|marked|flagged|set|to))*)"
    r"\s*[\"']?(?P<code>[-+]?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?)(?![\w%]|[.,]\d)"
    r"|(?P<leading>-?9{2,}(?:\.\d+)?)\s*(?:=|means|indicates|denotes|is)\s*(?:missing|no data)",
    re.IGNORECASE,
)
_NINES = re.compile(r"-?(99+(\.9+)?|9\.9+e\+\d+)|-9\.99+")
# How far beyond the other numbers a code lies, in multiples of their size.
_SUSPECT, _CERTAIN = 1.5, 10


def declared_codes(preamble: list[Row]) -> set[float]:
    """The codes in lines such as "Missing: -999". "Missing values: 3" is a count, not a code."""
    matches = (match for row in preamble for match in _DECLARATION.finditer(" ".join(row.cells)))
    codes = {float((match["code"] or match["leading"]).replace(",", ".")) for match in matches}
    return {code for code in codes if code < 0 or code > 1e9 or f"{code:f}".startswith("99")}


def remove_codes(
    column: NumberColumn, values: np.ndarray, declared: set[float], choice: str | None, report: Report
) -> None:
    """Blank in place the declared codes, and a run of nines that lies far from the column's other numbers."""

    def remove(code: float, why: str) -> None:
        if count := np.count_nonzero(values == code):
            values[values == code] = np.nan
            report.notes.append(
                f"In {quoted(column.name)}, {code:g} was read as missing{why} ({count:,} in all)."
            )

    for code in sorted(declared):
        remove(code, ", as declared")
    for extreme in np.fmin, np.fmax:
        while _NINES.fullmatch(f"{(code := extreme.reduce(values)):.12g}"):
            verdict = _judge(code, values)
            if not verdict:
                break
            if verdict == "doubtful" and not choice:
                raise AmbiguityError(
                    f"Line {column.lines[np.argmax(values == code)]:,}, column {quoted(column.name)}: "
                    f"{code:g} could be a measurement or mark a missing one. Choose which.",
                    "nines",
                    {"missing": f"{code:g} means missing", "numbers": f"{code:g} is a measurement"},
                )
            report.assumed["nines"] = choice or "missing"
            if choice == "numbers":
                break
            remove(code, "")


def _judge(code: float, values: np.ndarray) -> str | None:
    """The verdict "missing" or "doubtful", or None for a measurement."""
    others = values[~np.isin(values, [code, -999, -9999]) & ~np.isnan(values)]
    recurs = np.count_nonzero(values == code) > 1
    if not len(others) or (abs(code) < 999 and code > -99 and not recurs):
        return None
    distance = np.abs(others - code).min() / (np.abs(others).max() or 1)
    if code < 0 and (others.min() >= 0 or distance > _CERTAIN):
        return "missing"
    if distance > _CERTAIN and code >= 999 and (recurs or code >= 9999):
        return "missing"
    return "doubtful" if distance > _SUSPECT else None
