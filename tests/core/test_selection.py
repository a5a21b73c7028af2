import math

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from lsq_core.diagnostics import rows_to_show
from lsq_core.selection import Selection, categories, select

TABLE = pd.DataFrame(
    {
        "x": [1, 2, 3, 4, np.nan, 6, 7],
        "y": [2, 4, -1, 8, 10, 12, 14],
        "kind": list("aaaaaba"),
        "note": [1, 2, 3, np.nan, 5, 6, 7],
    }
)


def test_every_dropped_row_has_one_reason():
    chosen = select(
        TABLE,
        Selection(("x",), "y", y_transform="log", keep=("kind", "a"), complete_rows=True, left_out=(0,)),
    )
    assert {reason: rows.tolist() for reason, rows in chosen.dropped.items()} == {
        "kind is not a": [5],
        "no value for x": [4],
        "log(y) is undefined": [2],
        "a gap in another column": [3],
        "left out by hand": [0],
    }
    assert_allclose(chosen.y.values, np.log([4, 14]))


def test_error_bars_follow_a_transform():
    chosen = select(TABLE, Selection(("x",), "y", "note", weight_is_error=True, y_transform="log"))
    assert_allclose(chosen.weight.values, [1 / 2, 2 / 4, 6 / 12, 7 / 14])


def test_points_can_be_moved_added_and_removed():
    edits = ((0, 9, 9), (7, 5, 5), (1, math.nan, math.nan), (0, 1.5, 3))
    chosen = select(TABLE, Selection(("x",), "y", edits=edits))
    assert chosen.x[0].values.tolist() == [1.5, 3, 4, 6, 7, 5]
    assert chosen.rows.tolist() == [0, 2, 3, 5, 6, 7]


def test_centring_and_scaling():
    values = select(TABLE, Selection(("x",), "y", centre=True, scale=True)).x[0].values
    assert (values.mean(), values.std(ddof=1)) == pytest.approx((0, 1))


def test_categories_are_the_columns_with_a_few_groups():
    assert categories(TABLE) == {"kind": ["a", "b"]}


def test_a_large_sample_keeps_its_extremes():
    values = np.random.default_rng(1).standard_cauchy(50_000)
    rows = rows_to_show(values)
    assert len(set(rows)) == 2_000
    order = values.argsort()
    assert {*order[:20], *order[-20:]} <= set(rows)
