"""Checks that the estimators share: labels, seeds, samples, and how long a fit would take."""

from typing import Any

import numpy as np
import pandas as pd

from gesl.edit.items import as_items
from gesl.errors import InputError, check_count, counted
from gesl.model_selection.splits import check_classes


def taken(items: Any, indices: Any) -> Any:
    return items[indices] if isinstance(items, np.ndarray) else [items[index] for index in indices]


def items_for(similarity: Any, X: Any) -> Any:
    return getattr(similarity, "check_items", as_items)(X)


def label_array(labels: Any) -> np.ndarray:
    """Labels of any hashable kind in one dimension. NumPy alone would turn [1, "a"] into text, and tuples into rows."""
    if labels is None or isinstance(labels, str) or not hasattr(labels, "__len__"):
        raise InputError("Training needs labels. Give a list with one for each item.")
    if hasattr(labels, "shape"):
        array = np.asarray(labels)
        if array.ndim == 1 or array.shape[1:] == (1,):
            return array.ravel()
        raise InputError(f"The labels have the shape {array.shape}. Give one label for each item.")
    kinds = {type(label) for label in labels}
    plain = len(kinds) == 1 and (issubclass(kind := kinds.pop(), np.generic) or kind in (str, int, float, bool))
    if plain and (array := np.array(labels)).tolist() == list(labels):
        return array
    return np.fromiter(labels, object, len(labels))


def encode_labels(labels: Any, items: int) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each item's index into them."""
    array = label_array(labels)
    if len(array) != items:
        raise InputError(f"There are {counted(items, 'item')} but {counted(len(array), 'label')}. Give one for each.")
    if (missing := pd.isna(array)).any():
        raise InputError(f"Item {missing.argmax()} has no label. Label it, or leave it out.")
    try:
        distinct = dict.fromkeys(values := array.tolist())
    except TypeError:
        raise InputError("A label is a list or another changeable value. Use text, numbers or tuples.") from None
    check_classes(values)
    try:
        ordered = sorted(distinct)
    except TypeError:
        ordered = sorted(distinct, key=repr)
    index = {label: place for place, label in enumerate(ordered)}
    classes = np.array([index[label] for label in values], np.int64)
    return array[np.unique(classes, return_index=True)[1]], classes


def seed_of(random_state: Any) -> int:
    if random_state is None or isinstance(random_state, np.random.Generator):
        return int(np.random.default_rng(random_state).integers(2**32))
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    return check_count("The seed", random_state, 0, 2**32 - 1)


def stratified_sample(classes: np.ndarray, size: int, seed: int) -> np.ndarray:
    """Sorted indices that keep the classes' shares, and two of each class if there is room."""
    if size >= len(classes):
        return np.arange(len(classes))
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled], kind="stable")]
    counts = np.bincount(classes)
    rank = np.arange(len(classes)) - np.repeat(np.cumsum(counts) - counts, counts)
    turn = np.where(rank < 2, rank - 2, rank / np.repeat(counts, counts))
    return np.sort(by_class[np.argsort(turn, kind="stable")[:size]])
