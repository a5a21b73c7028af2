import codecs

import numpy as np
import pytest

from lsq_core.inference.profiles import crossings
from lsq_ui.export.sheets import as_text
from lsq_ui.views.searches import grid


def numbers(rows, first=0):
    return np.array([[float(cell or "nan") for cell in row[first:]] for row in rows])


def test_data_keep_every_digit(open_page):
    page = open_page(left_out="1", edits="30:5:60", intercept=-100)
    (header, *rows), fit = page.sheet("data"), page.context.study.fit
    assert page.export("data").startswith(codecs.BOM_UTF8)
    assert header == ["row", "x", "y", "fitted", "residual"]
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
