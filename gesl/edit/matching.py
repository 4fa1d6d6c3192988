"""Pairs of items to matchings: for each symbol of the left item, its partner in the right one, or -1.

This is the only place that asks whether items are strings or trees. A matching fixes a script: partners are kept or
substituted, the other left symbols are deleted, and the other right symbols are inserted.
"""

from typing import NamedTuple

import numpy as np

from gesl.choices import TREE_DISTANCES
from gesl.edit.alphabet import Coded
from gesl.edit.operations import Prices
from gesl.edit.string_kernels import match_strings
from gesl.edit.tree_kernels import match_selkow, match_zhang_shasha, outline_trees
from gesl.edit.weighted_kernel import match_cheapest
from gesl.errors import InputError, check_choice

# Work is counted in steps of about a nanosecond.
BLOCK_WORK = 20_000_000
_PAIR_WORK = 100
_WORD_WORK = 6
_FOREST_WORK = 2
_MAX_TREE_PAIR_WORK = 3e10
_MAX_TREE_NODES = 32_767  # gains are 16 bits wide


class _Outlines(NamedTuple):
    outline: np.ndarray
    widths: np.ndarray
    depths: np.ndarray


def _outlines(trees: Coded) -> _Outlines:
    if trees.lengths.max(initial=0) > _MAX_TREE_NODES:
        raise InputError(f"A tree has {trees.lengths.max():,} nodes. Prune it to {_MAX_TREE_NODES:,} or fewer.")
    nodes = len(trees.codes)
    made = _Outlines(np.zeros((2, 4, nodes), np.uint32), np.zeros((len(trees), 2), np.int64), np.zeros(nodes, np.int32))
    outline_trees(trees.sizes, trees.offsets, *made)
    return made


class Matcher:
    """Finds the matchings of pairs `(x[left], y[right])` that are shortest at unit costs."""

    unit_costs = True

    def __init__(self, x: Coded, y: Coded, tree_distance: str = "zhang-shasha") -> None:
        self.x, self.y = x, y
        self.code_count = int(max(x.codes.max(initial=0), y.codes.max(initial=0))) + 1
        check_choice("tree_distance", tree_distance, TREE_DISTANCES)
        self.method = "strings" if x.sizes is None or y.sizes is None else tree_distance
        if self.method != "strings":
            self._x_outlines = _outlines(x)
            self._y_outlines = self._x_outlines if y is x else _outlines(y)

    @property
    def key(self) -> tuple[bytes, bytes, str]:
        return self.x.key, self.y.key, self.method

    def work(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """An estimate of each pair's time, in nanoseconds."""
        n, m = self.x.lengths[left], self.y.lengths[right]
        if self.method == "strings":
            return _PAIR_WORK + _WORD_WORK * (n // 64 + 1) * m + n
        work = _PAIR_WORK + 2 * n * m
        return work if self.method == "selkow" else work + _FOREST_WORK * np.minimum(*self._forest_pairs(left, right))

    def blocks(self, left: np.ndarray, right: np.ndarray) -> list[slice]:
        """The pairs in runs that each take a moment, however long the items are."""
        if not len(left):
            return []
        block = np.cumsum(self.work(left, right)) // BLOCK_WORK
        edges = [0, *(np.flatnonzero(np.diff(block)) + 1), len(left)]
        return list(map(slice, edges, edges[1:]))

    def match(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The matchings, end to end."""
        x, y = self.x, self.y
        n, m = int(x.lengths[left].max()), int(y.lengths[right].max())
        partners = np.full(x.lengths[left].sum(), -1, np.int32)
        if self.method == "strings":
            words = n // 64 + 1
            slot, masks = np.zeros(self.code_count, np.uint32), np.zeros((n + 1) * words, np.uint64)
            column, trail = np.empty((words, 2), np.uint64), np.empty((m * words, 2), np.uint64)
            match_strings(x.codes, x.offsets, y.codes, y.offsets, left, right, slot, masks, column, trail, partners)
            return partners

        cells = int(((x.lengths[left] + 1) * (y.lengths[right] + 1)).max())
        gains, table = np.empty(cells, np.uint16), np.empty(cells, np.uint16)
        of_x, of_y = self._x_outlines, self._y_outlines
        if self.method == "selkow":
            match_selkow(
                x.codes, x.offsets, x.sizes, of_x.depths, y.codes, y.offsets, y.sizes, of_y.depths,
                left, right, gains, table, np.empty((2, max(n, m)), np.int64), partners,
            )  # fmt: skip
            return partners

        from_left, from_right = self._forest_pairs(left, right)
        if np.minimum(from_left, from_right).max() > _MAX_TREE_PAIR_WORK:
            raise InputError(
                f"Trees of this shape, with up to {max(n, m):,} nodes, would take minutes a pair by Zhang–Shasha. "
                "Prune them, or use the Selkow distance."
            )
        sides = (from_right < from_left).astype(np.uint8)
        width = int(of_y.widths[right, sides].max()) + 1
        levels = min(n // 2 + 3, int(np.sqrt(2 * of_x.widths[left, sides].max())) + 3)  # k levels need k²/2 forests
        match_zhang_shasha(
            x.codes, x.offsets, of_x.outline, y.codes, y.offsets, of_y.outline, left, right, sides,
            gains, np.zeros((levels, width), np.uint16), np.empty((width, 3), np.uint32), table,
            np.empty((4, max(n, m, levels) + 1), np.uint32), partners,
        )  # fmt: skip
        return partners

    def _forest_pairs(self, left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        of_x, of_y = self._x_outlines.widths, self._y_outlines.widths
        return of_x[left, 0] * of_y[right, 0], of_x[left, 1] * of_y[right, 1]


class CheapestMatcher(Matcher):
    """Finds the matchings that are cheapest under `prices`."""

    unit_costs = False

    def __init__(self, x: Coded, y: Coded, tree_distance: str, prices: Prices) -> None:
        super().__init__(x, y, tree_distance)
        self.prices = prices
        if self.method == "strings":
            places = (np.arange(len(one.codes)) - np.repeat(one.offsets[:-1], one.lengths) for one in (x, y))
            self._forests = [np.array([place, place, 0 * place]) for place in places]
        else:
            self._forests = [one.outline[0, [0, 1, 3]].astype(np.int64) for one in (self._x_outlines, self._y_outlines)]

    def work(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        cells = self.x.lengths[left] * self.y.lengths[right]
        return _PAIR_WORK + 5 * (cells if self.method == "strings" else cells + self._forest_pairs(left, right)[0])

    def match(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        x, y = self.x, self.y
        n, m = int(x.lengths[left].max()), int(y.lengths[right].max())
        if self.work(left, right).max() > _MAX_TREE_PAIR_WORK:
            raise InputError(f"Items of up to {max(n, m):,} symbols would take minutes a pair. Shorten them.")
        partners = np.full(x.lengths[left].sum(), -1, np.int32)
        gains, table = np.empty((2, n + 1, m + 1), np.int64)
        match_cheapest(
            x.codes, x.offsets, self._forests[0], y.codes, y.offsets, self._forests[1], left, right,
            self.prices.table, self.method == "selkow", gains, table, np.empty((n + 1, 2), np.int64), partners,
        )  # fmt: skip
        return partners
