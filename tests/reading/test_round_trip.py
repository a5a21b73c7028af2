"""A random table, written in a random dialect, reads back to the last bit."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from lsq_core.data.reading import read_table

DATE_FORMATS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%Y", "%Y-%m-%dT%H:%M:%S"]
LABELS = ["wt", "Dll", "a, b", "c;d", 'say "hi"', "crème brûlée", "x|y"]


@pytest.mark.parametrize("seed", range(150))
def test_round_trip(seed):
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    n = rng.integers(5, 40)
    separator, mark, line_end = pick(*",;\t| "), pick(*".,"), pick("\n", "\r\n", "\r")
    frame = pd.DataFrame(
        {
            "when": pd.date_range("2021-03-25", periods=n, freq="3D", unit="us"),
            "größe": rng.normal(size=n) * 10.0 ** rng.integers(-12, 12),
            "count": rng.integers(-5000, 5000, n),
            "label": rng.choice(LABELS, n),
            "mass": np.where(np.arange(n) == rng.integers(n), np.nan, rng.uniform(0, 9999, n).round(2)),
        }
    )
    frame = frame[["größe", *rng.permutation(["when", "count", "label", "mass"])[: rng.integers(1, 5)]]]
    frame = frame[rng.permutation(frame.columns)]
    date_format, number_format, missing = pick(*DATE_FORMATS), pick("", ","), pick("NA", "-", "#N/A", ".")
    marks = str.maketrans(".,", ",." if mark == "," else ".,")

    def spell(value):
        if isinstance(value, pd.Timestamp):
            return value.strftime(date_format)
        if isinstance(value, float):
            return missing if np.isnan(value) else format(value, number_format).translate(marks)
        return value

    file = io.StringIO()
    title = pick([], ["Results of trial 7"], ["# made by a script", "# on a Monday"], ["Site: A", ""])
    file.writelines(line + line_end for line in title)
    quoting = pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    writer = csv.writer(file, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerow(frame.columns)
    writer.writerows(map(spell, row) for row in frame.itertuples(index=False))
    file.write(pick("", line_end, f"{line_end}Source: our own measurements of last spring{line_end}"))

    table = read_table(file.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252")))
    pd.testing.assert_frame_equal(table.frame, frame, check_exact=True)
    assert table.lines.tolist() == list(range(len(title) + 2, len(title) + 2 + n))
