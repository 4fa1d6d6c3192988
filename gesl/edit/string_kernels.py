"""Bit-parallel Levenshtein (Myers 1999, Hyyrö 2003) with a trace-back that needs no table.

Bit i of a column stands for row i of the classic table, and bit 0 for the empty prefix, where a trace-back stops
without a test. Two masks are kept for each column: the rows where the diagonal step is optimal, and the rows where
the path leaves the column, which are all but those where only a deletion beats the diagonal. The highest leaving row
at or below the current one thus gives the tie rule: the diagonal, then a deletion, then an insertion.
"""

from typing import Any

import numpy as np
from numba import uint64
from numba.cpython.unsafe.numbers import leading_zeros
from numba.extending import intrinsic

from gesl.jit import kernel

LANES = 32

Array = np.ndarray

_0, _1, _6, _63 = uint64(0), uint64(1), uint64(6), uint64(63)
_L = uint64(LANES)


@intrinsic
def _set_bits(context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@kernel
def _advance(equal: int, up: int, down: int, carry_up: int, carry_down: int) -> tuple[int, int, int, int, int]:
    """One word of the next column. `up` and `down` mark the rows that are 1 above and 1 below the row before."""
    source = equal | carry_down
    unchanged = (((source & up) + up) ^ up) | source | down
    across_up = down | ~(unchanged | up)
    across_down = unchanged & up
    shifted_up = (across_up << _1) | carry_up
    shifted_down = (across_down << _1) | carry_down
    diagonal = equal | ~unchanged
    return shifted_down | ~(unchanged | shifted_up), shifted_up & unchanged, across_up >> _63, across_down >> _63, diagonal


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
                up, down, carry_up, carry_down, diagonal = _advance(
                    equal, column[word, 0], column[word, 1], carry_up, carry_down
                )
                column[word, 0], column[word, 1] = up, down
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


@kernel
def _advance_lanes(masks: Array, mask_at: int, state: Array, trail: Array, trail_at: int, words: int) -> None:
    """One column for every lane. Flat arrays and fixed strides let the inner loop vectorise."""
    for lane in range(_L):
        state[lane], state[_L + lane] = _1, _0
    for word in range(words):
        at = (word + _1) * (_L + _L)
        out = trail_at + word * (_L + _L)
        real_rows = ~uint64(word == 0)
        for lane in range(_L):
            up, down, carry_up, carry_down, diagonal = _advance(
                masks[mask_at + word * _L + lane], state[at + lane], state[at + _L + lane], state[lane], state[_L + lane]
            )
            state[at + lane], state[at + _L + lane] = up, down
            state[lane], state[_L + lane] = carry_up, carry_down
            trail[out + lane] = diagonal | ~up
            trail[out + _L + lane] = diagonal & real_rows


@kernel
def compare_in_lanes(
    x: Array, x_offsets: Array, group: Array, y: Array, y_offsets: Array, begin: int, end: int, words: int,
    savings: Array, masks: Array, trail: Array, out: Array,
) -> None:  # fmt: skip
    """Compare up to `LANES` strings of x, in step, with the strings `begin` to `end` of y.

    With `savings[b, a]`, the cost of deleting a and inserting b less that of turning a into b, `out` gets the sum of
    the savings along each script. With an empty `savings` it gets the distance. `masks` arrives as zeros.
    """
    words = uint64(words)
    stride = words * (_L + _L)
    state = np.zeros((words + _1) * (_L + _L), np.uint64)
    symbols = np.zeros(words * uint64(64) * _L, np.uint64)
    lengths, rows, totals = np.zeros(_L, np.uint64), np.zeros(_L, np.uint64), np.zeros(_L, np.uint64)
    lanes = uint64(len(group))
    for lane in range(lanes):
        first = x_offsets[group[lane]]
        lengths[lane] = x_offsets[group[lane] + 1] - first
        for row in range(_1, lengths[lane] + _1):
            symbol = x[uint64(first) + row - _1]
            symbols[row * _L + lane] = symbol
            masks[(symbol * words + (row >> _6)) * _L + lane] |= _1 << (row & _63)

    for other in range(begin, end):
        start = uint64(y_offsets[other])
        columns = uint64(y_offsets[other + 1]) - start
        for word in range(words):
            at = (word + _1) * (_L + _L)
            for lane in range(_L):
                state[at + lane], state[at + _L + lane] = ~uint64(word == 0), _0
        for j in range(columns):
            _advance_lanes(masks, y[start + j] * words * _L, state, trail, j * stride if len(savings) else _0, words)

        if len(savings) == 0:
            for lane in range(lanes):
                distance = columns
                for word in range((lengths[lane] >> _6) + _1):
                    inside = ~_0 if word < lengths[lane] >> _6 else ~_0 >> (~lengths[lane] & _63)
                    at = (word + _1) * (_L + _L) + lane
                    distance += _set_bits(state[at] & inside) - _set_bits(state[at + _L] & inside)
                out[lane, other - begin] = distance
            continue

        for lane in range(_L):
            rows[lane], totals[lane] = lengths[lane], _0
        while columns > 0:
            columns -= _1
            target = y[start + columns]
            for lane in range(lanes):
                row = rows[lane]
                at = columns * stride + (row >> _6) * (_L + _L) + lane
                leaving = trail[at] << (~row & _63)
                while leaving == 0:
                    row = (row & ~_63) - _1
                    at -= _L + _L
                    leaving = trail[at]
                row -= leading_zeros(leaving)
                diagonal = (trail[at + _L] >> (row & _63)) & _1
                totals[lane] += savings[target, symbols[row * _L + lane]] * diagonal
                rows[lane] = row - diagonal
        for lane in range(lanes):
            out[lane, other - begin] = totals[lane]
