"""Calls that people try in a notebook, answered with the right one."""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd

from lsq_core.errors import InputError
from lsq_core.models.bound import Model
from lsq_core.models.losses import Loss

FROM_ARRAYS = 'lsq.fit(lsq.Problem(pd.DataFrame({"x": x, "y": y})))'
_MODELS = 'lsq.Line(), lsq.Polynomial(2), lsq.Formula("a*exp(-k*x)") or lsq.CURVES["decay"]'


def from_table(data: object) -> str:
    """The call that fits a table, with its own first columns."""
    names = list(data.columns) if isinstance(data, pd.DataFrame) else []
    x, y, *_ = [*names, "x", "y"]
    return f"lsq.fit(lsq.Problem(data, x={x!r}, y={y!r}))".replace("'", '"')


def check_call(data: object, x: object, y: object, model: object, loss: object) -> None:
    """Of `Problem`."""
    _check_data(data)
    names = [*x, y] if isinstance(x, list | tuple | pd.Index) else [x, y]
    if any(isinstance(name, Model) for name in names):
        raise InputError('Name the columns before the model: lsq.Problem(data, x="x", y="y", model=model).')
    if not all(isinstance(name, Hashable) for name in names):
        raise InputError(f"x and y are names of columns, not their values: {from_table(data)}.")
    if isinstance(model, str):
        kind = "lsq.CURVES[{}]" if model.replace("-", "").isalpha() else "lsq.Formula({})"
        meant = kind.format(f'"{model}"')
        raise InputError(f"The model cannot be plain text. Write model={meant}; models are {_MODELS}.")
    if not isinstance(model, Model):
        raise InputError(f"The model must be a Line, Polynomial or Formula, as in {_MODELS}.")
    if not isinstance(loss, Loss):
        raise InputError("The loss must be lsq.Squares(), lsq.Absolute(), lsq.Huber(1.5) or lsq.Poisson().")


def _check_data(data: object) -> None:
    if isinstance(data, pd.DataFrame):
        return
    if isinstance(data, Mapping):
        if any(isinstance(column, list | tuple | range | np.ndarray) for column in data.values()):
            raise InputError("Make a table of the columns first: lsq.Problem(pd.DataFrame(data), x=…, y=…).")
    elif isinstance(data, str) or hasattr(data, "__fspath__"):
        raise InputError("Read the file first: lsq.Problem(lsq.read_table(path).frame, x=…, y=…).")
    elif hasattr(data, "frame"):
        raise InputError("Give the table's frame: lsq.Problem(table.frame, x=…, y=…).")
    else:
        raise InputError(f"A Problem takes a table and the names of its columns. For arrays: {FROM_ARRAYS}.")
