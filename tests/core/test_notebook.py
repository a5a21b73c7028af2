import pickle
import re

import numpy as np
import pandas as pd
import pytest

import lsq_core as lsq

X = np.arange(1.0, 9)
Y = np.array([3.0, 4, 7, 9, 12, 12, 15, 18])
FRAME = pd.DataFrame({"t (s)": X, "<i>n": Y})


def fit_with(**options):
    return lsq.fit(lsq.Problem(FRAME, "t (s)", "<i>n", **options))


@pytest.mark.parametrize(
    ("options", "remark"),
    [
        ({}, "from the scatter"),
        ({"errors": 0.5}, "from the error bars"),
        ({"errors": 0.5, "x_errors": 0.1}, "from the error bars"),
        ({"loss": lsq.Poisson()}, "from the counts"),
        ({"loss": lsq.Absolute()}, "no standard errors"),
        ({"loss": lsq.Huber(1)}, "no standard errors"),
    ],
)
def test_a_fit_prints_as_a_named_table(options, remark):
    fit = fit_with(**options)
    assert re.search(rf"^slope +{fit.estimates['slope']}", repr(fit), re.MULTILINE)
    assert f"<td>{fit.estimates['slope']}</td>" in fit._repr_html_()
    assert remark in repr(fit) and remark in fit._repr_html_()


def test_a_printed_fit_can_still_be_pickled():
    fit = fit_with(model=lsq.Formula("a*t^b"))
    printed = repr(fit)
    assert repr(pickle.loads(pickle.dumps(fit))) == printed


def test_names_stay_text_in_html():
    fit = lsq.fit(lsq.Problem(FRAME, "<i>n", "t (s)", lsq.Polynomial(2)))
    assert "<i>" not in fit._repr_html_()
    assert "&lt;i&gt;n^2" in fit._repr_html_()


@pytest.mark.parametrize(
    ("call", "shown"),
    [
        (lambda: lsq.fit(X, Y), 'pd.DataFrame({"x": x, "y": y})'),
        (lambda: lsq.fit(list(X), list(Y), "a*x"), "pd.DataFrame"),
        (lambda: lsq.fit(x=X, y=Y), "pd.DataFrame"),
        (lambda: lsq.fit(lambda x, a: a * x, X, Y), "lsq.Problem("),
        (lambda: lsq.fit(FRAME), 'lsq.Problem(data, x="t (s)", y="<i>n")'),
        (lambda: lsq.fit(FRAME, "t (s)", "<i>n"), "lsq.Problem(data"),
        (lambda: lsq.fit(fit_with().problem, model=lsq.Line()), "model=model"),
        (lambda: lsq.Problem(X, Y), "pd.DataFrame"),
        (lambda: lsq.Problem(FRAME["t (s)"], FRAME["<i>n"]), "pd.DataFrame"),
        (lambda: lsq.Problem(FRAME, X, Y), "names of columns"),
        (lambda: lsq.Problem(FRAME, list(X), list(Y)), "names of columns"),
        (lambda: lsq.Problem(FRAME, lsq.Line()), "model=model"),
        (lambda: lsq.Problem({"x": X, "y": Y}), "pd.DataFrame(data)"),
        (lambda: lsq.Problem("data.csv"), "read_table"),
        (lambda: lsq.Problem(lsq.read_table(b"x,y\n1,2\n3,4\n")), "table.frame"),
        (lambda: fit_with(model="a*x + b"), 'lsq.Formula("a*x + b")'),
        (lambda: fit_with(model="decay"), 'lsq.CURVES["decay"]'),
        (lambda: fit_with(model=lsq.Line), "lsq.Line()"),
        (lambda: fit_with(loss="poisson"), "lsq.Poisson()"),
    ],
)
def test_a_wrong_call_shows_the_right_one(call, shown):
    with pytest.raises(lsq.InputError, match=re.escape(shown)):
        call()
