"""What a fit's picture shows, read from the Plotly figure that `Fit.plot` gives."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lsq_core as lsq
from lsq_core.plotting.marks import Style
from lsq_core.plotting.notebook import COLOURS
from lsq_core.plotting.tracing import trace
from tests.harness import ROOT

LINE = pd.DataFrame({"L (m)": [1.0, 2, 3, 4, 5, 6], "T (s)": [2.1, 3.9, 6.2, 7.8, 10.1, 12.0]})


def fitted(data=LINE, **options):
    x, y = options.pop("x", data.columns[0]), data.columns[1]
    return lsq.fit(lsq.Problem(data, x, y, **options))


def traces(figure, mode, below=False):
    chosen = [each for each in figure.data if each.mode == mode and (each.yaxis == "y2") == below]
    return [each for each in chosen if np.isfinite(np.array(each.x, dtype=float)).any()]


def legend(figure):
    return [each.name for each in figure.data if each.showlegend]


def bar_lengths(mark, along="y"):
    return np.diff(np.reshape(mark[along], (-1, 3))[:, :2]).ravel()


def test_it_shows_the_data_the_line_and_the_residuals_with_units():
    figure = fitted().plot()
    slope, intercept = np.polyfit(*LINE.to_numpy().T, 1)
    (points,), (curve,), (residuals,) = (
        traces(figure, "markers"),
        traces(figure, "lines"),
        traces(figure, "markers", True),
    )
    assert np.array_equal(np.c_[points.x, points.y], LINE)
    assert curve.y == pytest.approx(intercept + slope * curve.x)
    assert residuals.y == pytest.approx(points.y - intercept - slope * points.x)
    titles = [figure.layout[axis].title.text for axis in ("xaxis2", "yaxis", "yaxis2")]
    assert titles == ["L (m)", "T (s)", "Residual (s)"]


def test_the_bands_are_the_textbook_ones():
    x, y = LINE.to_numpy().T
    line = stats.linregress(x, y)
    noise = np.sqrt(np.sum((y - line.intercept - line.slope * x) ** 2) / 4)
    for band, new in zip(traces(fitted().plot(bands=True, level=0.9), "none"), (0, 1), strict=True):
        at, height = band.x[:-1], band.y[:-1]
        half = stats.t.ppf(0.95, 4) * noise * np.sqrt(new + 1 / 6 + (at - x.mean()) ** 2 / (6 * x.var()))
        assert np.abs(height - line.intercept - line.slope * at) == pytest.approx(half)


def test_the_prediction_band_agrees_with_a_read_off():
    fit = fitted(LINE.assign(dT=0.05 * LINE["T (s)"]), errors="dT")
    band = traces(fit.plot(bands=True), "none")[1]
    at = band.x[100]
    assert band.y[band.x == at] == pytest.approx(fit.y_at(at).prediction_interval())


def test_a_residuals_bar_counts_the_error_in_x():
    fit = fitted(errors=0.2, x_errors=0.1)
    figure = fit.plot()
    across, up = traces(figure, "lines+markers")
    assert bar_lengths(across, "x") == pytest.approx(0.2)
    assert bar_lengths(up) == pytest.approx(0.4)
    (below,) = traces(figure, "lines+markers", True)
    assert bar_lengths(below) == pytest.approx(2 * np.hypot(0.2, 0.1 * fit.params["slope"]))


def test_counts_have_the_bars_of_the_fitted_counts_and_no_negative_band():
    fit = fitted(
        pd.DataFrame({"x": [1, 2, 3, 4], "y": [0, 5, 6, 9]}), model=lsq.Line(False), loss=lsq.Poisson()
    )
    figure = fit.plot(bands=True)
    assert bar_lengths(traces(figure, "lines+markers")[0]) == pytest.approx(2 * np.sqrt([2, 4, 6, 8]))
    assert np.nanmin(traces(figure, "none")[1].y) == 0


def test_a_log_axis_samples_evenly_and_keeps_a_zero_dose():
    dose = np.r_[0, np.logspace(-3, 2, 6)]
    data = pd.DataFrame({"dose": dose, "y": 5 + 90 * dose / (dose + 0.3) + np.resize([1, -1], 7)})
    fit = fitted(data, model=lsq.Formula("b + a*x/(x + k)"))
    figure = fit.plot(x_log=True)
    (points,), curve, axis = traces(figure, "markers"), traces(figure, "lines")[-1], figure.layout.xaxis2
    assert (axis.type, axis.ticktext[0], axis.tickvals[0]) == ("log", "0", points.x[0])
    assert 10 ** axis.range[0] < points.x[0] < 1e-3 < min(axis.tickvals[2:])
    assert curve.y[:2] == pytest.approx(fit.params["b"])
    assert np.diff(np.log10(curve.x[3:])).max() < 5 / 200
    assert curve.y[3:] == pytest.approx(fit.predict(curve.x[3:]))


def test_a_log_axis_says_what_it_cannot_place():
    data = pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": [-0.5, 0.4, 3, 4, 7]})
    figure = fitted(data, errors=0.5).plot(y_log=True)
    assert figure.layout.yaxis.ticktext[0] == "≤ 0"
    assert len(traces(figure, "markers")[-1].y) == 5
    assert "Bar reaches y ≤ 0" in legend(figure)


@pytest.mark.parametrize("seed", range(20))
def test_a_curve_breaks_at_its_pole_and_nowhere_else(seed):
    place, size = np.random.default_rng(seed).uniform([0.1, 0.01], [0.9, 1])
    x, _ = trace(lambda x: size / (x - place), (0, 1), (-5, 5))
    (gap,) = np.flatnonzero(np.isnan(x))
    assert x[gap - 1] < place < x[gap + 1]
    x, y = trace(lambda x: np.tanh((x - place) * 1e4 * size), (0, 1), (-2, 2))
    assert np.isfinite(x + y).all()


def test_a_fast_wave_is_followed():
    x, y = trace(lambda x: np.sin(600 * x), (0, 1), (-1.1, 1.1))
    between = np.linspace(0, 1, 50_001)
    assert np.abs(np.interp(between, x, y) - np.sin(600 * between)).max() < 0.05


def test_each_group_has_its_own_look_curve_and_values():
    data = pd.concat([LINE.assign(kind="a"), (LINE * [1, 2]).assign(kind="b")])
    fit = fitted(data, by="kind", shared=["intercept"])
    figure = fit.plot(equation=True)
    for points, curve, name in zip(traces(figure, "markers"), traces(figure, "lines"), "ab", strict=True):
        assert points.marker.color == curve.line.color
        assert points.name == f"{name}: slope = {fit.estimates[f'slope[{name}]']}"
        assert curve.y == pytest.approx(fit.predict(curve.x, group=name))
    assert legend(figure)[:2] == ["T = intercept + slope·L", f"intercept = {fit.estimates['intercept']}"]
    styles = [Style.of_group(group, 50) for group in range(50)]
    assert len({(style.points, style.symbol) for style in styles}) == 50


def test_categories_stand_apart_with_their_means():
    data = pd.DataFrame({"diet": list("aaabbb"), "y": [1, 1, 4, 5, 6, 10]})
    figure = fitted(data).plot()
    (points,), (means,) = traces(figure, "markers"), traces(figure, "lines")
    assert figure.layout.xaxis2.ticktext == ("a", "b")
    assert len(set(points.x)) == 6
    assert np.round(points.x).tolist() == [0, 0, 0, 1, 1, 1]
    assert means.y[[0, 1, 3, 4]] == pytest.approx([2, 2, 7, 7])


def test_several_predictors_are_shown_as_observed_against_fitted():
    fit = fitted(LINE.assign(z=[0, 1, 0, 2, 5, 1]), x=["L (m)", "z"])
    figure = fit.plot(bands=True)
    assert traces(figure, "markers")[0].x == pytest.approx(fit.predict())
    assert legend(figure) == ["Data", "Observed = fitted"]


def test_a_long_table_is_sampled_and_says_so():
    data = lsq.simulate(n=50_000)
    figure = lsq.fit(lsq.Problem(data)).plot()
    (points,) = traces(figure, "markers")
    assert (points.y.min(), points.y.max()) == (data.y.min(), data.y.max())
    assert legend(figure)[0].startswith(f"{len(points.y):,} of 50,000 points")


def test_read_offs_are_marked_within_the_axes():
    fit = fitted()
    figure = fit.plot(y_at=9, x_at=[5, 5.2])
    marks = traces(figure, "markers")[-1]
    assert marks.x == pytest.approx([9, fit.x_at([5, 5.2]).value])
    assert marks.y == pytest.approx([fit.y_at(9).value, 5.1])
    assert figure.layout.xaxis.range[1] > 9


def test_names_stay_text():
    data = LINE.set_axis(["<a href='x'>$x$</a>", "<b>y"], axis=1)
    written = fitted(data).plot(title="<br>", equation=True).to_json()
    assert not any(text in written.encode().decode("unicode_escape") for text in ("<a", "<b", "$x"))


def test_the_notebook_has_the_pages_colours():
    sheets = "".join((ROOT / "assets/css" / name).read_text() for name in ("1-theme.css", "4-result.css"))
    assert all(f"--{role}: {colour};" in sheets for role, colour in COLOURS.items())


def test_a_fit_needs_no_plotly():
    check = "import sys, lsq_core as l; l.fit(l.Problem(l.simulate())); assert 'plotly' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True, cwd=ROOT)
