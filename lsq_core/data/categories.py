"""Any column read as groups of rows, be it text or numbers."""

import numpy as np
import pandas as pd

from lsq_core.data.columns import MAX_LEVELS, Column, level_order, read_column
from lsq_core.errors import InputError


def _category_text(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def categories(table: pd.DataFrame, most: int = 12) -> dict[str, list[str]]:
    """The columns that split the rows into a few groups, with each group's name."""
    found = {}
    for name, column in table.items():
        if column.dtype.kind != "M" and column.iloc[:500].nunique() <= most:
            values = column.dropna().unique().tolist()
            if 2 <= len(values) <= min(most, len(column) / 3):
                values.sort(key=level_order if isinstance(values[0], str) else None)
                found[str(name)] = [_category_text(value) for value in values]
    return found


def in_category(column: pd.Series, category: str) -> np.ndarray:
    codes, values = pd.factorize(column)
    return np.array([*(_category_text(value) == category for value in values.tolist()), False])[codes]


def read_groups(table: pd.DataFrame, name: str) -> Column:
    """Numbers and dates keep their own order."""
    column = read_column(table, name)
    if column.levels is not None:
        return column
    codes, values = pd.factorize(table[name], sort=True)
    if len(values) > MAX_LEVELS:
        raise InputError(
            f"“{name}” holds {len(values):,} different values, and there may be up to {MAX_LEVELS} groups. "
            "Choose another column."
        )
    levels = tuple(_category_text(value).removesuffix(" 00:00:00") for value in values.tolist())
    return Column(name, np.where(codes < 0, np.nan, codes), levels)
