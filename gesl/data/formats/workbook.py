"""Excel workbooks, with each cell as it shows."""

import datetime
import io
import re
import unicodedata
import warnings
from itertools import islice
from typing import TYPE_CHECKING

from gesl.data.faults import faults_as
from gesl.data.formats.base import File
from gesl.data.grids import Grid, Unreadable
from gesl.errors import InputError, listed, quoted
from gesl.kinds.numbers import Number

if TYPE_CHECKING:
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet.worksheet import Worksheet

_EXACT_DIGITS = 15
_ESCAPED_CONTROL = re.compile(r"(?i)_x(00[01][0-9a-f]|005f)_")  # how Excel stores a control character
_UNCOMPUTED = Unreadable("is a formula with no stored value. Open the workbook in a spreadsheet, and save it again.")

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
    text = _ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), str(value))
    text = unicodedata.normalize("NFC", re.sub(r"\r+\n?", "\n", text))
    # An apostrophe typed before a cell is to a workbook what quotes are to CSV.
    return text if text == text.strip() or cell.style_array.quotePrefix else text.strip()


def _table_likeness(page: "Worksheet") -> tuple[bool, bool, bool]:
    """Ranks a sheet of data above a hidden one, a cover sheet or an empty one."""
    filled = [sum(value is not None for value in row) for row in islice(page.iter_rows(values_only=True), 50)]
    return page.sheet_state == "visible", sum(count > 1 for count in filled) > 2, any(filled)


def _pages(file: File, values: bool) -> dict[str, "Worksheet"]:
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(file.source.content), read_only=True, data_only=values)
    for page in book.worksheets:
        page.reset_dimensions()  # some programs state them wrongly
    return {page.title: page for page in book.worksheets}


def _uncomputed(file: File, page: "Worksheet") -> set[tuple[int, int]]:
    """The row and column of each formula that no spreadsheet has worked out. Programs store nothing, or 0 for all."""
    rows = zip(page.iter_rows(), _pages(file, values=False)[page.title].iter_rows(), strict=False)
    stored = [cell for pair in rows for cell, written in zip(*pair, strict=False) if written.data_type == "f"]
    all_zero = len(stored) > 2 and all(cell.value == 0 for cell in stored)
    return {(cell.row, cell.column) for cell in stored if all_zero or (cell.value is None and cell.data_type != "str")}


def _merged_down(markup: bytes) -> dict[tuple[int, int], int]:
    """The last row of each merged cell, by its first row and column."""
    from openpyxl.utils import range_boundaries

    spans = (range_boundaries(span.decode()) for span in re.findall(rb'mergeCell ref="(\w+:\w+)"', markup))
    return {(top, left): bottom for left, top, _, bottom in spans}


def _sheet_grid(file: File, page: "Worksheet") -> Grid:
    with page._get_source() as stream:  # a sheet that is read row by row tells nothing of its merged cells
        markup = stream.read()
    file.unpacked_size = len(markup)
    merged, uncomputed = _merged_down(markup), _uncomputed(file, page) if re.search(rb"[<:]f[ >]", markup) else set()
    grid, rounded = Grid(unit="row", has_unreadable=bool(uncomputed)), []
    reaching_down: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(page.iter_rows(), 1):
        cells = [_UNCOMPUTED if (number, at) in uncomputed else _cell_text(cell) for at, cell in enumerate(row, 1)]
        if not any(cells):
            continue
        for at, (last, text) in reaching_down.items():
            if number <= last:
                cells += [""] * (at - len(cells))
                cells[at - 1] = text
        reaching_down |= {at: (merged[number, at], text) for at, text in enumerate(cells, 1) if (number, at) in merged}
        grid.add(number, cells)
        if any(isinstance(cell.value, int | float) and abs(cell.value) >= 10**_EXACT_DIGITS for cell in row):
            rounded.append(number)
    mend = f" holds a number of over {_EXACT_DIGITS} digits, which a spreadsheet rounds. Store a code as text."
    file.note_each("changed", "Row", rounded, mend)
    return grid


def read_workbook(file: File) -> Grid:
    with faults_as("The workbook is damaged. Save it again."):
        pages = _pages(file, values=True)
        sheet = file.asked.sheet or max(pages, key=lambda title: _table_likeness(pages[title]))
        if sheet not in pages:
            raise InputError(f"There is no sheet {quoted(sheet)}. Choose from: {listed(pages)}.")
        file.decide(sheet=sheet, sheets=tuple(pages))
        if len(pages) > 1:
            file.note("left_out", f"Of {len(pages)} sheets, only {quoted(sheet)} was read.")
        return _sheet_grid(file, pages[sheet])
