"""Files that other people saved."""

import json

import numpy as np
import pandas as pd
import pytest

from lsq_core.data.reading import read_table, suggest_axes


def test_untidy_files_give_the_expected_lines(public_data):
    for name, expected in json.loads((public_data / "untidy" / "expected.json").read_bytes()).items():
        table = read_table(public_data / "untidy" / name)
        x, y = (expected[axis] or table.frame.columns[expected[f"{axis}_index"]] for axis in "xy")
        complete = table.frame[[x, y]].dropna()
        if complete[x].dtype.kind == "M":
            complete[x] = (complete[x] - complete[x].min()) / pd.Timedelta(days=1)
        assert len(complete) == expected["n"], name
        line = np.polyfit(complete[x], complete[y], 1)
        assert line == pytest.approx([expected["slope"], expected["intercept"]], rel=1e-9), name


def test_csv_spectrum(public_data):
    paths = sorted((public_data / "csv-spectrum" / "csvs").glob("*.csv"))
    assert len(paths) == 11
    for path in paths:
        expected = json.loads((path.parent.parent / "json" / f"{path.stem}.json").read_bytes())
        records = read_table(path).frame.fillna(np.inf).to_dict("records")
        spelled = [
            {
                name: cell if isinstance(cell, str) else f"{cell:g}".replace("inf", "")
                for name, cell in row.items()
            }
            for row in records
        ]
        assert spelled == expected, path.name


def test_flies(public_data):
    frame = read_table(public_data / "dll.csv").frame
    assert frame.equals(pd.read_csv(public_data / "dll.csv"))
    assert suggest_axes(frame) == ("femur", "tibia", None)


def test_nist_files_under_their_sixty_lines_of_description(public_data):
    for path in sorted((public_data / "nist").glob("*/*.dat")):
        assert np.array_equal(read_table(path).frame, np.loadtxt(path, skiprows=60)), path.name
