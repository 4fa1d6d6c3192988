"""The table of an edit distance with all its shortest scripts, and a digit that is moved and turned."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np
from PIL import Image

from gesl.data.dataset import Dataset
from gesl.edit.script import Step, edit_distances

Cell = tuple[int, int]


@dataclass(frozen=True, eq=False)
class EditTable:
    """`distances[i, j]` is from the first i symbols of `a` to the first j of `b`."""

    a: str
    b: str
    distances: np.ndarray

    @classmethod
    def of(cls, a: str, b: str) -> "EditTable":
        beginnings = ([text[:length] for length in range(len(text) + 1)] for text in (a, b))
        return cls(a, b, edit_distances(*beginnings).astype(int))

    def ways_into(self, cell: Cell) -> list[tuple[Cell, Step, int]]:
        """Each neighbour, the step from it, and the total by that way, in the order in which ties are settled."""
        i, j = cell
        ways = []
        if i and j:
            ways.append(((i - 1, j - 1), Step(self.a[i - 1], self.b[j - 1], i - 1, j - 1)))
        if i:
            ways.append(((i - 1, j), Step(self.a[i - 1], None, i - 1, None)))
        if j:
            ways.append(((i, j - 1), Step(None, self.b[j - 1], None, j - 1)))
        return [(before, step, int(self.distances[before]) + (step.action != "keep")) for before, step in ways]

    def best_ways_into(self, cell: Cell) -> list[tuple[Cell, Step]]:
        return [(before, step) for before, step, total in self.ways_into(cell) if total == self.distances[cell]]

    @property
    def script_count(self) -> int:
        @cache
        def count(cell: Cell) -> int:
            return sum(count(before) for before, _ in self.best_ways_into(cell)) or 1

        return count((len(self.a), len(self.b)))

    def scripts(self, most: int) -> list[dict[Cell, Step]]:
        """Shortest scripts, as the cell that each step leads into. The first is the one that GESL uses."""

        def reaching(cell: Cell) -> Iterator[dict[Cell, Step]]:
            if cell == (0, 0):
                yield {}
            for before, step in self.best_ways_into(cell):
                yield from (script | {cell: step} for script in reaching(before))

        return list(islice(reaching((len(self.a), len(self.b))), most))


def moved_and_turned(grey: np.ndarray, right: int, degrees: float) -> np.ndarray:
    """A light digit on a dark ground, with no ink pushed over the edge."""
    turned = np.asarray(Image.fromarray(grey).rotate(degrees, Image.Resampling.BILINEAR))
    columns = np.flatnonzero(turned.any(axis=0))
    return np.roll(turned, np.clip(right, -columns[0], turned.shape[1] - 1 - columns[-1]), axis=1)


def nearest_digit(chain: str, others: Dataset) -> tuple[int, int]:
    """Its place among the `others`, and its distance."""
    distances = edit_distances([chain], others.items)[0]
    return int(distances.argmin()), int(distances.min())
