"""How sure a classifier may be: probabilities and conformal sets, both from out-of-fold scores."""

import math
from collections.abc import Hashable
from typing import Self

import numpy as np

from gesl.errors import InputError, check_number
from gesl.learn.calibration import by_class, calibrate, calibrate_with_offsets, probabilities
from gesl.models.estimator import Estimator, saved_as

_MOST_KEPT = 1_000


class Calibration(Estimator):
    """The probabilities are softmax(`sharpness_` × scores + `offsets_`).

    `earned_` is sorted, and holds the probabilities that held-out items got for their own classes.
    """

    saved_fields = saved_as(number="sharpness", numbers="offsets earned")

    @classmethod
    def unfitted(cls, classes: int) -> Self:
        """For a model that has no held-out scores. It only orders the classes."""
        return cls().fit(np.zeros((0, classes)), np.zeros(0, np.int64))

    def fit(self, scores: np.ndarray, targets: np.ndarray, with_offsets: bool = False) -> Self:
        """From items × classes. Offsets undo the lean that class weights gave the scores."""
        self.sharpness_, self.offsets_ = 1.0, np.zeros(scores.shape[1])
        if len(scores) and with_offsets:
            self.sharpness_, self.offsets_, _ = calibrate_with_offsets(scores, targets)
        elif len(scores):
            self.sharpness_ = calibrate(scores, targets)[0]
        earned = np.sort(self.probabilities(scores)[np.arange(len(targets)), targets])
        kept = np.linspace(0, len(earned) - 1, min(len(earned), _MOST_KEPT)).astype(np.int64)
        self.earned_ = np.floor(earned[kept] * 1e6) / 1e6
        return self

    @property
    def is_fitted(self) -> bool:
        return bool(len(self.earned_))

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return probabilities(scores, self.sharpness_, self.offsets_) if len(scores) else by_class(scores)

    def sets(self, chances: np.ndarray, coverage: float) -> np.ndarray:
        """Items × classes: which classes it takes to hold the true one for that share of new items (Sadinle, 2019)."""
        misses = math.floor((1 - check_number("coverage", coverage, 0, 1)) * (len(self.earned_) + 1) + 1e-9)
        if not self.is_fitted:
            raise InputError("Sets of classes need held-out scores, and this model has none. Train it again.")
        return chances >= (self.earned_[min(misses, len(self.earned_)) - 1] if misses else 0)

    def named_sets(self, chances: np.ndarray, coverage: float, classes: np.ndarray) -> list[list[Hashable]]:
        sizes, ranked = self.sets(chances, coverage).sum(axis=1), classes[np.argsort(-chances, axis=1, kind="stable")]
        return [own[:size] for own, size in zip(ranked.tolist(), sizes.tolist(), strict=True)]

    def is_sound(self) -> bool:
        return self.sharpness_ > 0 and self.offsets_.ndim == self.earned_.ndim == 1
