"""Computed columns, error bars, side-by-side columns and constraints, from a scene to its fit."""

import numpy as np
import pandas as pd
import pytest

import lsq_core as lsq
from lsq_ui.scene.settings import Scene
from lsq_ui.scene.source import Source
from lsq_ui.study.study import Study

TABLE = pd.DataFrame(
    {
        "L (m)": [0.2, 0.4, 0.6, 0.8, 1.0, 1.2],
        "T (s)": [0.9, 1.27, 1.55, 1.8, 2.0, 2.2],
        "again": [0.89, 1.28, np.nan, 1.79, 2.02, 2.19],
        "dT": [0.01, 0.01, 0.02, 0.02, 0.03, 0.03],
        "bob": [1, 1, 1, 2, 2, 10],
    }
)
LENGTH, PERIOD, ERROR = (TABLE[name].to_numpy() for name in ("L (m)", "T (s)", "dT"))


def study_of(computed=None, bars=None, **settings):
    settings = {"x": ("L (m)",), "y": "T (s)"} | settings
    scene = Scene(computed=tuple((computed or {}).items()), bars=tuple((bars or {}).items()), **settings)
    return Study(scene, Source(TABLE, "Pendulum"), None)


@pytest.mark.parametrize(
    ("given", "expected"), [("dT", ERROR), ("0.05", 0.05), ("0,05", 0.05), ("± 2 %", PERIOD / 50)]
)
def test_error_bars_are_carried_through_a_computed_column(given, expected):
    study = study_of({"square": "T^2"}, {"T (s)": given}, y="square")
    assert study.selected.y.values == pytest.approx(PERIOD**2)
    assert study.selected.weight.values == pytest.approx(2 * PERIOD * expected)
    assert study.problem.errors_known


def test_errors_add_in_quadrature_and_a_column_used_twice_counts_once():
    computed = {"g": "4*pi^2*L/square", "square": "T*T", "one": "square/T^2"}
    columns = study_of(computed, {"T (s)": "dT", "L (m)": "0.002"}).columns
    g = 4 * np.pi**2 * LENGTH / PERIOD**2
    assert columns.error_bars("g").values == pytest.approx(g * np.hypot(0.002 / LENGTH, 2 * ERROR / PERIOD))
    assert columns.error_bars("one").values == pytest.approx(0, abs=1e-15)
    assert list(columns.computed) == ["square", "g", "one"]


def test_a_circular_column_names_its_circle_and_takes_nothing_else_down():
    computed = {"a": "b + 1", "b": "2*a", "c": "a*T", "itself": "itself", "fine": "1/T"}
    study = study_of(computed, complete=True)
    assert "“a” uses “b”, which uses “a”" in study.columns.problems["b"]
    assert study.columns.problems.keys() == {"a", "b", "c", "itself"}
    assert study.fit.n == 5
    with pytest.raises(lsq.InputError, match=r"“c” cannot be computed\. It uses “a”"):
        _ = study_of(computed, y="c").fit


def test_x_errors_follow_a_transform_and_scaling():
    bars = {"T (s)": "dT", "L (m)": "0.01"}
    assert study_of(bars=bars, x_as="log").selected.x_errors.values == pytest.approx(0.01 / LENGTH)
    assert study_of(bars=bars, centre="scale").fit.ssq == pytest.approx(study_of(bars=bars).fit.ssq)


def test_side_by_side_columns_are_stacked():
    study = study_of(bars={"T (s)": "1%"}, more_y=("again",), left_out=(0,))
    assert study.selected.rows.tolist() == [1, 2, 3, 4, 5, 1, 3, 4, 5]
    assert study.selected.y_places.tolist() == [0] * 5 + [1] * 4
    assert study.selected.weight.values == pytest.approx(study.selected.y.values / 100)
    assert study.left_out_points.y.values.tolist() == [0.9, 0.89]
    assert study_of(more_y=("again",), more_y_as="groups").selected.group.levels == ("T (s)", "again")


def test_numbers_make_groups_in_their_own_order_and_an_emptied_one_is_named():
    assert study_of(by="bob").selected.group.levels == ("1", "2", "10")
    assert study_of(by="bob", left_out=(5,)).selected.empty_groups == ("10",)
    assert study_of(by="bob", group="bob", keep="1").selected.empty_groups == ()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"loss": "poisson"}, "no whole number at row 1"),
        (
            {"loss": "poisson", "computed": {"less": "bob - 2"}, "y": "less"},
            "negative count at row 1 and 2 more",
        ),
        ({"bars": {"T (s)": "1,000"}}, "two ways"),
        ({"bars": {"T (s)": "gone"}}, "no column and no size"),
        ({"bars": {"T (s)": "0"}}, "error bar of zero"),
    ],
)
def test_a_refusal_names_its_cause(settings, cause):
    with pytest.raises(lsq.InputError, match=cause):
        _ = study_of(**settings).fit


def test_constraints_reach_the_fit_and_those_of_another_model_lie_unused():
    fit = study_of(fixed=(("intercept", 0), ("Km", 1)), lower=(("slope[1]", 9),), centre="scale").fit
    assert fit.params.to_dict() == pytest.approx({"slope": LENGTH @ PERIOD / (LENGTH @ LENGTH)})
    assert study_of(upper=(("slope", 1),)).fit.at_bounds == {"slope": "upper"}


def test_groups_share_what_the_scene_says_and_one_group_is_one_curve():
    grouped = study_of(by="bob", common=("slope", "Km"))
    assert grouped.problem.names == ("intercept[1]", "intercept[2]", "intercept[10]", "slope")
    assert study_of(by="bob", common=("slope",), group="bob", keep="1").problem.names == (
        "intercept",
        "slope",
    )


@pytest.mark.parametrize("more_y", [(), ("again",)])
def test_a_point_added_by_hand_belongs_to_no_group(more_y):
    study = study_of(by="bob", edits=((6, 1.5, 2.4),), more_y=more_y)
    assert study.dropped["no value for bob"] == 1
    assert not len(study.left_out_points.rows)
