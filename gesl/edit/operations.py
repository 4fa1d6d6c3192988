"""What matchings add up to: the count of each operation, and the cost of a script."""

import math
from dataclasses import dataclass

import numpy as np
from numba import uint64

from gesl.jit import kernel

Array = np.ndarray


@dataclass(frozen=True)
class Prices:
    """A cost matrix in fixed point, with a last row and column for foreign symbols.

    Integer sums do not depend on their order, so every route to e_G gives the same bits, and e_G(x, x) is exactly 0.
    """

    table: Array
    unit: float

    @classmethod
    def of(cls, costs: Array, unseen_cost: float) -> "Prices":
        table = np.pad(np.asarray(costs, float), (0, 1), constant_values=unseen_cost)
        unit = 2.0 ** (max(math.frexp(table.max())[1], -900) - 42)  # leaves room for a million operations
        return cls(np.rint(table / unit).astype(np.int64), unit)

    def gap_totals(self, codes: Array, offsets: Array, *, inserted: bool) -> Array:
        """The price of deleting, or of inserting, each whole item."""
        gaps = (self.table[0] if inserted else self.table[:, 0])[np.minimum(codes, len(self.table) - 1)]
        return np.diff(np.concatenate([[0], np.cumsum(gaps)])[offsets])

    def savings(self, code_count: int) -> Array:
        """At [b, a]: deleting a and inserting b, less turning a into b."""
        index = np.minimum(np.arange(code_count), len(self.table) - 1)
        turning = self.table[np.ix_(index, index)]
        np.fill_diagonal(turning, 0)
        return np.ascontiguousarray((turning[:, :1] + turning[:1] - turning).T)


UNIT_PRICES = Prices(np.array([[0, 1], [1, 1]]), 1.0)


@kernel
def sum_savings(
    x: Array, x_offsets: Array, y: Array, y_offsets: Array, left: Array, right: Array, partners: Array,
    table: Array, out: Array,
) -> None:  # fmt: skip
    """What each pair's matching saves on deleting all of one item and inserting all of the other."""
    foreign = np.uint32(len(table) - 1)
    read = uint64(0)
    for pair in range(len(left)):
        start = y_offsets[right[pair]]
        saved = 0
        for position in range(uint64(x_offsets[left[pair]]), uint64(x_offsets[left[pair] + 1])):
            partner = partners[read]
            read += uint64(1)
            if partner >= 0:
                source, target = x[position], y[uint64(start + partner)]
                a, b = min(source, foreign), min(target, foreign)
                saved += table[a, 0] + table[0, b] - table[a, b] * (source != target)
        out[pair] = saved


@kernel
def count_operations(
    x: Array, x_offsets: Array, y: Array, y_offsets: Array, left: Array, right: Array, partners: Array,
    side: int, fold: bool, place: Array, taken: Array, row_lengths: Array, cells: Array, counts: Array,
) -> int:  # fmt: skip
    """Write each pair's distinct operations, as flat cells of a `side` × `side` matrix, and return how many in all.

    Operations on foreign symbols are left out. With `fold`, an operation and its reverse share the upper cell.
    `place` and `taken` arrive as zeros.
    """
    read = written = 0
    for pair in range(len(left)):
        a, b = x_offsets[left[pair]], y_offsets[right[pair]]
        n, m = x_offsets[left[pair] + 1] - a, y_offsets[right[pair] + 1] - b
        row_start = written
        for step in range(n + m):
            source = target = 0
            if step < n:
                source = x[a + step]
                if partners[read + step] >= 0:
                    target = y[b + partners[read + step]]
                    taken[partners[read + step]] = pair + 1
            elif taken[step - n] != pair + 1:
                target = y[b + step - n]
            if source == target or source >= side or target >= side:
                continue
            cell = target * side + source if fold and target < source else source * side + target
            if place[cell] > row_start:
                counts[place[cell] - 1] += 1
            else:
                cells[written], counts[written] = cell, 1
                written += 1
                place[cell] = written
        row_lengths[pair] = written - row_start
        read += n
    return written
