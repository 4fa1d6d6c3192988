"""Stratified parts, folds and samples. A group stays together, and where there are none, so do an item's repeats."""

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

Groups: TypeAlias = Labels | None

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


def units_of(items: Items, groups: Groups = None) -> np.ndarray:
    """Numbers the independent pieces of evidence. An item that two groups share is no repeat: each group found it."""
    if groups is None:
        return repeat_groups(items)
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(group, len(numbers)) for group in groups], dtype=np.int64)


def assign_parts(items: Items, labels: Labels, shares: Sequence[float], seed: int, groups: Groups = None) -> np.ndarray:
    """Each item's part."""
    units, classes = units_of(items, groups), np.unique(np.asarray(labels), return_inverse=True)[1]
    deal = _deal_repeats if groups is None else _deal_groups
    return deal(units, classes, shares, np.random.default_rng(seed))[units]


def _deal_repeats(
    units: np.ndarray, classes: np.ndarray, shares: Sequence[float], rng: np.random.Generator
) -> np.ndarray:
    """A class gives one item to each part in turn, and then to whichever is furthest behind."""
    sizes, class_of = np.bincount(units), classes[np.unique(units, return_index=True)[1]]
    order = rng.permutation(len(sizes))
    held = [[0] * len(shares) for _ in range(classes.max() + 1)]
    part_of = np.empty(len(sizes), np.int64)
    parts = range(len(shares))
    for unit, own, size in zip(order.tolist(), class_of[order].tolist(), sizes[order].tolist(), strict=True):
        counts = held[own]
        part = counts.index(0) if 0 in counts else min(parts, key=lambda at: (counts[at] + size / 2) / shares[at])
        counts[part] += size
        part_of[unit] = part
    return part_of


def _deal_groups(
    units: np.ndarray, classes: np.ndarray, shares: Sequence[float], rng: np.random.Generator
) -> np.ndarray:
    """Large groups first, roughly. Each goes to the part that is furthest behind in the group's own classes."""
    sizes, totals = np.bincount(units), np.bincount(classes)
    classes_of = np.split(classes[np.argsort(units, kind="stable")], np.cumsum(sizes)[:-1])
    held, part_of = np.zeros((len(shares), len(totals))), np.empty(len(sizes), np.int64)
    for dealt, unit in enumerate(np.argsort(-sizes * rng.uniform(0.25, 1, len(sizes)))):
        own = np.bincount(classes_of[unit], minlength=len(totals))
        fullness, empty = (held + own / 2) @ (own / totals) / shares, np.flatnonzero(~held.any(axis=1))
        part_of[unit] = empty[0] if len(empty) >= len(sizes) - dealt else fullness.argmin()
        held[part_of[unit]] += own
    return part_of


def parts_of(data: Dataset, shares: Sequence[float], seed: int) -> np.ndarray:
    return assign_parts(data.items, data.required_labels(), shares, seed, data.groups)


def check_group_count(data: Dataset, fewest: int) -> None:
    if data.groups is not None and (count := len({*data.groups})) < fewest:
        raise InputError(
            f"The items form only {counted(count, 'group')}, too few to train, validate and test on different ones. "
            "Give at least 3 groups, or leave the grouping out."
        )


def check_classes(labels: Sequence[Hashable]) -> None:
    sizes = Counter(labels)
    if len(sizes) < 2:
        found = f"Every item is of one class, {quoted(labels[0])}" if sizes else "There are no items"
        raise InputError(f"{found}. Give items of at least two classes.")
    if max(sizes.values()) < 2 or (len(labels) > 20 and len(sizes) > len(labels) / 2):
        raise InputError(
            f"There are {len(sizes):,} classes among {counted(len(labels), 'item')}: {listed(map(quoted, sizes), 3)}. "
            "Give several items of each class, and check which column holds the labels: it cannot be a continuous one."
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
    """Part a data set, with the classes in proportion. Its `groups` stay whole, or else each item's repeats do.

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
    parts = parts_of(data, wanted, check_count("The seed", seed, 0))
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
        check_group_count(data, 3 if shares == TEST_SHARES else 2)
        train, held_out = split(data, shares, seed)
        if not len(held_out) or max(Counter(train.labels).values()) < 2 or len({*train.required_labels()}) < 2:
            raise InputError(
                "There are too few items to train on some and test on others. "
                f"Give at least 5 different {'items' if data.groups is None else 'groups'} of each class."
            )
    return train, held_out


def data_key(data: Dataset) -> str:
    items = [item.tolist() if isinstance(item, np.ndarray) else item for item in data.items]
    content = repr((data.reading, data.labels, items, data.groups))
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
