"""Shares in a score for any model, by adding the parts of an item one at a time."""

from collections.abc import Callable
from itertools import permutations

import numpy as np

_MOST_FOR_EVERY_ORDER = 5
_SAMPLED_ORDERS = 120


def shapley_shares(parts: list[list[str]], score: Callable[[list[list[str]]], np.ndarray]) -> np.ndarray:
    """What each part adds, averaged over the orders of adding. They sum to the score less that of the empty item."""
    count, rng = len(parts), np.random.default_rng(0)
    sampled = (rng.permutation(count) for _ in range(_SAMPLED_ORDERS))
    orders = np.array([*(permutations(range(count)) if count <= _MOST_FOR_EVERY_ORDER else sampled)])
    stages = [sorted(order[:size]) for order in orders.tolist() for size in range(count + 1)]
    scores = score([[token for at in stage for token in parts[at]] for stage in stages])
    return np.bincount(orders.ravel(), np.diff(scores.reshape(len(orders), -1)).ravel()) / len(orders)
