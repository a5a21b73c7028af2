"""Parses a column at array speed by grouping its cells by shape.

A cell's shape is its text with the digits blanked: $12,345 and $67,890 are both $11,111. A million cells have
a handful of shapes, so each is matched once in Python, and numpy then picks the digits out of its cells.
"""

from collections.abc import Container, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lsq_core.data.reading.spelling import FULL_WIDTH, NARROW, is_missing

_BATCH_ROWS = 100_000  # keeps temporary arrays small
_BLANK_DIGITS = bytes.maketrans(b"0123456789", b"1" * 10)


class Shapes:
    def __init__(self, cells: pa.ChunkedArray) -> None:
        if not pc.all(pc.string_is_ascii(cells)).as_py():
            for wide in FULL_WIDTH if pc.any(pc.match_substring_regex(cells, "[０-９]")).as_py() else "":
                cells = pc.replace_substring(cells, wide, wide.translate(NARROW))
        self.cells = cells
        known: dict[str, int] = {}
        self.codes = np.empty(len(cells), np.int32)  # each cell's position in `texts`
        for start, batch in self._batches():
            encoded = _blank_digits(batch).dictionary_encode()
            codes = np.array([known.setdefault(text, len(known)) for text in encoded.dictionary.to_pylist()])
            self.codes[start : start + len(batch)] = codes[encoded.indices.to_numpy()]
        self.texts = list(known)
        self.counts = np.bincount(self.codes, minlength=len(known))

    def present(self) -> np.ndarray:
        """Which cells hold something other than a missing value."""
        return np.array([not is_missing(text) for text in self.texts])[self.codes]

    def first_row(self, code: int) -> int:
        return int(np.argmax(self.codes == code))

    def groups(self, wanted: Container[int]) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """Yield a shape's code, some rows of that shape, and their digit characters as a matrix of bytes."""
        for start, batch in self._batches():
            codes = self.codes[start : start + len(batch)]
            order = np.argsort(codes.astype(np.min_scalar_type(len(self.texts))), kind="stable")
            for rows in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
                if (code := int(codes[rows[0]])) in wanted:
                    characters = _bytes_of(batch.take(rows)).reshape(len(rows), -1)
                    yield code, start + rows, characters[:, is_digit(characters[0])]

    def _batches(self) -> Iterator[tuple[int, pa.StringArray]]:
        for start in range(0, len(self.cells), _BATCH_ROWS):
            yield start, pa.concat_arrays(self.cells.slice(start, _BATCH_ROWS).chunks)


def is_digit(characters: np.ndarray) -> np.ndarray:
    return (characters >= ord("0")) & (characters <= ord("9"))


def _offsets(cells: pa.StringArray) -> np.ndarray:
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1)


def _bytes_of(cells: pa.StringArray) -> np.ndarray:
    """The cells' text, end to end. `cells` must be a fresh array, not a slice."""
    return np.frombuffer(cells.buffers()[2] or b"", np.uint8, _offsets(cells)[-1])


def _blank_digits(cells: pa.StringArray) -> pa.StringArray:
    text = _bytes_of(cells)
    shapes = np.frombuffer(bytearray(text).translate(_BLANK_DIGITS), np.uint8)
    # A leading zero stays, since it shows that 0,435 is not four hundred and thirty-five.
    starts = _offsets(cells)[:-1][pc.binary_length(cells).to_numpy() > 0]
    leading = np.ones(len(text), bool)
    leading[1:] = (shapes[:-1] != ord("1")) & (shapes[:-1] != ord(".")) & (shapes[:-1] != ord(","))
    leading[starts] = True
    shapes -= leading & (text == ord("0"))
    return pa.StringArray.from_buffers(len(cells), cells.buffers()[1], pa.py_buffer(shapes))
