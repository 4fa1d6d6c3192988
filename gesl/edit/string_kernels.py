"""Bit-parallel Levenshtein (Myers 1999, Hyyrö 2003) with a trace-back that needs no table.

Bit i of a column stands for row i of the classic table, and bit 0 for the empty prefix, where a trace-back stops
without a test. Two masks are kept for each column: the rows where the diagonal step is optimal, and the rows where
the path leaves the column, which are all but those where only a deletion beats the diagonal. The highest leaving row
at or below the current one thus gives the tie rule: the diagonal, then a deletion, then an insertion.
"""

from typing import Any

import numpy as np
from numba import uint64
from numba.cpython.unsafe import numbers

from gesl.jit import kernel

Array = np.ndarray

leading_zeros: Any = numbers.leading_zeros  # Numba's hints count an argument that callers never give
_0, _1, _6, _63 = uint64(0), uint64(1), uint64(6), uint64(63)


@kernel
def match_strings(
    x: Array, x_offsets: Array, y: Array, y_offsets: Array, left: Array, right: Array,
    slot: Array, masks: Array, column: Array, trail: Array, partners: Array,
) -> None:  # fmt: skip
    """For each pair in turn, fill `partners` with the position in y of each symbol of x. It arrives full of -1.

    `slot` and `masks` arrive as zeros. A symbol's mask is stored at its last position, so no alphabet is too large.
    """
    written = 0
    loaded = -1
    for pair in range(len(left)):
        first = x_offsets[left[pair]]
        length = x_offsets[left[pair] + 1] - first
        words = uint64(length // 64 + 1)
        if left[pair] != loaded:
            if loaded >= 0:
                for position in range(x_offsets[loaded], x_offsets[loaded + 1]):
                    slot[x[position]] = 0
            loaded = left[pair]
            for index in range(uint64(length + 1) * words):
                masks[index] = 0
            for row in range(1, length + 1):
                slot[x[first + row - 1]] = row
            for row in range(1, length + 1):
                masks[slot[x[first + row - 1]] * words + (uint64(row) >> _6)] |= _1 << (uint64(row) & _63)

        start = uint64(y_offsets[right[pair]])
        columns = uint64(y_offsets[right[pair] + 1]) - start
        for word in range(words):
            column[word, 0], column[word, 1] = ~uint64(word == 0), _0
        for j in range(columns):
            carry_up, carry_down = _1, _0
            for word in range(words):
                equal = masks[slot[y[start + j]] * words + word]
                up, down = column[word, 0], column[word, 1]  # the rows 1 above, and 1 below, the row before
                source = equal | carry_down
                unchanged = (((source & up) + up) ^ up) | source | down
                across_up, across_down = down | ~(unchanged | up), unchanged & up
                shifted_up = (across_up << _1) | carry_up
                up = (across_down << _1) | carry_down | ~(unchanged | shifted_up)
                carry_up, carry_down = across_up >> _63, across_down >> _63
                column[word, 0], column[word, 1] = up, shifted_up & unchanged
                diagonal = equal | ~unchanged
                trail[j * words + word, 0] = diagonal | ~up
                trail[j * words + word, 1] = diagonal

        row = uint64(length)
        while columns > 0 and row > 0:
            columns -= _1
            leaving = trail[columns * words + (row >> _6), 0] << (~row & _63)
            while leaving == 0:
                row = (row & ~_63) - _1
                leaving = trail[columns * words + (row >> _6), 0]
            row -= leading_zeros(leaving)
            if row > 0 and (trail[columns * words + (row >> _6), 1] >> (row & _63)) & _1:
                row -= _1
                partners[uint64(written) + row] = columns
        written += length
