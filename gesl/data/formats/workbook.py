"""Excel workbooks, with each cell as it shows."""

import datetime
import io
import re
import unicodedata
import warnings
from itertools import islice
from typing import TYPE_CHECKING

from gesl.data.formats.base import File, faults_as
from gesl.data.grids import Grid
from gesl.errors import InputError, listed, quoted
from gesl.kinds.numbers import Number

if TYPE_CHECKING:
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet.worksheet import Worksheet

_EXACT_DIGITS = 15

# About styles and extensions, which do not matter here. Set once, for changing the filters is not thread-safe.
warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.(reader|styles|worksheet\._reader)")


def _cell_text(cell: "ReadOnlyCell") -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and float(value).is_integer():
        padded = re.fullmatch("0+", cell.number_format or "")
        return Number(str(int(value)).zfill(len(padded[0]) if padded else 0))
    if isinstance(value, float):
        return Number(value)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    text = unicodedata.normalize("NFC", str(value))
    # An apostrophe typed before a cell is to a workbook what quotes are to CSV.
    return text if text == text.strip() or cell.style_array.quotePrefix else text.strip()


def _table_likeness(page: "Worksheet") -> tuple[bool, bool, bool]:
    """Ranks a sheet of data above a hidden one, a cover sheet or an empty one."""
    filled = [sum(value is not None for value in row) for row in islice(page.iter_rows(values_only=True), 50)]
    return page.sheet_state == "visible", sum(count > 1 for count in filled) > 2, any(filled)


def read_workbook(file: File) -> Grid:
    from openpyxl import load_workbook

    grid, rounded = Grid(unit="row"), []
    with faults_as("The workbook is damaged. Save it again."):
        book = load_workbook(io.BytesIO(file.source.content), read_only=True, data_only=True)
        pages = {page.title: page for page in book.worksheets}
        for page in pages.values():
            page.reset_dimensions()  # some programs state them wrongly
        sheet = file.asked.sheet or max(pages, key=lambda title: _table_likeness(pages[title]))
        if sheet not in pages:
            raise InputError(f"There is no sheet {quoted(sheet)}. Choose from: {listed(pages)}.")
        file.decide(sheet=sheet, sheets=tuple(pages))
        for number, row in enumerate(pages[sheet].iter_rows(), 1):
            if any(cells := [_cell_text(cell) for cell in row]):
                grid.add(number, cells)
            if any(isinstance(cell.value, int | float) and abs(cell.value) >= 10**_EXACT_DIGITS for cell in row):
                rounded.append(number)
    mend = f" holds a number of over {_EXACT_DIGITS} digits, which a spreadsheet rounds. Store a code as text."
    file.note_each("changed", "Row", rounded, mend)
    if len(pages) > 1:
        file.note("left_out", f"Of {len(pages)} sheets, only {quoted(sheet)} was read.")
    return grid
