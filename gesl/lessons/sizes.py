"""What a landmark classifier reaches at each size, so that a lesson can show a baseline at its best."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gesl.choices import SHAPES
from gesl.data.dataset import Dataset
from gesl.model_selection.curves import Curve
from gesl.models.landmark_path import LandmarkProblem
from gesl.models.landmarks import LandmarkClassifier
from gesl.models.levenshtein import Levenshtein


@dataclass(frozen=True, eq=False)
class Frontier:
    """The models that beat every smaller one, smallest first. Picking them on the test items flatters them."""

    sizes: np.ndarray
    accuracies: np.ndarray

    @classmethod
    def of(cls, problems: Iterable[LandmarkProblem], test: Dataset) -> "Frontier":
        curves = [Curve.of(problem.path(), test.items, test.labels) for problem in problems]
        sizes = np.concatenate([curve.sizes for curve in curves])
        accuracies = np.concatenate([curve.accuracies for curve in curves])
        order = np.lexsort((-accuracies, sizes))
        best, first = np.unique(np.maximum.accumulate(accuracies[order]), return_index=True)
        return cls(sizes[order][first], best)

    def within(self, size: float = np.inf) -> tuple[int, float]:
        """The size and accuracy of the best model with no more points."""
        place = max(0, int(np.searchsorted(self.sizes, size, "right")) - 1)
        return int(self.sizes[place]), float(self.accuracies[place])


def posed(model: Any, train: Dataset) -> LandmarkProblem:
    return LandmarkProblem.of(model, train.items, train.labels)


def levenshtein_frontier(train: Dataset, test: Dataset) -> Frontier:
    """Over both shapes and every λ."""
    return Frontier.of((posed(LandmarkClassifier(Levenshtein(shape), random_state=0), train) for shape in SHAPES), test)
