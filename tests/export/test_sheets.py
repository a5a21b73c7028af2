import codecs

import numpy as np
import pytest

from lsq_core.inference.profiles import crossings
from lsq_ui.export.sheets import as_text
from lsq_ui.views.searches import grid
from tests.export.lab_scenes import LENGTHS, PENDULUM, PERIODS, PLATE, PUROMYCIN, SCENES, R, harmful


def numbers(rows, first=0):
    return np.array([[float(cell or "nan") for cell in row[first:]] for row in rows])


def test_data_keep_every_digit(open_page):
    page = open_page(left_out="1", edits="30:5:60", intercept=-100)
    (header, *rows), fit = page.sheet("data"), page.context.study.fit
    assert page.export("data").startswith(codecs.BOM_UTF8)
    assert header == ["row", "x", "y", "fitted", "residual", "changed by hand"]
    assert [row.pop() for row in rows] == [""] * 29 + ["added"]
    assert [row[0] for row in rows] == ["1", *map(str, range(3, 31)), ""]
    assert np.array_equal(numbers(rows, 1).T, [*fit.problem.x, fit.problem.y, fit.predict(), fit.residuals])


def test_a_files_rows_go_by_line_and_its_names_stay_apart(open_page):
    page = open_page(b"# a note\nx,fitted\n1,2\n2,\n3,5\n4,9\n", y="fitted")
    header, *rows = page.sheet("data")
    assert header == ["line", "x", "fitted", "fitted_", "residual"]
    assert [row[0] for row in rows] == ["3", "5", "6"]


def test_coefficients_of_a_line(open_page):
    page = open_page(level=90)
    (header, *rows), fit = page.sheet("coefficients"), page.context.study.fit
    assert header == ["parameter", "estimate", "std_error", "t", "p", "low_90", "high_90"]
    assert np.array_equal(
        numbers(rows, 1),
        np.column_stack(
            [fit.values, fit.statistics.std_errors, fit.statistics.t_tests, fit.statistics.wald(0.9)]
        ),
    )


def test_a_curve_has_both_kinds_of_interval(open_page):
    page = open_page(data="yeast")
    (header, *rows), fit = page.sheet("coefficients"), page.context.study.fit
    assert header[5:] == ["profile_low_95", "profile_high_95", "wald_low_95", "wald_high_95"]
    np.testing.assert_allclose(numbers(rows, 5), np.hstack([crossings(fit), fit.statistics.wald(0.95)]))


@pytest.mark.parametrize("loss", ["absolute", "huber"])
def test_robust_losses_get_no_inference(open_page, loss):
    assert open_page(loss=loss).sheet("coefficients")[0] == ["parameter", "estimate"]


def test_a_costly_grid_is_whole(open_page):
    page = open_page(data="yeast", points=200, across="x0", up="K")
    (header, *rows), found = page.sheet("grid"), grid.search(page.context)
    assert header == ["x0", "K", "r", "SSQ"]
    assert len(rows) == 200 * 200
    np.testing.assert_allclose(numbers(rows)[:, 3], found.surface.ravel())
    np.testing.assert_allclose(numbers(rows)[found.best, :3], found.values[[2, 0, 1]])


@pytest.mark.parametrize("kind", ["data", "coefficients", "grid"])
def test_no_cell_is_a_formula(awkward, kind):
    cells = {cell for row in awkward().sheet(kind) for cell in row}
    assert "'=1+1" in cells
    assert all(np.isfinite(float(cell)) for cell in cells if cell.startswith(("=", "+", "-", "@")))


def test_categories_survive(awkward):
    page = awkward()
    levels = page.context.study.selected.x[1].levels
    assert len(levels) == 7
    assert len({row[2] for row in page.sheet("data")[1:]} & {*map(as_text, levels)}) == 7


@pytest.mark.parametrize("text", ["=1", "+1", "-a", "@a", "\t=1", " =1", "\r1", "'=1"])
def test_formula_like_text_is_marked(text):
    assert as_text(text) == f"'{text}"


def records(page, kind):
    header, *rows = page.sheet(kind)
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_data_hold_computed_columns_their_error_bars_and_rows_left_out(open_page):
    settings = {
        "computed": ["T2", "T^2"],
        "y": "T2",
        "bars": ["T (s)", "0.01", "L (m)", "1%"],
        "left_out": "2",
    }
    header, *rows = open_page(step="fit", **PENDULUM | settings).sheet("data")
    assert header == ["line", "L (m)", "T2", "± T2", "± 1%", "fitted", "residual", "T (s)", "not fitted"]
    assert [row.pop() for row in rows] == ["", "", "left out by hand", *[""] * 6]
    _, length, square, error, x_error, fitted, _, period = numbers(rows).T
    np.testing.assert_allclose(
        [length, square, error, x_error, period],
        [LENGTHS, PERIODS**2, 0.02 * PERIODS, LENGTHS / 100, PERIODS],
    )
    assert np.flatnonzero(np.isnan(fitted)).tolist() == [2]


@pytest.mark.parametrize("kind", ["groups", "replicates"])
def test_side_by_side_columns_are_stacked_and_named(open_page, kind):
    rows = records(open_page(step="fit", more_y_as=kind, left_out="1", **PLATE), "data")
    assert [row["column"] for row in rows] == [*np.repeat(["A", "B", "C"], 10)]
    assert [row["line"] for row in rows if row["not fitted"]] == ["3"] * 3


@pytest.mark.parametrize("step", ["fit", "grid"])
def test_changed_values_keep_their_originals(corrected, step):
    page = corrected(step=step, points=5)
    changed = [row for row in records(page, "data") if row["changed by hand"]]
    assert [(row["line"], row["mass (g)"], row["changed by hand"], row["not fitted"]) for row in changed] == [
        ("4", "12.5", "mass (g) was 14", ""),
        ("6", "", "mass (g) was 12", "no value for mass (g)"),
    ]
    assert all(records(page, kind)[0]["rows_changed_by_hand"] == "2" for kind in ("coefficients", "grid"))


def test_coefficients_go_by_group(open_page):
    rows = records(open_page(step="fit", common="Km", **PUROMYCIN), "coefficients")
    assert [row["group"] for row in rows] == ["treated", "untreated", ""]
    for column in ("estimate", "std_error"):
        assert [float(row[column]) for row in rows] == pytest.approx(
            R["puromycin"]["shared_km"][column], 1e-5
        )


def test_held_parameters_are_marked_and_claim_nothing(open_page):
    page = open_page(step="fit", **SCENES["plate with a bound"])
    rows = {row["parameter"]: row for row in records(page, "coefficients")}
    for name, value, note in [("bottom", "0", "at its lower bound"), ("hill[B]", "1", "fixed")]:
        assert (rows[name]["estimate"], rows[name]["note"]) == (value, note)
        assert not any(rows[name][column] for column in ("std_error", "p", "wald_low_95", "profile_high_95"))
    assert rows["EC50[A]"]["unit"] == rows["x at y = 50"]["unit"] == "µM"


def test_what_was_asked_follows_the_coefficients(open_page):
    *_, derived, y_at, x_at = records(open_page(step="fit", **SCENES["calibration"]), "coefficients")
    assert (derived["parameter"], y_at["note"]) == ("'-intercept/slope", "extrapolated")
    found = [float(row[column]) for row in (derived, x_at) for column in ("estimate", "std_error")]
    three = R["calibration"]["three"]
    assert found == pytest.approx([*R["calibration"]["x_intercept"].values(), three["x"], three["std_error"]])
    assert float(x_at["low_95"]) < three["x"] < float(x_at["high_95"])


def test_no_name_of_a_group_is_a_formula(open_page):
    page = open_page(step="fit", **harmful(40))
    for kind in ("data", "coefficients"):
        cells = {cell for row in page.sheet(kind) for cell in row}
        assert "'=1+1" in cells
        assert not any(cell.startswith("=") for cell in cells)
