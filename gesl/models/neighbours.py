"""k nearest neighbours, over any of the similarities."""

from dataclasses import field
from typing import Self

import numpy as np

from gesl.errors import check_count
from gesl.model_selection.splits import Items, Labels
from gesl.models.base import Size, in_blocks, saved_as, with_parameters
from gesl.models.inputs import RandomState, encode_labels, items_for, seed_of
from gesl.models.similarity import Similarity, SimilarityClassifier, fit_similarity


def vote(neighbour_classes: np.ndarray, class_count: int) -> np.ndarray:
    """From items × neighbours, nearest first. Among classes with equally many votes, the nearest neighbour's wins."""
    votes = np.zeros((len(neighbour_classes), class_count), np.int64)
    rows = np.arange(len(neighbour_classes))
    np.add.at(votes, (rows[:, None], neighbour_classes), 1)
    return neighbour_classes[rows, np.take_along_axis(votes, neighbour_classes, axis=1).argmax(axis=1)]


@with_parameters
class NeighboursClassifier(SimilarityClassifier):
    """Give an item the commonest class among its `k` least dissimilar training items, all of which are kept.

    Parameters
    ----------
    similarity : estimator
        Cloned and fitted. Wrap a fitted one in scikit-learn's `FrozenEstimator` to reuse it.
    k : int

    Examples
    --------
    >>> model = gesl.NeighboursClassifier(gesl.Levenshtein()).fit(["cat", "cot", "dog", "dig"], list("ccdd"))
    >>> model.predict(["dug"]).tolist()
    ['d']
    """

    similarity: Similarity = field(kw_only=False)
    k: int = 1
    random_state: RandomState = None

    saved_fields = saved_as(labels="classes", items="items", counts="item_classes", count="k", estimator="similarity")
    main_settings = ("k",)

    def fit(self, X: Items, y: Labels) -> Self:
        similarity = self._unfitted_similarity(seed_of(self.random_state))
        items = items_for(similarity, X)
        classes, targets = encode_labels(y, len(items))
        k = check_count("k", self.k, 1, len(items))
        self.similarity_ = fit_similarity(similarity, X, items, targets)
        self.notices_ = list(getattr(self.similarity_, "notices_", ()))
        self.classes_, self.items_, self.item_classes_, self.k_, self.reading_ = classes, items, targets, k, None
        return self

    def kneighbors(self, X: Items) -> np.ndarray:
        """Items × k indices into the training items, nearest first, and in training order where they tie."""

        def nearest(block: Items) -> np.ndarray:
            distances = self.similarity_.dissimilarity(block, self.items_)
            if self.k_ == 1:
                return distances.argmin(axis=1)[:, None]
            return np.argsort(distances, axis=1, kind="stable")[:, : self.k_].copy()

        return in_blocks(nearest, self._new_items(X), len(self.items_), self.k_).astype(np.int64)

    @property
    def size_(self) -> Size:
        return Size(len(self.items_))

    def is_sound(self) -> bool:
        targets = self.item_classes_
        return (
            self._can_compare(self.items_)
            and targets.shape == (len(self.items_),)
            and 0 <= targets.min() <= targets.max() < len(self.classes_)
            and 1 <= self.k_ <= len(targets)
        )

    def predict_with_scores(self, X: Items) -> tuple[np.ndarray, np.ndarray]:
        """The predictions, and the share of the neighbours that agree with each."""
        nearest = self.kneighbors(X)
        winners = vote(voters := self.item_classes_[nearest], len(self.classes_))
        return self.classes_[winners], (voters == winners[:, None]).mean(axis=1)
