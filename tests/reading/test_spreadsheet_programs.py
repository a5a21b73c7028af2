"""One workbook as LibreOffice saves it in each format, and damaged copies of those."""

import datetime
import io
import os
import random
import shutil
import subprocess
import zipfile
from contextlib import suppress

import openpyxl
import pandas as pd
import pytest
from xlrd.compdoc import CompDoc

from lsq_core.data.reading import Limits, ReadOptions, read_table
from lsq_core.errors import InputError

FORMATS = ["xlsx", "xls", "ods"]
DOSES = [dose for dose in (1, 2, 4, 8) for _ in range(3)]
RESPONSES = [2.5 * row + row % 2 for row in range(12)]
DAYS = [datetime.datetime(2024, 1, 20 + row) for row in range(12)]


def assay():
    book = openpyxl.Workbook()
    book.active.title = "Far"
    book.active["A1"], book.active["IV65000"] = 1, 2
    sheet = book.active = book.create_sheet("Assay")
    sheet.append(["Assay of Monday"])
    sheet.merge_cells("A1:F1")
    sheet.append(["dose", "response", "yield", "time", "twice", "day"])
    for row in range(12):
        line = row + 3
        sheet.append([DOSES[row], RESPONSES[row], 7 * row / 100, 5 * row / 24, f"=B{line}*2", DAYS[row]])
        for column, shown in ("C", "0%"), ("D", "h:mm"), ("F", "yyyy-mm-dd"):
            sheet[f"{column}{line}"].number_format = shown
    sheet.append(["Σ", "=SUM(B3:B14)", None, None, "=SUM(E3:E14)"])
    for line in range(3, 15, 3):
        sheet.merge_cells(f"A{line}:A{line + 2}")
    sheet.row_dimensions[7].hidden = True
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    if not shutil.which("soffice"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("LibreOffice is not installed")
    folder = tmp_path_factory.mktemp("saved")
    (folder / "assay.xlsx").write_bytes(assay())
    command = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    for kind in [*FORMATS, "csv:Text - txt - csv (StarCalc):59,34,76,1,,0,false,true,false,false,false,2"]:
        arguments = ["--convert-to", kind, "--outdir", "out", "assay.xlsx"]
        subprocess.run(command + arguments, cwd=folder, check=True, capture_output=True)
    return {path.suffix[1:]: path.read_bytes() for path in (folder / "out").iterdir()}


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_reads_alike(saved, kind):
    table = read_table(saved[kind])
    frame, notes = table.frame, " ".join(table.notes)
    assert frame["dose"].tolist() == DOSES
    assert frame["twice"].tolist() == [2 * response for response in RESPONSES]
    assert frame["yield"].tolist() == [7 * row for row in range(12)]
    assert ((frame["time"] - pd.Timestamp(0)) / pd.Timedelta(hours=1)).tolist() == [*range(0, 60, 5)]
    assert frame["day"].tolist() == DAYS
    assert table.dropped == {"summary": 1}
    assert "hidden in the sheet were read like the rest: line 7." in notes
    assert "Sheet “Far” was not read" in notes
    with pytest.raises(InputError, match="column IV and row 65,000"):
        read_table(saved[kind], ReadOptions(sheet="Far"))
    with pytest.raises(InputError, match="limit of 11 rows"):
        read_table(saved[kind], limits=Limits(max_rows=11))


def test_its_csv(saved):
    table = read_table(saved["csv"], ReadOptions(clock="hours"))
    assert table.frame["response"].tolist() == RESPONSES
    assert table.frame["yield"].tolist() == [7 * row for row in range(12)]
    assert table.dropped == {"summary": 1}


def test_formulas_with_no_stored_value_are_named():
    assert "no stored value were read as empty: 14, first in cell E3" in " ".join(read_table(assay()).notes)


@pytest.mark.parametrize(("number", "shown"), [(-1.7e12, "yyyy-mm-dd"), (1.7e9, "[h]:mm:ss")])
def test_a_date_past_any_calendar_is_named(number, shown):
    book = openpyxl.Workbook()
    for row in ["x", "y"], [1, 2], [2, number]:
        book.active.append(row)
    book.active["B3"].number_format = shown
    book.save(file := io.BytesIO())
    with pytest.raises(InputError, match=r"Row 3 of sheet .* too large for a date"):
        read_table(file.getvalue())


def test_an_xls_whose_sectors_run_in_a_circle(saved):
    data = bytearray(saved["xls"])
    document = CompDoc(saved["xls"])
    stream = next(entry for entry in document.dirlist if entry.name == "Workbook")
    short_table = 512 * (1 + int.from_bytes(data[60:64], "little"))
    data[56:60] = (stream.tot_size + 1).to_bytes(4, "little")  # the size under which a stream is short
    place = short_table + 4 * stream.first_SID
    data[place : place + 4] = stream.first_SID.to_bytes(4, "little")
    with pytest.raises(InputError, match="damaged") as refusal:
        read_table(bytes(data))
    assert "circular" in str(refusal.value.__cause__)


def damage(data, rng):
    damaged = bytearray(data)
    for _ in range(rng.randint(1, 6)):
        damaged[rng.randrange(len(data))] = rng.choice([rng.randrange(256), *b"09e-"])
    return bytes(damaged)


def damage_a_part(data, rng):
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        victim = rng.choice([name for name in source.namelist() if name.endswith(".xml")])
        for name in source.namelist():
            copy.writestr(name, damage(source.read(name), rng) if name == victim else source.read(name))
    return file.getvalue()


@pytest.mark.parametrize("kind", FORMATS)
def test_a_damaged_workbook_is_read_or_refused(saved, kind):
    rng, opened, tries = random.Random(kind), 0, 60
    for attempt in range(tries):
        data = (damage if kind == "xls" or attempt % 2 else damage_a_part)(saved[kind], rng)
        with suppress(InputError):
            opened += not read_table(data, ReadOptions(sheet="Assay")).frame.empty
    assert 0 < opened < tries
