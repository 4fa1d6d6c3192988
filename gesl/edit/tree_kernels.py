"""Unit-cost tree edit scripts: Zhang and Shasha (1989), and Selkow (1977).

Both maximise a gain, 2 for a kept node and 1 for a changed one, since distance = nodes of x + nodes of y - gain.
Tables then have zero borders and no additions but one. `gains[i, j]` is the best gain of two subtrees *whose roots
map to each other*, by preorder index. Ties: from the right-most nodes, prefer mapping, then deletion, then insertion.
"""

import numpy as np
from numba import uint64

from gesl.jit import kernel

Array = np.ndarray

# Rows of an outline, by position in postorder: the node's preorder index; the position of its left-most leaf; the
# number of key roots above or at it, the root aside; and whether it is a key root.
_NODE, _LEAF, _LEVEL, _KEY = range(4)
_0, _1 = uint64(0), uint64(1)


@kernel
def outline_trees(sizes: Array, offsets: Array, outline: Array, widths: Array, depths: Array) -> None:
    """Fill `outline[side]` for each tree (side 0) and its mirror image (side 1), and `depths` in preorder.

    `widths[tree, side]` counts the forests that Zhang–Shasha visits. A pair's work is the product of two widths.
    """
    for tree in range(len(offsets) - 1):
        first, count = offsets[tree], offsets[tree + 1] - offsets[tree]
        for side in range(2):
            outline[side, _KEY, first + count - 1] = 1
            widths[tree, side] = count
        for node in range(count):
            size, depth = sizes[first + node], depths[first + node]
            positions = (node - depth + size - 1, count - 1 - node)
            for side in range(2):
                outline[side, _NODE, first + positions[side]] = node
                outline[side, _LEAF, first + positions[side]] = positions[side] - size + 1
            child = node + 1
            while child < node + size:
                span = sizes[first + child]
                depths[first + child] = depth + 1
                below = (child - depth - 2 + span, count - 1 - child)
                keys = (child != node + 1, child + span != node + size)
                for side in range(2):
                    outline[side, _KEY, first + below[side]] = keys[side]
                    level = outline[side, _LEVEL, first + positions[side]] + keys[side]
                    outline[side, _LEVEL, first + below[side]] = level
                    if keys[side] and span > 1:
                        widths[tree, side] += span
                child += span


@kernel
def match_zhang_shasha(
    x: Array, x_offsets: Array, x_outline: Array, y: Array, y_offsets: Array, y_outline: Array,
    left: Array, right: Array, sides: Array,
    gains: Array, rows: Array, columns: Array, table: Array, notes: Array, partners: Array,
) -> None:  # fmt: skip
    """For each pair in turn, fill `partners` with the node of y that each node of x maps to. It arrives full of -1.

    The forests under all of y's key roots lie end to end in one row, each run after a zero, so that the inner loop
    is long and has no branch. Of x's forests, only one row for each level of key roots is alive at a time.
    """
    written = _0
    width = _1
    for pair in range(len(left)):
        a, b = uint64(x_offsets[left[pair]]), uint64(y_offsets[right[pair]])
        n, m = uint64(x_offsets[left[pair] + 1]) - a, uint64(y_offsets[right[pair] + 1]) - b
        side = sides[pair]

        # A column holds its right-most root, the column without that root's tree, and a mask that is 0 to start a run.
        # notes[0] holds the column of each node's children.
        if pair == 0 or right[pair] != right[pair - 1] or side != sides[pair - 1]:
            width = _1
            for key in range(m):
                if not y_outline[side, _KEY, b + key]:
                    continue
                leaf = uint64(y_outline[side, _LEAF, b + key])
                notes[0, y_outline[side, _NODE, b + leaf]] = 0
                for j in range(leaf, key):
                    before = uint64(y_outline[side, _LEAF, b + j])
                    columns[width, 0] = y_outline[side, _NODE, b + j]
                    columns[width, 1] = _0 if before == leaf else width - (j - before) - _1
                    columns[width, 2] = 0 if j == leaf else 0xFFFF
                    if y_outline[side, _LEAF, b + j + _1] == leaf:
                        notes[0, y_outline[side, _NODE, b + j + _1]] = width
                    width += _1

        # notes[1] holds the row of each level; row 0 stays zero.
        for level in range(len(rows)):
            notes[1, level] = level
        for key in range(n):
            if not x_outline[side, _KEY, a + key]:
                continue
            top = uint64(x_outline[side, _LEVEL, a + key])
            for i in range(uint64(x_outline[side, _LEAF, a + key]), key + _1):
                node = uint64(x_outline[side, _NODE, a + i])
                level = uint64(x_outline[side, _LEVEL, a + i]) - top
                base, out = notes[1, level], notes[1, level + _1]
                previous = base if x_outline[side, _LEAF, a + i] == i else out
                at = node * m
                if level == 0:
                    symbol = x[a + node]
                    for j in range(m):
                        gains[at + j] = rows[previous, notes[0, j]] + _1 + uint64(symbol == y[b + j])
                if i == key:
                    break
                best = _0
                for column in range(_1, width):
                    mapped = uint64(rows[base, columns[column, 1]]) + gains[at + columns[column, 0]]
                    best = max(best & columns[column, 2], max(mapped, uint64(rows[previous, column])))
                    rows[out, column] = best
                if x_outline[side, _KEY, a + i]:
                    notes[1, level], notes[1, level + _1] = out, base

        # Trace back, always on side 0. notes[2] and notes[3] stack the ends of the forests that are still to trace.
        x_from, x_to, y_from, y_to = _0, n, _0, m
        waiting = 0
        while True:
            height, breadth = x_to - x_from, y_to - y_from + _1
            for j in range(breadth):
                table[j] = 0
            for i in range(height):
                at = uint64(x_outline[0, _NODE, a + x_from + i]) * m
                above = i * breadth
                rest = (uint64(x_outline[0, _LEAF, a + x_from + i]) - x_from) * breadth - y_from
                best = _0
                table[above + breadth] = 0
                for j in range(breadth - _1):
                    mapped = uint64(table[rest + y_outline[0, _LEAF, b + y_from + j]])
                    mapped += gains[at + y_outline[0, _NODE, b + y_from + j]]
                    best = max(best, max(mapped, uint64(table[above + j + _1])))
                    table[above + breadth + j + _1] = best
            i, j = height, breadth - _1
            while i > 0 and j > 0:
                p, q = x_from + i - _1, y_from + j - _1
                node, other = uint64(x_outline[0, _NODE, a + p]), uint64(y_outline[0, _NODE, b + q])
                i_rest, j_rest = x_outline[0, _LEAF, a + p] - x_from, y_outline[0, _LEAF, b + q] - y_from
                here = table[i * breadth + j]
                if here == table[i_rest * breadth + j_rest] + gains[node * m + other]:
                    partners[written + node] = other
                    if i_rest == 0 and j_rest == 0:
                        i, j = i - _1, j - _1
                        continue
                    if i_rest + _1 < i and j_rest + _1 < j:
                        notes[2, waiting], notes[3, waiting] = p, q
                        waiting += 1
                    i, j = i_rest, j_rest
                elif here == table[(i - _1) * breadth + j]:
                    i -= _1
                else:
                    j -= _1
            if waiting == 0:
                break
            waiting -= 1
            x_to, y_to = uint64(notes[2, waiting]), uint64(notes[3, waiting])
            x_from, y_from = uint64(x_outline[0, _LEAF, a + x_to]), uint64(y_outline[0, _LEAF, b + y_to])
        written += n


@kernel
def _align_children(
    x_sizes: Array, a: int, i: int, y_sizes: Array, b: int, j: int, gains: Array, table: Array, notes: Array
) -> tuple[int, int]:
    """List the children of i and j in `notes`, fill the table of their best alignment, and count them."""
    height = breadth = 0
    child = i + 1
    while child < i + x_sizes[a + i]:
        notes[0, height] = child
        child += x_sizes[a + child]
        height += 1
    child = j + 1
    while child < j + y_sizes[b + j]:
        notes[1, breadth] = child
        child += y_sizes[b + child]
        breadth += 1
    for p in range(height + 1):
        for q in range(breadth + 1):
            at = p * (breadth + 1) + q
            if p == 0 or q == 0:
                table[at] = 0
            else:
                mapped = table[at - breadth - 2] + gains[notes[0, p - 1] * y_sizes[b] + notes[1, q - 1]]
                table[at] = max(mapped, max(table[at - 1], table[at - breadth - 1]))
    return height, breadth


@kernel
def match_selkow(
    x: Array, x_offsets: Array, x_sizes: Array, x_depths: Array,
    y: Array, y_offsets: Array, y_sizes: Array, y_depths: Array,
    left: Array, right: Array, gains: Array, table: Array, notes: Array, partners: Array,
) -> None:  # fmt: skip
    """As `match_zhang_shasha`, but a node can map only if its parent does, so only nodes of one depth meet."""
    written = 0
    for pair in range(len(left)):
        a, b = x_offsets[left[pair]], y_offsets[right[pair]]
        n, m = x_offsets[left[pair] + 1] - a, y_offsets[right[pair] + 1] - b
        for i in range(n - 1, 0, -1):
            for j in range(m - 1, 0, -1):
                if x_depths[a + i] == y_depths[b + j]:
                    gain = 1 + (x[a + i] == y[b + j])
                    if x_sizes[a + i] > 1 and y_sizes[b + j] > 1:
                        p, q = _align_children(x_sizes, a, i, y_sizes, b, j, gains, table, notes)
                        gain += table[p * (q + 1) + q]
                    gains[i * m + j] = gain
        partners[written] = 0
        for i in range(n):  # preorder settles a parent before its children
            j = partners[written + i] + 0  # as wide as the other indices
            if j < 0:
                continue
            p, q = _align_children(x_sizes, a, i, y_sizes, b, j, gains, table, notes)
            stride = q + 1
            while p > 0 and q > 0:
                at = p * stride + q
                if table[at] == table[at - stride - 1] + gains[notes[0, p - 1] * m + notes[1, q - 1]]:
                    partners[written + notes[0, p - 1]] = notes[1, q - 1]
                    p, q = p - 1, q - 1
                elif table[at] == table[at - stride]:
                    p -= 1
                else:
                    q -= 1
        written += n
