"""Which items are paired with which."""

from collections.abc import Callable

import numpy as np

from gesl.work import report, spans

_BLOCK_CELLS = 2_000_000


def partners_per_side(alpha: float, items: int) -> int:
    """M: each item meets this many of its own class, and as many of the others."""
    return max(1, round(alpha * items / 2))


def pair_count(classes: np.ndarray, partners: int) -> int:
    sizes = np.bincount(classes)
    return int(sizes @ (np.minimum(partners, np.maximum(sizes - 1, 0)) + np.minimum(partners, len(classes) - sizes)))


def _as_pairs(partners: list[np.ndarray]) -> np.ndarray:
    left = np.repeat(np.arange(len(partners)), [len(found) for found in partners])
    return np.column_stack([left, np.concatenate(partners)])


def random_pairs(classes: np.ndarray, partners: int, rng: np.random.Generator) -> np.ndarray:
    by_class = np.argsort(classes, kind="stable")
    edges = np.concatenate([[0], np.cumsum(np.bincount(classes))])
    place = np.argsort(by_class)
    found = []
    for item, own in enumerate(classes):
        if item % 256 == 0:
            report("Choosing pairs", item / len(classes))
        start, size = edges[own], edges[own + 1] - edges[own]
        # Draw places in the class-sorted order, then step over the item itself, or over its class.
        alike = start + rng.choice(size - 1, min(partners, size - 1), replace=False)
        unlike = rng.choice(len(classes) - size, min(partners, len(classes) - size), replace=False)
        found.append(by_class[np.concatenate([alike + (alike >= place[item]), unlike + size * (unlike >= start)])])
    return _as_pairs(found)


def levenshtein_pairs(
    classes: np.ndarray, partners: int, rng: np.random.Generator, distances: Callable[[slice], np.ndarray]
) -> np.ndarray:
    """The nearest of an item's class and the farthest of the others. `distances` gives some rows of the matrix."""
    found = []
    for rows in spans(len(classes), max(1, _BLOCK_CELLS // len(classes))):
        for item, row in enumerate(distances(rows), rows.start):
            shuffled = row + rng.random(len(row))  # distances are whole numbers, so this only breaks ties
            alike = classes == classes[item]
            unlike = np.flatnonzero(~alike)
            alike[item] = False
            near, far = _least(np.flatnonzero(alike), shuffled, partners), _least(unlike, -shuffled, partners)
            found.append(np.concatenate([near, far]))
    return _as_pairs(found)


def _least(candidates: np.ndarray, keys: np.ndarray, count: int) -> np.ndarray:
    if len(candidates) <= count:
        return candidates
    return np.sort(candidates[np.argpartition(keys[candidates], count)[:count]])
