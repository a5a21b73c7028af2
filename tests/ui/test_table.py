"""Typing, pasting and the column tools, as the server sees them."""

from random import Random

import numpy as np
import pytest

from lsq_core import InputError
from lsq_ui.scene.links import read_link
from lsq_ui.study.finder import FileKeys, StudyFinder
from lsq_ui.study.resources import Resources
from lsq_ui.uploads.disk_store import DiskStore
from lsq_ui.uploads.store import StoreUnavailable
from lsq_ui.uploads.table import revisions
from tests.harness import redis_server
from tests.ui.test_uploads import files_holding, read_again

FILE = "L (m),T (s),diet\n1,2.1,1\n2,3.9,2\n3,6.2,10\n4,78,2\n5,n.d.,1\n"


def blank(tab):
    receipt = tab.client.post("/upload/blank", json={}).json
    tab.keys["upload"] = receipt["key"]
    return tab.open(receipt["link"])


def scene(tab):
    return read_link(tab.link)[0]


def source(tab):
    """As a worker that remembers nothing finds it."""
    finder = StudyFinder(Resources(tab.client.application.config["LSQ"]), FileKeys(**tab.keys))
    return finder.study(scene(tab)).opened


def values(tab, name):
    return source(tab).frame[name].tolist()


def cells(tab):
    return [list(row["cells"].values()) for row in tab.reply["table"]["window"]["rows"]]


def type_down(tab, *texts, column=1):
    tab.ask([("cell", [row, column, text]) for row, text in enumerate(texts)])
    return tab


def paste(tab, text, row=0, column=0):
    return tab.edit(paste=[row, column, text])


def set_column(tab, column, name, unit="", formula="", kind="", baseline=""):
    return tab.edit(column=[column, name, unit, formula, kind, baseline])


def undo(tab, step):
    return tab.edit(retrace=f"{step['after']} {step['before']}")


@pytest.mark.parametrize(
    ("texts", "expected", "is_doubted"),
    [
        (["1,5", "2.5", "−3", "1e-3", ",5", "1 234,5"], [1.5, 2.5, -3, 0.001, 0.5, 1234.5], False),
        (["0,125", "2,006"], [0.125, 2.006], False),
        (["1,42", "2,006"], [1.42, 2.006], False),
        (["1.234", "950"], [1.234, 950], False),
        (["2,006", "1"], [2.006, 1], True),
        (["1,42", "2.006"], [1.42, 2.006], True),
        (["12,345.6", "1,200"], [12345.6, 1200], True),
        (["950", "1,200"], [950, np.nan], True),
    ],
)
def test_typed_numbers_take_either_mark_and_a_doubt_is_shown(tab, texts, expected, is_doubted):
    type_down(blank(tab), *texts)
    np.testing.assert_array_equal(values(tab, "y"), expected)
    assert ("and its like mean" in tab.reply["table"]["notes"]) == is_doubted
    assert [row[1] for row in cells(tab)] == texts


def test_the_user_settles_a_doubt(tab):
    assert values(type_down(blank(tab), "950", "1,200").edit(decimal="point"), "y") == [950, 1200]
    assert values(tab.edit(decimal="comma"), "y") == [950, 1.2]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("1..2", "Not a number"),
        ("3 ± 1", "error bar"),
        ("5 ms", "unit"),
        ("1e999", "too large"),
        ("<b>", "Not a"),
    ],
)
def test_a_cell_that_is_no_number_says_why_and_keeps_its_text(tab, text, reason):
    type_down(tab.upload(FILE), "2 s", text)
    row = tab.reply["table"]["window"]["rows"][1]
    assert (row["cells"]["1"], row["changed"]) == (text, {"1": "3.9"})
    assert reason in row["faults"]["1"]
    np.testing.assert_array_equal(values(tab, "T (s)")[:2], [2, np.nan])


def test_changed_cells_keep_their_first_value_until_it_is_typed_again(tab):
    first = tab.upload(FILE).link
    assert "T (s), line 6</button>: Not a number" in tab.reply["table"]["notes"]
    tab.ask([("cell", [3, 1, "7"]), ("cell", [3, 1, "7,8"]), ("cell", [4, 1, "10"]), ("cell", [5, 0, "6"])])
    assert source(tab).changed == {(3, "T (s)"): "78", (4, "T (s)"): "n.d.", (5, "L (m)"): ""}
    assert source(tab).row_name(5) == "line 7"
    tab.ask([("cell", [3, 1, "78,0"]), ("cell", [4, 1, "n.d."]), ("cell", [5, 0, ""])])
    assert tab.link == first


def test_a_long_number_is_shown_rounded_and_kept_whole(tab):
    (row, *_) = tab.upload("x,y\n0.123456789012,2459000.125\n1,2\n2,5\n").reply["table"]["window"]["rows"]
    assert (row["rounded"], row["cells"]) == ({"0": "0.123457"}, {"0": "0.123456789012", "1": "2459000.125"})


def test_dates_and_times_are_typed_as_the_file_has_them(tab):
    tab.upload("day,at,y\n13/02/2024,10:00:30,1\n14/02/2024,11:00:30,3\n15/02/2024,12:00:30,4\n")
    type_down(tab, "01/03/2024", "soon", column=0)
    assert [*map(str, values(tab, "day"))] == ["2024-03-01 00:00:00", "NaT", "2024-02-15 00:00:00"]
    paste(blank(tab), "t\ty\n0:01:30\t1\n0:02:00\t3\n0:04:00\t4\n")
    assert np.diff(source(tab).frame["t"]).astype("m8[s]").astype(int).tolist() == [30, 120]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1\t2\r\n3\t4\r\n", {"x": [1, 3], "y": [2, 4]}),
        ("a\tb\tb\n1\t2\t5\n3\t4\t6", {"a": [1, 3], "b": [2, 4], "b (2)": [5, 6]}),
        ("1,5\n2,5\n", {"x": [1.5, 2.5]}),
        ("mass, g\n1,5\n2\n", {"mass, g": [1.5, 2]}),
        ("a,b\n1,2\n3,4\n", {"a": [1, 3], "b": [2, 4]}),
        ("1.5,2\n3.5,4\n", {"x": [1.5, 3.5], "y": [2, 4]}),
        ("a;b\n1,5;2\n3,5;4\n", {"a": [1.5, 3.5], "b": [2, 4]}),
        ("1,5  2\n3,5 4,5\n", {"x": [1.5, 3.5], "y": [2, 4.5]}),
        ("1,5 2,5\n3,5 4,5\n", {"x": [1.5, 3.5], "y": [2.5, 4.5]}),
        ('state\tv\n"wild\ttype"\t1\nko\t2\n', {"state": ["wild\ttype", "ko"], "v": [1, 2]}),
        ("\t2\n3\t4\n", {"y": [2, 4]}),
        ("1\tND\n3\t4\n5\t6", {"x": [1, 3, 5]}),
        ("L (m) T (s)\n1 2\n3 4\n", {"L (m)": [1, 3], "T (s)": [2, 4]}),
        ("wild type\nknock out\n", {"x": ["wild type", "knock out"]}),
        ("7", {"x": [7]}),
    ],
)
def test_pasted_blocks(tab, text, expected):
    paste(blank(tab), text)
    assert {name: values(tab, name) for name in expected} == expected


def test_a_pasted_block_round_trips_any_numbers_at_any_place(tab):
    random = np.random.default_rng(0)
    for mark in ".,":
        block = random.normal(size=(7, 3)) * 10.0 ** random.integers(-8, 8, (7, 3))
        text = "\n".join("\t".join(repr(float(each)).replace(".", mark) for each in row) for row in block)
        paste(blank(tab), text, row=2, column=1)
        np.testing.assert_array_equal(source(tab).frame.to_numpy()[2:, 1:], block)


def test_more_rows_may_be_pasted_with_their_header(tab):
    paste(paste(blank(tab), "a\tb\n1\t2\n"), "a\tb\n3\t4\n", row=1)
    assert cells(tab) == [["1", "2"], ["3", "4"]]


def test_every_setting_follows_a_renamed_column(tab):
    tab.upload(FILE.replace("78", "7.8"))
    set_column(tab, "", "", formula="`T (s)`^2/L")
    set_column(tab, "", "own", "J", formula="T*2")
    tab.edit(model="formula", formula="T = k*L", fixed="c=1", bars=["T (s)", "2%", "L (m)", "T (s)"])
    set_column(set_column(tab, 1, "period", "ms"), 0, "k", "m")
    new = scene(tab)
    assert (new.x, new.y, new.formula) == (("k (m)",), "period (ms)", "period = k*`k (m)`")
    assert new.bars == (("period (ms)", "2%"), ("k (m)", "period (ms)"))
    assert new.computed == (("period^2/k (ms²/m)", "period^2/k"), ("own (J)", "period*2"))
    assert (new.fixed, tab.reply["problems"]) == ((("c", 1),), {})
    assert "4 rows used" in tab.text


def test_a_formula_in_x_keeps_its_meaning_when_x_is_named(tab):
    paste(blank(tab), "1\t2\n2\t4.1\n3\t6\n").edit(model="formula", formula="y = a*x")
    assert scene(set_column(set_column(tab, 0, "a"), 1, "T")).formula == "y = a*x"


def test_numbers_become_categories_with_a_baseline_and_back(tab):
    set_column(tab.upload(FILE), 2, "diet", kind="category")
    assert source(tab).categories["diet"] == ["1", "2", "10"]
    assert source(set_column(tab, 2, "diet", baseline="2")).categories["diet"] == ["2", "1", "10"]
    assert source(tab).changed == {}
    assert values(set_column(tab, 2, "diet", kind="number"), "diet") == [1, 2, 10, 2, 1]


def test_a_text_column_becomes_numbers_and_too_many_values_are_no_category(tab):
    tab.upload("a,b,code\n" + "".join(f"{k},{k * k},{k:05}\n" for k in range(60)))
    assert values(set_column(tab, 2, "code", kind="number"), "code") == list(range(60))
    link = tab.link
    assert "60 different values" in set_column(tab, 0, "a", kind="category").reply["problems"]["column"]
    assert tab.link == link


def test_a_circular_column_says_so_and_takes_nothing_else_down(tab):
    set_column(set_column(tab.upload(FILE), "", "a", formula="b"), "", "b", formula="a")
    assert "circular" in tab.reply["table"]["notes"]
    assert "4 rows used" in tab.text


def test_undo_keeps_what_was_chosen_since(tab):
    (step,) = set_column(tab.upload(FILE), 2, "food").reply["steps"]
    undo(tab.edit(by="food", title="Mine"), step)
    assert (scene(tab).by, scene(tab).title, list(source(tab).frame)[2]) == ("diet", "Mine", "diet")
    (step,) = tab.edit(by="").edit(remove_column=1).reply["steps"]
    assert scene(tab).y == "diet"
    assert "needs this column" in tab.edit(remove_column=0).reply["problems"]["remove_column"]
    assert scene(undo(tab, step)).y == "T (s)"


def test_cells_keep_their_lines_in_another_reading_or_their_loss_is_told(tab):
    set_column(type_down(tab.upload(FILE), "2.2", "3.9", "6.2", "7.8"), 1, "period", "s")
    tab.edit(cell=[5, 0, "6"])
    read_again(tab, leave_out="3")
    assert source(tab).changed == {(0, "period (s)"): "2.1", (2, "period (s)"): "78", (4, "L (m)"): ""}
    assert scene(tab).y == "period (s)"
    (step,) = read_again(tab, leave_out="2").reply["steps"]
    assert "no place for 1 typed cell, at line 2 of “period (s)”" in tab.reply["table"]["notes"]
    assert values(undo(tab, step), "period (s)")[:3] == [2.2, 6.2, 7.8]


@pytest.mark.parametrize("kind", ["disk", "redis"])
def test_any_worker_answers_and_typed_values_stay_private(kind, make_server, new_tab, tmp_path):
    with redis_server() as store:
        address = f"redis://127.0.0.1:{store.port}" if kind == "redis" else None
        workers = [make_server(cache_dir=tmp_path, redis_url=address) for _ in range(2)]
        owner = paste(blank(new_tab(workers[0])), "1\t271828\n2\t3\n3\t5\n")
        assert "271828" not in owner.link
        again, guest = new_tab(workers[1]), new_tab(workers[1])
        again.keys = owner.keys
        assert cells(again.open(owner.link))[0] == ["1", "271828"]
        assert "table" not in guest.open(owner.link).reply
        assert guest.client.post("/table/save", json={"link": owner.link}).status_code == 422

        guest.keys = {"shared": owner.order("share")["shared"]}
        assert cells(guest.open(owner.link))[0] == ["1", "271828"]
        assert "your own" in guest.edit(cell=[0, 0, "9"]).reply["problems"]["cell"]
        owner.order("remove")
        assert "table" not in again.open(owner.link).reply
        assert not [path for path in files_holding(tmp_path, b"") if "revision" in path.name]


def test_one_table_keeps_a_bounded_number_of_revisions_and_those_in_shared_links(tab, monkeypatch):
    monkeypatch.setattr(revisions, "MOST_REVISIONS", 3)
    links = [blank(tab).edit(cell=[0, 0, 0]).link]
    tab.client.post("/upload/hold", json={"key": tab.keys["upload"], "tag": scene(tab).file})
    links += [tab.edit(cell=[0, 0, value]).link for value in range(1, 5)]
    assert [source(tab.open(links[value])).frame["x"][0] for value in (0, 3, 4)] == [0, 3, 4]
    with pytest.raises(InputError, match="no longer kept"):
        source(tab.open(links[1]))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("cell", [1_999_999_999, 0, "1"]), "whole number"),
        (("cell", [2_500_000, 0, "1"]), "limit of 2,000,000 rows"),
        (("cell", [0, 9, "1"]), "no longer in the table"),
        (("cell", [0, 0, "1" * 501]), "500 characters"),
        (("cell", []), "Type a number"),
        (("paste", [0, 0, "1\t" * 1_001]), "limit of 1,000 columns"),
        (("paste", [1_000_000, 0, "1\t" * 10]), "Open a larger one as a file"),
        (("column", [0, "y"]), "already"),
    ],
)
def test_an_edit_past_a_limit_is_refused_and_changes_nothing(tab, edit, message):
    link = blank(tab).link
    assert message in tab.ask([edit])["problems"][edit[0]]
    assert tab.link == link


@pytest.mark.parametrize("method", ["get", "put"])
def test_a_cell_is_not_refused_for_a_store_that_is_away(tab, monkeypatch, method):
    def fail(*_):
        raise StoreUnavailable("Away.")

    question = {"link": blank(tab).link, "edits": [["cell", ["0", "0", "1"]]], **tab.keys}
    monkeypatch.setattr(DiskStore, method, fail)
    assert tab.client.post("/view", json=question).status_code == 503  # so the browser asks again


@pytest.mark.parametrize("seed", range(6))
def test_any_run_of_edits_is_answered_and_can_be_undone(tab, seed):
    random = Random(seed)
    words = [
        "",
        "1",
        "2,5",
        "-3.25",
        "0",
        "1e300",
        "ab",
        "NA",
        "2024-03-01",
        "1:30",
        "1,200",
        "T",
        "x (m)",
        "５",
    ]
    tab = tab.upload(FILE) if seed % 2 else blank(tab)
    first, steps = cells(tab), []
    for _ in range(60):
        column, row = random.choice(tab.reply["table"]["columns"])["id"], random.randrange(7)
        a, b, c = random.choices(words, k=3)
        edits = [
            *[("cell", [row, column, a])] * 3,
            ("paste", [row, column, f"{a}\t{b}\n{c}\t{a}"]),
            ("column", [column, a, "", b, random.choice(["", "number", "category"]), c]),
            ("column", ["", a, "s", random.choice(["", "y^2", "1/T"])]),
            ("remove_column", [column]),
            ("table_row", [row]),
        ]
        steps += tab.ask([random.choice(edits)])["steps"]
    for step in reversed(steps):
        assert undo(tab, step).reply["problems"] == {}
    assert cells(tab) == first
