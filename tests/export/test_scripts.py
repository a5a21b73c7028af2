"""Both scripts are run as downloaded, and their numbers compared with the page's."""

import os
from functools import partial

import numpy as np
import pytest

from lsq_core.inference.profiles import crossings
from lsq_core.models.losses import LOSSES
from lsq_ui.export.script_data import MAX_WRITTEN_ROWS
from lsq_ui.export.sheets import DATA_FILE
from lsq_ui.views.searches import grid
from tests.export.running import run_both, table
from tests.parts import Cauchy

RESULTS = (
    "y",
    "estimate",
    "lowest",
    "std_error",
    "low",
    "high",
    "profile",
    "best_cell",
    "heights",
    "stopped",
)

K = np.arange(40)
WOBBLE = np.sin(K * K).round(3)
YEARS = table("year,level", 1980 + K, (300 + K + 0.02 * K**2 + WOBBLE).round(3))
MEASURED = table(
    "dose,response,sd,site,note",
    [*(K[:-1] / 2), ""],
    [-1, *(3 + K[1:] + WOBBLE[1:]).round(3)],
    (0.5 + K % 4 / 4),
    ["north", "south"] * 20,
    ["ok"] * 6 + [""] + ["ok"] * 33,
)
UNTIDY = "Messung vom Montag\n\nTag;Masse;Anzahl\n" + "".join(
    f"{13 + k}.03.2021;{'NA' if k == 4 else f'1.{200 + 7 * k + k * k % 5},5'};{k % 4}\n" for k in range(15)
)
DOSES = {"content": MEASURED, "x": "dose", "y": "response"}
BY_YEAR = {"content": YEARS, "x": "year", "y": "level", "model": "polynomial"}
PENGUINS = {"data": "penguins", "x": ["flipper_length_mm", "species", "bill_length_mm"]}

SCENES = {
    "lesson": {"points": 200},
    "origin by Brent": {"data": "origin", "points": 401},
    "flaws": {"fan": 2, "tails": 0.5, "bend": -3, "outlier": 8, "seed": -7.6, "x_range": "-5,20"}
    | {"centre": "scale", "methods": "nelder-mead", "level": 80},
    "many rows": {"n": 200_000, "points": 300, "methods": "cg"},
    "growth in years": {
        "content": table("x,y", 1980 + K / 8, (3 * 1.1**K + WOBBLE).round(3)),
        "model": "growth",
    },
    "categories": PENGUINS
    | {"across": "speciesGentoo", "group": "sex", "keep": "female", "centre": "centre"},
    "three axes, no intercept": PENGUINS | {"origin": "yes", "span": 3, "others": "hold"},
    "error bars and edits": DOSES
    | {
        "weight": "sd",
        "weight_as": "errors",
        "y_as": "log",
        "x_as": "sqrt",
        "complete": "yes",
        "left_out": "8,42",
    }
    | {"group": "site", "keep": "north", "edits": "2:1.5:2,3:1:1,4,40:5:4,42:1:1"},
    "untidy": {"content": UNTIDY.encode("cp1252"), "x": "Tag", "y": "Masse", "weight": "Anzahl"},
    "overnight": {"content": table("time,temp", [f"{(20 + k) % 24}:00" for k in K], 9 - K / 5 + WOBBLE)}
    | {"x": "time", "y": "temp", "time_unit": "suited"},
    "collated levels": {"content": table("x,y,gene", K, K + WOBBLE, ["+/+", "+/-", "-/-", "Élevé"] * 10)}
    | {"x": ["x", "gene"], "y": "y"},
    "calendar years": BY_YEAR | {"degree": 5},
    "calendar years, no intercept": BY_YEAR | {"degree": 4, "origin": "yes", "others": "hold"},
    "logistic with profiles": {"data": "yeast", "step": "uncertainty"},
    "many basins": {"data": "sine"},
    "perfect curve": {"data": "sine", "noise": 0},
    "curve with error bars": DOSES | {"model": "power", "weight": "sd", "weight_as": "errors"},
    "nearly perfect peak": {"truth": "gaussian", "model": "gaussian", "noise": 1e-6, "window": "40,60,9,11"},
    "reserved words": {
        "model": "formula",
        "formula": "if + lambda*x + np*sin(x) + c*cos(x) + T*abs(x-9) + if_*x^2",
    },
    "two predictors in a formula": {"data": "penguins", "x": ["flipper_length_mm", "bill_length_mm"]}
    | {"model": "formula", "formula": "weight*x1^equation + b*x2"},
    "absolute": {"loss": "absolute", "model": "polynomial", "outlier": 10},
    "absolute curve": {"loss": "absolute", "truth": "decay", "model": "decay", "noise": 3, "x_range": "0,10"},
    "one parameter with profiles": {"model": "formula", "formula": "a*x", "step": "uncertainty"},
    "half undefined, by Brent": {"model": "formula", "formula": "x*sqrt(g)", "methods": "brent"},
    "absolute with ties": {"data": "anscombe-3", "loss": "absolute", "methods": "bfgs"},
    "huber in calendar years": BY_YEAR | {"loss": "huber", "degree": 3},
    "huber": DOSES | {"loss": "huber", "weight": "sd"},
    "huber curve": {"data": "yeast", "loss": "huber"},
    "a loss with no template": {"data": "yeast", "loss": "cauchy"},
}
# The optimizer is meant to be trapped, or stalls in a thin valley or on a corner.
NOT_REACHED = {
    "absolute with ties",
    "huber in calendar years",
    "absolute",
    "many basins",
    "perfect curve",
    "calendar years",
    "calendar years, no intercept",
}


@pytest.fixture(autouse=True)
def new_loss(monkeypatch):
    monkeypatch.setitem(LOSSES, "cauchy", Cauchy)


def test_r_is_installed(languages):
    if "r" not in languages and not os.environ.get("CI"):
        pytest.skip("Rscript is missing, so NONE of the R scripts were run")
    assert "r" in languages


run_scripts = partial(run_both, results=RESULTS)


def check_against_page(page, runs, optimizer_arrives=True):
    context = page.context
    fit, cells, level = context.study.fit, grid.search(context), context.scene.level / 100
    rounding = 1e-22 * fit.problem.y_squares

    for place, ended in runs:
        assert ended.returncode == 0, ended.stderr
        assert "Best cell" in ended.stdout
        assert {"Rplots.pdf", "least-squares.png"} & {path.name for path in place.iterdir()}
        found = {path.stem: np.fromfile(path) for path in place.glob("*.bin")}

        def check(name, expected, rtol, atol=0.0, found=found, language=place.name):
            np.testing.assert_allclose(
                found[name], np.ravel(expected, "F"), rtol, atol, err_msg=f"{language}: {name}"
            )

        check("y", fit.problem.y, 1e-10, 1e-12)
        check("estimate", fit.values, 1e-9 if fit.problem.solver.is_exact else 1e-6, 1e-10)
        check("lowest", fit.ssq, 1e-7, rounding)
        check("best_cell", cells.values[list(cells.over)], 1e-12, 1e-14)
        check("heights", cells.surface if place.name == "r" else cells.surface.T, 1e-5, rounding)
        if optimizer_arrives:
            assert fit.problem.ssq(found["stopped"]) <= fit.ssq * 1.001 + 1e-10 * fit.problem.y_squares, (
                place.name
            )
        if not fit.problem.loss.sums_squares:
            assert "std_error" not in found
            continue
        check("std_error", fit.statistics.std_errors, 1e-6, 1e-12)
        check("low", fit.statistics.wald(level)[:, 0], 1e-6, 1e-10)
        check("high", fit.statistics.wald(level)[:, 1], 1e-6, 1e-10)
        if context.scene.step == "uncertainty":
            check("profile", crossings(fit, level), 1e-6)


@pytest.mark.parametrize("name", SCENES)
def test_scripts_give_the_numbers_of_the_page(name, open_page, languages, tmp_path):
    page = open_page(**{"points": 12} | SCENES[name])
    check_against_page(page, run_scripts(page, languages, tmp_path), name not in NOT_REACHED)


def test_flies_match_r(open_page, languages, tmp_path, public_data):
    page = open_page(data="flies", points=30)
    assert page.context.study.fit.n == 1918
    check_against_page(page, run_scripts(page, languages, tmp_path))


def test_names_stay_text(awkward, languages, tmp_path):
    page = awkward()
    check_against_page(page, run_scripts(page, languages, tmp_path))


def test_a_long_table_is_read_from_the_data_file(awkward, languages, tmp_path):
    page = awkward(MAX_WRITTEN_ROWS + 1)
    assert all(DATA_FILE in page.export(language).decode()[:400] for language in languages)
    check_against_page(page, run_scripts(page, languages, tmp_path / "right", page.export("data")))
    for trouble, data_file in [("is missing", None), ("another scene", awkward().export("data"))]:
        for _, ended in run_scripts(page, languages, tmp_path / trouble, data_file):
            assert ended.returncode != 0
            assert trouble in ended.stderr


def test_the_opening_scene_holds_only_what_it_uses(open_page):
    script = open_page().export("r").decode()
    assert all(line in script for line in ("set.seed(4)", "runif(n, 0, 25)", "rnorm(n, sd = sigma)"))
    assert not any(word in script for word in ("library", "weight", "descend", "subset"))
    assert len(script.splitlines()) < 70
