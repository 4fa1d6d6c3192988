"""A grid of cells that knows its line numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from gesl import limits
from gesl.data.dataset import Layout
from gesl.errors import InputError
from gesl.work import report

# Cells are text, except that JSON may nest lists and objects in them.
Row = list[Any]

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " ", "none": ""}

_ROOM_FOR_TITLES = 20


class Unreadable(str):
    """A cell whose value cannot be had. It looks like a gap, and is refused if its column is used."""

    why: str

    def __new__(cls, why: str) -> Self:
        cell = super().__new__(cls, "#UNREADABLE!")
        cell.why = why
        return cell


@dataclass
class Grid:
    """Rows that are not blank. `named` says that the first row surely names the columns, and `label`
    which of them the format takes for the class.
    """

    layout: Layout = field(default_factory=Layout)
    rows: list[Row] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    unit: str = "line"
    named: bool = False
    label: int | None = None
    has_unreadable: bool = False
    size: int = 0

    def add(self, number: int, cells: Row) -> None:
        self.rows.append(cells)
        self.numbers.append(number)
        if len(self.rows) % 1_000 == 0:
            report("Reading rows")
        self.size += len(cells)
        limits.check_item_count(len(self.rows) - _ROOM_FOR_TITLES)
        limits.check_cell_count(self.size)


def check_readable(rows: list[Row], numbers: list[int], columns: Sequence[int]) -> None:
    for row, number in zip(rows, numbers, strict=True):
        for at in columns:
            if at < len(row) and isinstance(row[at], Unreadable):
                raise InputError(f"The cell in row {number}, column {at + 1}, {row[at].why}")
