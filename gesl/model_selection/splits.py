"""Stratified parts, folds and samples. All repeats of an item stay together."""

import hashlib
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, Union

import numpy as np
import pandas as pd

from gesl.data.dataset import Dataset
from gesl.edit.items import Item, identity_of
from gesl.errors import InputError, check_count, check_number, counted, listed, located, quoted

# What the estimators take: strings, lists of tokens, trees or rows of numbers; and a label of any kind for each.
# In quotes, so that `gesl predict` need not load pandas.
Items: TypeAlias = Union[Sequence[Item | Sequence[float] | np.ndarray], np.ndarray, "pd.Series", "pd.DataFrame"]
Labels: TypeAlias = Union[Sequence[Hashable], np.ndarray, "pd.Series"]

# The test items are those of this split, for every command and page. Validation items come out of the rest.
TEST_SHARES = (0.8, 0.2)
VALIDATION_SHARES = (0.75, 0.25)
MAX_VALIDATION = 4_000


def taken(items: Items, indices: np.ndarray | Sequence[int]) -> Any:
    return items[indices] if isinstance(items, np.ndarray) else [items[index] for index in indices]


def repeat_groups(items: Items) -> np.ndarray:
    """For each item, a number that it shares with its repeats alone."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(identity_of(item), len(numbers)) for item in items], dtype=np.int64)


def assign_parts(items: Items, labels: Labels, shares: Sequence[float], seed: int) -> np.ndarray:
    """Each item's part. A class gives one item to each part in turn, and then to whichever is furthest behind."""
    groups, classes = repeat_groups(items), np.unique(np.asarray(labels), return_inverse=True)[1]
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


def check_classes(labels: Sequence[Hashable]) -> None:
    sizes = Counter(labels)
    if len(sizes) < 2:
        found = f"Every item is of one class, {quoted(labels[0])}" if sizes else "There are no items"
        raise InputError(f"{found}. Give items of at least two classes.")
    if max(sizes.values()) < 2 or (len(labels) > 20 and len(sizes) > len(labels) / 2):
        raise InputError(
            f"There are {len(sizes):,} classes among {counted(len(labels), 'item')}: {listed(map(quoted, sizes), 3)}. "
            "Give several items of each class, and check which column holds the labels."
        )


def stratified_sample(labels: Labels, size: int, seed: int) -> np.ndarray:
    """Sorted indices that keep the classes' shares, and two of each class if there is room."""
    classes = np.unique(np.asarray(labels), return_inverse=True)[1]
    if size >= len(classes):
        return np.arange(len(classes))
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled], kind="stable")]
    counts = np.bincount(classes)
    rank = np.arange(len(classes)) - np.repeat(np.cumsum(counts) - counts, counts)
    turn = np.where(rank < 2, rank - 2, rank / np.repeat(counts, counts))
    return np.sort(by_class[np.argsort(turn, kind="stable")[:size]])


def split(data: Dataset, shares: Sequence[float] = TEST_SHARES, seed: int = 0) -> list[Dataset]:
    """Part a data set, with the classes in proportion. Repeats of an item stay in one part.

    Parameters
    ----------
    data : Dataset
    shares : sequence of float
        One for each part. At the default, the second part holds the test items of every command and page.
    seed : int

    Examples
    --------
    >>> [len(part) for part in gesl.split(words)]
    [160, 40]
    """
    wanted = [check_number("A share", share) for share in shares]
    parts = assign_parts(data.items, data.required_labels(), wanted, check_count("The seed", seed, 0))
    return [data.take(np.flatnonzero(parts == part)) for part in range(len(wanted))]


def sample(data: Dataset, size: int, seed: int = 0) -> Dataset:
    """At most `size` of the items, in their order, with the classes in proportion.

    For one `seed`, a smaller sample is part of a larger one.

    Examples
    --------
    >>> gesl.sample(words, 4).labels
    ['english', 'english', 'french', 'french']
    """
    size, seed = check_count("size", size), check_count("The seed", seed, 0)
    return data.take(stratified_sample(data.required_labels(), size, seed))


def hold_out(data: Dataset, seed: int, shares: Sequence[float] = TEST_SHARES) -> tuple[Dataset, Dataset]:
    """`split` in two, or an error if that leaves too little to train or to score on."""
    labels = data.required_labels()
    with located(data.name):
        check_classes(labels)
        train, held_out = split(data, shares, seed)
        if not len(held_out) or max(Counter(train.labels).values()) < 2 or len({*train.required_labels()}) < 2:
            raise InputError(
                "There are too few items to train on some and test on others. "
                "Give at least 5 different items of each class."
            )
    return train, held_out


def data_key(data: Dataset) -> str:
    content = repr((data.reading, data.labels, [i.tolist() if isinstance(i, np.ndarray) else i for i in data.items]))
    return hashlib.sha256(content.encode(errors="surrogatepass")).hexdigest()


@dataclass(frozen=True, eq=False)
class Parts:
    """A data set, split three ways. A large validation part is sampled, so that the pages stay quick."""

    data: Dataset
    seed: int
    without_test: Dataset
    train: Dataset
    validation: Dataset
    test: Dataset
    key: tuple[str, int]

    @classmethod
    def of(cls, data: Dataset, seed: int) -> "Parts":
        rest, test = hold_out(data, seed)
        train, validation = hold_out(rest, seed, VALIDATION_SHARES)
        return cls(data, seed, rest, train, sample(validation, MAX_VALIDATION), test, (data_key(data), seed))
