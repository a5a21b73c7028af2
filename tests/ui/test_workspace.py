"""Fit my data's result column, against R's answers in tests/reference/lab_values.json."""

import html
import re

import pytest

import lsq_core as lsq
from lsq_core import InputError
from lsq_core.plotting.wording import equation_of
from lsq_ui.scene.tours import Tours
from lsq_ui.views.workspace.entries import several_with_points

CALIBRATION = "conc (mg/L),A\n0,0.009\n2,0.158\n4,0.301\n6,0.472\n8,0.577\n10,0.739\n12,0.902\n"
COUNTS = [
    54,
    27,
    34,
    35,
    22,
    16,
    16,
    15,
    20,
    12,
    19,
    12,
    14,
    3,
    6,
    4,
    8,
    3,
    4,
    2,
    1,
    1,
    1,
    3,
    1,
    2,
    2,
    1,
    1,
    0,
]
DECAY = "time (s),counts\n" + "".join(f"{10 * k},{counted}\n" for k, counted in enumerate(COUNTS))
YORK = {
    "x": [0, 0.9, 1.8, 2.6, 3.3, 4.4, 5.2, 6.1, 6.5, 7.4],
    "y": [5.9, 5.4, 4.4, 4.6, 3.5, 3.7, 2.8, 2.8, 2.4, 1.5],
    "p": [weight**-0.5 for weight in (1000, 1000, 500, 800, 200, 80, 60, 20, 1.8, 1)],
    "q": [weight**-0.5 for weight in (1, 1.8, 4, 8, 20, 20, 70, 70, 100, 500)],
}


def table(columns):
    return "\n".join(",".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)])


def copied(tab):
    """What Copy and LaTeX put on the clipboard."""
    return [html.unescape(text) for text in re.findall(r'data-copy="([^"]*)"', tab.html)]


@pytest.fixture
def enzyme(tab):
    return tab.open("?step=fit&data=puromycin")


@pytest.fixture
def calibration(tab):
    return tab.upload(CALIBRATION).edit(step="fit")


def test_groups_get_a_table_and_tests_in_words(enzyme):
    assert "treated 213 ± 7" in enzyme.text and "untreated 160 ± 7" in enzyme.text
    assert "One curve or two? The groups differ, on strong evidence. F(2, 19) = 24.1" in enzyme.text
    assert re.search(
        r"Does Km differ\? No clear evidence.*rule one out\. F\(1, 19\) = 1.72, p = 0.21", enzyme.text
    )
    assert "from the scatter" in enzyme.text


def test_a_shared_parameter_is_given_once(enzyme):
    enzyme.edit(toggle_common="Km")
    assert "Km shared 0.058 ± 0.006 ppm" in enzyme.text and "treated 209 ± 6" in enzyme.text
    text, latex = copied(enzyme)
    assert text.splitlines()[0] == "state\tVmax" and text.endswith("Km = 0.058 ± 0.006 ppm")
    assert r"\begin{tabular}{lr}" in latex and r"0.058 \pm 0.006" in latex
    assert "0.05797183" in copied(enzyme.edit(all_digits="yes"))[0]


def test_a_parameter_on_a_bound_says_so_and_has_no_error(enzyme):
    enzyme.edit(toggle_common="Km", constrain=["lower", "Km", "0,07"])
    assert re.search(r"Km shared 0.07 ppm at (its|the) lower bound", enzyme.text)
    assert "Degrees of freedom 21" in enzyme.text


def test_contradictory_bounds_stay_in_their_boxes_beside_the_reason(enzyme):
    enzyme.edit(constrain=["lower", "Km", "2"]).edit(constrain=["upper", "Km", "1"])
    assert "The lower bound is above the upper." in enzyme.text
    assert 'value="2"' in enzyme.html and 'value="1"' in enzyme.html and "scatter" in enzyme.plots
    assert "213 ± 7" in enzyme.edit(constrain=["lower", "Km", ""]).text


def test_an_entry_that_is_no_number_is_kept_and_the_fit_stands(enzyme):
    enzyme.edit(constrain=["fixed", "Km", "<b>ten"])
    assert (
        'value="&lt;b&gt;ten"' in enzyme.html and "Type a number." in enzyme.text and "213 ± 7" in enzyme.text
    )


def test_with_every_parameter_fixed_the_boxes_remain(calibration):
    calibration.edit(constrain=["fixed", "slope", "1"]).edit(constrain=["fixed", "intercept", "0"])
    assert 'id="no-fit"' in calibration.html and 'id="fixed-1" value="1"' in calibration.html


def test_constraints_lapse_with_the_model(enzyme):
    enzyme.edit(toggle_common="Km", constrain=["fixed", "Km", "0.05"]).edit(model="power")
    assert "fixed" not in enzyme.link and "common" not in enzyme.link


def test_an_unknown_is_read_off_with_its_own_noise(calibration):
    assert "conc = 5.93 ± 0.13 mg/L" in calibration.edit(x_at="0,447 0,452; 0,439").text
    assert "noise of 3 readings" in calibration.text and "Extrapolated" not in calibration.text
    assert "Extrapolated" in calibration.edit(x_at="2").text
    calibration.edit(x_at="", y_at="5,5")
    assert "95% confidence" in calibration.text and "95% prediction" in calibration.text


def test_two_solutions_and_none_are_told(tab):
    tab.upload("x,y\n-3,9.1\n-2,3.9\n-1,1.1\n0,0\n1,0.9\n2,4.1\n3,9\n").edit(step="fit", model="polynomial")
    assert "There are 2 solutions" in tab.edit(x_at="4").text
    assert 'class="problem"' in tab.edit(x_at="-5").html and "intercept" in tab.text


def test_a_bad_expression_takes_no_other_down(calibration):
    calibration.edit(work_out=[0, "2,5*slope"]).edit(work_out=[1, "-intercept/slope"])
    assert "Write decimals with a point" in calibration.text and 'value="2,5*slope"' in calibration.html
    assert "-intercept/slope = −0.14 ± 0.14 mg/L" in calibration.text
    assert "2,5" not in calibration.edit(work_out=[0, ""]).html


def test_a_formula_chooses_its_columns_and_counts_give_their_own_errors(tab):
    tab.upload(DECAY).edit(step="fit", x="counts", y="time (s)", model="formula")
    tab.edit(formula="counts = A*exp(-k*time)", y_errors="counts", work_out=[0, "ln(2)/k"])
    assert tab.values("x") == ["time (s)"] and tab.values("y") == ["counts"]
    assert "ln(2)/k = 49.8 ± 3.2 s" in tab.text
    assert "Reduced deviance 1.18" in tab.text and "no reliable probability" in tab.text


def test_a_negative_count_is_named_and_the_points_stay(tab):
    tab.upload("x,y\n1,4\n2,-1\n3,7\n4,9\n").edit(step="fit", y_errors="counts")
    assert "a negative count at line 3" in tab.text and "scatter" in tab.plots
    assert "slope" in tab.edit(y_errors="none").text and "negative" not in tab.text


def test_errors_in_both_give_yorks_line(tab):
    tab.upload(table(YORK)).edit(step="fit", x="x", y="y")
    assert not tab.values("x_errors")
    tab.edit(y_errors="column:q").edit(x_errors="column:p")
    assert "slope −0.48 ± 0.06" in tab.text and "Reduced χ² 1.48" in tab.text and "p = 0.16" in tab.text
    assert "from the error bars in x and y" in tab.text
    assert "from the scatter" in tab.edit(y_errors="none").text


@pytest.mark.parametrize(
    ("size", "verdict"), [("0,001", "more than"), ("0.015", "about as much"), ("1", "less than")]
)
def test_the_size_of_the_bars_is_judged(calibration, size, verdict):
    calibration.edit(y_errors="constant").edit(y_error_size=size)
    assert f"The points scatter {verdict}" in calibration.text


def test_error_bars_stay_with_their_column(tab):
    tab.upload("L,T,dT,U\n1,2.0,0.1,5\n2,2.8,0.1,7\n3,3.5,0.2,8\n4,4.0,0.2,11\n")
    tab.edit(step="fit", x="L", y="T", weight="dT")
    assert tab.edit(y="U").values("y_errors") == ["none"] and "from the scatter" in tab.text
    assert tab.edit(y="T").values("y_errors") == ["column:dT"]
    assert "from the error bars in y" in tab.edit(computed=["T2", "T^2"], y="T2").text


def test_side_by_side_columns_are_replicates_or_groups(tab):
    tab.upload("x,a,b\n1,1.1,2.0\n2,1.9,4.1\n3,3.2,5.9\n4,3.9,8.2\n").edit(step="fit", x="x", y="a")
    assert "One line or two? The groups differ" in tab.edit(toggle_y="b").text
    assert "8 points fitted" in tab.edit(more_y_as="replicates").text and "One line" not in tab.text


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        ("0,4 0,5", "0.4 0.5"),
        ("0.4,0.5", "0.4 0.5"),
        ("4, 5;6", "4 5 6"),
        ("0,447, 1,5", "0.447 1.5"),
        ("", ""),
    ],
)
def test_numbers_are_read_with_either_mark(typed, numbers):
    assert several_with_points(typed) == numbers.split()


@pytest.mark.parametrize("typed", ["1,500", "1,2,3"])
def test_numbers_that_read_two_ways_are_refused(typed):
    with pytest.raises(InputError):
        several_with_points(typed)


@pytest.mark.parametrize("name", ["pendulum", "puromycin"])
def test_a_tour_quotes_the_numbers_on_screen(tab, name):
    tours = Tours(None)
    for number, stop in enumerate(tours.all[name].stops, start=1):
        result = tab.open(tours.link(name, number)).reply["areas"]["side"]["html"]
        quoted = re.findall(r"[\d.]+ ± [\d.]*\d|\d+\.\d+|\d\d+", stop.answer)
        assert quoted and all(text in result for text in quoted) and not tab.reply["ignored"]


def test_a_formula_in_two_columns_takes_both_as_predictors(tab):
    tab.upload("T (K),P (kPa),V (L)\n300,100,24.9\n350,100,29.1\n300,200,12.5\n400,150,22.2\n")
    tab.edit(step="fit", model="formula", formula="V = R*T/P")
    assert re.search(r"R 8\.31\d* ± ", tab.text)


def test_inherited_error_bars_in_x_alone_can_be_removed(tab):
    tab.open("?step=fit&data=pendulum&model=line&computed=T2&computed=T^2&x=T2&y=L+(m)")
    assert "need error bars in y" in tab.text and "Remove the error bars" in tab.text


def test_an_emptied_group_is_named_and_the_others_stand(tab):
    tab.upload("x,y,g\n1,1.1,a\n2,1.9,a\n3,3.2,a\n1,2,b\n2,4.1,b\n3,5.9,b\n1,7,c\n").edit(
        x="x", y="y", by="g"
    )
    assert "The group “c” has too few rows" in tab.text
    assert "The group “c” has no point left" in tab.edit(left_out=6).text and "One line or two?" in tab.text


@pytest.mark.parametrize(
    ("name", "title"), [("T^2 (s^2)", "T² (s²)"), ("r^-1", "r⁻¹"), ("L^0.5", "L^0.5"), ("e^2x", "e^2x")]
)
def test_an_axis_raises_whole_powers(name, title):
    fit = lsq.fit(lsq.Problem(lsq.simulate().rename(columns={"y": name}), "x", name))
    assert fit.plot().layout.yaxis.title.text == title


def test_many_categories_are_not_spelled_out_on_the_figure():
    fit = lsq.fit(lsq.Problem(lsq.simulate().assign(diet=[*"abcdef"] * 5), "diet", "y"))
    assert equation_of(fit).lines == ["y by diet, with a term for each category"]


def test_a_formula_of_more_predictors_than_are_chosen_is_refused(tab):
    assert "needs 2 predictors" in tab.open("?step=fit&model=formula&formula=a*x1-b*x2").text
