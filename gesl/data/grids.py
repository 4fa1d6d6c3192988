"""Delimited text and workbooks to a grid of cells that knows its line numbers."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from gesl import limits
from gesl.data.dataset import Layout
from gesl.data.names import ITEM_NAMES, LABEL_NAMES, plain
from gesl.data.sources import ARCHIVE_FAULTS
from gesl.errors import InputError, listed, quoted
from gesl.kinds.numbers import Number
from gesl.work import report

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " ", "none": ""}

_ROOM_FOR_TITLES = 20
_EXACT_DIGITS = 15

csv.field_size_limit(limits.FILE_BYTES)  # so that a long item meets our own limit, and its message


@dataclass
class Grid:
    """Rows that are not blank. `named` says that the first row surely names the columns."""

    layout: Layout
    rows: list[list[Any]] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    unit: str = "line"
    named: bool = False
    notices: list[str] = field(default_factory=list)
    size: int = 0

    def add(self, number: int, cells: list[Any]) -> None:
        self.rows.append(cells)
        self.numbers.append(number)
        if len(self.rows) % 1_000 == 0:
            report("Reading rows")
        self.size += len(cells)
        limits.check_item_count(len(self.rows) - _ROOM_FOR_TITLES)
        limits.check_cell_count(self.size)


def _csv_rows(text: str, separator: str, quoting: Any, strict: bool) -> Iterator[tuple[int, int, list[str]]]:
    """The first line, the last line and the cells of each row. Only quoted cells keep their outer spaces."""
    raw: list[str] = []

    def lines() -> Iterator[str]:
        for line in io.StringIO(text):
            raw.append(line)
            if len(line) > limits.COLUMNS and line.count(separator or "\0") >= limits.COLUMNS:
                raise InputError(
                    f"A line has more than {limits.COLUMNS:,} cells, which is the limit. Give one item a line."
                )
            yield line

    reader = csv.reader(lines(), delimiter=separator or "\0", skipinitialspace=True, quoting=quoting, strict=strict)
    try:
        for cells in reader:
            written = "".join(raw)
            if '"' in written:
                trimmed = [cell if '"' + cell.replace('"', '""') + '"' in written else cell.strip() for cell in cells]
            else:
                trimmed = list(map(str.strip, cells))
            if any(trimmed) or '""' in written:
                yield reader.line_num - len(raw) + 1, reader.line_num, trimmed
            raw.clear()
    except csv.Error:
        raise InputError(
            f"The quotation mark in line {reader.line_num - len(raw) + 1} is not closed at the end of its cell. "
            'Close it, or put the whole cell in quotes and write each inner quote twice ("").'
        ) from None


def likely_separator(text: str) -> str:
    """The separator that splits the most rows into equally many cells, or "" if none splits most of them."""

    def share(separator: str) -> float:
        rows = [cells for _, _, cells in islice(_csv_rows(text[:2_000_000], separator, csv.QUOTE_MINIMAL, False), 200)]
        widths = Counter(len(cells) for cells in rows if sum(map(bool, cells)) > 1)
        if widths.total() <= 1 < len(rows) - 1 and all(len(cells) > 1 for cells in rows):
            return 0.5  # one column, and an empty one beside it
        if not widths:
            return 0
        named = any(len(cells) > 1 and {*map(plain, cells)} & (ITEM_NAMES | LABEL_NAMES) for cells in rows[:1])
        return (widths.most_common(1)[0][1] + widths.total()) / (2 * len(rows)) + 0.5 * named

    shares = {separator: share(separator) for separator in "\t;,|"}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= 0.5 else ""


def delimited_grid(text: str, separator: str) -> Grid:
    def parsed(text: str, quoting: Any) -> Grid:
        grid, long_rows = Grid(Layout(format="table", separator=separator)), []
        for first, last, cells in _csv_rows(text, separator, quoting, strict=True):
            is_rule = separator == "|" and re.fullmatch(r"(:?---+:?)+", "".join(cells))  # in a Markdown table
            if (any(cells) or not separator) and not is_rule:
                grid.add(first, cells)
            long_rows += [first] * (last > first)
        if long_rows:
            grid.notices.append(f"A quoted cell runs over several lines at line {listed(long_rows)}.")
        return grid

    try:
        return parsed(text, csv.QUOTE_MINIMAL)
    except InputError:
        if '"' not in text:
            raise
    if separator in ("\t", ""):  # many programs write these without any quoting
        return parsed(text, csv.QUOTE_NONE)
    return parsed(re.sub(rf'(?m)"[ \t]+(?={re.escape(separator)}|$)', '"', text), csv.QUOTE_MINIMAL)


def _cell_text(cell: Any) -> str:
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


def workbook_grid(content: bytes, sheet: str | None) -> Grid:
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which do not matter here
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            pages = {page.title: page for page in book.worksheets}
            if sheet is not None and sheet not in pages:
                raise InputError(f"There is no sheet {quoted(sheet)}. Choose from: {listed(pages)}.")
            for page in pages.values():
                page.reset_dimensions()  # some programs state them wrongly
            chosen = sheet or max(pages, key=lambda title: _table_likeness(pages[title]))
            return _sheet_grid(pages[chosen], Layout(format="workbook", sheet=chosen, sheets=tuple(pages)))
    except InputError:
        raise
    except (*ARCHIVE_FAULTS, LookupError, TypeError, SyntaxError) as error:
        raise InputError(f"The workbook is damaged ({quoted(error)}). Save it again.") from None


def _table_likeness(page: Any) -> tuple[bool, bool, bool]:
    """Ranks a sheet of data above a hidden one, a cover sheet or an empty one."""
    filled = [sum(value is not None for value in row) for row in islice(page.iter_rows(values_only=True), 50)]
    return page.sheet_state == "visible", sum(count > 1 for count in filled) > 2, any(filled)


def _sheet_grid(page: Any, layout: Layout) -> Grid:
    grid, rounded = Grid(layout, unit="row"), []
    for number, row in enumerate(page.iter_rows(), 1):
        if any(cell.value is not None for cell in row) and any(cells := [_cell_text(cell) for cell in row]):
            grid.add(number, cells)
        if any(isinstance(cell.value, int | float) and abs(cell.value) >= 10**_EXACT_DIGITS for cell in row):
            rounded.append(number)
    if rounded:
        grid.notices.append(
            f"Row {listed(rounded)} holds a number of over {_EXACT_DIGITS} digits, which a spreadsheet rounds. "
            "If it is a code, store it as text."
        )
    if len(layout.sheets) > 1:
        grid.notices.append(f"Of {len(layout.sheets)} sheets, only {quoted(layout.sheet)} was read.")
    return grid
