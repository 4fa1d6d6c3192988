"""The one place where a table's layout is proposed: which columns hold the labels and the items, and in what form."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from gesl.data.arrays import look_like_pixels
from gesl.data.features import find_features, likely_labels, match_features
from gesl.data.formats.base import File
from gesl.data.grids import Grid
from gesl.data.names import (
    ITEM_NAMES,
    ITEM_RANKING,
    LABEL_NAMES,
    LABEL_RANKING,
    PIXEL_NAME,
    column_number,
    column_numbers,
    folded,
)
from gesl.data.tables import Table
from gesl.errors import InputError, quoted
from gesl.kinds import KINDS
from gesl.kinds.notations import common_notation
from gesl.kinds.numbers import Number


@dataclass(frozen=True)
class Roles:
    """An item is one `cell`, a vector `packed` in one cell, or a column for each of its `numbers` or `pixels`."""

    form: Literal["cell", "packed", "numbers", "pixels"]
    items: list[int]
    label: int | None
    kind: str | None = None


def propose(file: File, grid: Grid) -> tuple[Table, Roles]:
    """What the user asks for comes first, then what a model remembers, then the columns' names, then their cells."""
    asked, reading = file.asked, file.reading
    expected = (asked.item_column, asked.label_column, reading.item_column, reading.label_column)
    table = Table(file, grid, asked.header, (*expected, *asked.features, *reading.features))
    item, label = (None if name is None else column_number(name, table.names) for name in expected[:2])
    if item is not None and item == label:
        raise InputError("The items and the labels are in the same column. Choose two different ones.")
    if label is None:
        taken = {item, *column_numbers(asked.features, table.names)}
        label = _named_labels(table, [at for at in table.candidates() if at not in taken])
    stated = _stated_kind(table)
    if item is None and not stated and (roles := _pixel_roles(table, label) or _number_roles(table, label)):
        return table, roles
    item, label = _text_columns(table, item, label, bool(stated))
    if (reading.kind or stated) == "vectors" or (
        not stated and file.may_hold("vectors") and _are_number_lists(table, item)
    ):
        return table, Roles("packed", [item], label, "vectors")
    return table, Roles("cell", [item], label, stated)


def _stated_kind(table: Table) -> str | None:
    """The tables that `gesl convert` writes say what their items are."""
    if table.names != ["label", "kind", "item"]:
        return None
    kinds = {*map(str, table.cells(1))}
    return kinds.pop() if len(kinds) == 1 and kinds <= KINDS.keys() else None


def _named_labels(table: Table, among: list[int]) -> int | None:
    """The column named like labels, unless it holds measurements, or is the y beside an x."""
    reading = table.file.reading
    among = [at for at in among if table.names[at] not in reading.features]
    plane = len(among) > 2 and "x" in map(folded, table.written_names)
    names = [name for name in LABEL_RANKING[3:] if not (plane and name == "y")]
    whole = [at for at in among if not (table.columns[at].numeric and table.columns[at].fractions)]
    surely = table.named([reading.label_column, *LABEL_RANKING[:3]], among)
    return table.named(names, whole) if surely is None else surely


def _pixel_roles(table: Table, label: int | None) -> Roles | None:
    """If the table has a column for each pixel of a square."""
    if table.file.reading.kind not in (None, "bitmaps"):
        return None
    others = [at for at in table.candidates() if at != label]
    named = [at for at in others if PIXEL_NAME.fullmatch(folded(table.written_names[at]))]
    named.sort(key=lambda at: [int(digits[:9]) for digits in re.findall(r"\d+", table.written_names[at])])
    pixels = named if len(named) > 8 else [at for at in others if table.columns[at].numeric]
    guessed = len(named) <= 8 and not table.file.must_hold("bitmaps")
    if label is None and len(rest := sorted({*others} - {*pixels})) == 1:
        label = rest[0]
    side = math.isqrt(len(pixels))
    if label is None and side > 1 and len(pixels) == side * side + 1:
        # A corner pixel is nearly always paper, so the end column that is least often so holds the labels.
        paper = table.rows[0][pixels[1]]
        label = max((pixels[0], pixels[-1]), key=lambda at: sum(cell != paper for cell in table.cells(at)))
        pixels.remove(label)
    if side * side != len(pixels) and len(pixels) > 8 and not guessed:
        raise InputError(
            f"{len(pixels):,} columns of pixels make no square picture. Mend them, or set the kind to vectors."
        )
    if side * side != len(pixels) or side < (8 if guessed else 2):
        return None
    table.skip_margins()
    if guessed:
        if not look_like_pixels(table.matrix(pixels, slice(50), usual_point=True)):
            return None
        table.file.note("assumed", f"Read the columns as pictures of {side} × {side}. If not, set the kind to vectors.")
    return Roles("pixels", pixels, label, "bitmaps")


def _number_roles(table: Table, label: int | None) -> Roles | None:
    file = table.file
    if (
        _has_packed_vectors(table)
        if file.must_hold("vectors")
        else not (file.may_hold("vectors") and _holds_vectors(table, label))
    ):
        return None
    table.skip_margins()
    return Roles("numbers", *(match_features if file.reading.features else find_features)(table, label), "vectors")


def _holds_vectors(table: Table, label: int | None) -> bool:
    """Whether the numbers are the items, rather than remarks on a column of strings or trees."""
    candidates, columns = table.candidates(), table.columns
    label = likely_labels(table, candidates) if label is None else label
    others = [at for at in candidates if at != label]
    numeric = [at for at in others if columns[at].numeric and not columns[at].codes]
    for at in others:
        is_item = folded(table.written_names[at]) in ITEM_NAMES - {"name", "code"}
        if at in numeric:
            if is_item and len(numeric) == 1:
                return False
        elif is_item or common_notation([row[at] for row in table.rows[:20] if isinstance(row[at], str)]):
            return False
    return len(numeric) > 1 or (numeric == others != [] and columns[numeric[0]].fractions)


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
    return any(_are_number_lists(table, at) for at in table.candidates())


def _text_columns(table: Table, item: int | None, label: int | None, stated: bool) -> tuple[int, int | None]:
    columns, candidates = table.columns, table.candidates()
    if item is None:
        item = table.named([table.file.reading.item_column, *ITEM_RANKING], (at for at in candidates if at != label))
    settled = item is not None and label is not None
    free = [at for at in candidates if at not in (item, label)]
    if item is None and not free:
        if label is None or table.has_header:
            raise InputError("There is only a column of labels. Add one with the items, or choose another separator.")
        return label, None
    if label is None and len(free) > (item is None):
        label = min(
            (at for at in free if columns[at].repeats),
            key=lambda at: (columns[at].distinct == 1 and len(free) > 2, columns[at].distinct, columns[at].length),
            default=None,
        )
    if item is None:
        varied = [at for at in free if (columns[at].codes or not columns[at].numeric) and not columns[at].repeats]
        item = max(
            (at for at in free if at != label), key=lambda at: (at in varied, columns[at].distinct, columns[at].length)
        )
    rivals = [at for at in candidates if folded(table.written_names[at]) in ITEM_NAMES | LABEL_NAMES]
    if len(candidates) > 1 + (label is not None) and not stated and (not settled or len(rivals) > 2):
        labels = "" if label is None else f", and the labels from {quoted(table.names[label])}"
        table.file.note("assumed", f"Took the items from {quoted(table.names[item])}{labels}.")
    return item, label
