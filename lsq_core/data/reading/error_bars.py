"""Tells from a column's name whether it holds error bars, and whose they are."""

import re

import numpy as np
import pandas as pd

_ERROR = (
    r"(?i:±|\+/?-|σ|sigma|sig|s\.?d\.?|s\.?e\.?m?\.?"
    r"|(?:st(?:d|andard)?[._ ]*)?(?:dev(?:iation|\.)?|err(?:ors?|\.)?)"
    r"|std|unc(?:ert(?:ainty)?)?|error ?bars?|fehler|unsicherheit|erreur|incertitude|incertidumbre)"
)
_ERROR_WORD = re.compile(rf"(?<![^\W_]){_ERROR}(?![^\W_])|±")
_WEIGHT_WORD = re.compile(r"(?i)weight|gewicht|count|freq|^(w|wts?|n)$")
_RECIPROCAL = re.compile(r"(?i)1 ?/|inv(erse)?(\b|_|var)|precision")
_UNIT = re.compile(r"\s+\(.*\)$|\s*\[.*\]$|\s*/.*(?<!/-)$|(?<!\b[usσ])\(.*\)$")
_SIGNS_ALONE = {"±"}, {"+/-"}  # a spreadsheet's column between the values and their errors
_SAMPLE_ROWS = 1_000
_NEARBY_COLUMNS = 10


def means_error_bars(name: str) -> bool:
    """Whether a column that weighs the rows holds error bars, as `weight_sd` does, or relative weights."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    if _RECIPROCAL.match(words) or (_WEIGHT_WORD.search(words) and _RECIPROCAL.search(words)):
        return False
    return bool(_ERROR_WORD.search(words) or re.match("[dΔδ][ _]", words)) or not _WEIGHT_WORD.search(words)


def is_error_of(name: str, measured: str) -> bool:
    """Whether the name is another's with a mark of uncertainty: dT, u(T), T_err, or T_sd beside T_mean."""
    stem = re.sub(r"(?i)[ _.]*\b(mean|avg)\b[ _.]*|_(mean|avg)$|^(mean|avg)_", "", _UNIT.sub("", measured))
    stem = re.escape(stem) if len(stem) < 3 else f"(?i:{re.escape(stem)})"  # t is not T
    pattern = (
        rf"(?!sex)(?:{_ERROR}|[dDΔ∆δesu]|[dD]elta)(?: of| in)?[ _.(]*{stem}\)?|{stem}[ _.(-]*{_ERROR}\)?"
    )
    if name == f"{measured} ±":
        return True
    return name != measured and any(re.fullmatch(pattern, text) for text in (name, _UNIT.sub("", name)))


@np.errstate(over="ignore", invalid="ignore")
def error_columns(frame: pd.DataFrame) -> dict[str, str]:
    """By measured column, the column of its error bars: one named after it, or a bare "sd" on its right."""
    names = [name for name, kind in frame.dtypes.items() if kind.kind in "iuf"]
    found = {}
    for place, measured in enumerate(names):
        bare = [name for name in names[place + 1 :][:1] if re.fullmatch(_ERROR, _UNIT.sub("", name))]
        nearby = names[max(place - _NEARBY_COLUMNS, 0) : place + _NEARBY_COLUMNS]
        for name in [name for name in nearby if is_error_of(name, measured)] or bare:
            values, errors = frame[measured].head(_SAMPLE_ROWS), frame[name].head(_SAMPLE_ROWS)
            is_change = np.isclose((values - errors).std() / (values.std() or 1), 0)  # ΔT = T − T₀
            if errors.min() >= 0 and not is_change:
                found[measured] = name
    for measured, sign, name in zip(frame, frame.columns[1:], frame.columns[2:], strict=False):
        if {measured, name} <= {*names} and {*frame[sign].head(_SAMPLE_ROWS).dropna()} in _SIGNS_ALONE:
            found[measured] = name
    return found
