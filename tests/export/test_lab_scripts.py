"""The scripts of Fit my data are run as downloaded, and compared with the page and with R's own answers."""

import numpy as np
import pytest

from lsq_core.inference.groups import group_tests
from lsq_ui.export.asked import Asked
from lsq_ui.export.script_data import MAX_WRITTEN_ROWS
from lsq_ui.export.starts import ScriptStart
from tests.export.lab_scenes import PLATE, PUROMYCIN, ROOTS, SCENES, R, harmful, of_reference
from tests.export.running import run_both

RESULTS = ("y", "estimate", "results", "lowest", "df", "probability", "tests", "derived", "y_at", "x_at")
TOLERANCE = 1e-5
_ENZYME, _COUNTS, _STANDARDS = R["puromycin"], R["poisson_decay"], R["calibration"]


def estimates(fit):
    return [*fit["estimate"], *fit["std_error"]]


# By scene and variable: its first numbers, column by column.
FROM_R = {
    "calibration": {
        "x_at": [_STANDARDS["three"]["x"], _STANDARDS["three"]["std_error"]],
        "derived": [*_STANDARDS["x_intercept"].values()],
    },
    "puromycin": {"results": estimates(_ENZYME["separate"]), "tests": [_ENZYME["one_curve_or_two"]["f"]]},
    "puromycin, shared": {"results": estimates(_ENZYME["shared_km"]), "df": [_ENZYME["shared_km"]["df"]]},
    "bottom fixed": {"results": R["dose_response"]["bottom_fixed_at_0"]["estimate"]},
    "york": {"results": estimates(R["both_errors"]), "lowest": [R["both_errors"]["chi2"]]},
    "counts": {"derived": [*_COUNTS["half_life"].values()], "lowest": [_COUNTS["deviance"]]},
}


def numbers_of(context):
    """What the page shows, in the shape of the script's variables."""
    fit, level, asked = context.study.fit, context.scene.level / 100, Asked(context)
    problem, infers = fit.problem, fit.problem.loss.supports_inference

    def row(found):
        return [found.value, found.std_error, *found.interval(level)] if infers else [found.value]

    parameters = [fit.estimates[name] for name in (*problem.names, *problem.parameters.fixed)]
    numbers = {
        "y": problem.y,
        "lowest": fit.ssq,
        "results" if infers else "estimate": [*map(row, parameters)],
    }
    if infers:
        numbers["df"] = fit.df
    if problem.errors_known:
        numbers["probability"] = fit.statistics.chi_square_p
    if problem.groups and infers:
        found = group_tests(fit)
        tests = [
            test for test in (found.one_curve, *found.by_parameter.values()) if not isinstance(test, str)
        ]
        numbers["tests"] = [[test.chi_square if test.is_chi_square else test.f, test.p] for test in tests]
    if asked.derived:
        numbers["derived"] = [*map(row, asked.derived.values())]
    if asked.y_at:
        numbers["y_at"] = [*row(asked.y_at), *(asked.y_at.prediction_interval(level) if infers else ())]
    if asked.x_at:
        numbers["x_at"] = row(asked.x_at)
    return numbers


def check(page, runs, from_r=()):
    context = page.context
    assert all(getattr(Asked(context), name) for name in ("x_at", "y_at") if getattr(context.scene, name))
    expected, rounding = numbers_of(context), 0 if ScriptStart(context.study.fit).has_scatter else 1e-9
    for place, ended in runs:
        assert ended.returncode == 0, ended.stderr
        assert not ended.stderr or "Glyph" in ended.stderr, ended.stderr  # a font may lack an emoji
        assert (place / "least-squares.png").stat().st_size
        found = {path.stem: np.fromfile(path) for path in place.glob("*.bin")}
        if "x_at" in found:
            nearest, *others = found["x_at"].reshape(len(expected["x_at"]), -1).T
            assert [row[0] for row in others] == pytest.approx(Asked(context).x_at.other_solutions)
            found["x_at"] = nearest
        for name, numbers in expected.items():
            where = f"{place.name}: {name}"
            np.testing.assert_allclose(
                found[name], np.ravel(numbers, "F"), TOLERANCE, rounding, err_msg=where
            )
        for name, numbers in dict(from_r).items():
            assert found[name][: len(numbers)] == pytest.approx(numbers, TOLERANCE), (place.name, name)


@pytest.mark.parametrize("name", SCENES)
def test_scripts_give_the_numbers_of_the_page(name, open_page, languages, tmp_path):
    page = open_page(**{"step": "fit"} | SCENES[name])
    check(page, run_both(page, languages, tmp_path, results=RESULTS), FROM_R.get(name, {}))


def test_a_long_table_is_read_without_its_left_out_rows(open_page, languages, tmp_path):
    page = open_page(step="fit", **harmful(MAX_WRITTEN_ROWS + 1))
    check(page, run_both(page, languages, tmp_path, page.export("data"), results=RESULTS))


@pytest.mark.parametrize("rows", [12, MAX_WRITTEN_ROWS + 1])
def test_corrections_are_fitted_and_marked(corrected, rows, languages, tmp_path):
    page = corrected(rows, left_out="7")
    assert page.context.study.problem.names == ("intercept", "a", "diet1", "diet3")
    assert 12.5 in page.context.study.problem.y
    for language in languages:
        assert "# Changed by hand in line 4: mass (g) was 14\n" in page.export(language).decode()
    check(page, run_both(page, languages, tmp_path, page.export("data"), results=RESULTS))


def test_a_script_of_learn_marks_corrections_too(corrected):
    script = corrected(step="grid").export("r").decode()
    assert all(part in script for part in ("mass (g) was 14", "# Grid"))


@pytest.mark.parametrize("language", ["r", "python"])
def test_a_script_holds_only_what_it_uses(open_page, language):
    script = open_page(step="fit", **of_reference("calibration")).export(language).decode()
    assert not any(word in script for word in ("group", "weight", "misfit", "carry", "readings", "Grid"))


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        (PUROMYCIN | {"loss": "absolute", "upper": "Vmax=200"}, "bounds under"),
        (PLATE | {"edits": "1:0.02:3"}, "moved by hand"),
        (ROOTS | {"model": "power", "bars": ["x", "0.1", "y", "0.05"]}, "errors in x"),
    ],
)
def test_what_a_script_cannot_do_is_refused(open_page, settings, reason):
    response = open_page(step="fit", **settings).post("r")
    assert response.status_code == 422
    assert reason in response.json["refused"]
