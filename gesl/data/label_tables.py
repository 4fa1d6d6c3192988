"""A table beside pictures, documents or sequences, which gives the label of each by its file's name or its id."""

import re
from collections import defaultdict
from dataclasses import replace

from gesl.data.files import table_grid
from gesl.data.formats.base import File, Records
from gesl.data.formats.delimited import read_table
from gesl.data.grids import Grid
from gesl.data.parsing import table_labels
from gesl.data.proposal import propose
from gesl.data.tables import Table
from gesl.errors import InputError, counted, quoted
from gesl.kinds.reading import Reading

LABEL_TABLE_ENDINGS = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".json", ".jsonl", ".parquet")

ItemPlace = tuple[Records, int]


def _tails(path: str) -> list[str]:
    """A path, and what is left of it without each of its folders in turn."""
    parts = [part for part in re.split(r"[/\\]", path) if part not in ("", ".")]
    return ["/".join(parts[start:]) for start in range(len(parts))]


class Directory:
    """The items by each name that a table might call them."""

    def __init__(self, contents: list[Records]) -> None:
        self.contents = contents
        self.places: dict[str, list[ItemPlace]] = defaultdict(list)
        for records in contents:
            path = records.file.source.path
            for index, name in enumerate(records.ids or ()):
                self.places[name].append((records, index))
            for name in [] if records.ids else {*_tails(str(path)), *_tails(str(path.with_suffix("")))}:
                self.places[name].append((records, 0))

    def name_in(self, cell: object) -> str | None:
        return next((name for name in _tails(cell) if name in self.places), None) if isinstance(cell, str) else None

    def naming_column(self, rows: list[list[object]]) -> int | None:
        """The column that names the most items, if that is most of the rows or of the items."""
        rows = rows[:50_000]
        width = min(50, max(map(len, rows)))
        counts = [len({self.name_in(row[at]) for row in rows if at < len(row)} - {None}) for at in range(width)]
        size = min(len(rows), sum(len(records.values) for records in self.contents))
        return counts.index(max(counts)) if 2 * max(counts) >= size else None

    def place(self, name: str, table: File) -> ItemPlace:
        """Of two files with one name, that beside the table, or in the folder that the table is named after."""
        found, own = self.places[name], table.source.path
        for folder in (own.parent, own.with_suffix("")):
            found = [one for one in found if one[0].file.source.path.is_relative_to(folder)] or found
        if len(found) > 1:
            raise InputError(
                f"{len(found)} items are named {quoted(name)}. Write each with its folder, or rename them."
            )
        return found[0]


def _grid_if_any(file: File, directory: Directory) -> Grid | None:
    """None for a file that is no table, unless it mentions the items."""
    try:
        grid = table_grid(file)
        return read_table(file, " ") if file.layout.separator == "" else grid
    except InputError:
        if any(records.file.source.path.name.encode() in file.source.content for records in directory.contents[:20]):
            raise
        return None


def label_from_table(file: File, directory: Directory) -> bool:
    """Whether the file is such a table. If so, the items have its labels."""
    file.asked, file.reading = (
        replace(file.asked, features=()),
        Reading(kind="strings", label_column=file.reading.label_column, group_by=file.reading.group_by),
    )
    if (grid := _grid_if_any(file, directory)) is None or directory.naming_column(grid.rows) is None:
        return False
    starts_with_item = any(map(directory.name_in, grid.rows[0]))
    table = Table(file, grid, not starts_with_item if file.asked.header is None else file.asked.header)
    column = directory.naming_column(table.rows)
    if column is None or (labels := table_labels(table, propose(table, column).labels)) is None:
        return False
    strangers = []
    others = {name: at for at, name in enumerate(table.names) if not file.layout.roles[at]}
    for row, label, number in zip(table.rows, labels, table.numbers, strict=True):
        if (name := directory.name_in(cell := row[column])) is None:
            strangers.append(number)
            continue
        records, index = directory.place(name, file)
        records.labels = records.labels or [""] * len(records.values)
        if label and records.labels[index] not in ("", label):
            raise InputError(f"{quoted(cell)} gets a second label in {table.unit} {number}. Give each item one.")
        records.labels[index] = label or records.labels[index]
        for other, at in others.items():
            records.columns.setdefault(other, [""] * len(records.values))[index] = row[at]
    file.note(
        "assumed",
        f"Gave the labels in {quoted(file.layout.label_column)} to the items that {quoted(table.names[column])} names.",
    )
    file.note_each("left_out", f"Found no item for {counted(len(strangers), 'row')}: {table.unit}", strangers)
    return True
