"""Stratified parts, in which all repeats of an item stay together."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gesl.edit.items import identity_of
from gesl.errors import InputError, counted, listed, quoted


@dataclass(frozen=True)
class Split:
    """Indices into the data set, in rising order."""

    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray


def repeat_groups(items: Sequence[Any]) -> np.ndarray:
    """For each item, a number that it shares with its repeats alone."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(identity_of(item), len(numbers)) for item in items], dtype=np.int64)


def assign_parts(items: Sequence[Any], labels: Any, shares: Sequence[float], seed: int) -> np.ndarray:
    """Each item's part. A class gives one item to each part in turn, and then to whichever is furthest behind."""
    groups, classes = repeat_groups(items), np.unique(labels, return_inverse=True)[1]
    sizes, class_of = np.bincount(groups), classes[np.unique(groups, return_index=True)[1]]
    order = np.random.default_rng(seed).permutation(len(sizes))
    held = [[0] * len(shares) for _ in range(classes.max() + 1)]
    part_of = np.empty(len(sizes), np.int64)
    parts = range(len(shares))
    for group, own, size in zip(order.tolist(), class_of[order].tolist(), sizes[order].tolist(), strict=True):
        counts = held[own]
        part = counts.index(0) if 0 in counts else min(parts, key=lambda at: (counts[at] + size / 2) / shares[at])
        counts[part] += size
        part_of[group] = part
    return part_of[groups]


def check_classes(labels: Sequence[Any]) -> None:
    sizes = Counter(labels)
    if len(sizes) < 2:
        found = f"Every item is of one class, {quoted(labels[0])}" if sizes else "There are no items"
        raise InputError(f"{found}. Give items of at least two classes.")
    if max(sizes.values()) < 2 or (len(labels) > 20 and len(sizes) > len(labels) / 2):
        raise InputError(
            f"There are {len(sizes):,} classes among {counted(len(labels), 'item')}: {listed(map(quoted, sizes), 3)}. "
            "Give several items of each class, and check which column holds the labels."
        )


def split(items: Sequence[Any], labels: Sequence[Any], seed: int, shares: Sequence[float] = (0.6, 0.2, 0.2)) -> Split:
    """Training, validation and test parts. With two shares, the validation part is empty."""
    check_classes(labels)
    parts = assign_parts(items, labels, shares, seed)
    trained = Counter(label for label, part in zip(labels, parts, strict=True) if part == 0)
    if len(set(parts.tolist())) < len(shares) or max(trained.values()) < 2 or len(trained) < 2:
        raise InputError(
            f"{counted(len(set(map(identity_of, items))), 'different item')} are too few to train on some and test on "
            "others. Give at least 5 different items of each class."
        )
    last = len(shares) - 1
    return Split(
        np.flatnonzero(parts == 0), np.flatnonzero((parts > 0) & (parts < last)), np.flatnonzero(parts == last)
    )
