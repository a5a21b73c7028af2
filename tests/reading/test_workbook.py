import datetime
import io

import openpyxl
import pandas as pd
import pytest

from lsq_core.data.reading import Limits, ReadOptions, read_table
from lsq_core.errors import InputError

DATA = [["x", "y"], [1, 0.3], [2, 1.234]]


def workbook(**sheets):
    """Each sheet is a list of rows, or a dict of cells by address."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        if isinstance(content, dict):
            for address, value in content.items():
                sheet[address] = value
        else:
            for row in content:
                sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def test_a_table_among_titles_and_notes():
    days = [datetime.datetime(2024, 1, day, 12) for day in (1, 2, 3, 4, 5)]
    rows = [[None, day, cell] for day, cell in zip(days, [1.234, "2,5", "#DIV/0!", "lost", 4], strict=True)]
    table = read_table(
        workbook(Data=[[], [None, "Trial"], [None, "day", "mass\n(g)"], *rows, [None, "Total", 7]])
    )
    expected = pd.DataFrame({"day": days, "mass (g)": [1.234, 2.5, None, None, 4]})
    pd.testing.assert_frame_equal(table.frame, expected, check_exact=True)
    assert table.lines.tolist() == [4, 5, 6, 7, 8]
    assert table.strays == {"mass (g)": [(7, "lost")]}
    assert table.left_out == [(1, 1, "blank"), (2, 2, "title"), (9, 9, "summary")]
    assert table.assumed == ReadOptions(decimal="comma", header_row=3, sheet="Data")


def test_sheets():
    data = workbook(Empty=[], Notes=[["Read me"], ["Version", 2]], First=DATA, Second=[["a", "b"], [5, 6]])
    table = read_table(data)
    assert (table.assumed.sheet, table.sheets) == ("First", ["Empty", "Notes", "First", "Second"])
    assert read_table(data, ReadOptions(sheet="Second")).frame.to_dict("list") == {"a": [5], "b": [6]}
    for sheet, message in ("Empty", "is empty"), ("Third", "no such sheet"):
        with pytest.raises(InputError, match=message):
            read_table(data, ReadOptions(sheet=sheet))


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("0%", [42.1, 7, -0.5, 100]),
        ("0.0%;[Red]-0.0%", [42.1, 7, -0.5, 100]),
        ('0.000"%"', [0.421, 0.07, -0.005, 1]),
        (r"0.000\%", [0.421, 0.07, -0.005, 1]),
        ("0.00_%", [0.421, 0.07, -0.005, 1]),
    ],
)
def test_percentages_read_as_shown(shown, expected):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Yield")
    for row in [[], [None, "dose", "yield"], *([None, *row] for row in enumerate([0.421, 0.07, -0.005, 1]))]:
        sheet.append(row)
    for address in ("B3", "C3", "C4", "C5"):  # one dose has the format by mistake, and one yield lacks it
        sheet[address].number_format = shown
    book.save(file := io.BytesIO())
    assert read_table(file.getvalue()).frame.to_dict("list") == {"dose": [0, 1, 2, 3], "yield": expected}


def test_refusals():
    with pytest.raises(InputError, match="column XFD and row 1,048,576"):
        read_table(workbook(Data={"A1": 1, "XFD1048576": 2}))
    with pytest.raises(InputError, match="unpacks to more"):
        read_table(workbook(Data=DATA), limits=Limits(max_unpacked_bytes=1_000))
    with pytest.raises(InputError, match="limit of 1 rows"):
        read_table(workbook(Data=DATA), limits=Limits(max_rows=1))
    with pytest.raises(InputError, match="damaged"):
        read_table(workbook(Data=DATA)[:-200])
