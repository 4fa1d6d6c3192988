"""k nearest neighbours, over any of the similarities."""

from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from gesl.errors import check_count
from gesl.models.inputs import encode_labels, items_for, seed_of
from gesl.models.landmarks import SimilarityClassifier
from gesl.work import spans, watch_as

_BLOCK_CELLS = 4_000_000


def vote(neighbour_classes: np.ndarray, class_count: int) -> np.ndarray:
    """From items × neighbours, nearest first. Among classes with equally many votes, the nearest neighbour's wins."""
    votes = np.zeros((len(neighbour_classes), class_count), np.int64)
    rows = np.arange(len(neighbour_classes))
    np.add.at(votes, (rows[:, None], neighbour_classes), 1)
    return neighbour_classes[rows, np.take_along_axis(votes, neighbour_classes, axis=1).argmax(axis=1)]


class NeighboursClassifier(SimilarityClassifier):
    """Give an item the commonest class among its `k` least dissimilar training items, all of which are kept.

    `similarity` is cloned and fitted. Wrap a fitted one in scikit-learn's `FrozenEstimator` to reuse it.
    """

    def __init__(self, similarity: Any, *, k: int = 1, random_state: Any = None) -> None:
        self.similarity = similarity
        self.k = k
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        similarity = self._unfitted_similarity(seed_of(self.random_state))
        items = items_for(similarity, X)
        labels, classes = encode_labels(y, len(items))
        k = check_count("k", self.k, 1, len(items))
        self.similarity_ = similarity.fit(items, classes)
        self.classes_, self.items_, self.item_classes_, self.k_, self.reading_ = labels, items, classes, k, None
        return self

    def kneighbors(self, X: Any) -> np.ndarray:
        """Items × k indices into the training items, nearest first, and in training order where they tie."""
        check_is_fitted(self)
        items = items_for(self.similarity_, X)
        nearest = np.empty((len(items), self.k_), np.int64)
        for rows in spans(len(items), max(1, _BLOCK_CELLS // len(self.items_))):
            with watch_as("Finding neighbours", rows.start / len(items), rows.stop / len(items)):
                distances = self.similarity_.dissimilarity(items[rows], self.items_)
            if self.k_ == 1:
                nearest[rows, 0] = distances.argmin(axis=1)
            else:
                nearest[rows] = np.argsort(distances, axis=1, kind="stable")[:, : self.k_]
        return nearest

    def predict(self, X: Any) -> np.ndarray:
        return self.predict_with_scores(X)[0]

    def predict_with_scores(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """The predictions, and the share of the neighbours that agree with each."""
        nearest = self.kneighbors(X)
        winners = vote(voters := self.item_classes_[nearest], len(self.classes_))
        return self.classes_[winners], (voters == winners[:, None]).mean(axis=1)
