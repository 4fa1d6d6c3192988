"""Every row of the files as it was written, including those that gave no item."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class FileRows:
    """`columns` hold a cell for each row, and `faults` say why a row gave no item."""

    columns: dict[str, Sequence[Any]]
    count: int
    item_names: tuple[str, ...]
    label_name: str | None
    faults: dict[int, str]
    has_header: bool = True
    # Where the first file's rows begin, below its titles and its header.
    first_line: int = 1

    @property
    def other_names(self) -> list[str]:
        return [name for name in self.columns if name not in (*self.item_names, self.label_name)]

    def cells(self, row: int) -> list[Any]:
        return [column[row] for column in self.columns.values()]

    def relabelled(self, labels: Mapping[int, str | None]) -> Iterator[list[Any]]:
        """The rows with these new labels. A row whose label is None is left out."""
        for row in range(self.count):
            if labels.get(row, "") is not None:
                changed = {self.label_name: labels[row]} if row in labels else {}
                yield [changed.get(name, column[row]) for name, column in self.columns.items()]


def spread(cells: Sequence[Any], places: np.ndarray, count: int, blank: Any = "") -> Sequence[Any]:
    """The cells at their `places` among so many, with blanks between."""
    if len(cells) == count:
        return cells
    column: list[Any] = [blank] * count
    for place, cell in zip(places.tolist(), cells, strict=True):
        column[place] = cell
    return column
