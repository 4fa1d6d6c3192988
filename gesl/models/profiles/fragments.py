"""Short fragments as features: runs of a string's symbols; and a tree's downward paths and pairs of siblings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from gesl.edit.alphabet import Coded
from gesl.edit.fragment_kernels import MARKS, count_fragments, index_fragments, list_fragments
from gesl.models.profiles.batches import batches, compressed, parents_of
from gesl.work import run_blocks

LONGEST = 8

_BATCH_SYMBOLS = 100_000


class Found(NamedTuple):
    """Item i has the fragments `keys[starts[i]:starts[i + 1]]`, which end at its nodes `lasts`."""

    starts: np.ndarray
    keys: np.ndarray
    lasts: np.ndarray


class Shape(NamedTuple):
    """A key spelt out: the codes from the top down, or from the elder sibling to the younger, and the marks."""

    codes: list[int]
    at_top: bool
    at_leaf: bool
    siblings: bool


@dataclass(frozen=True)
class Fragments:
    """The known fragments' `keys`, over so many `symbols`. The marks count towards the `longest`."""

    keys: np.ndarray
    symbols: int
    longest: int

    @classmethod
    def found_in(cls, items: Coded, symbols: int, longest: int) -> Self:
        keys = cls(np.zeros(0, np.int64), symbols, longest).find(items).keys
        return cls(np.unique_counts(keys).values, symbols, longest)

    @classmethod
    def learned_from(cls, items: Coded, symbols: int, most: int) -> tuple[Self, np.ndarray]:
        """The fragments that the items hold, or the `most` commonest, and the inverse document frequency of each."""
        # The fewer the symbols, the longer a run must be to say something.
        longest = 4 if symbols > 8 or items.sizes is not None else 5 if symbols > 5 else 6 if symbols > 2 else LONGEST

        def count(batch: Coded) -> tuple[np.ndarray, np.ndarray]:
            own = cls.found_in(batch, symbols, longest)
            return own.keys, np.bincount(own.rows(batch).indices, minlength=len(own.keys))

        counted = run_blocks(count, batches(items, items.lengths / _BATCH_SYMBOLS), "Counting fragments")
        keys, index = np.unique(np.concatenate([keys for keys, _ in counted]), return_inverse=True)
        holders = np.bincount(index, np.concatenate([counts for _, counts in counted]))
        kept = np.sort(np.argsort(-holders, kind="stable")[:most])
        return cls(keys[kept], symbols, longest), 1 + np.log((1 + len(items)) / (1 + holders[kept]))

    @cached_property
    def _cells(self) -> np.ndarray:
        cells = np.full(4 << len(self.keys).bit_length(), -1, np.int32)
        index_fragments(self.keys, cells)
        return cells

    def find(self, items: Coded) -> Found:
        """Every fragment of the items, known or not."""
        leaves = len(items) if items.sizes is None else len(items.codes)
        room = (len(items.codes) + leaves) * self.longest
        starts, keys, lasts = np.zeros(len(items) + 1, np.int64), np.empty(room, np.int64), np.empty(room, np.int32)
        written = list_fragments(
            items.codes, items.offsets, parents_of(items), self.symbols, self.longest,
            np.empty(items.lengths.max(), np.int64), starts, keys, lasts,
        )  # fmt: skip
        return Found(starts, keys[:written], lasts[:written])

    def rows(self, items: Coded) -> csr_array:
        starts, keys, _ = self.find(items)
        room = len(keys) + 1
        written = np.zeros(len(items) + 1, np.int32), np.empty(room, np.int32), np.empty(room, np.float32)
        count_fragments(keys, starts, self.keys, self._cells, np.zeros(len(self.keys), np.int32), *written)
        return compressed(*written, len(self.keys))

    def shape_of(self, key: int) -> Shape:
        digits = []
        while key:
            key, digit = divmod(key, self.symbols + MARKS + 1)
            digits.append(digit)
        top, leaf, siblings = (self.symbols + mark in digits for mark in (1, 2, 3))
        return Shape([digit for digit in digits if digit <= self.symbols], top, leaf, siblings)

    def nodes_of(self, key: int, last: int, parents: Sequence[int]) -> list[int]:
        """The symbols of one item that make up a fragment, from the last one back."""
        shape, nodes = self.shape_of(key), [last]
        if shape.siblings:
            return [last, next(node for node in reversed(range(last)) if parents[node] == parents[last])]
        while len(nodes) < len(shape.codes):
            nodes.append(parents[nodes[-1]])
        return nodes
