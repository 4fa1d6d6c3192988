"""What follows the items out of their files: identifiers, other columns, and the rows' order."""

from collections.abc import Sequence
from itertools import chain
from os.path import commonpath
from typing import Any

import numpy as np

from gesl.data.formats.base import Records
from gesl.data.rows import FileRows, spread

BLANK_ROW = "The row is blank."


def _row_places(records: Records) -> tuple[np.ndarray, int]:
    """Each record's row in its file, and how many rows there are. Where answers go row by row, blank ones count."""
    count = len(records.values)
    if records.file.is_lenient and records.numbers and records.ids is None:
        places = np.array(records.numbers) - records.first_number
        gaps = np.setdiff1d(np.arange(places[-1]), places) if places[-1] >= count else places[:0]
        if len(gaps) and places[0] >= 0 and (records.unit == "row" or _are_blank(records, gaps)):
            return places, int(places[-1]) + 1
    return np.arange(count), count


def _are_blank(records: Records, gaps: Any) -> bool:
    lines, separator = records.file.text.split("\n"), records.file.layout.separator or ""
    return records.unit == "line" and not any(
        lines[at + records.first_number - 1].strip(" \t" + separator) for at in gaps
    )


def _own_columns(records: Records, name: str | None) -> dict[str, Sequence[Any]]:
    columns: dict[str, Sequence[Any]] = {"file": [name] * len(records.values)} if name else {}
    if records.ids is not None:
        columns["id"] = records.ids
    columns |= records.columns
    if not records.item_names and not isinstance(records.values[0], np.ndarray):
        columns["item"] = records.values
    if records.labels is not None and records.label_name is None:
        columns["label"] = records.labels
    return columns


def file_rows(contents: list[Records], faults: list[dict[int, str]]) -> tuple[FileRows, np.ndarray]:
    """The rows of all the files, and the row of each record that gave an item. `faults` are by each file's records."""
    paths = [records.file.source.path for records in contents]
    is_named = len(contents) > 1 or contents[0].numbers is None
    folder = commonpath([path.parent for path in paths]) if len({path.is_absolute() for path in paths}) == 1 else ""
    tables, rows, start = [], [], 0
    marked: dict[int, str] = {}
    for records, path, own in zip(contents, paths, faults, strict=True):
        places, count = _row_places(records)
        columns = _own_columns(records, str(path.relative_to(folder) if folder else path) if is_named else None)
        tables.append(({name: spread(cells, places, count) for name, cells in columns.items()}, count))
        if count > len(places):
            marked |= dict.fromkeys((start + np.setdiff1d(np.arange(count), places)).tolist(), BLANK_ROW)
        marked |= {start + int(places[index]): why for index, why in own.items()}
        rows.append(start + np.delete(places, list(own)))
        start += count
    names = dict.fromkeys(chain.from_iterable(table for table, _ in tables))
    joined: dict[str, Sequence[Any]] = (
        tables[0][0]
        if len(tables) == 1
        else {name: [cell for table, count in tables for cell in table.get(name, [""] * count)] for name in names}
    )
    items = dict.fromkeys(chain.from_iterable(records.item_names or ["item"] for records in contents))
    label = contents[0].label_name or (None if contents[0].labels is None else "label")
    has_header = contents[0].file.layout.header is not False
    return FileRows(joined, start, tuple(items), label, marked, has_header, contents[0].first_number), np.concatenate(
        rows
    )
