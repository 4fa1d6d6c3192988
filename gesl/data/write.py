"""Tables for people and programs, in which users' text stays text."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from gesl.data.dataset import Dataset
from gesl.edit.items import text_of
from gesl.edit.tree import Tree
from gesl.errors import InputError
from gesl.kinds.strings import split_tokens
from gesl.paths import check_writable, write_atomically

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")

# Apostrophes in front count too, so that taking one off again always gives the text back.
_FORMULA = re.compile(r"(?![-+]?\d+(\.\d+)?\Z)'*(\s*[=+\-@]|[\t\r])")
_LIKE_AN_ESCAPE = re.compile(r"(?i)_(?=x[0-9a-f]{4}_)")  # a workbook reads _x000D_ as a carriage return
_CELL_LIMIT = 32_767
_ROWS_AT_ONCE = 10_000


def plain_value(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return [None if np.isnan(number) else number for number in value.tolist()]
    return str(value) if isinstance(value, Tree) else value.item() if isinstance(value, np.generic) else value


def json_line(columns: Sequence[str], row: Sequence[Any]) -> str:
    return json.dumps(dict(zip(columns, map(plain_value, row), strict=True)), ensure_ascii=False)


def _written_cell(value: Any) -> Any:
    if isinstance(value, str | float):
        return value
    if isinstance(value, dict) or (isinstance(value, list) and not all(isinstance(one, str) for one in value)):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, list) and split_tokens(text_of(value)) != value:
        return json.dumps(value, ensure_ascii=False)
    return text_of(value) if isinstance(value, list | np.ndarray) else plain_value(value)


def _defused(value: Any) -> Any:
    """A spreadsheet runs a CSV cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def restore_defused(rows: list[list[str]]) -> int:
    """Take those apostrophes off again, if every cell that needs one has one. Gives how many there were."""
    places = [(row, at) for row in rows for at, cell in enumerate(row) if _FORMULA.match(cell)]
    if not all(row[at].startswith("'") for row, at in places):
        return 0
    for row, at in places:
        row[at] = row[at][1:]
    return len(places)


def _delimited(rows: Iterable[Sequence[Any]], separator: str) -> bytes:
    text = io.StringIO()
    for row in rows:
        cells = [_defused(_written_cell(value)) for value in row]
        # Outer spaces survive only in quotes, and a spreadsheet elsewhere may split on semicolons.
        needs_quotes = any(isinstance(cell, str) and (cell != cell.strip() or ";" in cell) for cell in cells)
        csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL if needs_quotes else csv.QUOTE_MINIMAL).writerow(
            cells
        )
    return text.getvalue().encode()


def _workbook(rows: Iterable[Sequence[Any]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    table = [[_written_cell(value) for value in row] for row in rows]
    for number, row in enumerate(table, 1):
        if any(isinstance(v, str) and (len(v) > _CELL_LIMIT or ILLEGAL_CHARACTERS_RE.search(v)) for v in row):
            raise InputError(f"Row {number} is too long for a workbook, or holds a control character. Use .jsonl.")
    book, content = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("GESL")
    for row in table:
        cells = [WriteOnlyCell(sheet, value) for value in row]
        for cell in cells:
            if isinstance(cell.value, str):
                cell.value = _LIKE_AN_ESCAPE.sub("_x005F_", cell.value)
                cell.data_type, cell.number_format = "s", "@"
                cell.quotePrefix = cell.value != cell.value.strip()
        sheet.append(cells)
    book.save(content)
    return content.getvalue()


def _table_pieces(columns: Sequence[str], rows: Iterable[Sequence[Any]], suffix: str) -> Iterator[bytes]:
    """Without `columns` there is no header, and JSON numbers the cells."""
    table = chain([columns] if columns else [], rows)
    if suffix == ".jsonl":
        yield from (json_line(columns or [*map(str, range(1, len(row) + 1))], row).encode() + b"\n" for row in rows)
    elif suffix == ".xlsx":
        yield _workbook(table)
    else:
        yield codecs.BOM_UTF8  # Excel needs the mark to see that this is UTF-8
        while block := list(islice(table, _ROWS_AT_ONCE)):
            yield _delimited(block, "\t" if suffix == ".tsv" else ",")


def table_bytes(columns: Sequence[str], rows: Iterable[Sequence[Any]], suffix: str) -> bytes:
    return b"".join(_table_pieces(columns, rows, suffix))


def dataset_table(data: Dataset) -> tuple[list[str], list[list[Any]]]:
    """Columns and rows that read back as the same labelled items."""
    labelled = zip(data.required_labels(), data.items, strict=True)
    if data.item_kind.has_edits:
        return ["label", "kind", "item"], [[label, data.kind, item] for label, item in labelled]
    name = "label" if "label" not in data.features else "class"
    return [name, *data.features], [[label, *np.where(np.isnan(item), None, item)] for label, item in labelled]


def check_table_path(path: Path, sources: Iterable[str | Path] = ()) -> None:
    if path.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(f"{path}: the ending says what to write. Use one of {', '.join(TABLE_SUFFIXES)}.")
    check_writable(path, sources)


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    check_table_path(path)
    write_atomically(path, _table_pieces(columns, rows, path.suffix.lower()))
