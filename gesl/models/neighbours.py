"""k nearest neighbours, over any of the similarities."""

from dataclasses import field
from typing import Any

import numpy as np

from gesl.errors import check_count
from gesl.model_selection.splits import Items
from gesl.models.base import Size, in_blocks
from gesl.models.estimator import Plan, saved_as, with_parameters
from gesl.models.inputs import RandomState, seed_of
from gesl.models.similarity import Similarity, SimilarityClassifier, fit_similarity
from gesl.models.training_set import TrainingSet


def vote_shares(neighbour_classes: np.ndarray, class_count: int, weights: np.ndarray | float = 1.0) -> np.ndarray:
    """From items × neighbours, nearest first. Among classes with equal shares, the nearest one's leads by a hair."""
    votes, rows = np.zeros((len(neighbour_classes), class_count)), np.arange(len(neighbour_classes))
    np.add.at(votes, (rows[:, None], neighbour_classes), weights)
    shares = votes / votes.sum(axis=1, keepdims=True)
    winners = neighbour_classes[rows, np.take_along_axis(shares, neighbour_classes, axis=1).argmax(axis=1)]
    outrun = (shares == shares[rows, winners][:, None]) & (np.arange(class_count) != winners[:, None])
    return np.where(outrun, np.nextafter(shares, 0), shares)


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

    saved_fields = saved_as(
        labels="classes",
        items="items",
        counts="item_classes",
        numbers="item_weights",
        count="k",
        estimator="similarity",
    )
    main_settings = ("k",)

    def _fit(self, training: TrainingSet) -> dict[str, Any]:
        k = check_count("k", self.k, 1, len(training))
        similarity = fit_similarity(self._unfitted_similarity(seed_of(self.random_state)), training)
        return {
            "similarity_": similarity, "notices_": list(getattr(similarity, "notices_", ())), "items_": training.items,
            "item_classes_": training.targets, "item_weights_": training.weights, "k_": k,
        }  # fmt: skip

    def plan(self, training: TrainingSet) -> Plan:
        return Plan(predicting=len(training) * self._unfitted_similarity(0).pair_work(training.items))

    def kneighbors(self, X: Items) -> np.ndarray:
        """Items × k indices into the training items, nearest first, and in training order where they tie."""
        return self._nearest(self.prepared(X))

    def _nearest(self, items: Items) -> np.ndarray:
        def nearest(block: Items) -> np.ndarray:
            distances = self.similarity_.dissimilarity(block, self.items_)
            if self.k_ == 1:
                return distances.argmin(axis=1)[:, None]
            return np.argsort(distances, axis=1, kind="stable")[:, : self.k_].copy()

        return in_blocks(nearest, items, len(self.items_), self.k_).astype(np.int64)

    @property
    def size_(self) -> Size:
        return Size(len(self.items_))

    def is_sound(self) -> bool:
        targets = self.item_classes_
        return (
            self._can_compare(self.items_)
            and targets.shape == self.item_weights_.shape == (len(self.items_),)
            and 0 <= targets.min() <= targets.max() < len(self.classes_)
            and self.item_weights_.min() > 0
            and 1 <= self.k_ <= len(targets)
        )

    def _scores(self, items: Items) -> np.ndarray:
        nearest = self._nearest(items)
        return vote_shares(self.item_classes_[nearest], len(self.classes_), self.item_weights_[nearest])
