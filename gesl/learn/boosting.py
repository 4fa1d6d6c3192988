"""Gradient boosting of LMNN's loss: each regression tree moves the items of a leaf by one vector."""

from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from gesl.learn.large_margin import Margins
from gesl.work import report

Array = np.ndarray

_FIRST_MOVE = 0.1
_LEAF_ITEMS = 5
_HELD_BACK = 4


def _single(values: Array) -> Array:
    """scikit-learn's trees see numbers in single precision."""
    return values.clip(-1e30, 1e30).astype(np.float32)


class FullTree(NamedTuple):
    """Inner nodes level by level, then the leaves. With no links to follow, no file can make a walk loop."""

    splits: Array
    thresholds: Array
    shifts: Array

    @classmethod
    def of(cls, tree: Any, depth: int) -> "FullTree":
        """From a fitted regressor's `tree_`. A leaf that comes early is repeated below itself."""
        nodes, splits, thresholds = np.zeros(1, np.int64), [], []
        for _ in range(depth):
            splits.append(np.maximum(tree.feature[nodes], 0))
            thresholds.append(tree.threshold[nodes])
            children = np.column_stack([tree.children_left[nodes], tree.children_right[nodes]])
            nodes = np.where(children < 0, nodes[:, None], children).ravel()
        return cls(np.concatenate(splits), np.concatenate(thresholds), tree.value[nodes, :, 0])

    def predict(self, points: Array) -> Array:
        nodes, rows = np.zeros(len(points), np.int64), np.arange(len(points))
        for _ in range(len(self.splits).bit_length()):
            nodes = 2 * nodes + 1 + (_single(points[rows, self.splits[nodes]]) > self.thresholds[nodes])
        return self.shifts[nodes - len(self.splits)]


def boost(points: Array, mapped: Array, classes: Array, k: int, count: int, depth: int, seed: int) -> list[FullTree]:
    """Trees from `points` to changes of their `mapped` places, for as long as held-back items gain by them."""
    from sklearn.tree import DecisionTreeRegressor  # slow to import, and the explorer's start does without it

    rng = np.random.default_rng(seed)
    shuffled = np.lexsort((rng.random(len(classes)), classes))
    rank = np.arange(len(classes)) - np.searchsorted(classes, classes)
    held = np.isin(np.arange(len(classes)), shuffled[rank % _HELD_BACK == _HELD_BACK - 1])
    mapped = mapped - mapped.mean(axis=0)
    margins = Margins.among(mapped[~held], classes[~held], k)

    def kindred_neighbours() -> int:
        nearest = np.argsort(cdist(mapped[held], mapped[~held], "sqeuclidean"), axis=1)[:, :k]
        return int((classes[~held][nearest] == classes[held, None]).sum())

    loss, gradient = margins.loss_and_gradient(mapped[None, ~held])
    trees, kindred, move = [], [kindred_neighbours()], _FIRST_MOVE
    for index in range(count):
        report("Growing trees", index / count)
        tree_seed = int(rng.integers(2**32))
        regressor = DecisionTreeRegressor(max_depth=depth, min_samples_leaf=_LEAF_ITEMS, random_state=tree_seed)
        regressor.fit(_single(points[~held]), -gradient[0] / (np.abs(gradient).max() or 1))
        tree = FullTree.of(regressor.tree_, depth)
        tree = tree._replace(shifts=tree.shifts * move / (np.linalg.norm(tree.shifts, axis=1).max() or 1))
        moved = mapped + tree.predict(points)
        new_loss, new_gradient = margins.loss_and_gradient(moved[None, ~held])
        if new_loss < loss:
            mapped, loss, gradient, move = moved, new_loss, new_gradient, min(1.0, 1.2 * move)
            trees.append(tree)
            kindred.append(kindred_neighbours())
        else:
            move /= 2
    return trees[: int(np.argmax(kindred))]
