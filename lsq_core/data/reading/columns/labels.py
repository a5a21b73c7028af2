"""Reads a column of text, and warns of labels that would mislead a fit."""

import unicodedata

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lsq_core.data.reading.report import Report, quoted
from lsq_core.data.reading.spelling import MISSING

_MAX_CATEGORIES = 200


def read_labels(name: str, cells: pa.ChunkedArray, report: Report) -> pd.Series:
    missing = pc.is_in(pc.ascii_lower(cells), pa.array(MISSING))
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        # An accent is one character or two, depending on the system; a category must not split over that.
        cells = pc.utf8_normalize(cells, "NFC")
    labels = pd.Series(pc.if_else(missing, None, cells), dtype="str")
    if labels.head(10 * _MAX_CATEGORIES).nunique() <= _MAX_CATEGORIES:
        _note_near_duplicates(name, labels, report)
    return labels


def _note_near_duplicates(name: str, labels: pd.Series, report: Report) -> None:
    """Dll and dll may be two genotypes or a typing error, so they stay apart."""
    seen: dict[str, str] = {}
    for label in labels.dropna().unique()[: 2 * _MAX_CATEGORIES]:
        other = seen.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)
        if other != label:
            report.notes.append(f"In {quoted(name)}, {quoted(other)} and {quoted(label)} count as different.")
            return
