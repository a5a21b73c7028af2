import gzip

import numpy as np
import pytest

from lsq_core.data.reading import Limits, ReadOptions, read_table
from lsq_core.errors import InputError

PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000d4944415478da63fccfc0500f000485018084a98c210000000049454e44ae426082"
)
TABLE = b"x,y,z\n1,2,3\n4,5,6\n"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"x,y\n", "no rows of data"),
        (np.random.default_rng(1).bytes(5_000), "binary"),
        (PNG, r"binary, like a picture(?!.*encoding)"),
        (b"x,y,note\n" + b"1,2,a\n" * 900_000 + b"3,4," + b"z" * 3_000_000, "Line 900,002 is over a million"),
        (b'x,y,note\n1,2,a\n3,4,"' + b"z" * 2_000_000 + b'"\n', "Line 3 is over a million"),
        (gzip.compress(TABLE, mtime=0), "binary"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (b'[{"x": 1, "y": 2},\n{"x": 2, "y": 3}]', "JSON"),
        (b"<html>\n<td>1</td>", "HTML"),
        (
            b"It was the best, it was the worst.\nIn 1775 there were 2 kings, and so on.\nThe end.\n",
            "No table",
        ),
        (b"Dear Sir,\nI have 3 cats.\nYou have 4 dogs.\nYours, Ann\n", "No table"),
        (b"x,y\n1,5,2,25\n2,5,3,75\n", "Line 2 has 4 values"),
        (b'x,y,size\n1,2,"5 inch\n2,3,a\n3,4,b\n', "Line 2 opens a quotation mark"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files(data, message):
    with pytest.raises(InputError, match=message):
        read_table(data)


def test_limits(tmp_path):
    path = tmp_path / "named-wrongly.xlsx"
    path.write_bytes(TABLE)
    exact = {"max_bytes": len(TABLE), "max_rows": 2, "max_columns": 3}
    assert read_table(path, limits=Limits(**exact)).frame["z"].tolist() == [3, 6]
    for limit, value in exact.items():
        with pytest.raises(InputError, match="limit of"):
            read_table(path, limits=Limits(**{limit: value - 1}))


def test_missing_file(tmp_path):
    with pytest.raises(InputError, match="Cannot open"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    "option",
    [
        {"separator": ","},
        {"decimal": []},
        {"encoding": "rot13"},
        {"date_order": "dmy"},
        {"sheet": 1},
        {"put_in": "seven"},
        {"leave_out": 7},
        {"header_row": -1},
        {"header_row": "1"},
        {"header_row": 3},
        {"header_row": 99},
    ],
)
def test_bad_options(option):
    with pytest.raises(InputError):
        read_table(TABLE, ReadOptions(**option))
