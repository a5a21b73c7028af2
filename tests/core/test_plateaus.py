"""A dose-response curve keeps its bottom below its top, so a constraint on either means what it says."""

import numpy as np
import pandas as pd
import pytest

import lsq_core as lsq

DOSES = np.logspace(-1, 3, 9)
CURVE = lsq.CURVES["dose-response"]


def responses(bottom, top, hill, seed=0):
    noise = np.random.default_rng(seed).normal(0, 1, len(DOSES))
    return pd.DataFrame({"x": DOSES, "y": bottom + (top - bottom) / (1 + (10 / DOSES) ** hill) + noise})


def two_groups(first, second, hill):
    return pd.concat([responses(*first, hill).assign(g="a"), responses(*second, hill, 1).assign(g="b")])


def fit(data, **constraints):
    return lsq.fit(lsq.Problem(data, "x", "y", CURVE, **constraints))


@pytest.mark.parametrize("hill", [1, -1])
@pytest.mark.parametrize(
    ("bounds", "held"),
    [
        ({"bottom": (0, None)}, {"bottom": 0}),
        ({"top": (None, 97)}, {"top": 97}),
        ({"bottom": (0, None), "top": (None, 97)}, {"bottom": 0, "top": 97}),
        ({"bottom": (0, None), "hill": (-5, 5)}, {"bottom": 0}),
    ],
)
@pytest.mark.parametrize("grouping", [{}, {"by": "g"}, {"by": "g", "shared": ["EC50"]}])
def test_a_bound_is_not_escaped_by_trading_names(hill, bounds, held, grouping):
    data = two_groups((-4, 101), (-5, 102), hill)
    found, expected = fit(data, bounds=bounds, **grouping), fit(data, fixed=held, **grouping)
    assert {name.partition("[")[0] for name in found.at_bounds} == held.keys()
    assert found.ssq == pytest.approx(expected.ssq)


@pytest.mark.parametrize("hill", [1, -1])
@pytest.mark.parametrize(
    "constraints", [{"fixed": {"EC50": 10}}, {"fixed": {"EC50[a]": 10}}, {"bounds": {"bottom": (0, None)}}]
)
def test_a_shared_top_is_the_top(hill, constraints):
    found = fit(two_groups((5, 100), (5, 70), hill), by="g", shared=["top"], **constraints)
    assert found.estimates["top"].value > 60


@pytest.mark.parametrize("constraints", [{"fixed": {"hill": 1}}, {"bounds": {"hill": (0, None)}}])
@pytest.mark.parametrize("grouping", [{}, {"by": "g", "shared": ["top"]}])
def test_a_falling_curve_with_a_positive_hill_has_to_be_upside_down(constraints, grouping):
    found = fit(two_groups((5, 100), (5, 100), -1), **constraints, **grouping)
    assert found.estimates["top"].value == pytest.approx(5, abs=2)
