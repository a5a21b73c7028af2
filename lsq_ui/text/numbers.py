"""Numbers for people to read."""

import math

UNDEFINED = "–"
MOST_DIGITS = 15  # that a double always holds
_SMALLEST_P = 1e-300


def number(value: float, digits: int = 4) -> str:
    """To this many significant digits, or to the units if those are more."""
    if math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    text = f"{value:.{digits - 1}e}"
    lead, _, exponent = text.partition("e")
    power = int(exponent)
    is_plain = -5 < power < max(digits, 7)
    decimals = max(digits - 1 - power, 0)
    text = f"{value:.{decimals}f}" if is_plain else f"{lead}e{power}"
    return text.replace("-", "−")


def p_value(value: float) -> str:
    return "< 1e−300" if value < _SMALLEST_P else number(value, 3)


def count(amount: int, thing: str) -> str:
    """Such as “1 row” or “1,200 rows”."""
    return f"{amount:,} {thing}{'' if amount == 1 else 's'}"


def duration(seconds: float) -> str:
    if math.isnan(seconds):
        return UNDEFINED
    return f"{number(seconds * 1000, 2)} ms" if seconds < 1 else f"{number(seconds, 2)} s"


def digits_to_differ(low: float, high: float, least: int = 4) -> int:
    """Enough significant digits to show the gap between two numbers."""
    size, gap = max(abs(low), abs(high)), abs(high - low)
    return (
        min(max(math.ceil(math.log10(size / gap)) + 2, least), MOST_DIGITS) if 0 < gap < math.inf else least
    )


def plus_minus(value: float, error: float) -> str:
    """Both to the same decimal place: the error's third digit."""
    if not (value and 0 < error < math.inf):
        return f"{number(value)} ± {number(error, 3)}"
    digits = 3 + math.floor(math.log10(abs(value))) - math.floor(math.log10(error))
    return f"{number(value, min(max(digits, 1), MOST_DIGITS))} ± {number(error, 3)}"
