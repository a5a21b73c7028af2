"""The workbook formats. Each gives its sheets in one form, and reads only the sheet that is asked for."""

import io
import zipfile

from lsq_core.data.reading.decoding import SAVE_AS_TABLE
from lsq_core.data.reading.options import Limits
from lsq_core.data.reading.sheets.ods import OdsBook
from lsq_core.data.reading.sheets.sheet import Book, Sheet, TooLarge
from lsq_core.data.reading.sheets.xls import XlsBook
from lsq_core.data.reading.sheets.xlsx import XlsxBook
from lsq_core.errors import InputError

__all__ = ["SAVE_AGAIN", "SIGNATURES", "Book", "Sheet", "TooLarge", "open_book"]

_ZIP, _OLD_OFFICE = SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
SAVE_AGAIN = "Open it in a spreadsheet program, and save it again without a password."


def open_book(data: bytes, limits: Limits) -> Book:
    if data.startswith(_OLD_OFFICE):
        return XlsBook(data, limits)
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > limits.max_unpacked_bytes:
        raise InputError(
            f"The workbook unpacks to more than the limit of {limits.max_unpacked_bytes / 1e6:g} MB. "
            "Save the sheet you need as CSV."
        )
    parts = archive.namelist()
    if "xl/workbook.xml" in parts:
        return XlsxBook(data, archive, limits)
    if "mimetype" in parts and b"spreadsheet" in archive.read("mimetype"):
        return OdsBook(archive, limits)
    raise InputError(f"The file is a zip archive or a document, not a workbook. {SAVE_AS_TABLE}")
