"""Each form of text file reads to the same values as a clean one."""

import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from lsq_core.data.reading import ENCODINGS, AmbiguityError, ReadOptions, read_table

ROWS = "1,2.5\n2,3.5\n3,5.5\n4,6.5\n"
CLEAN = {"x": [1, 2, 3, 4], "y": [2.5, 3.5, 5.5, 6.5]}


def read(text, **options):
    return read_table(text.encode(), ReadOptions(**options))


def columns(table):
    return table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("x,y\n" + ROWS, "comma"),
        ("x, y\n" + ROWS.replace(",", " , "), "comma"),
        ("x,y,\n" + ROWS.replace("\n", ",\n"), "comma"),
        ("x,,y\n" + ROWS.replace(",", ",,"), "comma"),
        ("x;y\r\n1;2,5\r\n2;3,5\r\n3;5,5\r\n4;6,5", "semicolon"),
        ("sep=;\nx;y\n" + ROWS.replace(",", ";"), "semicolon"),
        ("x\ty\r" + ROWS.replace(",", "\t").replace("\n", "\r"), "tab"),
        ("x|y\n" + ROWS.replace(",", "|"), "pipe"),
        ("| x | y |\n|---|---|\n| 1 | 2.5 |\n| 2 | 3.5 |\n| 3 | 5.5 |\n| 4 | 6.5 |\n", "pipe"),
        ("  x    y\n  1  2.5 \n  2  3.5\n  3\t 5.5\n 4  6.5\n", "spaces"),
        ("x y\n1 2,5\n2 3,5\n3 5,5\n4 6,5\n", "spaces"),
        ("x\t\ty\n1\t\t2.5\n2.000000\t3.5\n3\t\t5.5\n4\t\t6.5\n", "spaces"),
        ('"x","y"\n"1","2,5"\n"2","3,5"\n"3","5,5"\n"4","6,5"\n', "comma"),
        ("# x,y\n" + ROWS, "comma"),
        ("# Made by a script\n# x y\n" + ROWS.replace(",", " "), "spaces"),
        ("#x y\n#s m\n" + ROWS.replace(",", " "), "spaces"),
        ("Data: x y\n" + ROWS.replace(",", " "), "spaces"),
        ('A 5" disc, rolling\nx,y\n' + ROWS, "comma"),
        ("Operator,Ann\nRate,1000\n\nx,y\n" + ROWS, "comma"),
        ("Vernier Format 2\nLatest\nx\ty\nt\tp\ns\tm\n\n" + ROWS.replace(",", "\t"), "tab"),
        ("x,y\n" + ROWS + "Total,18\nSD,1.8\n\nSource: Ann, 2020\n", "comma"),
        ("x,y\n" + ROWS + "\nslope,1.4\nintercept,1\n", "comma"),
        ("x,y\n" + ROWS + ",18\n", "comma"),
        ("x,y\n1,2.5\n2,3.5\n\nx,y\n3,5.5\n4,6.5\n", "comma"),
        ("x,y\n" + ROWS + "\nRun 2\nt,v\n7,7\n8,8\n", "comma"),
    ],
)
def test_reads_as_the_clean_file(text, separator):
    table = read(text)
    assert columns(table) == CLEAN
    assert table.assumed.separator == separator
    assert read(text, **asdict(table.assumed)).frame.equals(table.frame)


def test_every_line_is_accounted_for():
    table = read(
        "Trial 7\n# calibrated\n\nx,y\n(s),(m)\n1,2\n,\n# a, b, c\n2,3\n3,4,5\n4,7\nMean,4\n* rounded\n"
    )
    assert table.lines.tolist() == [6, 9, 11]
    assert table.assumed == ReadOptions("comma", "point", 4, "utf-8")
    assert [(first, reason) for first, _, reason in table.left_out] == [
        (1, "title"),
        (2, "comment"),
        (3, "blank"),
        (5, "units or second header"),
        (7, "blank"),
        (8, "comment"),
        (10, "more values than the table has columns"),
        (12, "summary"),
        (13, "footnote"),
    ]
    assert sum(table.dropped.values()) == 2


def test_dropped_rows_are_counted_past_those_listed():
    table = read("x,y\n" + "1,2\n2,3\n4,9\n4,5,6\n" * 1_200 + "5,7\n")
    assert table.dropped == {"more values than the table has columns": 1_200}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["é", "T (°C)", "Größe ±²", "€"])
def test_usual_encodings(encoding, name):
    assert list(read_table(f"{name},y\n1,2\n".encode(encoding)).frame) == [name, "y"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_chosen_encoding(encoding):
    name = "Größe Żółć Длина Μήκος 長さ 길이".encode(encoding, "ignore").decode(encoding)
    table = read_table(f"{name},y\n1,2\n".encode(encoding), ReadOptions(encoding=encoding))
    assert columns(table) == {" ".join(name.split()): [1], "y": [2]}
    assert table.assumed.encoding == encoding


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("0,435", 0.435),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1.234.567", 1234567),
        ("1\xa0234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("12,34,567", 1234567),
        ("$65,548 ", 65548),
        ("-£3.50", -3.5),
        ("12,50 €", 12.5),
        ("($4.25)", -4.25),
        ("4.25-", -4.25),
        ("42.1%", 42.1),
        ("−1.5e−3", -0.0015),
        ("1,5E+03", 1500),
        ("1.5D+02", 150),
        ("+.5", 0.5),
        ("2.5 m2", 2.5),
        ("9007199254740993.0000001", 9007199254740994.0),
        ("2.2250738585072011e-308", 2.225073858507201e-308),
    ],
)
def test_numbers(cell, value):
    assert read(f"x\ty\n1\t{cell}\n2\t{cell}\n").frame["y"].tolist() == [value, value]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("x,y\n1.234,1\n950,2\n", 1.234),
        ('x,y\n"1,234",1\n950,2\n', 1234),
        ("x;y\n1,234;1\n2,345;2\n", 1.234),
        ("x;y\n1.234;1,5\n950;2\n", 1234),
        ("x\ty\n1,234\t1.5\n950\t2\n", 1234),
        ("x\ty\n1,234\t1\n0,435\t2\n", 1.234),
        ("x\ty\n1.234\t1\n2.345\t2\n", 1.234),
    ],
)
def test_the_file_settles_the_decimal_mark(text, first):
    assert read(text).frame["x"][0] == first


@pytest.mark.parametrize(
    ("text", "option", "readings"),
    [
        ("x\ty\n1,234\t1\n2,345\t2\n", "decimal", {"point": 1234, "comma": 1.234}),
        ("x;y\n1.234;1\n950;2\n", "decimal", {"point": 1.234, "comma": 1234}),
        ("x\n1,5\n2,5\n", "separator", {"comma": 1, "semicolon": 1.5}),
        ("\n0,1\n1.5,2.5\n2.5,3.5\n", "header_row", {2: 1.5, 0: 0}),
        (
            "d,y\n01/02/2024,1\n02/02/2024,2\n",
            "date_order",
            {"day-first": pd.Timestamp("2024-02-01"), "month-first": pd.Timestamp("2024-01-02")},
        ),
    ],
)
def test_asks_when_the_file_does_not_settle_it(text, option, readings):
    with pytest.raises(AmbiguityError, match=r"Line 2.*Choose") as asked:
        read(text)
    assert asked.value.option == option
    assert {
        choice: read(text, **{option: choice}).frame.iloc[0, 0] for choice in asked.value.choices
    } == readings


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["2024-02-01", "2024-02-02"], "2024-02-01"),
        (["2024-02-01T10:30:15.25", "2024-02-02 11:00"], "2024-02-01 10:30:15.25"),
        (["2024-02-01T00:30:00+01:00", "2024-02-02T00:00:00Z"], "2024-01-31 23:30"),
        (["01/02/2024", "13/02/2024"], "2024-02-01"),
        (["1/2/24 12:05 AM", "1/13/24 1:00 PM"], "2024-01-02 00:05"),
        (["01.02.2024", "02.02.2024"], "2024-02-01"),
        (["1-Feb-98", "March 5, 2024"], "1998-02-01"),
        (["2024-02", "2024M03"], "2024-02-01"),
        (["2024-Q2", "2024-Q3"], "2024-04-01"),
        (["Feb-24", "Mar-24"], "2024-02-01"),
        (["20240201", "20240202"], "2024-02-01"),
        (["10:30:00", "11:00:00"], "1970-01-01 10:30"),
    ],
)
def test_dates(cells, first):
    dates = read("date\ty\n" + "".join(f"{cell}\t1\n" for cell in cells)).frame["date"]
    assert dates.dtype == "datetime64[us]"
    assert dates[0] == pd.Timestamp(first)
    assert dates.notna().all()


def test_times_join_the_dates_beside_them():
    frame = read("Date,Time,y\n13/01/2024,23:50,1\n14/01/2024,00:10,2\n").frame
    assert frame["Time"].diff()[1] == pd.Timedelta(minutes=20)


def test_an_impossible_date_is_a_stray():
    table = read("d,y\n2023-02-27,1\n2023-02-28,2\n2023-02-29,3\n2023-03-01,4\n")
    assert table.strays == {"d": [(4, "2023-02-29")]}


@pytest.mark.parametrize("cell", ["", "NA", "N/A", "NaN", "null", ".", "-", "#N/A", "#DIV/0!", "..", ":"])
def test_missing_values(cell):
    table = read(f"x,y\n{cell},1\n2,{cell}\n3,4\n")
    assert columns(table) == {"x": [None, 2, 3], "y": [1, None, 4]}
    assert not table.strays


@pytest.mark.parametrize("word", ["oops", "<0.1", "inf", "1e999", "0x1F", "1.2.3", "5 kg"])
@pytest.mark.parametrize("row", [0, 2, 4])
def test_a_stray_is_reported_and_the_column_stays_numeric(word, row):
    lines = ROWS.splitlines()
    lines.insert(row, f"9,{word}")
    table = read("x,y\n" + "\n".join(lines))
    assert table.strays == {"y": [(row + 2, word)]}
    assert table.frame.dropna().to_dict("list") == CLEAN


def test_evidence_and_faults_deep_in_a_long_file():
    lines = ["x;y", *(f"{row};1,250" for row in range(250_000))]
    lines[150_000:150_003] = ["7;oops", "", "8;1;2"]
    lines[200_000] = "9;0,5"
    table = read("\n".join(lines))
    assert table.strays == {"y": [(150_001, "oops")]}
    assert [first for first, _, _ in table.left_out] == [150_002, 150_003]
    assert table.frame["y"].value_counts().to_dict() == {1.25: 249_996, 0.5: 1}
    assert table.lines[table.frame["y"] == 0.5].tolist() == [200_001]


def test_missing_codes():
    assert columns(read("Missing: -999.0\nx,y\n1,-999\n2,3\n"))["y"] == [None, 3]
    assert columns(read("Missing values: 3\nx,y\n1,2\n2,3\n"))["y"] == [2, 3]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2\n3,4\n", {"column 1": [1, 3], "column 2": [2, 4]}),
        ("Rate,1000\nGain,2\n\n1,2\n3,4\n5,6\n", {"column 1": [1, 3, 5], "column 2": [2, 4, 6]}),
        ("x,x,,x (2)\n1,2,3,4\n", {"x": [1], "x (3)": [2], "column 3": [3], "x (2)": [4]}),
        ('"a" "b"\n"1" 2.5 3\n"2" 3.5 4\n', {"row": [1, 2], "a": [2.5, 3.5], "b": [3, 4]}),
        (",0,1\n0,1.5,2\n1,2.5,3\n", {"column 1": [0, 1], "0": [1.5, 2.5], "1": [2, 3]}),
        ("dose,1,2\n5,3,4\n6,4,5\n", {"dose": [5, 6], "1": [3, 4], "2": [4, 5]}),
        (",A,A\nid,x,y\n1,2,3\n", {"id": [1], "x": [2], "y": [3]}),
        ("Time (s) Speed (m/s)\n1 2\n3 4\n", {"Time (s)": [1, 3], "Speed (m/s)": [2, 4]}),
        ("City  Pop\nNew York  8.4\nReno      0.3\n", {"City": ["New York", "Reno"], "Pop": [8.4, 0.3]}),
        ("a b c\n1 2 3\n4   5\n6 7 8\n", {"a": [1, 6], "b": [2, 7], "c": [3, 8]}),
        ('x, name\n1, "a, b"\n2, c\n', {"x": [1, 2], "name": ["a, b", "c"]}),
        ("name,x\nAnn,1\nMax,2\nZoe,\n", {"name": ["Ann", "Max", "Zoe"], "x": [1, 2, None]}),
        ("zip,month\n08123,01\n10001,02\n", {"zip": ["08123", "10001"], "month": [1, 2]}),
        ("x,note\n1,=1+1\n2,e\u0301\n", {"x": [1, 2], "note": ["=1+1", "é"]}),
        (
            '"Source","WDI",\n\n"Updated","2024-06-28",\n\n"Country","Code","1960","1961",\n'
            '"Aruba","ABW","","",\n"Benin","BEN","1.5","2.5",\n"Chad","TCD","3.5","4.5",\n',
            {
                "Country": ["Aruba", "Benin", "Chad"],
                "Code": ["ABW", "BEN", "TCD"],
                "1960": [None, 1.5, 3.5],
                "1961": [None, 2.5, 4.5],
            },
        ),
    ],
)
def test_headers_and_labels(text, expected):
    assert columns(read(text)) == expected


def test_the_header_row_can_be_chosen():
    text = "a,b\n1,2\n3,4\n\nx,y\n" + ROWS
    assert columns(read(text)) == CLEAN
    assert columns(read(text, header_row=1)) == {"a": [1, 3], "b": [2, 4]}
    assert columns(read(ROWS, header_row=2)) == {"2": [3, 4], "3.5": [5.5, 6.5]}


def test_lines_count_breaks_inside_cells():
    assert read('x,"long\nname"\n1,"a\r\nb"\n2,c\n').lines.tolist() == [3, 5]


def test_a_table_can_be_stored():
    table = read("Title\nd,n,y,name\n" + "2024-01-01,1,1.5,a\n" * 3 + ",2,oops,\n")
    assert table.frame.dtypes.astype(str).tolist() == ["datetime64[us]", "int64", "float64", "str"]
    stream = pa.BufferOutputStream()
    table.frame.to_feather(stream)
    pd.testing.assert_frame_equal(pd.read_feather(pa.BufferReader(stream.getvalue())), table.frame)
    account = {key: value for key, value in asdict(table).items() if key not in ("frame", "lines")}
    assert json.loads(json.dumps(account))["strays"] == {"y": [[6, "oops"]]}
    assert table.lines.dtype == np.int64


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("group,x\nwt,1\nWT,2\n", "“wt” and “WT” count as different"),
        ("date,x\n45296,1\n45297,2\n", "count of days"),
        ("x,y,z\n1,2,3\n4,5\n6,7,8\n", "missing the rest: line 3"),
        ('x,y\n"1,234",1\n950,2\n', "“1,234” at line 2 was read as 1234"),
    ],
)
def test_doubts_are_noted(text, note):
    assert note in " ".join(read(text).notes)
