"""A grid to items and labels: which rows are titles, whether there is a header, and which column holds what."""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gesl.data.dataset import Layout, Reading, Records
from gesl.data.grids import Grid
from gesl.data.json_values import as_text
from gesl.data.names import ITEM_NAMES, ITEM_RANKING, LABEL_NAMES, is_identifier, plain
from gesl.data.pictures import greys
from gesl.errors import InputError, counted, listed, quoted

_SAMPLE_ROWS = 2_000
_TITLE_ROWS = 15
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|\.\d+)([eE][-+]?\d+)?")
_PIXEL_NAME = re.compile(r"(pixel|pix|px|p)[ _]?\d+(_\d+)?|\d+x\d+")


@dataclass(frozen=True)
class _Column:
    """What a sample of a column's cells looks like."""

    distinct: int
    filled: int
    numeric: bool
    counts_up: bool
    length: float

    @classmethod
    def of(cls, cells: list[Any]) -> "_Column":
        # Nested JSON values are never labels, so each may count as different.
        texts = [
            plain(cell) if isinstance(cell, str) else str(cell) if isinstance(cell, bool) else f"[{id(cell)}"
            for cell in cells
            if cell != ""
        ]
        values = set(texts)
        numbers = [int(text) for text in texts if text.isascii() and text.isdigit() and len(text) < 9]
        return cls(
            distinct=len(values),
            filled=len(texts),
            numeric=bool(values) and sum(bool(_NUMBER.fullmatch(value)) for value in values) >= 0.8 * len(values),
            counts_up=len(numbers) == len(values) == len(texts) > 2 and numbers == sorted(numbers),
            length=sum(map(len, texts)) / max(1, len(texts)),
        )

    @property
    def repeats(self) -> bool:
        """Whether it could hold classes."""
        return 0 < self.distinct <= self.filled / 2 or (self.distinct > 0 and self.filled < 8)


def _profile(rows: list[list[Any]], width: int) -> list[_Column]:
    sample = rows[:: max(1, len(rows) * max(width, 20) // (20 * _SAMPLE_ROWS))]
    return [_Column.of([row[index] for row in sample if index < len(row)]) for index in range(width)]


def _filled(row: list[Any]) -> int:
    return sum(cell != "" for cell in row)


def has_classes(grid: Grid) -> bool:
    """Whether a grid is surely a labelled table, rather than lines that happen to hold a separator."""
    if not grid.rows or any(_is_header(row, set()) for row in grid.rows[:_TITLE_ROWS] if len(row) > 1):
        return bool(grid.rows)
    return any(column.repeats for column in _profile(grid.rows, min(map(len, grid.rows[-3:]))))


def _is_header(row: list[Any], asked: set[str]) -> bool:
    names = {*map(plain, row)} - {""}
    has_item, has_label = bool(names & ITEM_NAMES), bool(names & LABEL_NAMES)
    return (has_item and has_label) or len(names & asked) > 1 or sum(map(bool, map(_PIXEL_NAME.fullmatch, names))) > 3


def _find_header(grid: Grid, asked: Layout, reading: Reading) -> tuple[int, bool, bool]:
    """The first row of the table proper, whether it is a header, and whether that is more than a guess."""
    rows = grid.rows
    if grid.named:
        return 0, True, True
    wanted = {*map(plain, (asked.item_column, asked.label_column, reading.item_column, reading.label_column))} - {""}
    wanted = {name for name in wanted if not name.isdigit()}
    if asked.header is not False:
        for index, row in enumerate(rows[:_TITLE_ROWS]):
            if _is_header(row, wanted):
                return index, True, True
    usual = Counter(map(_filled, rows[:200])).most_common(1)[0][0]
    start = next((index for index, row in enumerate(rows[:_TITLE_ROWS]) if _filled(row) > min(1, usual - 1)), 0)
    if asked.header is not None:
        return start, asked.header, True

    first, rest = rows[start], rows[start + 1 :]
    names = [plain(cell) for cell in first]
    known = [name for name in names if name in ITEM_NAMES | LABEL_NAMES | wanted or (name and is_identifier(name))]
    if usual == 1 or not rest:
        return start, bool(known), False
    columns = _profile(rest, len(first))
    if any(
        column.numeric and name and not _NUMBER.fullmatch(name) for column, name in zip(columns, names, strict=True)
    ):
        return start, True, bool(known)
    if sum(column.numeric for column in columns) > 3:
        return start, [name for name in names if name.isdigit()] == [*map(str, range(len(first) - 1))], False
    # A header's entry in the column of classes is no class.
    classes = min(range(len(first)), key=lambda index: columns[index].distinct or math.inf)
    recurs = any(classes < len(row) and plain(row[classes]) == names[classes] for row in rest)
    return start, not recurs and (bool(known) or 0 < 2 * columns[classes].distinct <= len(rest)), bool(known)


def _asked_column(wanted: str | None, names: list[str]) -> int | None:
    if wanted is None:
        return None
    for candidates in (names, [plain(name) for name in names], [str(index + 1) for index in range(len(names))]):
        for form in (wanted, plain(wanted)):
            if form in candidates:
                return candidates.index(form)
    raise InputError(f"There is no column {quoted(wanted)}. Choose a number, or from: {listed(map(quoted, names))}.")


class Table:
    """The rows under the header, all of one width, with named columns."""

    def __init__(self, grid: Grid, asked: Layout, reading: Reading) -> None:
        self.grid, self.notices = grid, list(grid.notices)
        start, self.has_header, sure = _find_header(grid, asked, reading)
        if start:
            self.notices.append(f"Skipped the title in {grid.unit} {listed(grid.numbers[:start])}.")
        if self.has_header and not sure:
            self.notices.append(f"Read {grid.unit} {grid.numbers[start]} as column names, not as an item.")
        first = grid.rows[start]
        self.rows, self.numbers = grid.rows[start + self.has_header :], grid.numbers[start + self.has_header :]
        if not self.rows:
            raise InputError("There are column names but no rows. Add items under them.")
        if self.has_header:
            self._drop_repeats_of(first)
        width = self._width(first)
        header = [as_text(cell).strip() for cell in first] if self.has_header else []
        self.written_names = (header + [""] * width)[:width]
        taken = Counter(self.written_names)
        self.names = [
            name if name and taken[name] == 1 else f"{name or 'column'} {index + 1}"
            for index, name in enumerate(self.written_names)
        ]
        self.columns = _profile(self.rows, width)

    def _drop_repeats_of(self, header: list[Any]) -> None:
        if _filled(header) > 1 and (again := {at for at, row in enumerate(self.rows) if row == header}):
            places = listed(self.numbers[at] for at in sorted(again))
            self.notices.append(f"Skipped the column names repeated in {self.grid.unit} {places}.")
            self.rows = [row for at, row in enumerate(self.rows) if at not in again]
            self.numbers = [number for at, number in enumerate(self.numbers) if at not in again]

    def _width(self, first: list[Any]) -> int:
        def used(row: list[Any]) -> int:
            return next((at + 1 for at in range(len(row) - 1, -1, -1) if row[at] != ""), 0)

        widths = Counter(map(used, self.rows))
        width = (
            used(first) if self.has_header else max(1, *(w for w in widths if 4 * widths[w] >= max(widths.values())))
        )
        if self.grid.unit != "line":  # only a separator in the text can be a stray one
            width = max(width, *widths)
        for row, number in zip(self.rows, self.numbers, strict=True):
            if len(row) > width and used(row) > width:
                raise InputError(
                    f"There is an extra field in line {number}: {counted(used(row), 'field')} where {width} "
                    f"{'is' if width == 1 else 'are'} expected. Put an item that holds the separator in double quotes."
                )
            row += [""] * (width - len(row))
        return width

    def cells(self, column: int) -> list[Any]:
        return [row[column] for row in self.rows]

    def named(self, preferred: str | None, names: Any, among: list[int]) -> int | None:
        """The column with the `preferred` name, or else with the first of `names`."""
        for name in [plain(preferred)] * bool(preferred) + list(names):
            matches = [index for index in among if plain(self.written_names[index]) == name]
            if len(matches) > 1:
                raise InputError(f"{len(matches)} columns are named {quoted(name)}. Choose one by its number.")
            if matches:
                return matches[0]
        return None

    def candidates(self) -> list[int]:
        """Columns that hold something, other than row numbers."""
        filled = [index for index, column in enumerate(self.columns) if column.filled or self.written_names[index]]
        useful = [
            index
            for index in filled
            if not (self.written_names[index] and is_identifier(self.written_names[index]))
            and not (self.columns[index].counts_up and len(filled) > 2 and not self.written_names[index])
        ]
        return useful or filled or [0]


def _pixel_columns(table: Table, label: int | None, forced: bool) -> tuple[list[int], int | None] | None:
    """The columns of a square picture and that of its label, if the table has that shape."""
    others = [index for index in table.candidates() if index != label]
    named = [index for index in others if _PIXEL_NAME.fullmatch(plain(table.written_names[index]))]
    pixels = named if len(named) > 8 else [index for index in others if table.columns[index].numeric]
    if label is None and len(rest := [index for index in others if index not in {*pixels}]) == 1:
        label = rest[0]
    side = math.isqrt(len(pixels))
    if label is None and len(pixels) == side * side + 1:
        # A corner pixel is nearly always paper, so the end column that is least often 0 holds the labels.
        label = max(
            (pixels[0], pixels[-1]), key=lambda index: sum(cell not in ("0", "255") for cell in table.cells(index))
        )
        pixels.remove(label)
    if side * side != len(pixels) or side < 2:
        if forced and len(pixels) > 8:
            raise InputError(f"{len(pixels):,} columns of pixels make no square picture. Remove the other columns.")
        return None
    whole = all(str(row[index]).isdigit() for row in table.rows[:20] for index in pixels)
    return (pixels, label) if forced or len(named) > 8 or (side >= 8 and whole) or side >= 16 else None


def _pictures(table: Table, columns: list[int]) -> list[np.ndarray]:
    values = np.empty((len(table.rows), len(columns)), np.float32)
    for at, row in enumerate(table.rows):
        try:
            values[at] = [row[index] for index in columns]
        except (ValueError, TypeError):
            raise InputError(f"A pixel in {table.grid.unit} {table.numbers[at]} is no number. Fill it in.") from None
    side = math.isqrt(len(columns))
    return greys(values.reshape(-1, side, side))


def table_records(grid: Grid, asked: Layout, reading: Reading) -> Records:
    table = Table(grid, asked, reading)
    item, label = _asked_column(asked.item_column, table.names), _asked_column(asked.label_column, table.names)
    if item is not None and item == label:
        raise InputError("The items and the labels are in the same column. Choose two different ones.")
    free = [index for index in table.candidates() if index not in (item, label)]
    if label is None:
        label = table.named(reading.label_column, ["label", "class", *sorted(LABEL_NAMES)], free)

    may_be_pixels = item is None and reading.kind in (None, "bitmaps")
    if may_be_pixels and (found := _pixel_columns(table, label, reading.kind == "bitmaps")):
        values, label = _pictures(table, found[0]), found[1]
    else:
        item, label = _text_columns(table, item, label, reading)
        values = table.cells(item)

    layout = replace(
        grid.layout,
        header=table.has_header,
        columns=tuple(table.names),
        item_column=None if item is None else table.names[item],
        label_column=None if label is None else table.names[label],
    )
    labels = None if label is None else [as_text(cell).strip() for cell in table.cells(label)]
    return Records(values, labels, table.numbers, grid.unit, layout, table.notices)


def _text_columns(table: Table, item: int | None, label: int | None, reading: Reading) -> tuple[int, int | None]:
    columns = table.columns
    free = [index for index in table.candidates() if index not in (item, label)]
    if item is None:
        item = table.named(reading.item_column, ITEM_RANKING, free)
        if item is None and reading.kind is None and len(free) > 2 and all(columns[index].numeric for index in free):
            raise InputError("The table holds only numbers, and they are not pixels. Name the column of items.")
    settled = item is not None and label is not None
    free = [index for index in free if index != item]
    if item is None and not free:
        if label is None or table.has_header:
            raise InputError("There is only a column of labels. Add one with the items, or choose another separator.")
        return label, None
    if label is None and len(free) > (item is None):
        classes = [index for index in free if columns[index].repeats]
        label = min(
            classes,
            key=lambda at: (columns[at].distinct == 1 and len(free) > 2, columns[at].distinct, columns[at].length),
            default=None,
        )
    if item is None:
        item = max(
            (index for index in free if index != label),
            key=lambda at: (
                not columns[at].numeric and not columns[at].repeats,
                columns[at].distinct,
                columns[at].length,
            ),
        )
    rivals = [at for at in table.candidates() if plain(table.written_names[at]) in ITEM_NAMES | LABEL_NAMES]
    if len(table.candidates()) > 2 and (not settled or len(rivals) > 2):
        labels = "" if label is None else f", and the labels from {quoted(table.names[label])}"
        table.notices.append(f"Took the items from {quoted(table.names[item])}{labels}.")
    return item, label
