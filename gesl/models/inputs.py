"""Checks that the estimators share: items, labels and seeds."""

from typing import Any

import numpy as np
import pandas as pd

from gesl.errors import InputError, check_count, counted, listed, quoted
from gesl.kinds import kind_of
from gesl.model_selection.measures import label_array
from gesl.model_selection.splits import Items, Labels, check_classes

RandomState = int | np.random.Generator | np.random.RandomState | None


def items_for(similarity: object, X: Items) -> Any:
    """A similarity of the user's own need not check its items."""
    return getattr(similarity, "check_items", kind_of(X).check)(X)


def encode_labels(labels: Labels | None, items: int) -> tuple[np.ndarray, np.ndarray]:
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
    targets = np.array([index[label] for label in values], np.int64)
    return array[np.unique(targets, return_index=True)[1]], targets


def seed_of(random_state: RandomState) -> int:
    if random_state is None or isinstance(random_state, np.random.Generator):
        return int(np.random.default_rng(random_state).integers(2**32))
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    return check_count("The seed", random_state, 0, 2**32 - 1)


def class_place(label: object, classes: np.ndarray) -> int:
    if label not in (known := classes.tolist()):
        raise InputError(f"There is no class {quoted(label)}. Choose from: {listed(known)}.")
    return known.index(label)
