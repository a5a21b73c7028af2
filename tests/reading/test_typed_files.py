"""Files typed by hand or written by a short script."""

import pytest

from lsq_core.data.reading import AmbiguityError, ReadOptions, read_table, suggest_axes
from lsq_core.errors import InputError

X, Y = [1, 2, 3, 4], [2.5, 3.5, 5.5, 6.5]
ROWS = "1 2.5\n2 3.5\n3 5.5\n4 6.5\n"


def read(text, **options):
    return read_table(text.encode(), ReadOptions(**options))


def columns(table):
    return table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")


@pytest.mark.parametrize("header", ["", "x\ty\n", "x\t\ty\n", "x    y\n", "# x y\n"])
@pytest.mark.parametrize(
    "rows",
    [
        "1\t\t2.5\n2\t3.5\n3\t5.5\n4\t6.5\n",
        "1\t2.5\n2\t3.5\n3\t5.5\n4\t\t6.5\n",
        "1   2.5\n2\t3.5\n3\t5.5\n4\t6.5\n",
        "1\t2.5\n2 \t 3.5\n3\t5.5\n4   6.5\n",
        "\t1\t2.5\n2\t3.5\n 3\t5.5\t\n4\t6.5\n",
        "1 2.5 # cold\n2 3.5\n3 5.5#redo\n4 6.5 wobbly\n",
        "#0 9\n1 2.5\n2 3.5\n# 2.5 9\n3 5.5\n#3.5 9\n4 6.5\n#5 9\n",
        "# 0\t9\n1\t2.5\n2\t3.5\n#3\t9\n3\t5.5\n# run 2\n4\t6.5\n",
        "１ ２．５\n２ ３．５\n3 5.5\n４ ６.５\n",
    ],
)
def test_rows_aligned_and_annotated_by_hand(header, rows):
    names = ["x", "y"] if header else ["column 1", "column 2"]
    assert columns(read(header + rows)) == dict(zip(names, [X, Y], strict=True))


def test_tabs_around_a_missing_value_keep_its_place():
    assert columns(read("a\tb\tc\n1\t\t3\n4\t5\n7\t\t9\n")) == {
        "a": [1, 4, 7],
        "b": [None, 5, None],
        "c": [3, None, 9],
    }
    assert columns(read("1\t\t3\n4\t5\t6\n7\t\t9\n"))["column 2"] == [None, 5, None]


def test_a_hash_strikes_out_a_labelled_row_unless_all_labels_have_one():
    assert columns(read("id,x,y\nA,1,2\n#B,2,9\nC,3,7\n"))["y"] == [2, 7]
    assert columns(read("id,x,y\n#1,1,2\n#2,2,9\n#3,3,7\nblank,0,1\n"))["y"] == [2, 9, 7, 1]


@pytest.mark.parametrize("gap", [" ", "\t", ","])
@pytest.mark.parametrize(
    ("comment", "names"),
    [
        ("# t v", ["t", "v"]),
        ("#t,v", ["t", "v"]),
        ("#\tt\tv", ["t", "v"]),
        ("% t; v", ["t", "v"]),
        ("# time in s, top speed in m/s", ["time in s", "top speed in m/s"]),
        ("# time in s speed in m/s", ["time in s", "speed in m/s"]),
        ("# t / s U / V", ["t / s", "U / V"]),
        ("# t [s] v [m/s]", ["t [s]", "v [m/s]"]),
        ("# fall time   top speed", ["fall time", "top speed"]),
        ("# fall time | top speed", ["fall time", "top speed"]),
        ("# Columns: t, v", ["t", "v"]),
        ("# 1: time 2: top speed", ["time", "top speed"]),
        ("# Column 1: time\n# Column 2: top speed", ["time", "top speed"]),
        ("# Hooke, 3 May\n# m [g]  L [cm]", ["m [g]", "L [cm]"]),
        ("# t v\n# ------\n#", ["t", "v"]),
        ("# t v\n# measured on the long track\n# Author: Ann", ["t", "v"]),
        ("# measured on the long track", ["column 1", "column 2"]),
        ("# g = 9.81", ["column 1", "column 2"]),
    ],
)
def test_names_in_a_comment(comment, names, gap):
    assert columns(read(f"{comment}\n{ROWS.replace(' ', gap)}")) == dict(zip(names, [X, Y], strict=True))


@pytest.mark.parametrize("gap", [" ", "\t", ";"])
@pytest.mark.parametrize(
    ("cell", "value", "error"),
    [
        ("12.3 ± 0.4", 12.3, 0.4),
        ("12,3±0,4", 12.3, 0.4),
        ("-12.3+/-0.4", -12.3, 0.4),
        ("12.3 +- 0.4", 12.3, 0.4),
        ("1.2e-3 +/- 4e-5", 1.2e-3, 4e-5),
        ("(1.2+/-0.1)e-03", 1.2e-3, 1e-4),
        ("200 ± 5%", 200, 10),
        ("20% ± 5%", 20, 5),
    ],
)
def test_a_value_with_its_error_bar(cell, value, error, gap):
    table = read(f"x{gap}y\n1{gap}{cell}\n2{gap}{cell}\n")
    assert columns(table) == {"x": [1, 2], "y": [value] * 2, "y ±": [error] * 2}


@pytest.mark.parametrize("mark", ["", "# "])
def test_error_bars_with_names_of_their_own(mark):
    assert columns(read(f"{mark}x y dy\n1 2.0 ± 0.1\n2 4.5 +/- 0.2\n")) == {
        "x": [1, 2],
        "y": [2, 4.5],
        "dy": [0.1, 0.2],
    }


@pytest.mark.parametrize("gap", ["，", "；", "\u3000", "\xa0\xa0"])
def test_typographic_separators(gap):
    assert columns(read(f"x y\n{ROWS}".replace(" ", gap))) == {"x": X, "y": Y}


def test_a_wide_comma_inside_a_label_parts_nothing():
    assert columns(read("x,y,note\n1,2,冷，湿\n2,4,热，干\n"))["note"] == ["冷，湿", "热，干"]


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("t,y\n58:00,1\n59:30,2\n1:00:00,4\n1:01:15,5\n", [0, 90, 120, 195]),
        ("t,y\n10:30,1\n10:30:15,2\n10:31,4\n", [0, 15, 60]),
        ("day,t,y\n2024-03-01,22:00,1\n,23:00,2\n2024-03-03,00:00,4\n,01:00,5\n", [0, 3600, 93600, 97200]),
        ("t,y\n2024年1月31日,1\n2024年2月1日,2\n", [0, 86400]),
    ],
)
def test_times_written_in_part_or_in_another_script(text, seconds):
    times = read(text).frame["t"]
    assert (times - times[0]).dt.total_seconds().tolist() == seconds


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("names", [["t (µs)", "T (°C)"], ["Größe", "durée ±"]])
def test_usual_encodings(encoding, names):
    text = ";".join(names) + "\r\n" + ROWS.replace(" ", ";")
    assert list(read_table(text.encode(encoding)).frame) == names


def test_a_chosen_encoding_that_does_not_fit_is_refused():
    with pytest.raises(InputError, match="not UTF-8"):
        read_table(b"x,y\x81\xff\x9d\n1,2\n2,4\n", ReadOptions(encoding="utf-8"))


def test_commas_in_every_note():
    assert columns(read("x,y,note\n1,2,a, b\n2,4,c, d\n")) == {
        "x": [1, 2],
        "y": [2, 4],
        "note": ["a, b", "c, d"],
    }


def test_commas_in_a_closing_note_but_not_in_a_number():
    table = read("x,y,note\n1,2.5,ok\n2,3.5,bent, redo\n3,5,5,ok\n4,6.5,ok\n5,7.5,ok\n")
    assert columns(table) == {
        "x": [1, 2, 4, 5],
        "y": [2.5, 3.5, 6.5, 7.5],
        "note": ["ok", "bent, redo", "ok", "ok"],
    }


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([3, -999, 5], [3, None, 5]),
        ([-3, -9999, 5, -999], [-3, None, 5, None]),
        ([3, 999, 5, 999], [3, None, 5, None]),
        ([3, 9.9e37, 5], [3, None, 5]),
        ([-800, -999, -1200], [-800, -999, -1200]),
        ([1013, 999, 1005], [1013, 999, 1005]),
        ([3, 12, 99], [3, 12, 99]),
    ],
)
def test_the_column_settles_a_run_of_nines(cells, expected):
    text = "x,y\n" + "".join(f"{row},{cell}\n" for row, cell in enumerate(cells))
    assert columns(read(text))["y"] == expected
    assert columns(read(text, nines="numbers"))["y"] == cells


def test_nines_that_could_be_measured_are_asked_about():
    text = "x,y\n1,120\n2,999\n3,150\n"
    with pytest.raises(AmbiguityError, match=r"Line 3.*999 could be"):
        read(text)
    assert columns(read(text, nines="missing"))["y"] == [120, None, 150]


@pytest.mark.parametrize(
    ("text", "axes"),
    [
        ("L,dL,T,dT\n0.2,0.01,0.9,0.02\n0.4,0.02,1.3,0.03\n0.6,0.01,1.5,0.02\n", ("L", "T", "dT")),
        ("load,stretch,temp\n1,2.1,20.5\n2,3.9,20.1\n3,6.2,20.3\n", ("load", "stretch", None)),
        ("Trial,load,stretch\n1,5,2.1\n2,7,3.9\n3,8,6.2\n", ("load", "stretch", None)),
        ("stretch,load\n2.1,1\n3.9,2\n6.2,3\n", ("load", "stretch", None)),
        ("t\tN\n1\t20 ± 4\n2\t15 ± 3\n4\t9 ± 3\n", ("t", "N", "N ±")),
        ("x,y,err\n1,2,±0.1\n2,4,±0.1\n3,7,±0.2\n", ("x", "y", "err")),
        ("x,y,,u\n1,2,±,0.1\n2,4,±,0.1\n3,7,±,0.2\n", ("x", "y", "u")),
        ("x,y,sd\n1,2,0.1\n2,4,0\n3,7,0.2\n", ("x", "y", None)),
    ],
)
def test_opening_columns(text, axes):
    assert suggest_axes(read(text).frame) == axes
