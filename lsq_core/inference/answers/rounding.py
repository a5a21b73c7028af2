"""A value rounded to its uncertainty.

The uncertainty keeps two digits if they are 10 to 35, and otherwise one. The value ends at the same place.
"""

import math
from decimal import Decimal
from typing import NamedTuple

_MOST_DIGITS = 15  # that a double always holds
_BARE_DIGITS = 6  # of a value with no uncertainty
_LARGEST_PAIR = 35
_PLAIN_POWERS = range(-3, 5)  # of ten, that are written out


class Rounded(NamedTuple):
    value: str
    error: str  # empty if there is none
    power: int = 0  # of ten, which multiplies both


def rounded(value: float, error: float, *, all_digits: bool = False) -> Rounded:
    """`value` must be finite. An `error` that is not is left out, and one of only rounding becomes 0."""
    has_error = math.isfinite(error)
    if all_digits:
        shown, spread = _cut(value, _MOST_DIGITS), _cut(error if has_error else 0, _MOST_DIGITS)
    elif has_error and error > abs(value) * 10.0 ** (1 - _MOST_DIGITS):
        spread = _rounded_error(error)
        shown = Decimal(value).quantize(spread)
    else:
        shown, spread = _cut(value, _BARE_DIGITS), Decimal(0)
    power = max(abs(shown), spread).adjusted()
    reaches_units = power > 0 and int(shown.as_tuple().exponent) <= 0  # so no zero is only a filler
    if power in _PLAIN_POWERS or reaches_units:
        power = 0
    value_text = f"{(shown or abs(shown)).scaleb(-power):f}"  # a zero has no sign
    error_text = f"{spread.scaleb(-power):f}" if spread else "0"
    return Rounded(value_text, error_text if has_error else "", power)


def _cut(number: float, digits: int) -> Decimal:
    return Decimal(f"{number:.{digits}g}")


def _rounded_error(error: float) -> Decimal:
    pair = Decimal(f"{error:.1e}")
    if pair.scaleb(1 - pair.adjusted()) <= _LARGEST_PAIR:
        return pair
    single = Decimal(f"{error:.0e}")
    return Decimal(f"{single:.1e}") if single.adjusted() > pair.adjusted() else single  # 0.096 is 0.10
