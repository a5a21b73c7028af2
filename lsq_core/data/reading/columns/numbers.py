"""Reads a column of numbers, and settles whether its decimal mark is a point or a comma."""

from collections import Counter

import numpy as np
import pyarrow as pa

from lsq_core.data.reading.columns.shapes import Shapes, is_digit
from lsq_core.data.reading.options import AmbiguityError
from lsq_core.data.reading.report import quoted
from lsq_core.data.reading.spelling import match_number

_SHORTEST_CODE = 5  # digits


class NumberColumn:
    def __init__(self, name: str, shapes: Shapes, lines: np.ndarray) -> None:
        self.name, self.shapes, self.lines = name, shapes, lines
        numbers = {code: number for code, text in enumerate(shapes.texts) if (number := match_number(text))}
        units: Counter[str] = Counter()
        for code, number in numbers.items():
            units[number.unit] += shapes.counts[code]
        # 5 kg among grams is a stray, not a 5.
        self.unit = max(units, key=units.__getitem__, default="")
        self.mixes_percent = "%" in units and "" in units
        self.numbers = {
            code: number for code, number in numbers.items() if number.unit in (self.unit, "", "%")
        }
        self.votes: Counter[str] = Counter()  # cells that only one mark can read
        self.ambiguous: list[int] = []  # shapes such as 1,234, which both read, differently
        for code, number in self.numbers.items():
            if len(number.plain) == 1:
                self.votes[next(iter(number.plain))] += shapes.counts[code]
            elif number.plain["point"] != number.plain["comma"]:
                self.ambiguous.append(code)

    def readable(self) -> np.ndarray:
        return np.isin(np.arange(len(self.shapes.texts)), list(self.numbers))[self.shapes.codes]

    def own_decimal(self) -> str | None:
        return max(self.votes, key=lambda decimal: (self.votes[decimal], decimal == "point"), default=None)

    def shown_mark(self) -> str:
        """The only mark in a column that does not settle its own."""
        return "comma" if any("," in self.shapes.texts[code] for code in self.ambiguous) else "point"

    def last_digits(self, decimal: str) -> np.ndarray:
        """What one unit in each cell's last digit is worth."""
        worths = np.full(len(self.shapes.texts), np.nan)
        scientific = np.zeros(len(worths), bool)
        for code, number in self.numbers.items():
            digits, _, exponent = number.plain.get(decimal, "").partition("e")
            worths[code], scientific[code] = 10.0 ** -len(digits.partition(".")[2]), bool(exponent)
        worths, scientific = worths[self.shapes.codes], scientific[self.shapes.codes]
        if scientific.any():
            sizes = np.fmax(np.abs(self.values(decimal)[scientific]), np.finfo(float).tiny)
            worths[scientific] *= 10 ** np.floor(np.log10(sizes))
        return worths

    def settle_decimal(self, elsewhere: set[str], separator: str | None) -> str | None:
        """The mark shown by this column, the other columns or the separator. None if it cannot matter."""
        own = self.own_decimal()
        if not self.ambiguous:
            return own
        marks = {"comma" if "," in self.shapes.texts[code] else "point" for code in self.ambiguous}
        if own:
            # One 1.5 typed among 1,234 and 2,345 does not show that their commas group thousands.
            lone = self.votes[own] == 1 and self.shapes.counts[self.ambiguous].sum() > 3
            contested = len(self.votes) > 1 or (
                lone and own not in elsewhere and not self._groups_thousands()
            )
            if marks == {own} or not contested:
                return own
            if separator == "comma":
                return "point"
            raise self._question()
        if separator == "comma" and marks == {"point"}:
            if elsewhere != {"comma"}:
                return "point"
        elif len(elsewhere) == 1:
            return next(iter(elsewhere))
        elif any(self.numbers[code].dollars for code in self.ambiguous) and marks == {"comma"}:
            return "point"
        elif len(marks) == 1 and (decimal := self._usual_decimal(marks.pop(), separator)):
            return decimal
        raise self._question()

    def _groups_thousands(self) -> bool:
        return any(sum(map(self.shapes.texts[code].count, ".,")) > 1 for code in self.numbers)

    def _usual_decimal(self, mark: str, separator: str | None) -> str | None:
        bare = [
            len(number.plain["point"].lstrip("-"))
            for code, number in self.numbers.items()
            if code not in self.ambiguous
        ]
        like_thousands = bool(bare) and max(bare) <= 3  # 950 beside 1.234
        if separator == "comma" or (separator == "spaces" and mark == "point"):
            return "point"
        usual = "comma" if separator == "semicolon" else "point"
        return mark if mark == usual and not like_thousands else None

    def example(self) -> tuple[int, str]:
        """The line and the text of the first cell that the two marks read differently."""
        row = self.shapes.first_row(self.ambiguous[0])
        return int(self.lines[row]), self.shapes.cells[row].as_py()

    def _question(self) -> AmbiguityError:
        line, text = self.example()
        point, comma = meaning(text, "point"), meaning(text, "comma")
        return AmbiguityError(
            f"Line {line:,}, column {quoted(self.name)}: {quoted(text)} could mean {point} or {comma}. "
            "Choose the decimal mark.",
            "decimal",
            {"point": f"Decimal point: {text} is {point}", "comma": f"Decimal comma: {text} is {comma}"},
        )

    def values(self, decimal: str) -> np.ndarray:
        """Correctly rounded doubles, with NaN wherever a cell is not a finite number."""
        plain = {
            code: number.plain[decimal] for code, number in self.numbers.items() if decimal in number.plain
        }
        values = np.full(len(self.lines), np.nan)
        for code, rows, digits in self.shapes.groups(plain):
            template = np.frombuffer(plain[code].encode(), np.uint8)
            slots = np.flatnonzero(is_digit(template))
            text = np.tile(template, (len(rows), 1))
            text[:, slots] = digits[:, : len(slots)]  # any further digit belongs to a unit, as in m2
            offsets = np.arange(len(rows) + 1, dtype=np.int32) * len(template)
            cells = pa.StringArray.from_buffers(len(rows), pa.py_buffer(offsets), pa.py_buffer(text))
            values[rows] = cells.cast(pa.float64()).to_numpy()
        values[np.isinf(values)] = np.nan
        return values

    def is_whole(self, decimal: str) -> bool:
        return all(number.plain.get(decimal, "").lstrip("-").isdigit() for number in self.numbers.values())

    def is_code(self) -> bool:
        """Postal codes and the like: five digits or more, all as long, some with a leading zero."""
        texts = [self.shapes.texts[code] for code in self.numbers]
        even = all(text.isdigit() and len(text) == len(texts[0]) >= _SHORTEST_CODE for text in texts)
        return even and any(text.startswith("0") for text in texts)


def meaning(text: str, decimal: str) -> str:
    number = match_number(text)
    return number.plain[decimal] if number else text
