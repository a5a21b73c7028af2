"""How one cell may spell a number, a date, a unit or a missing value."""

import re
from enum import Enum
from typing import NamedTuple

MISSING = frozenset(
    {"", ".", "..", "...", "…", "-", "--", "---", "–", "—", "−", "?", ":", "\\n", "<na>", "n.a.", "-nan"}
    | {"na", "n/a", "nan", "nat", "null", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
    | {"#nv", "#wert!", "#zahl!", "#valeur!", "#n/d", "#¡div/0!"}
)

_PREFIXED_UNIT = r"[kcmdnpµμuMGh]?(?:m|g|s|l|L|V|A|W|J|N|Pa|Hz|Ω|mol|M|Wh|eV|bar|K|F|T)"
_NAMED_UNIT = (
    r"[°º] ?[CFK]?|[℃℉‰C]|(?i:deg(?:rees?)? ?[CFK]?|secs?|seconds?|mins?|minutes?|h|hrs?|hours?|d|days?"
    r"|weeks?|mo|months?|yrs?|years?|in|inch(?:es)?|ft|mi|miles?|mph|lbs?|oz|ha|pp[mb]|rpm|bpm|db|psi|atm|mmHg|rad"
    r"|k?cal|volts?|amps?|ohms?|met(?:er|re)s?|grams?|USD|EUR|GBP|CHF|kr|zł)"
)
_ONE_UNIT = rf"(?:{_PREFIXED_UNIT}|{_NAMED_UNIT})(?:\^?-?[123]|[²³])?"
UNIT = rf"{_ONE_UNIT}(?:[/·*]{_ONE_UNIT})*"

_CURRENCY = r"(?:US|[RACS])?\$|[€£¥₹₩₽₺₪¢]"
_MINUS = r"\-−–‐‑－"
PLUS_MINUS = r"±|\+/?[-−]"
# In (1.2 ± 0.1)e-3, what follows the bracket belongs to both numbers.
BRACKETED_ERROR = rf"^\((.*\d) *(?:{PLUS_MINUS}) *(.*\d)\)(.*)$", r"\1\3±\2\3"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[+±{_MINUS}])?\s*(?:(?P<currency>{_CURRENCY})\s*(?P<inner>[({_MINUS}])?)?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’\s]*[0-9])?\.?)"
    rf"(?:[eED](?P<exponent_sign>[+{_MINUS}])?(?P<exponent>[0-9]+))?(?P<trailing>-)?"
    rf"(?:\s*(?:%|{UNIT})?\s*(?:{PLUS_MINUS})\s*(?P<error>[0-9.,]+(?:[eE][+{_MINUS}]?[0-9]+)?))?"
    rf"\s*(?:(?P<percent>%)|{_CURRENCY}|(?P<unit>{UNIT}))?(?P<close>\))?"
)
# Thousands come in threes, or in India's twos and a three, and never start with a zero.
_DIGITS = {
    decimal: re.compile(
        rf"(?P<whole>[0-9]*|[1-9][0-9]{{0,2}}(?:[{group}'’ \xa0\u202f\u2009][0-9]{{3}})+"
        rf"|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}}(?!,))(?:[{mark}](?P<fraction>[0-9]*))?"
    )
    for decimal, mark, group in (("point", ".", ","), ("comma", ",", "."))
}

MONTHS = {
    name: month
    for month, names in enumerate(
        (
            "jan january januar",
            "feb february februar",
            "mar march mär märz mrz",
            "apr april",
            "may mai",
            "jun june juni",
            "jul july juli",
            "aug august",
            "sep sept september",
            "oct october okt oktober",
            "nov november",
            "dec december dez dezember",
        ),
        start=1,
    )
    for name in names.split()
}
_MONTH = rf"(?P<name>{'|'.join(MONTHS)})\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_TIME = (
    r"(?P<hour>\d{1,4}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9}))?)?"
    r"(?:[ \u202f]?(?P<half>[AP])\.?M\.?)?"
    r" ?(?:Z|UTC|GMT)?(?:(?P<zone_sign>[+-])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DATES = [
    re.compile(pattern, re.IGNORECASE | re.ASCII)
    for pattern in (
        *(
            rf"{_WEEKDAY}{day}(?:(?:T|_|,? +){_TIME})?"
            for day in (
                r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
                r"(?P<year>\d{4})[年년] ?(?P<month>\d\d?)[月월] ?(?P<day>\d\d?)[日일]",
                # One of `left` and `right` is the day and the other the month. 1.2.10 is a section number.
                rf"(?!\d\.\d\d?\.\d\d$)(?P<left>\d\d?)(?P<mark>[-/.])(?P<right>\d\d?)(?P=mark){_YEAR}",
                rf"(?P<day>\d\d?)\.?[- /]?{_MONTH}[- /]?{_YEAR}",
                rf"{_MONTH}[- ](?P<day>\d\d?)(?:st|nd|rd|th)?,?[- ]{_YEAR}",
                rf"(?P<year>\d{{4}})[- ]{_MONTH}(?:[- ](?P<day>\d\d?))?",
            )
        ),
        r"(?P<year>\d{4})[-/M](?P<month>\d\d)",
        r"(?P<month>\d\d?)/(?P<year>\d{4})",
        r"(?P<year>\d{4})[- ]?Q(?P<quarter>\d)",
        rf"{_MONTH}[- ](?P<year>\d{{4}}|(?<=-)\d\d)",  # Excel writes a month as Jan-24
        _TIME,
        r"(?P<minute>\d{1,3}):(?P<second>\d\d)[.,](?P<fraction>\d{1,9})",  # a stopwatch
    )
]
_LONGEST_NUMBER = 100  # characters
_DIGIT = re.compile("[0-9]")
COMMENT_MARK = r"#+|%|//|/\*|!"
FULL_WIDTH = "０１２３４５６７８９．，＋－：／％ｅＥ"
NARROW = str.maketrans(FULL_WIDTH, "0123456789.,+-:/%eE")


class Kind(Enum):
    MISSING = "missing"
    VALUE = "a number or a date"
    WORD = "anything else"


class Number(NamedTuple):
    plain: dict[str, str]  # for each decimal mark that can read it, the number as Python would spell it
    unit: str
    dollars: bool  # dollars and pounds go with a decimal point


def spread_bracket(cell: str) -> str:
    return re.sub(*BRACKETED_ERROR, cell) if cell.startswith("(") else cell


def match_number(cell: str) -> Number | None:
    match = _NUMBER.fullmatch(cell.translate(NARROW)) if len(cell) < _LONGEST_NUMBER else None
    if not match or bool(match["close"]) != bool(match["open"] or match["inner"] == "("):
        return None
    if match["exponent"] and "D" in cell and not match["exponent_sign"]:
        return None  # Fortran signs its D; 3D2 is a label
    is_negative = match["sign"] not in (None, "+", "±") or any(match.group("inner", "open", "trailing"))
    sign = "-" if is_negative else ""
    exponent_sign = "" if match["exponent_sign"] in (None, "+") else "-"
    exponent = f"e{exponent_sign}{match['exponent']}" if match["exponent"] else ""
    plain = {}
    for decimal, pattern in _DIGITS.items():
        if digits := pattern.fullmatch(match["digits"]):
            whole = "".join(_DIGIT.findall(digits["whole"]))
            if exponent and whole != digits["whole"]:
                continue
            fraction = f".{digits['fraction']}" if digits["fraction"] else ""
            plain[decimal] = sign + whole + fraction + exponent
    unit = "" if match["error"] else match["percent"] or match["unit"] or ""
    return Number(plain, unit, match["currency"] in ("$", "£", "US$")) if plain else None


def match_date(cell: str) -> re.Match[str] | None:
    cell = cell.translate(NARROW)
    return next(filter(None, (pattern.fullmatch(cell) for pattern in _DATES)), None)


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_comment(cell: str) -> bool:
    """Whether a row that starts with this cell is a comment. #N/A is not, nor are labels such as #12."""
    return (
        bool(re.match(COMMENT_MARK, cell))
        and not is_missing(cell)
        and not re.fullmatch(r"#[0-9a-fA-F]{6}|#\d+", cell)
    )


def kind_of(cell: str) -> Kind:
    if is_missing(cell):
        return Kind.MISSING
    is_value = re.search(r"\d", cell) and (match_number(spread_bracket(cell)) or match_date(cell))
    return Kind.VALUE if is_value else Kind.WORD
