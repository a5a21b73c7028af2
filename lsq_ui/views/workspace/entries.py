"""Numbers as people type them into a box, with a decimal point or a decimal comma."""

import re

from lsq_core import InputError

_EITHER_WAY = re.compile(r"[+−-]?[1-9][0-9]{0,2},[0-9]{3}")


def with_point(text: str) -> str:
    """One number, as a setting takes it."""
    text = text.strip()
    if _EITHER_WAY.fullmatch(text):
        decimal, whole = text.replace(",", "."), text.replace(",", "")
        raise InputError(f"“{text}” could be {decimal} or {whole}. Type one of those.")
    return text.replace(",", ".") if text.count(",") == 1 and "." not in text else text


def several_with_points(text: str) -> list[str]:
    """Spaces and semicolons part numbers. So does a comma before a space, or among decimal points."""
    parts = re.split(r"[,;\s]+" if "." in text else r"(?:,\s|[;\s])+", text.strip(" ,;"))
    if any(part.count(",") > 1 for part in parts):
        raise InputError("Put a space between one number and the next.")
    return [with_point(part) for part in parts if part]
