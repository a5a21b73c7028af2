"""A model as people write it: an equation in the columns' own names, whose parameters have units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import singledispatch

from lsq_core.data.columns import Column, split_unit
from lsq_core.data.units import Unit
from lsq_core.models.bound import Model
from lsq_core.models.equations.notations import LATEX, MATHML, TEXT, Notation
from lsq_core.models.equations.typesetting import typeset
from lsq_core.models.formula import Formula
from lsq_core.models.formula.dimensions import parameter_units
from lsq_core.models.formula.syntax.names import symbol
from lsq_core.models.formula.tree import Node, Tree
from lsq_core.models.linear import Polynomial
from lsq_core.models.linear.design import Design


def column_unit(column: Column) -> Unit:
    if column.name.startswith("scaled "):  # by `Selection`, which leaves the old unit in the name
        return Unit.unknown(column.name)
    return Unit.read(column.time_unit if column.first_date else split_unit(column.name)[1], column.name)


@dataclass(frozen=True)
class Equation:
    """Its methods take `values`, texts of numbers by parameter, to show in place of those names.

    Example:
        >>> import lsq_core as lsq
        >>> equation = lsq.fit(lsq.Problem(lsq.simulate())).equation
        >>> equation.text(), equation.text({"intercept": "3", "slope": "-2"})
        ('y = intercept + slope·x', 'y = 3 − 2·x')
    """

    tree: Tree
    labels: Sequence[str]  # of the parameters
    variables: Sequence[tuple[str, Unit]]  # what the tree's x stand for
    response: Column

    @classmethod
    def of(cls, model: Model, predictors: Sequence[Column], response: Column) -> "Equation":
        """`model` as it reads beside these columns; see `Model.for_columns`."""
        return _equation(model, predictors, response)

    @property
    def units(self) -> dict[str, Unit]:
        found = parameter_units(self.tree, [unit for _, unit in self.variables], column_unit(self.response))
        return dict(zip(self.tree.parameters, found, strict=True))

    def text(self, values: Mapping[str, str] | None = None) -> str:
        return self._written(TEXT, values or {})

    def latex(self, values: Mapping[str, str] | None = None) -> str:
        """For math mode."""
        return self._written(LATEX, values or {})

    def mathml(self, values: Mapping[str, str] | None = None) -> str:
        """Names are escaped."""
        return f"<math>{self._written(MATHML, values or {})}</math>"

    def _written(self, notation: Notation, values: Mapping[str, str]) -> str:
        # A column that is named like a parameter would make the equation say something else.
        taken = {
            label for name, label in zip(self.tree.parameters, self.labels, strict=True) if name not in values
        }
        x = [name for name, _ in self.variables]
        if taken.intersection(x):
            x = ["x"] if len(x) == 1 else [f"x{place}" for place in range(1, len(x) + 1)]
        y = "y" if symbol(self.response.name) in taken else symbol(self.response.name)
        return notation.name(y) + notation.equals + typeset(self.tree, notation, self.labels, x, values)


def _variables(predictors: Sequence[Column]) -> list[tuple[str, Unit]]:
    return [(symbol(column.name), column_unit(column)) for column in predictors]


@singledispatch
def _equation(model: Model, predictors: Sequence[Column], response: Column) -> Equation:
    raise NotImplementedError(f"{type(model).__name__} has no equation.")


@_equation.register
def _of_formula(model: Formula, predictors: Sequence[Column], response: Column) -> Equation:
    return Equation(model.tree, model.parameters, _variables(predictors), response)


@_equation.register
def _of_polynomial(model: Polynomial, predictors: Sequence[Column], response: Column) -> Equation:
    design, variables = Design(int(model.degree), model.intercept, predictors), _variables(predictors)
    nodes: list[Node] = []

    def add(node: Node) -> int:
        nodes.append(node)
        return len(nodes) - 1

    total = 0
    for place, term in enumerate(design.terms):
        product = add(Node("par", place))
        if term.predictor is not None:
            column = predictors[term.predictor]
            if column.levels and term.level is not None:
                variables.append((f"[{column.name} is {column.levels[term.level]}]", Unit()))
            factor = add(Node("x", len(variables) - 1 if column.levels else term.predictor))
            if term.power > 1:
                factor = add(Node("op", "^", (factor, add(Node("num", float(term.power))))))
            product = add(Node("op", "*", (product, factor)))
        total = add(Node("op", "+", (total, product))) if place else product
    # A coefficient is named after its term, and “x·x” would not read as one.
    labels = [
        name if design.is_line or term.predictor is None else f"b{place + (not model.intercept)}"
        for place, (name, term) in enumerate(zip(design.names, design.terms, strict=True))
    ]
    return Equation(Tree(tuple(nodes), design.names, (), ""), labels, variables, response)
