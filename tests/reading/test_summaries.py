"""Totals, means and spreads are left out in any language, and data that merely resemble them are not."""

import numpy as np
import pytest

from lsq_core import AmbiguityError, ReadOptions, read_table

BARE = "x,y\n1.5,3.2\n2.5,5.1\n3.5,8.4\n4.5,8.9\n5.5,11.3\n6.5,12.0\n"
LABELLED = "id,x,y\nA,1.5,3.2\nB,2.5,5.1\nC,3.5,8.4\nD,4.5,8.9\nE,5.5,11.3\nF,6.5,12.0\n"
NAMED = "who,x,y\nAnn,1.5,3.2\nBruno,2.5,5.1\nCy,3.5,8.4\nDana,4.5,8.9\nEli,5.5,11.3\nFlo,6.5,12.0\n"
Y = [3.2, 5.1, 8.4, 8.9, 11.3, 12.0]


def read(text, **options):
    return read_table(text.encode(), ReadOptions(**options))


@pytest.mark.parametrize(
    "text",
    [
        BARE + "24,48.9\n",
        BARE + "24,49.0\n",
        BARE + "Σ,48.9\n",
        BARE + ",8.15\n",
        LABELLED + "Pienin,1.5,3.2\nSuurin,6.5,12.0\n",
        BARE + "4,8.15\n1.87,3.44\n",
        BARE + "1.5,3.2\n6.5,12.0\n4,8.15\n",
        "n,x,y\n" + "".join(f"{n},{row}\n" for n, row in enumerate([*BARE.split()[1:], "24,48.9"])),
        LABELLED + "合計,24,48.9\n",
        LABELLED + ",24,49\n",
        LABELLED + "Průměr,4,8.2\nn,6,6\nSEM,0.76,1.40\n",
        LABELLED + "Ø,4.0 ± 1.9,8.2 ± 3.4\n",
        LABELLED + "Celkem,24,48.9\n\nSlope,1.80,0.2\nIntercept,0.94,0.8\n",
        LABELLED + "Celkem,24,48.9\nSlope,1.80,0.2\nIntercept,0.94,0.8\nR2,0.96,\n",
        LABELLED + "Summe,24,8.15\n",
        NAMED + "Yhteensä,24,48.9\n",
        NAMED + "Keskiarvo,4.00,8.15\n",
        NAMED.replace("Ann", "World,24,48.9\nAnn"),
        LABELLED.replace("D,", "Zwischensumme,7.5,16.7\nD,") + "Zwischensumme,16.5,32.2\nGesamt,24,48.9\n",
        NAMED.replace("Eli,", "North,12,25.6\nEli,") + "South,12,23.3\n",
    ],
)
def test_summaries_are_left_out_and_counted(text):
    table = read(text)
    assert table.frame["y"].tolist() == Y
    assert sum(table.dropped.values()) == len(text.replace(" ", "").split()) - 1 - len(Y)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2.5\n2,3.5\n3,5.5\n4,6.5\n10,18\n",
        BARE + "4,8.15\n",
        NAMED + "Total,90,170.5\n",
        NAMED + "Gesamt,27,55.1\n",
        NAMED + "Snitt,4.0,8.2\n",
        BARE + "4.0,8.2\n",
        LABELLED + "Gewichtet,4.2,8.6\n",
    ],
)
def test_a_row_that_could_be_either_is_asked_about(text):
    last = text.count("\n")
    with pytest.raises(AmbiguityError, match=f"Line {last} could be data") as asked:
        read(text)
    ends = {choice: read(text, **{asked.value.option: choice}).lines[-1] for choice in asked.value.choices}
    assert ends == {"data": last, "summary": last - 1}
    assert read(text, put_in=str(last)).lines[-1] == last
    assert read(text, leave_out=str(last)).lines[-1] == last - 1


@pytest.mark.parametrize("seed", range(60))
def test_honest_data_are_neither_dropped_nor_questioned(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(4, 11)
    designs = (
        np.arange(n) * 5,
        0.125 * 2.0 ** np.arange(n),
        np.array([0, 1, 2, 5, 10, 20, 50, 100, 200, 500])[:n],
        np.array([0, 5, 10, 15, 30, 60, 120, 240, 480, 960])[:n],
        rng.integers(1, 6, n),
        rng.uniform(1, 50, n).round(1),
    )
    x = designs[seed % len(designs)]
    y = (rng.choice([0, 10]) + 2 * x + rng.normal(0, rng.choice([0.05, 2]), n)).round(rng.integers(3))
    label = "S{}," if seed % 4 == 0 else ""
    rows = [f"{label.format(row)}{x[row]:g},{y[row]:g}\n" for row in range(n)]
    assert read(label.format("") + "x,y\n" + "".join(rows)).frame["y"].tolist() == y.tolist()


@pytest.mark.parametrize("label", ["", "S{},", "{},"])
@pytest.mark.parametrize("seed", range(20))
def test_subtotals_go_and_their_groups_stay(seed, label):
    rng = np.random.default_rng(seed)
    x = (50 * np.arange(1, 13), 2 ** np.arange(12), rng.integers(150, 190, 12))[seed % 3]
    data = np.c_[x, 10 + 2 * x + rng.normal(0, 1, 12)].round(1)
    groups = np.split(data, rng.choice([2, 3, 4]))
    rows = [row for group in groups for row in [*group, group.sum(axis=0)]]
    size = len(groups[0]) + 1
    names = [place if place % size else "Razem" for place in range(1, len(rows) + 1)]
    lines = [f"{label.format(name)}{a:g},{b:.1f}\n" for name, (a, b) in zip(names, rows, strict=True)]
    table = read(label.format("id") + "x,y\n" + "".join(lines), doubtful_rows="summary")
    assert table.frame["y"].tolist() == data[:, 1].tolist()


@pytest.mark.parametrize("seed", range(12))
def test_a_gap_or_a_new_category_alone_costs_no_row(seed):
    rng = np.random.default_rng(seed)
    x = rng.integers(1, 8, 60)
    y = (2 * x + rng.normal(0, 0.1, 60)).round(1)
    rows = [f"{('none', 'low', 'high')[row // 20]},{x[row]},{y[row]}\n" for row in range(60)]
    blocks = ["".join(rows[start : start + 6]) for start in range(0, 60, 6)]
    assert read("dose,x,y\n" + "\n".join(blocks), doubtful_rows="data").frame["y"].tolist() == y.tolist()


def test_two_rows_are_too_few_to_settle_a_summary():
    with pytest.raises(AmbiguityError, match="Lines 4, 5"):
        read("who,x,y\nAnna,2,4.02\nBert,1,2.03\nCarla,3,6.05\nDavid,1,2.00\n")


def test_means_under_each_group():
    text = "dose,rep,y\n1,1,2.1\n1,2,2.5\n1,3,2.2\n1,ø,2.27\n2,1,4.1\n2,2,4.6\n2,3,4.4\n2,ø,4.37\n"
    assert read(text).frame["y"].tolist() == [2.1, 2.5, 2.2, 4.1, 4.6, 4.4]


def test_a_total_under_a_rule():
    assert read(BARE.replace(",", " ") + "--- ---\n24 48.9\n").frame["y"].dropna().tolist() == Y


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n0,0.0\n1,1.1\n2,2.1\n3,3.2\n2,2.2\n1,1.2\n0,0.1\n",
        "x,y\n1,2\n2,4\n3,6\n5,10\n8,16\n13,26\n",
        "planet,x,y\nMercury,0.39,0.24\nVenus,0.72,0.62\nEarth,1,1\nMars,1.52,1.88\nJupiter,5.2,11.86\n",
        "tube,x,y\nS1,0,0.00\nS2,1,0.10\nS3,2,0.21\nS4,4,0.41\nblank,0,0.00\n",
        "tide,x,y\nLow,1,0.4\nAverage,2,0.9\nHigh,4,2.4\nSpring,5,2.9\nMean,7,3.1\n",
    ],
)
def test_look_alikes_are_kept(text):
    assert read(text).left_out == []


def test_the_total_of_a_long_table():
    rows = np.random.default_rng(1).integers(1, 100, (30_000, 2))
    text = "x,y\n" + "".join(f"{x},{y}\n" for x, y in [*rows, rows.sum(axis=0)])
    assert read(text).left_out == [(30_002, 30_002, "summary")]


def test_any_row_can_be_put_in_or_left_out():
    text = "x,y\n#0,1\n1,2\n# 2,4\n3,7\n4,8,9\n5,11\n6,14\nTotal,47\n"
    assert read(text).dropped == {"struck out": 2, "more values than the table has columns": 1, "summary": 1}
    table = read(text, put_in="2, 4-6", leave_out="5, 7")
    assert table.frame.to_dict("list") == {"x": [0, 1, 2, 4, 6], "y": [1, 2, 4, 8, 14]}
    assert table.dropped == {"by hand": 2, "summary": 1}
