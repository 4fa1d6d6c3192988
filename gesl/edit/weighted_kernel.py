"""The cheapest script under a cost matrix, which gives e_C.

One kernel serves strings and both tree distances: a string is a forest of leaves, and Selkow differs from
Zhang–Shasha only in skipping whole subtrees. It maximises the saving on deleting and inserting everything.
"""

import numpy as np

from gesl.jit import kernel

Array = np.ndarray


@kernel
def _fill(
    x_leaf: Array, x_from: int, x_to: int, y_leaf: Array, y_from: int, y_to: int,
    whole: bool, first_time: bool, gains: Array, table: Array,
) -> None:  # fmt: skip
    """The best saving for each pair of prefixes of two forests, which are given in postorder.

    The `first_time` that two whole subtrees meet, their gain gets that of their children added.
    """
    for i in range(x_to - x_from + 1):
        for j in range(y_to - y_from + 1):
            if i == 0 or j == 0:
                table[i, j] = 0
                continue
            i_rest, j_rest = x_leaf[x_from + i - 1] - x_from, y_leaf[y_from + j - 1] - y_from
            if first_time and i_rest == 0 and j_rest == 0:
                gains[x_from + i - 1, y_from + j - 1] += table[i - 1, j - 1]
            skipped = max(table[i_rest if whole else i - 1, j], table[i, j_rest if whole else j - 1])
            table[i, j] = max(skipped, table[i_rest, j_rest] + gains[x_from + i - 1, y_from + j - 1])


@kernel
def match_cheapest(
    x: Array, x_offsets: Array, x_outline: Array, y: Array, y_offsets: Array, y_outline: Array,
    left: Array, right: Array, prices: Array, whole: bool, gains: Array, table: Array, waiting: Array, partners: Array,
) -> None:  # fmt: skip
    """Fill `partners`, which arrives full of -1. An outline's rows are preorder index, left-most leaf and key root."""
    foreign, written = len(prices) - 1, 0
    for pair in range(len(left)):
        a, b = x_offsets[left[pair]], y_offsets[right[pair]]
        n, m = x_offsets[left[pair] + 1] - a, y_offsets[right[pair] + 1] - b
        x_leaf, y_leaf = x_outline[1, a : a + n], y_outline[1, b : b + m]
        for p in range(n):
            for q in range(m):
                source, target = x[a + x_outline[0, a + p]], y[b + y_outline[0, b + q]]
                s, t = np.minimum(np.int64(source), foreign), np.minimum(np.int64(target), foreign)
                gains[p, q] = prices[s, 0] + prices[0, t] - prices[s, t] * (source != target)
        for x_key in range(n):
            for y_key in range(m if x_outline[2, a + x_key] and x_leaf[x_key] < x_key else 0):
                if y_outline[2, b + y_key] and y_leaf[y_key] < y_key:
                    _fill(x_leaf, x_leaf[x_key], x_key + 1, y_leaf, y_leaf[y_key], y_key + 1, whole, True, gains, table)

        count, x_from, x_to, y_from, y_to = 0, 0, n, 0, m
        if whole:  # Selkow's roots always map
            partners[written], x_to, y_to = 0, n - 1, m - 1
        while True:
            _fill(x_leaf, x_from, x_to, y_leaf, y_from, y_to, whole, False, gains, table)
            i, j = x_to - x_from, y_to - y_from
            while i > 0 and j > 0:
                p, q = x_from + i - 1, y_from + j - 1
                i_rest, j_rest = x_leaf[p] - x_from, y_leaf[q] - y_from
                if table[i, j] == table[i_rest, j_rest] + gains[p, q]:
                    partners[written + x_outline[0, a + p]] = y_outline[0, b + q]
                    if i_rest == 0 and j_rest == 0:
                        i, j = i - 1, j - 1
                        continue
                    waiting[count, 0], waiting[count, 1] = p, q
                    count += x_leaf[p] < p and y_leaf[q] < q
                    i, j = i_rest, j_rest
                elif table[i, j] == table[i_rest if whole else i - 1, j]:
                    i = i_rest if whole else i - 1
                else:
                    j = j_rest if whole else j - 1
            if count == 0:
                break
            count -= 1
            x_to, y_to = waiting[count, 0], waiting[count, 1]
            x_from, y_from = x_leaf[x_to], y_leaf[y_to]
        written += n
