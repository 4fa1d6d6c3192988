"""Coded items in runs of a bounded size, with each symbol's parent."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from gesl.edit.alphabet import Coded
from gesl.edit.profile_kernels import find_parents


def parents_of(items: Coded) -> np.ndarray:
    """Counted within each item, and -1 at its top. In a string, a symbol's parent is the one before it."""
    if items.sizes is None:
        return np.arange(-1, len(items.codes) - 1) - np.repeat(items.offsets[:-1], items.lengths)
    parents = np.empty(len(items.codes), np.int64)
    find_parents(items.sizes, items.offsets, parents)
    return parents


def take(items: Coded, indices: np.ndarray) -> Coded:
    lengths = items.lengths[indices]
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    symbols = np.arange(offsets[-1]) + np.repeat(items.offsets[indices] - offsets[:-1], lengths)
    return Coded(items.codes[symbols], offsets, None if items.sizes is None else items.sizes[symbols])


def batches(items: Coded, shares: np.ndarray) -> list[Coded]:
    """Runs of the items, where each item takes up so much of a run."""
    edges = [0, *(np.flatnonzero(np.diff(np.floor(np.cumsum(shares)))) + 1), len(items)]
    return [items] if len(edges) == 2 else [take(items, run) for run in map(np.arange, edges, edges[1:])]


def compressed(starts: np.ndarray, columns: np.ndarray, values: np.ndarray, width: int) -> csr_array:
    """The rows that a kernel wrote, without the room that it left over."""
    return csr_array((values[: starts[-1]].copy(), columns[: starts[-1]].copy(), starts), (len(starts) - 1, width))


def stacked(blocks: Sequence[csr_array]) -> csr_array:
    return blocks[0] if len(blocks) == 1 else vstack(blocks, format="csr")
