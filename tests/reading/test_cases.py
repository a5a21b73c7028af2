"""Small files of the kinds that students save, each with its least-squares line."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lsq_core.data.reading import ReadOptions, read_table

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
def test_gives_the_expected_line(name):
    expected, is_stopwatch = EXPECTED[name], name == "stopwatch.csv"
    frame = read_table(CASES / name, ReadOptions(clock="minutes" if is_stopwatch else None)).frame
    x, y = (frame[column] for column in expected["columns"])
    if x.dtype.kind == "M":
        x = (x - x.min()) / pd.Timedelta(1, "min" if is_stopwatch else "D")
    assert len(frame) == expected["n"]
    assert np.polyfit(x, y, 1) == pytest.approx([expected["slope"], expected["intercept"]], abs=1e-9)
