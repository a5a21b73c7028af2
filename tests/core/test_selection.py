import math

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from lsq_core.data.categories import categories
from lsq_core.data.selection import Selection, select
from lsq_core.inference.diagnostics import rows_to_show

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


def test_levels_sort_as_in_r():
    # levels(factor(x)) in R 4.2.2 under en_US.UTF-8
    in_r = ["_x", "-/-", "+/-", "+/+", "<5", ">5", "10", "5-10", "9", "Élevé", "Faible", "Moyen"]
    in_r += ["New York", "Newark", "wt", "WT"]
    table = pd.DataFrame({"kind": sorted(in_r) * 3, "y": 1.0})
    assert list(select(table, Selection(("kind",), "y")).x[0].levels) == in_r
    assert categories(table, most=20)["kind"] == in_r


@pytest.mark.parametrize(
    ("first", "step", "label", "values"),
    [
        ("1970-01-01 00:00:30", "2min", "t (minutes since 00:00:00)", [0.5, 2.5, 4.5]),
        ("1970-01-01 22:00", "2h", "t (hours since 22:00:00)", [0, 2, 4]),
        ("2024-03-01 10:00", "20s", "t (seconds since 2024-03-01 10:00:00)", [0, 20, 40]),
        ("2024-03-01", "7D", "t (days since 2024-03-01)", [0, 7, 14]),
        ("1970-01-01", "1461D", "t (years since 1970-01-01)", [0, 4, 8]),
    ],
)
def test_elapsed_time_suits_its_span_only_when_asked(first, step, label, values):
    table = pd.DataFrame({"t": pd.date_range(first, periods=3, freq=step), "y": [1, 2, 4]})
    suited = select(table, Selection(("t",), "y", time_unit="suited")).x[0]
    assert (suited.label, suited.values.tolist()) == (label, values)
    days = select(table, Selection(("t",), "y")).x[0].values
    assert_allclose(days, np.arange(3) * (pd.Timedelta(step) / pd.Timedelta(days=1)))
