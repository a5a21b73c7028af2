"""Numbers as text, packed arrays and programs: the browser's answer against Python's."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lsq_core.models.formula.tree import OPERATIONS
from lsq_ui.text.numbers import number
from lsq_ui.views.figures.description import SHADES, Axis, Figure, line, markers, pack

EDGES = [0.0, -0.0, 1.0, -1.0, 2.0, -2.0, 0.5, -0.5, 1e300, 1e-300, np.inf, -np.inf, np.nan]


def unpacked(scripts, packed):
    script = "(json) => Array.from(unpack([JSON.parse(json)])[0])"
    return np.array(scripts.evaluate(script, json.dumps(packed)), dtype=float)


def test_an_exact_tie_goes_to_the_even_digit(scripts):
    texts = scripts.evaluate("[10.125, 10.375, -10.125, 12344.5, 12345000, 1.0005].map((each) => show(each))")
    assert texts == ["10.12", "10.38", "−10.12", "12344", "1.234e7", "1.000"]


@pytest.mark.parametrize("digits", [1, 2, 3, 4, 5, 6, 7, 10, 15])
def test_numbers_read_the_same(scripts, digits):
    random = np.random.default_rng(digits)
    any_size = random.normal(size=300) * 10.0 ** random.integers(-300, 300, 300)
    everyday = random.normal(size=300) * 10.0 ** random.integers(-7, 17, 300)
    halves = random.integers(10 ** (digits - 1), 10**digits, 300) + 0.5
    nearly_ties = halves * 10.0 ** random.integers(-digits - 6, 6, 300)
    binary_fractions = random.integers(-999, 999, 600) / 2.0 ** random.integers(0, 20, 600)
    carries = (10**digits - 0.5) * 10.0 ** np.arange(-digits - 7, 9)
    values = np.r_[EDGES, 5e-324, any_size, everyday, halves, nearly_ties, binary_fractions, carries].tolist()

    texts = scripts.evaluate(
        "([values, digits]) => values.map((each) => show(each, digits))", [values, digits]
    )
    assert texts == [number(value, digits) for value in values]


@pytest.mark.parametrize("dtype", ["f8", "f4", "u1", "u4"])
def test_packed_arrays_arrive_whole(scripts, dtype):
    values = np.frombuffer(np.random.default_rng(1).bytes(800), dtype)
    assert unpacked(scripts, pack(values, dtype)) == pytest.approx(values.tolist(), 0, 0, nan_ok=True)
    assert unpacked(scripts, pack([], dtype)).size == 0


def test_a_browser_without_the_fast_decoder_reads_the_same(scripts):
    without = """(packed) => {
        const fast = Uint8Array.fromBase64;
        delete Uint8Array.fromBase64;
        const [values] = unpack([packed]);
        Uint8Array.fromBase64 = fast;
        return Array.from(values);
    }"""
    assert scripts.evaluate(without, pack(range(256), "u1")) == list(range(256))


@pytest.mark.parametrize("moving", [False, True])
@pytest.mark.parametrize(("middle", "spread"), [(0, 1), (0, 30), (1.7e9, 1), (0, 1e-30), (-5e40, 1e38)])
def test_a_trace_arrives_within_a_pixel(scripts, moving, middle, spread):
    x, y = middle + spread * np.random.default_rng(2).normal(size=(2, 500))
    y[[0, 7, 8, -1]] = np.nan
    half_span = min(spread, 3) if middle == 0 else spread
    axis = Axis("", (middle - half_span, middle + half_span))
    figure = Figure("", "", "", axis, axis, [line(x, y, "fit"), markers(np.sort(x), y, "data")])
    pixel = 2 * half_span / 2000  # of a plot that fills a screen

    for trace, sent in zip(figure.traces, figure.to_json(moving)["traces"], strict=True):
        assert_allclose(unpacked(scripts, sent["x"]), trace["x"], rtol=0, atol=pixel)
        assert_allclose(unpacked(scripts, sent["y"]), trace["y"], rtol=0, atol=pixel)


def test_both_count_the_same_shades(scripts):
    assert scripts.evaluate("SHADES") == SHADES


@pytest.mark.parametrize("name", OPERATIONS)
def test_each_operation_agrees_with_numpy(scripts, name):
    operation = OPERATIONS[name]
    arity = len(operation.slopes)
    random = np.random.default_rng(3)
    edges = np.reshape(np.meshgrid(*[EDGES] * arity), (arity, -1))
    columns = np.c_[edges, random.normal(size=(arity, 200)) * 10.0 ** random.integers(-3, 3, (arity, 200))]
    program = [*(["x", place] for place in range(arity)), ["op", name]]
    with np.errstate(all="ignore"):
        expected = operation.compute(*columns)

    script = "([program, columns]) => Array.from(evaluate(program, [], columns))"
    found = np.array(scripts.evaluate(script, [program, columns.tolist()]), dtype=float)
    assert_allclose(found, expected, rtol=1e-14)


def test_a_program_keeps_its_operands_in_order_and_its_columns_unchanged(scripts):
    # (x₀ − p₁) / 4 · (x₁ == 2) − x₀
    program = [["x", 0], ["par", 1], ["op", "-"], ["num", 4], ["op", "/"]]
    program += [["x", 1], ["num", 2], ["op", "=="], ["op", "*"], ["x", 0], ["op", "-"]]
    script = "(program) => Array.from(evaluate(program, [0, 3], [Float64Array.of(11, 7), [2, 1]]))"
    assert_array_equal(scripts.evaluate(script, program), [-9, -7])
