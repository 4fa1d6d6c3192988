"""A grid of cells that knows its line numbers."""

from dataclasses import dataclass, field
from typing import Any

from gesl import limits
from gesl.data.dataset import Layout
from gesl.work import report

# Cells are text, except that JSON may nest lists and objects in them.
Row = list[Any]

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " ", "none": ""}

_ROOM_FOR_TITLES = 20


@dataclass
class Grid:
    """Rows that are not blank. `named` says that the first row surely names the columns."""

    layout: Layout = field(default_factory=Layout)
    rows: list[Row] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    unit: str = "line"
    named: bool = False
    size: int = 0

    def add(self, number: int, cells: Row) -> None:
        self.rows.append(cells)
        self.numbers.append(number)
        if len(self.rows) % 1_000 == 0:
            report("Reading rows")
        self.size += len(cells)
        limits.check_item_count(len(self.rows) - _ROOM_FOR_TITLES)
        limits.check_cell_count(self.size)
