"""Arithmetic on named values: a computed column, or something worked out from a fit's parameters."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from lsq_core.common import Array
from lsq_core.data.units import Unit
from lsq_core.errors import InputError
from lsq_core.models.formula.dimensions import result_unit
from lsq_core.models.formula.evaluation import failure, fill_slopes, node_values
from lsq_core.models.formula.source import write
from lsq_core.models.formula.syntax.names import Names, listed
from lsq_core.models.formula.syntax.parser import parse, refuse_call, refuse_long
from lsq_core.models.formula.syntax.tokens import Token
from lsq_core.models.formula.tree import Node, Tree


class Expression:
    """Parsed against the whitelist of formulas, and never run.

    Args:
        text: A name in it may be whole, or lack its unit, and may stand in backticks.
        names: Those that it may use.
        *symbols: Short forms of the names, in place of those of columns. A name such as “x^2” then goes
            before the arithmetic that it looks like.

    Example:
        >>> square = Expression("T^2", ["L (m)", "T (s)"])
        >>> square.used, square.unit({"T (s)": "s"})
        (('T (s)',), 's²')
    """

    def __init__(self, text: str, names: Iterable[str], *symbols: Mapping[str, str]) -> None:
        if not isinstance(text, str) or not text.strip():
            raise InputError("Type an expression, such as 2*pi/w.")
        refuse_long(text)
        names = list(names)
        known = Names(names, *symbols) if symbols else Names.of_columns(names)
        places: dict[str, int] = {}

        def leaf(token: Token, following: Token) -> Node:
            if token.name in known:
                return Node("par", places.setdefault(known.meaning(token), len(places)))
            refuse_call(token, following)
            raise token.mistake(_unknown(token.name, names))

        nodes = parse(known.tokens(text, over_arithmetic=bool(symbols)), leaf, known)
        self.text, self.used = text.strip(), tuple(places)
        self.tree = Tree(nodes, self.used, (), self.text)

    def __repr__(self) -> str:
        return f"Expression({self.text!r})"

    @np.errstate(all="ignore")
    def evaluate(self, values: Mapping[str, ArrayLike]) -> tuple[Array, dict[str, Array]]:
        """The value, and its exact derivative by each name used. NaN or inf where it is undefined."""
        if not self.used:
            return node_values(self.tree, np.empty(0), [])[-1], {}
        columns = np.array(np.broadcast_arrays(*(values[name] for name in self.used)), dtype=float)
        shape, sets = columns.shape[1:], columns.reshape(len(self.used), -1).T
        results, slopes = node_values(self.tree, sets, []), np.empty((*sets.shape, 1))
        fill_slopes(self.tree, results, tuple(range(len(self.used))), slopes)
        by_name = {name: slopes[:, place].reshape(shape)[()] for place, name in enumerate(self.used)}
        return results[-1].reshape(shape)[()], by_name

    @np.errstate(all="ignore")
    def failure(self, values: Mapping[str, float]) -> str:
        """Why it is not finite at these values, as in “divides by zero”."""
        return failure(self.tree, np.array([values[name] for name in self.used]), [])

    def source(self, language: str = "text", names: Mapping[str, str] | None = None) -> str:
        """As "r", "python" or "text". Each replacement in `names` is one term: a name, number or call."""
        return write(self.tree, language, names or {})

    def unit(self, units: Mapping[str, str | Unit], spellings: Iterable[Unit] = ()) -> str:
        """The result's, or "" if it has none or that cannot be known. A name's "" is an unknown unit."""
        given = [units.get(name, "") for name in self.used]
        parsed = [
            unit if isinstance(unit, Unit) else Unit.read(unit, owner=name)
            for name, unit in zip(self.used, given, strict=True)
        ]
        return result_unit(self.tree, parsed).spelled_like([*parsed, *spellings])


def _unknown(name: str, names: list[str]) -> str:
    if name == "e":
        return "“e” is not known here. For a power of e, write exp(…)."
    return (
        f"“{name}” is not known here. Use {listed([n for n in names if n.startswith(f'{name}[')] or names)}."
    )
