"""A support vector machine on a distance, stored as plain arrays."""

import math
from dataclasses import field
from typing import Any

import numpy as np

from gesl.config import allowed_items, allowed_work, check_work
from gesl.errors import check_number, sample_notices
from gesl.model_selection.splits import Items, stratified_sample, taken
from gesl.models.base import Size, in_blocks
from gesl.models.estimator import Plan, saved_as, with_parameters
from gesl.models.inputs import RandomState, seed_of
from gesl.models.similarity import Similarity, SimilarityClassifier, fit_similarity
from gesl.models.training_set import TrainingSet

_MOST_ITEMS = 4_000
_FEWEST_ITEMS = 100
_KERNEL_WORK = 60  # nanoseconds for an entry


@with_parameters
class SupportVectorClassifier(SimilarityClassifier):
    """The kernel is exp(−`sharpness` · (d / median d)^`power`), where d is the similarity's `dissimilarity`.

    Each two classes get a machine, and `dual_coef_` and `intercept_` are laid out as in LIBSVM.
    """

    similarity: Similarity = field(kw_only=False)
    sharpness: float = 2.0
    power: int = 1
    C: float = 1.0
    random_state: RandomState = None

    main_settings = ("sharpness", "C")
    saved_fields = saved_as(
        labels="classes", items="support_items", counts="n_support", numbers="dual_coef intercept", number="median",
        notices="notices", estimator="similarity",
    )  # fmt: skip

    def _sample_size(self, training: TrainingSet) -> tuple[int, float]:
        """And the work of one pair."""
        work = self._unfitted_similarity(0).pair_work(training.items)
        affordable = min(allowed_items(_MOST_ITEMS), int((allowed_work() / work) ** 0.5))
        return min(len(training), max(_FEWEST_ITEMS, 2 * len(training.classes), affordable)), work

    def plan(self, training: TrainingSet) -> Plan:
        size, work = self._sample_size(training)
        notices = sample_notices("The SVM is trained on", size, len(training))
        return Plan(size**2 * work, _KERNEL_WORK * size**2, size * work, notices)

    def _fit(self, training: TrainingSet) -> dict[str, Any]:
        from sklearn.svm import SVC

        check_number("sharpness", self.sharpness)
        check_number("power", self.power)
        similarity = self._unfitted_similarity(seed := seed_of(self.random_state))
        items, targets, (size, work) = training.items, training.targets, self._sample_size(training)
        rows = stratified_sample(targets, size, seed)
        check_work("The SVM's kernel", work * len(rows) ** 2, 24 * len(rows) ** 2, "Use fewer or shorter items.")
        similarity = fit_similarity(similarity, training)
        distances = similarity.dissimilarity(taken(items, rows))
        apart = distances[:: len(rows) // 300 + 1]
        median = float(np.median(apart[apart > 0])) if apart.any() else 1.0
        machine = SVC(kernel="precomputed", C=check_number("C", self.C))
        machine.fit(self._kernel(distances, median), targets[rows], training.weights[rows])
        return {
            "similarity_": similarity, "median_": median, "support_items_": taken(items, rows[machine.support_]),
            "n_support_": machine.n_support_, "dual_coef_": machine.dual_coef_, "intercept_": machine.intercept_,
            "notices_": list(self.plan(training).notices),
        }  # fmt: skip

    def _kernel(self, distances: np.ndarray, median: float) -> np.ndarray:
        return np.exp(-self.sharpness * (distances / median) ** self.power)

    def _scores(self, items: Items) -> np.ndarray:
        """With several classes: each one's wins, and under a third of a win for how clear they are."""
        count = len(self.classes_)
        return in_blocks(self._duels, items, max(len(self.support_items_), count**2), 1 if count == 2 else count)

    def _duels(self, items: Items) -> np.ndarray:
        kernel = self._kernel(self.similarity_.dissimilarity(items, self.support_items_), self.median_)
        owns = map(slice, np.cumsum(self.n_support_) - self.n_support_, np.cumsum(self.n_support_))
        pulls = np.stack([np.einsum("is,cs->ic", kernel[:, own], self.dual_coef_[:, own]) for own in owns], axis=1)
        first, second = np.triu_indices(count := len(self.classes_), 1)
        leads = pulls[:, first, second - 1] + pulls[:, second, first] + self.intercept_
        if count == 2:
            return leads
        duels = np.zeros((len(items), count, count))
        duels[:, first, second], duels[:, second, first] = leads, -leads
        clearness = duels.sum(axis=2)
        return (duels > 0).sum(axis=2) + clearness / (3 * (np.abs(clearness) + 1))

    @property
    def size_(self) -> Size:
        return Size(len(self.support_items_))

    def is_sound(self) -> bool:
        count, size = len(self.classes_), len(self.support_items_)
        return (
            self._can_compare(self.support_items_)
            and (self.n_support_.shape, self.n_support_.sum()) == ((count,), size)
            and (self.dual_coef_.shape, self.intercept_.shape) == ((count - 1, size), (math.comb(count, 2),))
            and min(self.median_, self.sharpness, self.power, count - 1, size, self.n_support_.min() + 1) > 0
        )
