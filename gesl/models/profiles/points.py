"""Choosing the points: greedy k-medoids, in which the items that the model finds hard count for more."""

import numpy as np

from gesl.edit.alphabet import Coded
from gesl.edit.compare import cost_matrix
from gesl.edit.matching import Matcher
from gesl.models.profiles.batches import take
from gesl.models.profiles.steps import relative


class Medoids:
    """Picks points among the items whose indices are `candidates`."""

    def __init__(self, items: Coded, classes: np.ndarray, candidates: np.ndarray) -> None:
        chosen = take(items, candidates)
        distances = relative(cost_matrix(Matcher(chosen, items)), chosen, items)
        self.candidates, self.classes, self.mean_distance = candidates, classes, float(distances.mean())
        self._costs = np.square(distances, dtype=np.float32)

    def extended(self, points: np.ndarray, count: int, hardness: np.ndarray) -> np.ndarray:
        """`points` and more, up to `count`. The classes get one each, the largest first, before any gets a second."""
        picked, hardness = np.searchsorted(self.candidates, points).tolist(), hardness.astype(np.float32)
        own, sizes = self.classes[self.candidates], np.bincount(self.classes)
        nearest = self._costs[picked].min(axis=0, initial=1)
        while len(picked) < min(count, len(self.candidates)):
            if len(waiting := np.setdiff1d(own, own[picked])):
                label = waiting[sizes[waiting].argmax()]
                remaining = np.where(own == label, self._costs @ (hardness * (self.classes == label)), np.inf)
            else:
                # Labels play no part from here on, or leave-one-out scores would flatter the points' neighbours.
                remaining = np.minimum(self._costs, nearest) @ hardness
                remaining[picked] = np.inf
            picked.append(int(remaining.argmin()))
            nearest = np.minimum(nearest, self._costs[picked[-1]])
        return self.candidates[picked]
