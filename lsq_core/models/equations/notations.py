"""How each piece of mathematics is spelled as plain text, in LaTeX and in MathML."""

import html
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from lsq_core.data.units import LOWERED, RAISED

_GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_LATEX_CHARACTERS = (
    {character: "\\" + character for character in "#$%&_{} "}
    | {letter: f"\\{name} " for name, letter in _GREEK.items()}
    | {letter.upper(): f"\\{name.title()} " for name, letter in _GREEK.items() if letter in "γδθλξπσυφψω"}
    | {"\\": r"\backslash ", "^": r"\hat{\ }", "~": r"\sim ", "·": r"\cdot ", "°": r"{}^\circ ", "−": "-"}
    | {"\u00b5": r"\mu ", "\u2126": r"\Omega "}
)
_LATEX_PART = re.compile(r"([⁻⁰¹²³⁴-⁹]+)|\^(\d+|\(\d/\d\))|(.)", re.DOTALL)
_SUBSCRIPTED = re.compile(r"([^\W\d_]+)(\d+)")


def latex_text(text: str) -> str:
    """Users' text, upright and inert, for math mode."""

    def escaped(part: re.Match) -> str:
        if not part[3]:
            return f"{{}}^{{{part[0].translate(LOWERED).strip('^()')}}}"
        character = part[3] if part[3].isprintable() else " "
        return _LATEX_CHARACTERS.get(
            character, character if character.isascii() else rf"\text{{{character}}}"
        )

    return rf"\mathrm{{{_LATEX_PART.sub(escaped, text)}}}"


@dataclass(frozen=True)
class Notation:
    """Texts are formats, with a place for each operand."""

    word: Callable[[str], str]  # a name, escaped
    number: str
    subscript: str
    equals: str
    signs: dict[str, str]  # +, - and *
    negative: str
    brackets: str
    power: Callable[[str, str], str]
    functions: dict[str, str]  # those not written as a name and brackets
    fraction: str = ""  # stacked, where the notation can

    def name(self, name: str) -> str:
        found = _SUBSCRIPTED.fullmatch(name) if self.subscript else None
        if found:
            return self.subscript.format(self.word(found[1]), self.number.format(found[2]))
        return self.word(name)


def _text_power(base: str, exponent: str) -> str:
    is_whole = exponent.removeprefix("−").isdecimal()
    return base + exponent.translate(RAISED) if is_whole else f"{base}^{exponent}"


def _latex_word(name: str) -> str:
    name = _GREEK.get(name, name)
    if len(name) == 1 and (name.isascii() or name in _LATEX_CHARACTERS):
        return _LATEX_CHARACTERS.get(name, name)
    return latex_text(name)


TEXT = Notation(
    word=str,
    number="{}",
    subscript="",
    equals=" = ",
    signs={"+": " + ", "-": " − ", "*": "·", "/": "/"},
    negative="−{}",
    brackets="({})",
    power=_text_power,
    functions={"sqrt": "√({})", "abs": "|{}|"},
)
LATEX = Notation(
    word=_latex_word,
    number="{}",
    subscript="{}_{{{}}}",
    equals=" = ",
    signs={"+": " + ", "-": " - ", "*": r" \cdot "},
    negative="-{}",
    brackets=r"\left({}\right)",
    power="{{{}}}^{{{}}}".format,
    functions={"sqrt": r"\sqrt{{{}}}", "abs": r"\left|{}\right|"},
    fraction=r"\frac{{{}}}{{{}}}",
)
MATHML = Notation(
    word=lambda name: f"<mi>{html.escape(_GREEK.get(name, name))}</mi>",
    number="<mn>{}</mn>",
    subscript="<msub>{}{}</msub>",
    equals="<mo>=</mo>",
    signs={"+": "<mo>+</mo>", "-": "<mo>−</mo>", "*": "<mo>·</mo>"},
    negative='<mo form="prefix">−</mo>{}',
    brackets="<mrow><mo>(</mo>{}<mo>)</mo></mrow>",
    power="<msup><mrow>{}</mrow><mrow>{}</mrow></msup>".format,
    functions={"sqrt": "<msqrt>{}</msqrt>", "abs": "<mrow><mo>|</mo>{}<mo>|</mo></mrow>"},
    fraction="<mfrac><mrow>{}</mrow><mrow>{}</mrow></mfrac>",
)
