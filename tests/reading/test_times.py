import pandas as pd
import pytest

from lsq_core import AmbiguityError, ReadOptions, read_table


def read(cells, name="when", **options):
    text = f"{name},y\n" + "".join(f"{cell},{row % 3}\n" for row, cell in enumerate(cells.split("|")))
    return read_table(text.encode(), ReadOptions(**options)).frame[name]


def minutes(times):
    return ((times - times[0]) / pd.Timedelta(minutes=1)).tolist()


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("when", "22:00|23:00|0:00|1:00", [0, 60, 120, 180]),
        ("when", "1:00|0:00|23:00|22:00", [0, -60, -120, -180]),
        ("when", "21:00|22:10|23:00|07:00", [0, 70, 120, 600]),
        ("when", "23:59:00|23:59:30|00:00:00", [0, 0.5, 1]),
        ("when", "11:00 PM|11:30 PM|12:00 AM", [0, 30, 60]),
        ("clock", "11:30|12:00|12:30|1:00|1:30", [0, 30, 60, 90, 120]),
        ("when", "06:00|12:00|18:00|00:00|06:00|12:00|18:00|00:00", [360 * k for k in range(8)]),
        ("when", "09:00|09:15|09:30", [0, 15, 30]),
        ("clock", "14:00|9:00|11:00|10:00|16:00|15:00", [0, -300, -180, -240, 120, 60]),
        ("t (mm:ss)", "0:00|0:30|1:30", [0, 0.5, 1.5]),
        ("time_min", "59:00|60:30|100:00", [0, 1.5, 41]),
        ("t (h:mm)", "0:00|12:30|25:30", [0, 750, 1530]),
        ("when", "0:00.0|0:30.0|1:07.5", [0, 0.5, 1.125]),
    ],
)
def test_a_name_or_the_values_settle_a_clock(name, cells, expected):
    assert minutes(read(cells, name)) == expected


@pytest.mark.parametrize(
    ("name", "cells", "last"),
    [
        ("time", "0:00|0:30|1:30", {"hours": 90, "minutes": 1.5}),
        ("time", "5:00|10:00|15:00|20:00", {"hours": 900, "minutes": 15}),
        ("time", "0:00|10:00|20:00|0:00|10:00|20:00", {"hours": 2640, "minutes": 20}),
        ("clock", "8:00|12:00|17:00|8:00|12:00", {"passes": 1680, "same-day": 240}),
    ],
)
def test_asks_about_a_clock(name, cells, last):
    with pytest.raises(AmbiguityError, match=r"Line \d") as asked:
        read(cells, name)
    option, choices = asked.value.option, asked.value.choices
    assert {choice: minutes(read(cells, name, **{option: choice}))[-1] for choice in choices} == last


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        ("24/01/30|24/01/31|24/02/01", "2024-01-30"),
        ("24.01.30|24.01.31|24.02.01", "2024-01-30"),
        ("98/01/05|98/02/05", "1998-01-05"),
        ("23/11/15|23/12/15|24/01/15", "2023-11-15"),
        ("30/01/24|31/01/24|01/02/24", "2024-01-30"),
        ("13/01/24|14/01/24|15/01/24", "2024-01-13"),
        ("15/11/23|15/12/23|15/01/24", "2023-11-15"),
        ("01/30/24|01/31/24", "2024-01-30"),
        ("25/03/21|02/11/19|17/06/22", "2021-03-25"),
    ],
)
def test_the_column_settles_where_the_year_is(cells, first):
    assert read(cells)[0] == pd.Timestamp(first)


def test_asks_where_the_year_is():
    cells = "24/01/29|24/01/30|24/01/31"
    with pytest.raises(AmbiguityError, match="24 January 2029 or 29 January 2024"):
        read(cells)
    assert read(cells, date_order="year-first")[2] == pd.Timestamp("2024-01-31")
