"""Numbers that stand for a missing value, such as -999."""

import re

import numpy as np

from lsq_core.reading.grid import Report, Row, quoted

_DECLARATION = re.compile(
    r"(?:missing|no[ _-]?data|fill[ _]?value|fehlwert)(?:[ _](?:data|values?|codes?|flags?))*"
    r"(?:\s*[:=]|(?:\s+(?:is|are|as|by|with|denoted|coded|indicated|marked|flagged|set|to))*)"
    r"\s*[\"']?(?P<code>[-+]?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?)(?![\w%]|[.,]\d)"
    r"|(?P<leading>-?9{2,}(?:\.\d+)?)\s*(?:=|means|indicates|denotes|is)\s*(?:missing|no data)",
    re.IGNORECASE,
)
_USUAL_CODES = (
    -99.9,
    -99.99,
    -999,
    -999.9,
    -999.99,
    -9999,
    -9999.9,
    -99999,
    9999.9,
    999.9,
    9999,
    99999,
    9.9e37,
)


def declared_codes(preamble: list[Row]) -> set[float]:
    """The codes in lines such as "Missing: -999". "Missing values: 3" is a count, not a code."""
    matches = (match for row in preamble for match in _DECLARATION.finditer(" ".join(row.cells)))
    codes = {float((match["code"] or match["leading"]).replace(",", ".")) for match in matches}
    return {code for code in codes if code < 0 or code > 1e9 or f"{code:f}".startswith("99")}


def remove_codes(name: str, values: np.ndarray, codes: set[float], report: Report) -> None:
    """Blank the declared codes in place. An undeclared one may be a measurement, so it only gets a note."""
    for code in sorted(codes):
        if count := np.count_nonzero(values == code):
            values[values == code] = np.nan
            report.notes.append(
                f"In {quoted(name)}, {code:g} was read as missing, as declared ({count:,} in all)."
            )
    for extreme in dict.fromkeys([np.fmin.reduce(values), np.fmax.reduce(values)]):
        if extreme in _USUAL_CODES and np.all(~(np.abs(values[values != extreme]) > abs(extreme) / 2)):
            report.notes.append(
                f"{quoted(name)} holds {extreme:g}, which was read as a number. "
                f"If it means missing, add the line “Missing: {extreme:g}” above the header."
            )
