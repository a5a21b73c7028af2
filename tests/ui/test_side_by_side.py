"""Side-by-side y columns, and what is worked out for each group."""

import pytest

import lsq_core as lsq
from lsq_core.data.selection.side_by_side import common_name
from lsq_ui.scene.renaming import renamed
from lsq_ui.scene.settings import Scene
from lsq_ui.scene.side_by_side import suggested_kind

WELLS = """S (mM),wt 1 (U),wt 2 (U),mut 1 (U),mut 2 (U)
0.5,2.1,2.2,0.9,1
1,3.3,3.1,1.8,1.7
2,5.1,5.2,2.9,3
4,6.6,6.5,4.6,4.4
8,8.1,8.3,6.0,6.1
16,8.8,8.9,7.7,7.5
"""


@pytest.fixture
def wells(tab):
    tab.upload(WELLS).edit(step="fit", x="S (mM)", y="wt 1 (U)", model="michaelis-menten")
    for name in ("wt 2 (U)", "mut 1 (U)", "mut 2 (U)"):
        tab.edit(toggle_y=name)
    return tab


@pytest.mark.parametrize(
    ("names", "kind", "name"),
    [
        ("T1 (s),T2 (s),T3 (s)", "replicates", "T (s)"),
        ("v (mM),v (mM) (2)", "replicates", "v (mM)"),
        ("OD rep 2,OD rep 1", "replicates", "OD"),
        ("wt (U),mutant (U)", "groups", "y (U)"),
        ("pH 7,pH 8", "groups", "y"),
        ("T20,T30,control", "groups", "y"),
        ("A260,A280", "groups", "y"),
        ("mass (g),length (m)", "groups", "y"),
        ("wt_1,mut_1,wt_2,mut_2", "both", "y"),
        ("wt,wt (2),mut,mut (2)", "both", "y"),
    ],
)
def test_names_say_what_the_columns_are(names, kind, name):
    assert suggested_kind(names.split(",")) == kind
    assert common_name(names.split(","), kind != "replicates") == name


def test_replicates_are_pooled_within_their_groups(wells):
    # R's anova of nls with one curve against nls with Vmax[g] and Km[g].
    assert "One curve or two? The groups differ, on strong evidence. F(2, 20) = 496," in wells.text
    assert "y = Vmax·S/(Km + S)" in wells.text and "24 points fitted" in wells.text
    assert "One curve or 4?" in wells.edit(more_y_as="groups").text


def test_a_choice_of_the_user_outlasts_another_column(wells):
    wells.edit(more_y_as="replicates").edit(toggle_y="mut 2 (U)")
    assert "18 points fitted" in wells.text and "One curve" not in wells.text


def test_a_formula_for_one_column_holds_for_all(wells):
    assert "24 points fitted" in wells.edit(model="formula", formula="`wt 1` = a*S/(b + S)").text


def test_a_left_out_row_is_said_to_go_from_every_column(wells):
    assert "20 points fitted" in wells.edit(left_out=2).text and "in every y column" in wells.text


def test_a_negative_count_is_traced_to_its_own_column(tab):
    tab.upload("t,a,b\n1,9,8\n2,5,-4\n3,2,3\n").edit(step="fit", x="t", y="a", more_y="b", loss="poisson")
    assert "“b” holds a negative count" in tab.text


def test_renaming_follows_the_groups_of_replicates():
    scene = Scene(y="a1", more_y=("a2", "b1", "b2"), more_y_as="both", fixed=(("k[b]", 1),), read_group="b")
    new = renamed(scene, ["x", "a1", "a2", "b1", "b2"], {"b1": "c1", "b2": "c2"})
    assert (new.fixed, new.read_group) == ((("k[c]", 1),), "c")


def test_a_bare_name_is_worked_out_for_each_group(wells):
    fit = wells.edit(work_out=[0, "Km (µM) = 1000*Km"])
    assert "Km for wt = 1980 ± 70 µM" in fit.text and "Km for mut = 4670 ± 240 µM" in fit.text
    assert "for wt" not in wells.edit(work_out=[0, "Km[mut]/Km[wt]"]).text


def test_a_group_that_has_no_value_leaves_the_others(wells):
    wells.edit(work_out=[0, "sqrt(Km - 3)"])
    assert "for mut = 1.29" in wells.text and "For wt: At the fitted values" in wells.text


def test_a_label_does_not_override_a_known_unit():
    data = lsq.simulate().set_axis(["t (s)", "d (m)"], axis=1)
    fit = lsq.fit(lsq.Problem(data, "t (s)", "d (m)"))
    agreeing, other = fit.derive("v (m/s) = slope"), fit.derive("v (km/h) = slope")
    assert (agreeing.name, agreeing.unit, other.unit) == ("v", "m/s", "m/s")


def test_a_typo_in_an_unnamed_column_is_no_circle(tab):
    tab.upload("L,T\n1,2\n2,2.8\n3,3.5\n").edit(step="fit", computed=["Tt^2", "Tt^2"], y="Tt^2")
    assert "“Tt” is not known here" in tab.text and "circular" not in tab.text


def test_each_column_takes_its_own_error_bars(tab):
    tab.upload("x,a,a sd,b,b sd\n1,1.1,0.1,2,0.5\n2,1.9,0.1,4.2,0.5\n3,3.1,0.1,5.9,0.5\n")
    tab.edit(step="fit", x="x", y="a", weight="a sd").edit(toggle_y="b")
    # A slope's standard error is σ/√2 at these x.
    assert "1.00 ± 0.07" in tab.text and "1.95 ± 0.35" in tab.text
