"""Which columns of a table hold the labels and the items, and whether those are text, pixels or numbers."""

import math
import re

import numpy as np

from gesl.data.dataset import Layout, Records
from gesl.data.features import holds_vectors, packed_vectors, table_vectors
from gesl.data.grids import Grid
from gesl.data.names import ITEM_NAMES, ITEM_RANKING, LABEL_NAMES, PIXEL_NAME, plain
from gesl.data.pictures import greys, look_like_pixels
from gesl.data.tables import Table
from gesl.errors import InputError, quoted
from gesl.kinds import KINDS
from gesl.kinds.numbers import Number, number_columns
from gesl.kinds.reading import Reading


def table_records(grid: Grid, asked: Layout, reading: Reading) -> Records:
    expected = (asked.item_column, asked.label_column, reading.item_column, reading.label_column)
    table = Table(grid, asked.header, (*expected, *asked.features, *reading.features))
    item, label = table.asked(asked.item_column), table.asked(asked.label_column)
    if item is not None and item == label:
        raise InputError("The items and the labels are in the same column. Choose two different ones.")
    stated = _stated_kind(table)
    kind = reading.kind or stated
    if label is None:
        taken = {item, *map(table.asked, asked.features)}
        free = [at for at in table.candidates() if at not in taken and table.names[at] not in reading.features]
        label = table.named_labels(reading.label_column, free)

    if item is None and not stated:
        if kind in (None, "bitmaps") and (records := _pixel_records(table, label, asked, kind == "bitmaps")):
            return records
        if (kind is None and not reading.tokens and holds_vectors(table, label)) or (
            kind == "vectors" and not _has_packed_vectors(table)
        ):
            return table_vectors(table, label, asked, reading)
    item, label = _text_columns(table, item, label, reading, bool(stated))
    if kind == "vectors" or (kind is None and not reading.tokens and _are_number_lists(table, item)):
        return packed_vectors(table, item, label, asked, reading)
    layout = table.layout(item, label)
    return Records(table.cells(item), table.labels(label), table.numbers, grid.unit, layout, table.notices, stated)


def _stated_kind(table: Table) -> str | None:
    """The tables that `gesl convert` writes say what their items are."""
    if table.names != ["label", "kind", "item"]:
        return None
    kinds = table.cells(1)
    return str(kinds[0]) if kinds[0] in KINDS and kinds.count(kinds[0]) == len(kinds) else None


def _are_number_lists(table: Table, column: int) -> bool:
    cells = table.cells(column)
    if not all(isinstance(cell, list) and len(cell) == len(cells[0]) > 1 for cell in cells):
        return False
    return all(isinstance(number, Number | None) for cell in cells for number in cell)


def _has_packed_vectors(table: Table) -> bool:
    """Whether each vector stands in one cell."""
    item = table.named(["item"], table.candidates())
    if item is not None and " " in str(table.rows[0][item]) and sum(column.numeric for column in table.columns) < 4:
        return True
    return any(_are_number_lists(table, index) for index in table.candidates())


def _pixel_records(table: Table, label: int | None, asked: Layout, forced: bool) -> Records | None:
    """The pictures, if the table has a column for each pixel of a square."""
    others = [index for index in table.candidates() if index != label]
    named = [index for index in others if PIXEL_NAME.fullmatch(plain(table.written_names[index]))]
    named.sort(key=lambda index: [int(digits[:9]) for digits in re.findall(r"\d+", table.written_names[index])])
    pixels = named if len(named) > 8 else [index for index in others if table.columns[index].numeric]
    if label is None and len(rest := sorted({*others} - {*pixels})) == 1:
        label = rest[0]
    side = math.isqrt(len(pixels))
    if label is None and side > 1 and len(pixels) == side * side + 1:
        # A corner pixel is nearly always paper, so the end column that is least often so holds the labels.
        paper = table.rows[0][pixels[1]]
        label = max((pixels[0], pixels[-1]), key=lambda index: sum(cell != paper for cell in table.cells(index)))
        pixels.remove(label)
    if side * side != len(pixels) or side < 2:
        if len(pixels if forced else named) > 8:
            raise InputError(
                f"{len(pixels):,} columns of pixels make no square picture. Mend them, or set the kind to vectors."
            )
        return None

    def shades(rows: slice) -> np.ndarray:
        numbers, columns = table.numbers[rows], list(zip(*table.rows[rows], strict=False))
        cells = [columns[index] for index in pixels]
        return number_columns(cells, asked.decimal, True, lambda row, _: f"in {table.grid.unit} {numbers[row]}")

    guessed = not forced and len(named) <= 8
    if guessed and side < 8:
        return None
    table.skip_margins()
    if guessed:
        if not look_like_pixels(shades(slice(50))):
            return None
        table.notices.append(f"Read the columns as pictures of {side} × {side}. If not, set the kind to vectors.")
    values = np.concatenate(
        [shades(slice(at, at + 2_000)).astype(np.float32) for at in range(0, len(table.rows), 2_000)]
    )
    if len(gaps := np.flatnonzero(np.isnan(values).any(axis=1))):
        raise InputError(f"A pixel is missing in {table.grid.unit} {table.numbers[gaps[0]]}. Fill it in.")
    layout = table.layout(None, label)
    return Records(greys(values), table.labels(label), table.numbers, table.grid.unit, layout, table.notices)


def _text_columns(
    table: Table, item: int | None, label: int | None, reading: Reading, stated: bool
) -> tuple[int, int | None]:
    columns, candidates = table.columns, table.candidates()
    if item is None:
        item = table.named([reading.item_column, *ITEM_RANKING], (at for at in candidates if at != label))
    settled = item is not None and label is not None
    free = [index for index in candidates if index not in (item, label)]
    if item is None and not free:
        if label is None or table.has_header:
            raise InputError("There is only a column of labels. Add one with the items, or choose another separator.")
        return label, None
    if label is None and len(free) > (item is None):
        label = min(
            (index for index in free if columns[index].repeats),
            key=lambda at: (columns[at].distinct == 1 and len(free) > 2, columns[at].distinct, columns[at].length),
            default=None,
        )
    if item is None:
        item = max(
            (index for index in free if index != label),
            key=lambda at: (
                (columns[at].codes or not columns[at].numeric) and not columns[at].repeats,
                columns[at].distinct,
                columns[at].length,
            ),
        )
    rivals = [at for at in candidates if plain(table.written_names[at]) in ITEM_NAMES | LABEL_NAMES]
    if len(candidates) > 1 + (label is not None) and not stated and (not settled or len(rivals) > 2):
        labels = "" if label is None else f", and the labels from {quoted(table.names[label])}"
        table.notices.append(f"Took the items from {quoted(table.names[item])}{labels}.")
    return item, label
