"""A model's equation: its two sides, and which of its names are predictors and which are parameters."""

import re
from functools import lru_cache

from lsq_core.errors import InputError
from lsq_core.models.formula.syntax.names import Names, letter, listed, symbol, typed
from lsq_core.models.formula.syntax.parser import parse, refuse_call, refuse_long
from lsq_core.models.formula.syntax.tokens import Token, folded
from lsq_core.models.formula.tree import Node, Tree

MAX_PARAMETERS = 10
MAX_NAME_LENGTH = 30

_EXAMPLE = "a*exp(-k*x) + c"
_LEFT_SIDE = re.compile(r"((?:`[^`]*`|[^`=~])+)[=~]")
_ANY_RESPONSE = ("y", "Y", "f")
_ARGUMENTS = re.compile(r"(?<=\S)\([^()]*\)$")  # as in f(x) and T(L)
_PREDICTOR = re.compile(r"x([1-9][0-9]?)?")
_QUOTED = re.compile(r"`[^`]*`")
# Not within a longer name, such as “max”, “x position” or “x (m)”.
_LONE_X = re.compile(rf"(?<![^\W\d]){_PREDICTOR.pattern}(?!\w|\s+[\w(\[])")
# Code, a dangling operator, or no name at all.
_HOPELESS = re.compile(r"__|;|['\"].*['\"]|[-+*/^]\s*$|^[\W\d]*$")


def sides(text: str) -> tuple[str, str]:
    """The left side, if there is one, and the right."""
    refuse_long(text)
    found = _LEFT_SIDE.match(text)
    left, right = (found[1].strip(), text[found.end() :]) if found else ("", text)
    if not right.strip():
        raise InputError(f"The formula is empty. Type one such as {_EXAMPLE}.")
    return left, right


def needs_columns(text: str) -> bool:
    """Whether their names could change how it reads, or make sense of it."""
    right = _QUOTED.sub("name", sides(text)[1])
    return not (is_in_x(text) or _HOPELESS.search(right) or right.count("(") != right.count(")"))


def is_in_x(text: str) -> bool:
    return bool(_LONE_X.search(_QUOTED.sub("", sides(text)[1])))


@lru_cache(maxsize=256)
def read_equation(text: str, columns: tuple[str, ...] = (), by_letter: bool = False) -> Tree:
    """The predictors are the `columns`, by their names. With no columns they are x, or x1, x2, …"""
    right = sides(text)[1]
    leaves = _Leaves(columns, Names.of_columns(columns, by_letter=by_letter))
    nodes = parse(leaves.names.tokens(text, len(text) - len(right)), leaves.leaf, leaves.names)
    if not leaves.parameters:
        raise InputError(f"The formula has no parameter to fit. Add one, as in {_EXAMPLE}.")
    predictors = tuple(sorted(leaves.predictors, key=predictor_place))
    return Tree(nodes, tuple(leaves.parameters), predictors, " ".join(right.split()))


def read_for_columns(text: str, columns: tuple[str, ...], response: str) -> Tree:
    """In x if it has one, and otherwise in the names of these chosen columns."""
    left = sides(text)[0]
    _check_left_side(left, response)
    if is_in_x(text) and not _names_columns(read_equation(text), columns):
        tree = read_equation(text)
    else:
        tree = read_equation(text, columns)
        if len(tree.predictors) < len(columns):
            tree = read_equation(text, columns, by_letter=True)
    for name in tree.parameters:
        if name == "y" or name == folded(left):
            raise InputError(f"{name} is what the formula predicts. Give this parameter another name.")
    if not tree.predictors:
        _refuse_constant(tree.parameters, columns)
    return tree


def predictor_place(predictor: str) -> int:
    return int(predictor[1:] or 1) - 1


def _names_columns(tree: Tree, columns: tuple[str, ...]) -> bool:
    """Whether its x or x2 is a column's own name, as it is if they do not count off the columns."""
    counts_off = len(tree.predictors) == tree.predictor_count == len(columns)
    return not counts_off and any(symbol(column) in tree.predictors for column in columns)


def _check_left_side(left: str, response: str) -> None:
    accepted = {"", *_ANY_RESPONSE, *map(folded, (response, symbol(response), letter(response)))}
    if not accepted & {folded(each).strip("`") for each in (left, _ARGUMENTS.sub("", left))}:
        raise InputError(
            f"The left side is “{left}”, but the chosen y is “{response}”. "
            f"Write {typed(symbol(response))} = …, or choose a column “{left}” as y."
        )


def _refuse_constant(parameters: tuple[str, ...], columns: tuple[str, ...]) -> None:
    for name in parameters:
        if name[-1] in "xX" and len(name) <= 2:
            meant = "*".join([*name[:-1], "x"])
            raise InputError(f"“{name}” is read as a parameter, so the formula has no x. Write {meant}.")
    if len(parameters) > 1:  # one alone fits the mean
        raise InputError(
            f"The formula does not use the chosen x, {listed(columns)}: it has only {', '.join(parameters)}. "
            f"Call the predictor {typed(symbol(columns[0]))} or x, or choose another column as x."
        )


class _Leaves:
    """Sorts names into predictors and parameters, each in order of first appearance."""

    def __init__(self, columns: tuple[str, ...], names: Names) -> None:
        self.columns, self.names = columns, names
        self.parameters: list[str] = []
        self.predictors: set[str] = set()

    def leaf(self, token: Token, following: Token) -> Node:
        if token.name in self.names:
            place = self.columns.index(self.names.meaning(token))
            return self.predictor("x" if len(self.columns) == 1 else f"x{place + 1}", token)
        if token.kind == "quoted":
            raise token.mistake(
                f"“{token.name}” is not a chosen x. Choose that column, and use no x beside it."
            )
        if _PREDICTOR.fullmatch(token.name):
            return self.predictor(token.name, token)
        return self.parameter(token, following)

    def predictor(self, name: str, token: Token) -> Node:
        self.predictors.add(name)
        if "x" in self.predictors and len(self.predictors) > 1:
            raise token.mistake(
                "x is mixed with numbered predictors. Use x alone, or x1, x2, …; "
                "write a power as x^2, and give a parameter another name."
            )
        return Node("x", predictor_place(name))

    def parameter(self, token: Token, following: Token) -> Node:
        name = token.name
        if len(name) > MAX_NAME_LENGTH:
            raise token.mistake(f"a name may have up to {MAX_NAME_LENGTH} characters. Shorten it.")
        refuse_call(token, following)
        if name == "e" and following.meaning == "^":
            raise token.mistake("“e” would be fitted as a parameter. Write exp(…), or give it another name.")
        if name not in self.parameters:
            self.parameters.append(name)
        if len(self.parameters) > MAX_PARAMETERS:
            raise token.mistake(f"a formula may have up to {MAX_PARAMETERS} parameters. Remove “{name}”.")
        return Node("par", self.parameters.index(name))
