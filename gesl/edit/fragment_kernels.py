"""Short fragments of strings and trees, as integers.

A string is read as a tree with one child a node, so a fragment is a downward path in both. Its key is a number whose
digits are the path's codes from the bottom up. The three greatest digits are marks: the path begins at the top, it
ends at a leaf, or it is a pair of neighbouring siblings instead.
"""

import numpy as np
from numba import uint64

from gesl.jit import kernel

Array = np.ndarray

MARKS = 3
_SCATTER = uint64(0x9E3779B97F4A7C15)


@kernel
def list_fragments(
    codes: Array, offsets: Array, parents: Array, symbols: int, longest: int,
    elders: Array, starts: Array, keys: Array, lasts: Array,
) -> int:  # fmt: skip
    """Write every fragment's key and its last node, and return how many. Codes above `symbols` are in none."""
    top, leaf, siblings, base = symbols + 1, symbols + 2, symbols + 3, symbols + MARKS + 1
    written = 0
    for item in range(len(offsets) - 1):
        first, count = offsets[item], offsets[item + 1] - offsets[item]
        for node in range(count):
            begin = written
            is_leaf = node == count - 1 or parents[first + node + 1] != node
            for marked in range(1 + is_leaf):
                key, above = leaf * marked, node
                for _ in range(longest - marked):
                    if above >= 0 and codes[first + above] > symbols:
                        break
                    key = key * base + (top if above < 0 else codes[first + above])
                    keys[written] = key
                    written += 1
                    if above < 0:
                        break
                    above = parents[first + above]
            elders[node] = 0
            parent, code = parents[first + node], codes[first + node]
            if parent >= 0:
                elder, elders[parent] = elders[parent], code
                if elder > 0 and max(elder, code) <= symbols:
                    keys[written] = (siblings * base + code) * base + elder
                    written += 1
            for entry in range(begin, written):
                lasts[entry] = node
        starts[item + 1] = written
    return written


@kernel
def _cell_of(key: int, known: Array, cells: Array) -> np.uint64:
    """Open addressing: the cell that holds the key's index, or the empty one where it belongs."""
    mask = uint64(len(cells) - 1)
    cell = (uint64(key) * _SCATTER >> uint64(32)) & mask
    while cells[cell] >= 0 and known[cells[cell]] != key:
        cell = (cell + uint64(1)) & mask
    return cell


@kernel
def index_fragments(known: Array, cells: Array) -> None:
    """Fill `cells`, which arrives full of -1. Its length is a power of two above that of `known`."""
    for index in range(len(known)):
        cells[_cell_of(known[index], known, cells)] = index


@kernel
def count_fragments(
    keys: Array, starts: Array, known: Array, cells: Array, counts: Array, rows: Array, columns: Array, values: Array
) -> int:
    """Write each item's known fragments as a compressed row of 1 + ln(count), over the root of how many it has in all.

    `counts` arrives as zeros.
    """
    written = 0
    for item in range(len(starts) - 1):
        for entry in range(starts[item], starts[item + 1]):
            index = cells[_cell_of(keys[entry], known, cells)]
            if index >= 0:
                columns[written] = index
                written += counts[index] == 0
                counts[index] += 1
        scale = 1 / np.sqrt(starts[item + 1] - starts[item])
        for entry in range(rows[item], written):
            count, counts[columns[entry]] = counts[columns[entry]], 0
            values[entry] = scale if count == 1 else scale * (1 + np.log(count))
        rows[item + 1] = written
    return written
