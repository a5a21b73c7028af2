"""The figure of Fit my data and its report, for tables that users have opened and changed."""

import html
import re
from base64 import b64decode

import numpy as np
import pandas as pd
import pytest

from tests.ui.test_table import blank, set_column

FILE = b"L,T,U,note\n1,2.1,2.0,7\n2,3.9,4.1,7\n3,6.2,5.9,7\n4,78,8.2,7\n5,10.1,9.9,7\n"


@pytest.fixture
def opened(tab):
    return tab.upload(FILE).edit(step="fit", x="L", y="T")


def marked(tab, plot="scatter", **look):
    """The places of the markers that have this look."""
    traces = [
        trace
        for trace in tab.plots[plot]["traces"]
        if trace["kind"] == "markers" and look.items() <= trace.items()
    ]
    x, y = (np.frombuffer(b"".join(b64decode(trace[axis]["bytes"]) for trace in traces)) for axis in "xy")
    return np.c_[x, y][np.isfinite(x)].tolist()


def legend(tab):
    return [trace["name"] for trace in tab.plots["scatter"]["traces"] if trace["name"]]


def report(tab):
    response = tab.client.post(
        "/export/report", json={"link": tab.link, "address": "http://localhost/", **tab.keys}
    )
    assert response.status_code == 200, response.text
    body = response.text.partition("<body>")[2]
    return html.unescape(" ".join(re.sub("<[^>]+>", " ", body).split()))


@pytest.mark.parametrize("step", ["fit", "solve"])
def test_a_changed_value_is_marked_in_the_figure_and_the_report(opened, step):
    opened.edit(step=step, cell=[0, 3, "8"])
    assert not marked(opened, role="edited")  # the fit does not use that column
    opened.edit(cell=[3, 1, "7.8"])
    assert marked(opened, role="edited") == [[4, 7.8]]
    assert "Changed by hand" in legend(opened)
    assert "T at line 5, from 78 to 7.8" in report(opened)


def test_a_change_is_marked_through_a_computed_column(opened):
    set_column(opened, "", "square", formula="T^2").edit(y="square", cell=[3, 1, "8"])
    assert marked(opened, role="edited") == [[4, 64]]
    assert "5 4 *8.0 64.00" in report(opened)
    assert "5 4 *8.0 ± 0.1 64.0 ± 1.6" in report(opened.edit(bars=["T", "0.1"]))


def test_only_the_changed_replicate_is_marked(opened):
    opened.edit(more_y="U", cell=[3, 2, "8.1"])
    assert marked(opened, role="edited") == [[4, 8.1]]
    assert "5 4 78.0 *8.1" in report(opened)


def test_points_moved_and_added_in_learn_are_marked(opened):
    opened.edit(move_point=[3, 4, 8], add_point=[6, 12])
    assert marked(opened, role="edited") == [[4, 8], [6, 12]]
    assert all(text in report(opened) for text in ("5 4 78.0 *4 *8", "2 points moved, added or removed"))


def test_a_left_out_outlier_stays_in_sight_and_does_not_flatten_the_residuals(opened):
    opened.edit(toggle_row=3)
    assert marked(opened, hollow=True) == [[4, 78]]
    assert opened.plots["scatter"]["y"]["range"][1] > 78
    ((_, edge),) = marked(opened, "residuals", hollow=True, symbol="triangle-up")
    assert 0 < edge < opened.plots["residuals"]["y"]["range"][1] < 1
    assert "† Left out of the fit: line 5." in report(opened)


def test_a_left_out_point_with_no_fitted_value_is_not_dropped_in_silence(tab):
    tab.upload(b"a,kind,y\n1,p,1\n2,p,3\n3,q,4\n4,q,7\n5,p,8\n6,r,9\n")
    tab.edit(step="fit", y="y", x=["a", "kind"], toggle_row=5)
    assert tab.plots["scatter"]["extras"]["notes"] == ["Left out, with no fitted value to draw at: 1"]


def test_log_axes_leave_the_fit_alone(opened):
    result = opened.text
    assert opened.edit(x_log="yes", y_log="yes").text == result
    assert marked(opened, name="Data")[3] == pytest.approx(np.log10([4, 78]))


def test_with_no_fit_the_data_are_still_shown(opened):
    opened.edit(model="polynomial", degree=9)
    assert list(opened.plots) == ["scatter"]
    assert len(marked(opened, role="data")) == 5
    assert not marked(blank(opened).edit(x_log="yes", show_bands="yes"), role="data")


def test_the_report_says_that_residuals_are_of_a_transformed_y(opened):
    assert "Line L T Residual of log(T)" in report(opened.edit(y_as="log"))


def test_the_report_says_how_much_of_a_long_table_it_lists(tab):
    text = report(tab.open("?step=fit&n=3000&left_out=2500"))
    assert "the first 26 of 3,000 rows" in text
    assert "Left out of the fit: row 2501." in text


def awkward_column(random, rows):
    return random.choice(
        [
            random.normal(size=rows),
            -random.uniform(1, 2, rows),
            random.poisson(1, rows),
            np.zeros(rows),
            1e9 + np.arange(rows),
            10 ** random.uniform(-60, 60, rows),
        ]
    )


@pytest.mark.parametrize("seed", range(40))
def test_every_point_of_any_table_lies_within_the_axes(tab, seed):
    random, rows = np.random.default_rng(seed), 9
    table = pd.DataFrame({name: awkward_column(random, rows) for name in "ab"})
    table = table.assign(kind=list("pqrpqrppq"), day=pd.date_range("2024-01-01", periods=rows))
    choices = {
        "x": ["a", "a", "kind", "day", ["a", "day"]],
        "by": ["", "", "kind"],
        "loss": ["squares", "squares", "poisson", "absolute"],
        "model": ["line", "line", "power"],
        "bars": ["", ["b", "0.5"], ["a", "0.1", "b", "2"]],
        "left_out": ["", "2,5", "0"],
        "y_at": ["", "0"],
    } | dict.fromkeys(("x_log", "y_log", "show_bands", "show_equation"), ("yes", "no"))
    chosen = {name: options[random.integers(len(options))] for name, options in choices.items()}
    tab.upload(table.to_csv(index=False).encode()).edit(step="fit", y="b", **chosen)

    for name, plot in tab.plots.items():
        places = np.array(marked(tab, name))
        for axis, along in zip("xy", places.T, strict=True):
            low, high = plot[axis]["range"]
            assert low <= along.min() <= along.max() <= high
            assert low < high
    if "residuals" in tab.plots:
        assert "Results" in report(tab)
