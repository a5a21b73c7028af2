"""Columns as CSV at full precision, in which a spreadsheet finds no formulas."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from lsq_core.common import blocks

_BLOCK_VALUES = 50_000
# Apostrophes already there are skipped too, so that two different texts never become one.
_LIKE_A_FORMULA = re.compile(r"[\s']*[-+=@\t\r＋－＝＠]")


def as_text(text: str) -> str:
    """Spreadsheets take a cell that starts with an apostrophe as text."""
    return f"'{text}" if _LIKE_A_FORMULA.match(text) else text


def in_blocks(
    names: Sequence[str], rows: int, columns_of: Callable[[slice], Sequence[Any]]
) -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # without it Excel assumes a legacy encoding
    header = [*map(as_text, _distinct(names))]
    for part in blocks(rows, _BLOCK_VALUES // len(names)):
        # from_pandas leaves the cell of a NaN empty.
        table = pa.table([pa.array(column, from_pandas=True) for column in columns_of(part)], names=header)
        sink = pa.BufferOutputStream()
        csv.write_csv(table, sink, csv.WriteOptions(include_header=part.start == 0))
        yield sink.getvalue().to_pybytes()


def _distinct(names: Sequence[str]) -> list[str]:
    found: list[str] = []
    for name in names:
        while name in found:
            name += "_"
        found.append(name)
    return found


def whole(columns: list[tuple[str, np.ndarray]]) -> Iterator[bytes]:
    names, arrays = zip(*columns, strict=True)
    return in_blocks(names, len(arrays[0]), lambda part: [array[part] for array in arrays])


def texts_of(texts: Iterable[str]) -> np.ndarray:
    """An empty one leaves its cell empty."""
    return np.array([as_text(text) or None for text in texts], dtype=object)
