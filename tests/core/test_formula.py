import json
import random
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import lsq_core as lsq
from lsq_core.models.formula import Formula, FormulaError
from lsq_core.models.formula.tree import FUNCTIONS, OPERATIONS

X = np.array([0.3, 0.9, 1.7])
VALUES = np.array([1.3, 0.7])
FORMULAS = [
    *(f"a*{name}(b*x)" for name in FUNCTIONS),
    *("a - (b - x)", "a/(b*x)", "-a^2*x + b", "(-a)^2*b*x", "a^b^x", "(a^b)^x", "a*x^-b", "a - -b*x"),
    *("a*abs(x - b)", "a*sin(2*pi*x/b) + 1e-3*a", "-(a + b*x)", "a*x + a*b"),
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a - x - 1", 2 - 3 - 1),
        ("a/x/4", 2 / 3 / 4),
        ("-x^a", -9),
        ("a^x^2", 512),
        ("a**-x*4", 0.5),
        ("y = +a*(x + .5e1)", 16),
        ("a×ln(x) − π", 2 * np.log(3) - np.pi),
        ("a*x + 9^9^9^9", np.inf),
        ("a/(x - 3)", np.inf),
        ("a*log(-x)", np.nan),
    ],
)
def test_arithmetic(text, expected):
    np.testing.assert_allclose(Formula(text).evaluate([2.0], [[3.0]]), [expected])


def test_names_and_identity():
    logistic = Formula("y = K/(1+exp(-r*(x-x0)))")
    assert (logistic.parameters, logistic.predictor_count) == (("K", "r", "x0"), 1)
    assert {logistic} == {Formula("K/(1+exp(-r*(x-x0)))")}
    assert Formula("a*x2 + b*x1").predictor_count == 2


@pytest.mark.parametrize(
    ("text", "position", "remedy"),
    [
        ("a + 2x", 5, "write 2*x"),
        ("y = a x", 6, "write a*x"),
        ("a(x+1)", 0, "a*(…)"),
        ("a*sinh(x)", 2, "not a function"),
        ("a*exp x", 2, "exp(…)"),
        ("a*(x+1", 2, "never closed"),
        ("a*x)", 3, "no “(”"),
        ("a*x +", 5, "at the end"),
        ("a*/x", 2, "before “/”"),
        ("1,5*a*x", 1, "point"),
        ("a*x²", 3, "^2"),
        ("a*e^x", 2, "exp(…)"),
        ("a*x + b*x2", 8, "x^2"),
        ("a*x*1e999", 4, "too large"),
        ("__import__('os')", 0, "cannot be used"),
        ("x.real*a", 1, "cannot be used"),
        ("(" * 60 + "a*x" + ")" * 60, 41, "nested"),
        ("+".join("abcdfghijkl") + "*x", 20, "up to 10"),
    ],
)
def test_mistakes_are_pointed_at(text, position, remedy):
    with pytest.raises(FormulaError) as refusal:
        Formula(text).for_columns(["u"], "v")
    assert refusal.value.position == position
    assert remedy in str(refusal.value)


@pytest.mark.parametrize(
    "text", ["", "y =", "2*x", "2", "a*(t", "a*t +", "__import__('os')", "a*x" + "+1" * 300, None]
)
def test_formulas_that_cannot_be_fitted(text):
    with pytest.raises(lsq.InputError):
        Formula(text)


@pytest.mark.parametrize(
    ("text", "x", "message"),
    [("a*x1*x2", ["u"], "needs 2"), ("a*x", ["u", "v"], "x2 for “v”"), ("a*x", ["kind"], "categories")],
)
def test_predictors_must_match(text, x, message):
    data = pd.DataFrame({"u": X, "v": X**2, "kind": list("aba"), "y": X})
    with pytest.raises(lsq.InputError, match=message):
        lsq.Problem(data, x=x, model=Formula(text))


@pytest.mark.parametrize("text", FORMULAS)
def test_derivatives_match_differences(text):
    formula, nudges = Formula(text), 1e-6 * np.eye(2)
    differences = (formula.evaluate(VALUES + nudges, [X]) - formula.evaluate(VALUES - nudges, [X])) / 2e-6
    np.testing.assert_allclose(formula.derivatives(VALUES, [X]), differences, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize(
    ("text", "x"),
    [("a*x^b", 0), ("(x/a)^b", 0), ("a/(1+exp(-b*x))", -2000), ("1/(1+(a/x)^b)", 0), ("a*sqrt(b*x)", 0)],
)
def test_derivatives_take_their_limits(text, x):
    assert Formula(text).derivatives(VALUES, [[x]]).tolist() == [[0], [0]]


@pytest.mark.parametrize(("sets", "n"), [(3, 40_000), (9000, 5)])
def test_blocks_join_up(sets, n):
    x, values = np.linspace(0, 1, n), np.linspace([1, 2], [3, 4], sets)
    predicted, slopes = Formula("a*exp(b*x)").linearize(values, [x])
    np.testing.assert_allclose(predicted, values[:, :1] * np.exp(values[:, 1:] * x))
    np.testing.assert_allclose(slopes[:, 1], x * predicted)


@pytest.mark.parametrize("text", FORMULAS)
def test_program_runs_on_a_stack(text):
    formula, stack = Formula(text), []
    for kind, value in json.loads(json.dumps(formula.program)):
        if kind == "op":
            operands = [stack.pop() for _ in OPERATIONS[value].slopes]
            stack.append(OPERATIONS[value].compute(*operands[::-1]))
        else:
            stack.append(value if kind == "num" else {"par": VALUES, "x": [X]}[kind][value])
    np.testing.assert_array_equal(stack, [formula.evaluate(VALUES, [X])])


def test_source_has_only_the_brackets_it_needs():
    formula = Formula("((a)^2 * exp(-k*(x)))+(c)")
    assert formula.source("text", {}) == "a^2*exp(-k*x) + c"
    numbers = {"a": "-2", "k": "-0.5", "c": "-1", "x": "t"}
    assert formula.source("python", numbers) == "(-2)**2*np.exp(-(-0.5)*t) + (-1)"


@pytest.mark.parametrize("text", FORMULAS)
def test_python_source_agrees(text):
    formula = Formula(text)
    found = eval(formula.source("python", {"a": "1.3", "b": "0.7"}), {"np": np, "x": X})
    np.testing.assert_allclose(found, formula.evaluate(VALUES, [X]))


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_source_agrees():
    lines = [f'cat(sprintf("%.17g", {Formula(text).source("r", {})}), "\\n")' for text in FORMULAS]
    script = "\n".join(["a <- 1.3; b <- 0.7; x <- c(0.3, 0.9, 1.7)", *lines, ""])
    printed = subprocess.run(
        ["Rscript", "-"], input=script, text=True, capture_output=True, check=True
    ).stdout
    expected = [Formula(text).evaluate(VALUES, [X]) for text in FORMULAS]
    np.testing.assert_allclose(np.loadtxt(printed.splitlines()), expected)


def random_formula(choose, depth):
    if not depth or choose.random() < 0.15:
        return choose.choice(["a", "b", "c", "x", "x", "0", "2", "0.5", "1e200", "pi"])
    left, right = random_formula(choose, depth - 1), random_formula(choose, depth - 1)
    joined = left + choose.choice(["+", "-", "*", "/", "^", "**"]) + right
    return choose.choice(
        [joined, joined, f"({joined})", f"-{left}", f"{choose.choice(list(FUNCTIONS))}({left})"]
    )


def test_fuzzed_text_is_refused_or_survives_a_round_trip():
    choose, accepted = random.Random(1), 0
    for _ in range(4000):
        characters = list(random_formula(choose, 4))
        for _ in range(choose.randrange(3)):
            junk = choose.choice([*"()*^-.e_=,'\\ \n\0x1[", "lambda", chr(choose.randrange(0x3000))])
            characters.insert(choose.randrange(len(characters) + 1), junk)
        try:
            formula = Formula("".join(characters)).for_columns(["u"], "v")
        except lsq.InputError:
            continue
        accepted += 1
        assert Formula(formula.source()).program == formula.program
        formula.derivatives(np.ones(len(formula.parameters)), [X] * formula.predictor_count)
    assert 500 < accepted < 3500


@pytest.mark.parametrize("loss", [None, lsq.Absolute(), lsq.Huber(0.5)])
def test_fuzzed_formulas_are_fitted_or_refused(loss):
    choose, x = random.Random(2), np.arange(12.0)
    data = pd.DataFrame({"x": x, "y": np.sqrt(x) + np.cos(x * x)})
    for _ in range(80):
        try:
            fit = lsq.fit(lsq.Problem(data, model=Formula(random_formula(choose, 3)), loss=loss))
        except lsq.InputError:
            continue
        assert np.isfinite([*fit.values, fit.ssq, *fit.unit_errors]).all()
