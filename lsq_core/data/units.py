"""Units as products of powers, such as m·s⁻². Nothing is converted: cm and m stay two symbols."""

import re
from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction

_SUPERSCRIPTS = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
RAISED = str.maketrans("−-0123456789", "⁻" + _SUPERSCRIPTS)
LOWERED = str.maketrans(_SUPERSCRIPTS + "−", "-0123456789-")
_SYMBOL = rf"(?:[^\W\d_{_SUPERSCRIPTS}]|[°%‰$€£])+"
# A bare digit is a power only after a length or time: CO2 is no square.
_FACTOR = re.compile(
    rf"({_SYMBOL})(?:\^?([-−]\d|⁻?[{_SUPERSCRIPTS[1:]}])|\^(\d)|\^\((-?\d/[1-9])\)|(?<=[ms])([23]))?"
)
_WHOLE_POWER = re.compile(r"(?<=[\w)])\^([-−]?\d+)(?![\w.,^])")
_TIMES = re.compile(r"\s*[·⋅*]\s*|\s+")
_LONGEST_SYMBOL = 3  # beside a space; longer ones are words, as in “arbitrary units”
_LARGEST_POWER = 12
_OFFSET_SCALES = ("°C", "°F", "C", "F", "degC", "degF", "ºC")


def with_powers(text: str) -> str:
    """“T²” for “T^2”."""
    return _WHOLE_POWER.sub(lambda power: power[1].translate(RAISED), text)


class Unit:
    """A symbol that is not text stands for a unit that is not known. It can still cancel."""

    def __init__(self, powers: Mapping[Hashable, Fraction | int] | None = None, spelling: str = "") -> None:
        self.powers = {symbol: Fraction(power) for symbol, power in (powers or {}).items() if power}
        self._spelling = spelling

    @classmethod
    def unknown(cls, owner: Hashable) -> "Unit":
        return cls({("unknown", owner): 1})

    @classmethod
    def read(cls, text: str, owner: Hashable = None) -> "Unit":
        """What is no plain product or quotient stays whole. No text is the unknown unit of its `owner`."""
        if not text.strip():
            return cls.unknown(owner)
        above, *below = (part.strip() for part in re.split(r"/(?!\d\))", text))
        parts = [cls() if above == "1" else _product(above), *map(_divisor, below)]
        unit = cls()
        for place, part in enumerate(parts):
            if part is None:
                return cls({f"({text})": 1}, text)
            unit = unit / part if place else part
        return cls(unit.powers, text)

    def __mul__(self, other: "Unit") -> "Unit":
        symbols = self.powers | other.powers
        return Unit({each: self.powers.get(each, 0) + other.powers.get(each, 0) for each in symbols})

    def __truediv__(self, other: "Unit") -> "Unit":
        return self * other**-1

    def __pow__(self, exponent: Fraction | int) -> "Unit":
        return Unit({symbol: power * exponent for symbol, power in self.powers.items()})

    @property
    def has_own_zero(self) -> bool:
        """Whether adding a number may make it another unit, as 273.15 makes °C kelvin."""
        return any(self.powers == {scale: 1} for scale in _OFFSET_SCALES)

    def spelled_like(self, others: Iterable["Unit"]) -> str:
        """As the user wrote it, if one of `others` is the same."""
        same = (other._spelling for other in others if other.powers == self.powers and other._spelling)
        return next(same, str(self)) if self.powers else ""

    def __str__(self) -> str:
        """Empty for a pure number, and for an unknown unit."""
        if self._spelling:
            return self._spelling
        if not all(isinstance(each, str) and abs(n) <= _LARGEST_POWER for each, n in self.powers.items()):
            return ""
        above = [_raised(symbol, power) for symbol, power in self.powers.items() if power > 0]
        below = [_raised(symbol, -power) for symbol, power in self.powers.items() if power < 0]
        if not below:
            return "·".join(above)
        return f"{'·'.join(above) or 1}/" + (below[0] if len(below) == 1 else f"({'·'.join(below)})")


def _raised(symbol: Hashable, power: Fraction) -> str:
    if power.denominator > 1:
        return f"{symbol}^({power})"
    return f"{symbol}{'' if power == 1 else str(power).translate(RAISED)}"


def _divisor(text: str) -> Unit | None:
    """Without brackets a product is ambiguous there, as in J/kg K."""
    if text.startswith("(") and text.endswith(")"):
        return _product(text[1:-1])
    return None if _TIMES.search(text) else _product(text)


def _product(text: str) -> Unit | None:
    unit = Unit()
    for factor in _TIMES.split(text):
        found = _FACTOR.fullmatch(factor)
        if not found or found[1] == "per" or (" " in text and len(found[1]) > _LONGEST_SYMBOL):
            return None
        power = next(filter(None, found.groups()[1:]), "1")
        unit *= Unit({found[1]: Fraction(power.translate(LOWERED))})
    return unit
